"""What is scored: the command, and the crop and scale that it is compared with."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from bench.inputs import FFMPEG, Size
from bench.measure import BenchError, run
from bench.quality import pictures
from bench.quality.pictures import Array

# How far a result may be from what its traced origins give: in grey levels, on any frame, and in
# pixels sideways, on average. Resampling filters and 4:2:0 account for less than this.
MAX_TRACE_ERROR, MAX_TRACE_OFFSET = 6, 0.15
# In columns. It leaves room in the ramp's range for a filter that overshoots at the edges.
RAMP_MARGIN = 8


class Resizer(Protocol):
    @property
    def name(self) -> str: ...

    def resize(self, source: Path, target: Path, width: int) -> None: ...

    def origins(self, frames: Array, width: int, scratch: Path) -> Array:
        """For each pixel of each frame of the result, the source column that it shows."""


@dataclass(frozen=True)
class Baseline:
    name: str
    crops: bool

    def resize(self, source: Path, target: Path, width: int) -> None:
        step = f"{'crop' if self.crops else 'scale'}={width}:ih"
        run([*FFMPEG, "-i", source, "-vf", step, *pictures.EVERY_FRAME, target])

    def origins(self, frames: Array, width: int, scratch: Path) -> Array:
        count, height, source_width = frames.shape[:3]
        pitch = 1 if self.crops else source_width / width
        first = (source_width - width) // 2 if self.crops else (pitch - 1) / 2
        return np.broadcast_to(first + pitch * np.arange(width), (count, height, width))


CENTRE, SCALE = Baseline("centre", crops=True), Baseline("scale", crops=False)
BASELINES = {baseline.name: baseline for baseline in (CENTRE, SCALE)}


@dataclass(frozen=True)
class Seamcarve:
    command: Path
    options: Sequence[str]

    @property
    def name(self) -> str:
        return " ".join(self.options) or "default"

    def resize(self, source: Path, target: Path, width: int, *more: str | Path) -> None:
        run([self.command, *self.options, *more, "-q", "-f", "-w", str(width), source, target])

    def origins(self, frames: Array, width: int, scratch: Path) -> Array:
        """Replays the saved map on a ramp, each of whose pixels holds the number of its column."""
        source_width, height = pictures.size_of(frames[0])
        seam_map = scratch / "saved.map"

        def carve(given: Array, map_option: str, raw: str) -> Array:
            source = pictures.save(given, scratch / "source")
            target = source.with_stem("result")
            self.resize(source, target, width, map_option, seam_map)
            return pictures.load(target, Size(width, height), raw)

        results = carve(frames, "--save-map", "bgr24")
        levels = np.iinfo(np.uint16).max // (source_width + 2 * RAMP_MARGIN)
        row = ((np.arange(source_width) + RAMP_MARGIN) * levels).astype(np.uint16)
        ramp = carve(np.tile(row, (len(frames), height, 1)), "--use-map", "gray16le")
        origins: Array = ramp.astype(np.float32) / levels - RAMP_MARGIN
        _verify(frames, origins, results)
        return origins


def _softened(picture: Array) -> Array:
    return np.asarray(cv2.GaussianBlur(pictures.to_grey(picture).astype(np.float64), (0, 0), 2))


def _verify(frames: Array, origins: Array, results: Array) -> None:
    """A map that replays differently would have its replay scored in place of the result."""
    if not len(frames) == len(origins) == len(results):
        raise BenchError(f"{len(frames)} frames gave {len(results)}, and {len(origins)} by the map")
    error = offset = 0.0
    for frame, origin, result in zip(frames, origins, results, strict=True):
        traced = _softened(pictures.rendered(frame, origin))
        residue: Array = _softened(result) - traced
        error = max(error, float(np.mean(np.abs(residue))))
        # The least-squares shift along x that explains the residue.
        gradient = np.gradient(traced, axis=1)
        shift = float(np.vdot(gradient, residue)) / max(float(np.vdot(gradient, gradient)), 1)
        offset += abs(shift) / len(frames)
    if error > MAX_TRACE_ERROR or offset > MAX_TRACE_OFFSET:
        gap = f"{error:.1f} grey levels and {offset:.2f} pixels"
        raise BenchError(f"the saved map replays {gap} away from the result")
