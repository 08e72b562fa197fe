"""What is scored: the command, and the crop and scale that it is compared with."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np

from bench.inputs import FFMPEG, Size
from bench.measure import BenchError, Command, run, run_for_stderr
from bench.quality import pictures
from bench.quality.pictures import Array
from bench.quality.sets import Box

# How far a result may be from what its traced origins give: in grey levels, on any frame, and in
# pixels sideways, on average. Resampling filters and 4:2:0 account for less than this.
MAX_TRACE_ERROR, MAX_TRACE_OFFSET = 6, 0.15
# In columns. It leaves room in the ramp's range for a filter that overshoots at the edges.
RAMP_MARGIN = 8
# A ramp along both axes: its margin, and its most levels to a pixel. Its third channel is flat, and
# tells the picture from a black margin.
PLANE_MARGIN, PLANE_LEVELS = 16, 64
INSIDE, INSIDE_TOLERANCE = 60000, 100


@dataclass(frozen=True)
class Goal:
    """A share of each source's width, or else slots to fill."""

    share: float = 1
    slots: tuple[Size, ...] = ()

    def __str__(self) -> str:
        return ",".join(map(str, self.slots)) or f"{self.share:g}"

    def sizes(self, source: Size) -> tuple[Size, ...]:
        return self.slots or (Size(max(int(source.width * self.share + 0.5), 2), source.height),)


@dataclass(frozen=True)
class Fitted:
    picture: Array
    origins: Array  # a plane of each pixel's x in the source, and one of its y; NaN in a margin
    is_flagged: bool = False  # its verdict has a fault


class Resizer(Protocol):
    @property
    def name(self) -> str: ...

    def resize(self, source: Path, target: Path, width: int) -> None: ...

    def origins(self, frames: Array, width: int, scratch: Path) -> Array:
        """For each pixel of each frame of the result, the source column that it shows."""

    def fit(self, path: Path, photo: Array, goal: Goal, scratch: Path) -> Iterator[Fitted]:
        """A result for each of the goal's sizes. `photo` has the file's pixels."""

    def objects(self, path: Path, scratch: Path) -> list[Box]: ...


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

    def fit(self, path: Path, photo: Array, goal: Goal, scratch: Path) -> Iterator[Fitted]:
        whole = np.array(pictures.size_of(photo))
        for size in goal.sizes(pictures.size_of(photo)):
            pitch = np.full(2, (whole / size).min()) if self.crops else whole / size
            first = (whole - pitch * size + pitch - 1) / 2
            origins = (first + pitch * np.indices(size).T).transpose(2, 0, 1).astype(np.float32)
            yield Fitted(pictures.sampled(photo, *origins), origins)

    def objects(self, path: Path, scratch: Path) -> list[Box]:
        return []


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

    def _stats(self, *arguments: str | Path) -> Any:
        command: Command = [self.command, *self.options, "-q", "-f", "-j", "1", "--stats"]
        return json.loads(run_for_stderr([*command, *arguments]).splitlines()[-1])

    def fit(self, path: Path, photo: Array, goal: Goal, scratch: Path) -> Iterator[Fitted]:
        """Replays the saved map on a ramp of x and y, for all sizes at once.

        TIFF is the quickest lossless format to write and read.
        """
        sizes = goal.sizes(pictures.size_of(photo))
        asked = ["-s", str(goal)] if goal.slots else ["-w", str(sizes[0].width)]
        seam_map, ramp = scratch / "saved.map", scratch / "ramp.tif"
        stats = self._stats(*asked, "--save-map", seam_map, "-o", scratch / "{w}x{h}.tif", path)
        outputs = {Size(each["width"], each["height"]): each for each in stats["outputs"]}
        if any(each.get("margin") for each in outputs.values()):
            asked += ["--fill", "black"]
        levels = _write_plane_ramp(ramp, pictures.size_of(photo))
        self._stats(*asked, "--use-map", seam_map, "-o", scratch / "ramp-{w}x{h}.tif", ramp)
        grey = pictures.to_grey(photo)
        for size in sizes:
            result = pictures.read_photo(scratch / f"{size}.tif")
            *traced, flat = cv2.split(pictures.load(scratch / f"ramp-{size}.tif", size)[0])
            origins = np.array(traced, np.float32) / np.float32(levels) - PLANE_MARGIN
            is_margin = cv2.absdiff(flat, INSIDE) > INSIDE_TOLERANCE
            _verify_fitted(grey, origins, is_margin, result)
            np.copyto(origins, np.nan, where=is_margin)
            yield Fitted(result, origins, bool(outputs[size].get("faults")))

    def objects(self, path: Path, scratch: Path) -> list[Box]:
        stats = self._stats("-w", "99%", "--format", "null", path, scratch / "unwritten")
        return [Box.from_json(each) for each in stats.get("objects", ())]


def _write_plane_ramp(path: Path, size: Size) -> int:
    """Returns the levels to a pixel."""
    levels = min(PLANE_LEVELS, np.iinfo(np.uint16).max // (max(size) + 2 * PLANE_MARGIN))
    ramp = np.full((size.height, size.width, 3), INSIDE, np.uint16)
    ramp[..., 0] = (np.arange(size.width) + PLANE_MARGIN) * levels
    ramp[..., 1] = (np.arange(size.height)[:, np.newaxis] + PLANE_MARGIN) * levels
    pictures.write_photo(path, ramp)
    return levels


def _softened(grey: Array) -> Array:
    return np.asarray(cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 2))


def _verify_fitted(grey: Array, origins: Array, is_margin: Array, result: Array) -> None:
    """As _verify(), outside the margins, whose paint differs."""
    traced = pictures.sampled(grey, *origins)
    residue = cv2.subtract(pictures.to_grey(result), traced, dtype=cv2.CV_32F)
    residue[is_margin] = 0
    coarse = cv2.resize(residue, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    error = np.abs(_softened(coarse)).mean() / max(1 - is_margin.mean(), 1e-6)
    if error > MAX_TRACE_ERROR:
        raise BenchError(f"the saved map replays {error:.1f} grey levels away from the result")


def _verify(frames: Array, origins: Array, results: Array) -> None:
    """A map that replays differently would have its replay scored in place of the result."""
    if not len(frames) == len(origins) == len(results):
        raise BenchError(f"{len(frames)} frames gave {len(results)}, and {len(origins)} by the map")
    error = offset = 0.0
    for frame, origin, result in zip(frames, origins, results, strict=True):
        traced = _softened(pictures.to_grey(pictures.rendered(frame, origin)))
        residue: Array = _softened(pictures.to_grey(result)) - traced
        error = max(error, float(np.mean(np.abs(residue))))
        # The least-squares shift along x that explains the residue.
        gradient = np.gradient(traced, axis=1)
        shift = float(np.vdot(gradient, residue)) / max(float(np.vdot(gradient, gradient)), 1)
        offset += abs(shift) / len(frames)
    if error > MAX_TRACE_ERROR or offset > MAX_TRACE_OFFSET:
        gap = f"{error:.1f} grey levels and {offset:.2f} pixels"
        raise BenchError(f"the saved map replays {gap} away from the result")
