"""Adds to a video what FFmpeg 5.1 cannot write: video_parts.py COMMAND IN OUT [NUMBERS]."""

import re
import struct
import sys
from pathlib import Path


def captions(data):
    """Pop-on CEA-608 captions that say HELLO!, in a bare MPEG-2 stream."""
    pairs = iter([b"\x14\x20", b"\x14\x70", b"HE", b"LL", b"O!", b"\x14\x2f", b"\0\0", b"\x14\x2c"])

    def before_slice(match):
        pair = bytes(code | (0 if code.bit_count() % 2 else 128) for code in next(pairs, b"\0\0"))
        return b"\0\0\1\xb2GA94\x03\x41\xff\xfc" + pair + b"\xff" + match[0]

    return re.sub(b"\0\0\1\1", before_slice, data)


def clap(data, width, height, across, down):
    """A clean aperture for the one H.264 track of an MP4 that ends with its index."""
    box = struct.pack(">I4s8i", 40, b"clap", width, 1, height, 1, across, 1, down, 1)
    grown, at = bytearray(data), data.rindex(b"moov")
    for kind in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
        at = data.index(kind, at)
        struct.pack_into(">I", grown, at - 4, struct.unpack_from(">I", data, at - 4)[0] + len(box))
    at = data.index(b"avcC", at) - 4
    return grown[:at] + box + grown[at:]


def element(identifier, content):
    return identifier + struct.pack(">Q", 1 << 56 | len(content)) + content


def split(data):
    """The identifier and content of the first EBML element, and what follows it."""
    id_size = 9 - data[0].bit_length()
    width = 9 - data[id_size].bit_length()
    start = id_size + width
    end = start + (int.from_bytes(data[id_size:start], "big") & (1 << 7 * width) - 1)
    return data[:id_size], data[start:end], data[end:]


def pixel_crop(data, *numbers):
    """Left, top, right, bottom and perhaps a display size, for Matroska written to a pipe."""
    names = (0x54CC, 0x54BB, 0x54DD, 0x54AA, 0x54B0, 0x54BA)
    added = b"".join(struct.pack(">HBH", name, 0x82, n) for name, n in zip(names, numbers))  # noqa: B905

    def rebuild(rest):
        result = b""
        while rest:
            identifier, content, rest = split(rest)
            if identifier in (b"\x18\x53\x80\x67", b"\x16\x54\xae\x6b", b"\xae"):
                content = rebuild(content)
            result += element(identifier, content + added * (identifier == b"\xe0"))
        return result

    return rebuild(data)


def second_layer(data):
    """A slice of layer 1 after the last of a bare HEVC stream, as where it has alpha."""
    return data + b"\0\0\1\x26\x09\x2f\x80"


def hdr10_plus(data):
    """SMPTE ST 2094-40 with every measure zero, in each frame of a bare HEVC stream."""
    payload = bytes.fromhex("b5003c0001040140") + bytes(14)
    escaped = re.sub(b"\0\0(?=\0)", b"\0\0\3", bytes([4, len(payload)]) + payload)
    return re.sub(b"\0\0\1[\0-\x2a]\1", lambda s: b"\0\0\1\x4e\1" + escaped + b"\x80" + s[0], data)


def pgs(_):
    """Blu-ray subtitles for 640x360: a white box of 60x20 at 290,300, for the first half second."""

    def segment(time, kind, content):
        return struct.pack(">2sIIBH", b"PG", time, 0, kind, len(content)) + content

    def page(time, objects, *definitions):
        head = struct.pack(">HHBHBBBB", 640, 360, 0x10, time > 0, 0x80, 0, 0, bool(objects))
        window = struct.pack(">BB4H", 1, 0, 290, 300, 60, 20)
        parts = [(0x16, head + objects), (0x17, window), *definitions, (0x80, b"")]
        return b"".join(segment(time, *part) for part in parts)

    rows = struct.pack(">HH", 60, 20) + bytes([0, 0x80 | 60, 1, 0, 0]) * 20
    bitmap = b"\0\0\0\xc0" + len(rows).to_bytes(3, "big") + rows
    palette = bytes([0, 0, 1, 235, 128, 128, 255])
    shown = page(0, struct.pack(">HBBHH", 0, 0, 0, 290, 300), (0x14, palette), (0x15, bitmap))
    return shown + page(45000, b"")


if __name__ == "__main__":
    PARTS = (captions, clap, pixel_crop, second_layer, hdr10_plus, pgs)
    COMMANDS = {command.__name__: command for command in PARTS}
    result = COMMANDS[sys.argv[1]](Path(sys.argv[2]).read_bytes(), *map(int, sys.argv[4:]))
    Path(sys.argv[3]).write_bytes(result)
