"""packed_apng.py grey|palette BITS opaque|clear DISPOSAL BLENDS FILE

Writes an APNG whose later frames cover part of the canvas, which Pillow cannot do under 8 bits,
and prints the RGBA that a viewer must show.
"""

import random
import struct
import sys
import zlib
from pathlib import Path

WIDTH, HEIGHT = 21, 10
AREAS = [(0, 0, WIDTH, HEIGHT), (3, 2, 9, 5), (10, 1, 7, 7)]
CLEAR = bytes(4)
DISPOSE_NONE, DISPOSE_BACKGROUND = 0, 1


def chunk(tag, data):
    return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))


def pack_row(levels, bits):
    digits = "".join(format(level, f"0{bits}b") for level in levels)
    digits += "0" * (-len(digits) % 8)
    return b"\0" + int(digits, 2).to_bytes(len(digits) // 8, "big")


def main():
    grey, clear = sys.argv[1] == "grey", sys.argv[3] == "clear"
    bits, disposal, blends = (int(sys.argv[i]) for i in (2, 4, 5))
    random.seed(1)
    count = 1 << bits
    colours = [
        bytes([i * 255 // (count - 1)] * 3) if grey else random.randbytes(3) for i in range(count)
    ]
    png = b"\x89PNG\r\n\x1a\n"
    png += chunk(b"IHDR", struct.pack(">IIBBxxx", WIDTH, HEIGHT, bits, 0 if grey else 3))
    png += chunk(b"acTL", struct.pack(">II", len(AREAS), 0))
    if not grey:
        png += chunk(b"PLTE", b"".join(colours))
    if clear:
        png += chunk(b"tRNS", b"\0\1" if grey else b"\xff\0")

    kept = [CLEAR] * (WIDTH * HEIGHT)
    for index, (left, top, width, height) in enumerate(AREAS):
        dispose = disposal if index else DISPOSE_NONE
        png += chunk(
            b"fcTL",
            struct.pack(
                ">5IHHBB", max(2 * index - 1, 0), width, height, left, top, 1, 10, dispose, blends
            ),
        )
        shown, rows = kept[:], b""
        for y in range(top, top + height):
            levels = random.choices(range(count), k=width)
            rows += pack_row(levels, bits)
            for at, level in enumerate(levels, y * WIDTH + left):
                if not clear or level != 1:
                    shown[at] = colours[level] + b"\xff"
                elif not blends:
                    shown[at] = CLEAR
                if dispose == DISPOSE_NONE:
                    kept[at] = shown[at]
                elif dispose == DISPOSE_BACKGROUND:
                    kept[at] = CLEAR
        data = zlib.compress(rows)
        png += (
            chunk(b"fdAT", struct.pack(">I", 2 * index) + data) if index else chunk(b"IDAT", data)
        )
        sys.stdout.buffer.write(b"".join(shown))
    Path(sys.argv[6]).write_bytes(png + chunk(b"IEND", b""))


main()
