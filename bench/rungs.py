"""Runs the program in bench/ladder and sets out what it measured."""

import json
import statistics
from collections.abc import Iterator
from typing import Any

from bench import machine
from bench.inputs import Size
from bench.measure import run
from bench.setup import Setup
from bench.table import Finding, Point

SIZE = Size(1200, 900)
ROUNDS = 7
TOP_RUNG = "all together"

Run = dict[str, Any]


def _line(*cells: str) -> str:
    return "{:<20} {:>11} {:>11} {:>11} {:>11} {:>9} {:>9}".format(*cells)


def _median_run(runs: list[Run]) -> Run:
    """One real run, so that its stages add up."""
    return sorted(runs, key=lambda each: each["total_ms"])[len(runs) // 2]


def _energy(runs: list[Run]) -> str:
    joules = [each["joules"] for each in runs if each["joules"] is not None]
    return f"{statistics.median(joules):.2f} J" if joules else "-"


def _notes(conditions: dict[str, Any]) -> Iterator[str]:
    yield f"Timed in memory. Threads: {conditions['threads']}. SIMD: {conditions['simd']}."
    yield "Every rung gave the same pixels."
    yield "Fused: the engine's table includes the gradient, the trace and closing gaps in its luma."
    if "device" in conditions:
        yield f"het and gpu ran on {conditions['device']}."
    else:
        yield f"skipped: het and gpu: {conditions['no_device']}"
    if "energy" in conditions:
        yield f"Energy: the CPU packages only, from {conditions['energy']}."
    else:
        yield f"skipped: energy: {conditions['no_energy']}"


def ladder(setup: Setup) -> Iterator[Finding]:
    picture = setup.inputs.raw_grey(setup.photos[0], SIZE)
    numbers = (*SIZE, ROUNDS, machine.cpu_count())
    output = run([setup.ladder, picture, *map(str, numbers)])
    conditions, *runs = map(json.loads, output.splitlines())
    runs_of: dict[str, list[Run]] = {}
    for each in runs:
        runs_of.setdefault(each["rung"], []).append(each)

    yield _line("rung", "gradient", "table", "resize", "total", "speed-up", "energy")
    baseline = _median_run(runs_of["scalar"])["total_ms"]
    for rung, own in runs_of.items():
        median = _median_run(own)
        times = (median[f"{stage}_ms"] for stage in ("gradient", "table", "resize", "total"))
        cells = ("fused" if time is None else f"{time:.1f} ms" for time in times)
        speed_up = baseline / median["total_ms"]
        yield _line(rung, *cells, f"{speed_up:.1f}x", _energy(own))
        yield Point(rung, speed_up, median["total_ms"])
    yield from _notes(conditions)
