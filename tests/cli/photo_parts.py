"""Writes parts of photo files that no installed tool makes to standard output."""

import struct
import sys
import zlib

D50 = (0.9642, 1.0, 0.8249)
ADOBE_RGB = {
    b"r": (0.60974, 0.31111, 0.01947),
    b"g": (0.20528, 0.62567, 0.06087),
    b"b": (0.14919, 0.06322, 0.74457),
}


def fixed(values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def xyz_tag(values):
    return b"XYZ \0\0\0\0" + fixed(values)


def gamma_tag(gamma):
    return b"curv\0\0\0\0" + struct.pack(">IH2x", 1, round(gamma * 256))


def ink_table():
    """Every ink darkens and none has a colour, so that ignoring the profile shows."""
    corners = b"".join(bytes([255 - 50 * bin(inks).count("1"), 128, 128]) for inks in range(16))
    ramp = bytes(range(256))
    identity = fixed([1, 0, 0, 0, 1, 0, 0, 0, 1])
    return b"mft1\0\0\0\0\4\3\2\0" + identity + 4 * ramp + corners + 3 * ramp


def assemble(classes, tags):
    tags[b"wtpt"] = xyz_tag(D50)
    start = 132 + 12 * len(tags)
    table, data = struct.pack(">I", len(tags)), b""
    for name, value in tags.items():
        table += name + struct.pack(">II", start + len(data), len(value))
        data += value
    header = struct.pack(">I4xI12s12x4s28x", start + len(data), 0x2100000, classes, b"acsp")
    return (header + fixed(D50)).ljust(128, b"\0") + table + data


def profile(kind):
    if kind == "srgb":
        from PIL import ImageCms

        return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    if kind == "grey":
        return assemble(b"mntrGRAYXYZ ", {b"kTRC": gamma_tag(1.4)})
    if kind == "cmyk":
        return assemble(b"prtrCMYKLab ", {b"A2B0": ink_table()})
    tags = {}
    for channel, primary in ADOBE_RGB.items():
        tags[channel + b"XYZ"] = xyz_tag(primary)
        tags[channel + b"TRC"] = gamma_tag(1.8)
    return assemble(b"mntrRGB XYZ ", tags)


def chunk(before, name, content, crc=None):
    """The PNG on standard input, with one more chunk."""
    png = sys.stdin.buffer.read()
    body = name.encode() + bytes.fromhex(content)
    checksum = struct.pack(">I", zlib.crc32(body) if crc is None else int(crc))
    at = png.index(before.encode()) - 4
    return png[:at] + struct.pack(">I", len(body) - 4) + body + checksum + png[at:]


def forged(extension, side):
    """A header that claims a size, and a few bytes of pixels."""
    side = int(side)
    if extension == "png":
        header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
        checksum = struct.pack(">I", zlib.crc32(header))
        return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + checksum + b"\0\0\0\x40IDAT" + bytes(59)
    frame = b"\xff\xc2\0\x0b\x08" + struct.pack(">HH", side, side) + b"\1\1\x11\0"
    return b"\xff\xd8" + frame + b"\xff\xda\0\x08\1\1\0\0\0\0" + bytes(75)


def scans(count):
    """The progressive JPEG on standard input, with its last scan repeated."""
    jpeg = sys.stdin.buffer.read()
    last = jpeg.rindex(b"\xff\xda")
    return jpeg[:last] + int(count) * jpeg[last:-2] + jpeg[-2:]


def segment(marker, content):
    """The JPEG on standard input, with one more segment."""
    jpeg, body = sys.stdin.buffer.read(), bytes.fromhex(content)
    return jpeg[:2] + struct.pack(">BBH", 255, int(marker, 16), len(body) + 2) + body + jpeg[2:]


def tiff_directory(tags, following=0):
    """`tags` gives each its type, count and value."""
    fields = b"".join(struct.pack("<HHII", tag, *tags[tag]) for tag in sorted(tags))
    return struct.pack("<H", len(tags)) + fields + struct.pack("<I", following)


def tiff(kind):
    """A grey 8x8 page, and a second directory: a mask of its left half, or a sensor's data."""
    pixels = 64 * b"\x40" + 8 * b"\xf0" + b"NIKON\0"
    shorts = {256: 8, 257: 8, 258: 8, 259: 1, 262: 1, 273: 8, 277: 1, 278: 8, 279: 64}
    first = {tag: (3, 1, value) for tag, value in shorts.items()}
    at_second = 8 + len(pixels)
    if kind == "mask":
        second = first | {254: (4, 1, 4), 258: (3, 1, 1), 262: (3, 1, 4), 273: (3, 1, 72)}
        second[279] = (3, 1, 8)
    else:
        second = first | {262: (3, 1, 1 if kind == "pyramid" else 32803)}
        first |= {271: (2, 6, 80), 330: (4, 1, at_second)}
    if kind == "dng":
        first[50706] = (1, 4, 0x401)
    body = pixels + tiff_directory(second)
    following = at_second if kind == "mask" else 0
    return b"II*\0" + struct.pack("<I", 8 + len(body)) + body + tiff_directory(first, following)


def boxes(data):
    while data:
        size = int.from_bytes(data[:4], "big")
        yield data[4:8], data[8:size]
        data = data[size:]


def box(name, content):
    return struct.pack(">I", len(content) + 8) + name + content


def tone_map():
    """The HEIC on standard input, with an item that all references share, as iOS 18 writes."""
    heic, item = sys.stdin.buffer.read(), 99
    top = dict(boxes(heic))
    meta = dict(boxes(top[b"meta"][4:]))
    count = int.from_bytes(meta[b"iinf"][4:6], "big")
    entry = box(b"infe", struct.pack(">B3xH2x", 2, item) + b"tmap\0")
    meta[b"iinf"] = struct.pack(">4xH", count + 1) + meta[b"iinf"][6:] + entry
    # Its data is the file's first byte.
    places = meta[b"iloc"]
    assert places[0] == 0 and places[4:6] == b"\x44\x40"
    place = struct.pack(">HHIHII", item, 0, 0, 1, 0, 1)
    meta[b"iloc"] = places[:7] + bytes([places[7] + 1]) + places[8:] + place
    shared = box(b"dimg", struct.pack(">HH", item, 1) + meta[b"pitm"][4:6])
    for name, old in boxes(meta[b"iref"][4:]):
        shared += box(name, old[:2] + b"\0\2" + old[4:6] + struct.pack(">H", item))
    meta[b"iref"] = bytes(4) + shared
    # The new box goes last, so that the offsets in it stay true.
    new = box(b"meta", bytes(4) + b"".join(box(*child) for child in meta.items()))
    return heic.replace(b"meta", b"free", 1) + new


def noted(kind):
    """Adds EXIF with a Nikon maker note, whose preview is the JPEG itself, and an unknown tag."""
    jpeg = sys.stdin.buffer.read()
    preview = b"\xee" + jpeg[1:] if kind == "altered" else jpeg

    def ifd(*fields):
        packed = b"".join(struct.pack("<HHII", *field) for field in fields)
        return struct.pack("<H", len(fields)) + packed + bytes(4)

    head = b"II*\0\x08\0\0\0"
    note = b"Nikon\0\x02\x10\0\0" + head + ifd((0x11, 4, 1, 38), (0xA7, 4, 1, 4321))
    note += ifd((0x201, 4, 1, 68), (0x202, 4, 1, len(preview))) + preview
    exif = b"Exif\0\0" + head + ifd((0x10F, 2, 6, 38), (0x8769, 4, 1, 44)) + b"NIKON\0"
    exif += ifd((0x927C, 7, len(note), 81), (0xFEED, 2, 7, 74)) + b"Secret\0" + note
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


if __name__ == "__main__":
    parts = [noted, profile, chunk, forged, scans, segment, tiff, tone_map]
    part = {function.__name__: function for function in parts}[sys.argv[1]]
    sys.stdout.buffer.write(part(*sys.argv[2:]))
