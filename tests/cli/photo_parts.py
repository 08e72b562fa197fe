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


if __name__ == "__main__":
    part = {"profile": profile, "chunk": chunk, "forged": forged, "scans": scans}[sys.argv[1]]
    sys.stdout.buffer.write(part(*sys.argv[2:]))
