"""Derives the benchmark's inputs from any photos and clip, and keeps them for the next run."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.measure import BenchError, Command, run

FFMPEG = ("ffmpeg", "-v", "error", "-y")


@dataclass(frozen=True)
class Inputs:
    convert: str
    cache: Path

    def photo(self, source: Path, size: str, sampling: str) -> Path:
        fill = ["-resize", f"{size}^", "-gravity", "center", "-extent", size]
        encode = ["-sampling-factor", sampling, "-quality", "90"]
        return self._derive(source, ".jpg", lambda out: [self.convert, source, *fill, *encode, out])

    def tiny_png(self, source: Path, side: int = 64) -> Path:
        shrink = ["-resize", f"{side}x{side}!", "-strip", "-define", "png:color-type=2"]
        return self._derive(source, ".png", lambda out: [self.convert, source, *shrink, out])

    def flat_like(self, photo: Path) -> Path:
        paint = ["-fill", "#6080a0", "-colorize", "100"]
        return self._derive(photo, ".jpg", lambda out: [self.convert, photo, *paint, out])

    def mask_for(self, photo: Path, corners: str) -> Path:
        clear = ["-strip", "-fill", "black", "-colorize", "100"]
        draw = ["-fill", "white", "-draw", f"rectangle {corners}"]
        return self._derive(photo, ".png", lambda out: [self.convert, photo, *clear, *draw, out])

    def clip_1080p(self, source: Path) -> Path:
        scale = ["-vf", "scale=1920:1080,setsar=1", "-pix_fmt", "yuv420p"]
        encode = ["-c:v", "libx264", "-crf", "18", "-c:a", "aac"]
        return self._derive(
            source, ".mp4", lambda out: [*FFMPEG, "-i", source, *scale, *encode, out]
        )

    def looped(self, clip: Path, times: int) -> Path:
        loop = ["-stream_loop", str(times - 1)]
        return self._derive(
            clip, ".mp4", lambda out: [*FFMPEG, *loop, "-i", clip, "-c", "copy", out]
        )

    def _derive(self, source: Path, suffix: str, recipe: Callable[[Path], Command]) -> Path:
        if not source.is_file():
            raise BenchError(f"{source}: no such file")
        unfinished = self.cache / f"unfinished{suffix}"
        command = recipe(unfinished)
        identity = repr((command, source.stat().st_size, source.stat().st_mtime_ns))
        digest = hashlib.sha256(identity.encode()).hexdigest()[:12]
        derived = self.cache / f"{source.stem}-{digest}{suffix}"
        if not derived.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            run(command)
            unfinished.rename(derived)
        return derived
