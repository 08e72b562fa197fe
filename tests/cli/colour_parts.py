"""Writes to standard output the kinds of photo that no common tool makes."""

import struct
import sys

# Against D50: sRGB's white, 128 grey, black, (200, 60, 40), (60, 160, 90) and (70, 90, 200).
LAB = [
    (100, 0, 0),
    (53.59, 0, 0),
    (0, 0, 0),
    (47.26, 55.37, 44.64),
    (58.81, -42.26, 27.51),
    (41.52, 20.2, -60.92),
]


def lab_samples(encoding, bits, lab):
    lightness, a, b = lab
    levels = 1 << bits
    top = 0xFF00 if (encoding, bits) == ("icc", 16) else levels - 1
    if encoding == "itu":  # T.42
        chroma = (a * (levels - 1) / 170 + levels / 2, b * (levels - 1) / 200 + levels * 3 / 8)
    else:
        chroma = tuple((value + 128 * (encoding == "icc")) * levels / 256 for value in (a, b))
    samples = (lightness * top / 100, *(() if encoding == "lightness" else chroma))
    return [round(sample) % levels for sample in samples]


def lab_tiff(kind):
    encoding, bits = kind.split("-")[0], int(kind.split("-")[1])
    samples = [sample for lab in LAB for sample in lab_samples(encoding, bits, lab)]
    pixels = struct.pack(f"<{len(samples)}{'B' if bits == 8 else 'H'}", *samples)
    photometric = {"icc": 9, "itu": 10}.get(encoding, 8)
    tags = {256: len(LAB), 257: 1, 258: bits, 262: photometric, 273: 8}
    tags |= {277: len(samples) // len(LAB), 279: len(pixels)}
    entries = b"".join(struct.pack("<HHIHxx", tag, 3, 1, value) for tag, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(pixels)) + pixels + directory


def deep_jpeg(colour):
    """16x16 of one colour, at 12 bits and 4:2:0. Each block has only its DC coefficient."""

    def segment(marker, content):
        return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content

    def block(difference):
        size = abs(difference).bit_length()
        value = difference if difference > 0 else difference + (1 << size) - 1
        return f"{size:05b}" + (f"{value:0{size}b}" if size else "") + "0"

    red, green, blue = (int(level) * 4095 / 255 for level in colour.split(","))
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    levels = (luma - 2048, 0, 0, 0, (blue - luma) / 1.772, (red - luma) / 1.402)
    bits = "".join(block(round(8 * level)) for level in levels)
    bits += "1" * (-len(bits) % 8)
    scan = int(bits, 2).to_bytes(len(bits) // 8, "big").replace(b"\xff", b"\xff\0")
    return b"".join(
        (
            b"\xff\xd8",
            segment(0xDB, b"\0" + b"\1" * 64),
            segment(0xC1, struct.pack(">BHHB", 12, 16, 16, 3) + b"\1\x22\0\2\x11\0\3\x11\0"),
            segment(0xC4, bytes(5) + b"\x10" + bytes(11) + bytes(range(16))),
            segment(0xC4, b"\x10\1" + bytes(16)),
            segment(0xDA, b"\3\1\0\2\0\3\0\0\x3f\0"),
            scan + b"\xff\xd9",
        )
    )


if __name__ == "__main__":
    sys.stdout.buffer.write({"lab": lab_tiff, "jpeg": deep_jpeg}[sys.argv[1]](sys.argv[2]))
