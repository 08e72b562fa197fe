"""Run by binding.py in the peer's environment. Prints milliseconds and megabytes as JSON."""

import json
import os
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import seam_carving
from PIL import Image

import seamcarve

CALLS, BATCH, ROUNDS = 10_000, 12, 5


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def main() -> None:
    warnings.simplefilter("ignore", seamcarve.CarvingWarning)
    photo = np.asarray(Image.open(sys.argv[1]))
    small, width = photo[::40, ::40], photo.shape[1] * 2 // 3

    def ours(_: int = 0) -> object:
        return seamcarve.carve(photo, width=width, classic=True)

    def batch(threads: int) -> float:
        with ThreadPoolExecutor(threads) as pool:
            return milliseconds(lambda: list(pool.map(ours, range(BATCH))))

    def call_in_many_ways(count: int) -> float:
        for call in range(count):
            if call % 50 == 0:
                seamcarve.analyse(small).carve(aspect=1)
            elif call % 50 == 1:
                list(seamcarve.carve_frames([small] * 3, fps=25, width=30))
            elif call % 50 == 2:
                seamcarve.carve(small, width=30, remove="3x9+5+5")
            else:
                seamcarve.carve(small, width=30, classic=True)
        return resident_megabytes()

    def peer(image: np.typing.NDArray[np.uint8], width: int) -> object:
        return seam_carving.resize(image, (width, len(image)), energy_mode="forward")

    # The first call compiles it.
    peer(np.ascontiguousarray(small), 30)
    found = {"peer": milliseconds(lambda: peer(photo, width))}
    found["ours"] = statistics.median(milliseconds(ours) for _ in range(BATCH))
    rounds = [(batch(1), batch(2)) for _ in range(ROUNDS)]
    found["one thread"], found["two threads"] = map(statistics.median, zip(*rounds, strict=True))
    found["memory before"] = call_in_many_ways(CALLS // 10)
    found["memory after"] = call_in_many_ways(CALLS)
    print(json.dumps(found))


if __name__ == "__main__":
    main()
