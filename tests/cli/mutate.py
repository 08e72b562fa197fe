"""Usage: mutate.py COUNT FOLDER FILE...  Writes COUNT seeded, damaged copies of the files."""

import random
import sys
import zlib
from pathlib import Path

EXTREMES = (b"\x00\x00\x00\x00", b"\xff\xff\xff\xff", b"\x7f\xff\xff\xff", b"\x00\x00\x00\x01")


def mutate(data, rng):
    for _ in range(rng.choice((1, 1, 2, 5))):
        # Headers are where sizes and offsets live.
        at = rng.randrange(min(len(data), rng.choice((64, 400, len(data)))))
        kind = rng.randrange(8)
        if kind < 4:
            data[at] = rng.randrange(256) if kind % 2 else data[at] ^ 1 << rng.randrange(8)
        elif kind < 6:
            data[at : at + 4] = rng.choice(EXTREMES)
        elif kind == 6:
            data[at:at] = data[at : at + rng.randrange(1, 40)]
        else:
            del data[max(at, 1) : at + rng.choice((2, 40, len(data)))]
    return data


def mend_png_checksums(data):
    """Without this, hardly any damage would get past the first chunk."""
    at = 8
    while at + 12 <= len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4], "big")
        data[end : end + 4] = zlib.crc32(data[at + 4 : end]).to_bytes(4, "big")
        at = end + 4


def main():
    count, folder, *files = sys.argv[1:]
    rng = random.Random(1)
    for number in range(int(count)):
        source = Path(files[number % len(files)])
        data = mutate(bytearray(source.read_bytes()), rng)
        if source.suffix == ".png":
            mend_png_checksums(data)
        (Path(folder) / f"{number:04}{source.suffix}").write_bytes(data)


main()
