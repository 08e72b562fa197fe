"""The comparisons. Each part yields rows as they are measured."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bench import batches, machine, targets, toolset
from bench.inputs import FFMPEG
from bench.measure import Command, Contender, race, wall_milliseconds
from bench.setup import CRF, PRESET, Setup
from bench.table import Comparison, Row
from bench.targets import Variant

STARTUP_REPEATS = 200


def _photo_targets(setup: Setup, variants: Sequence[Variant]) -> list[Variant]:
    runnable = setup.runnable(variants)
    if machine.accepts(setup.seamcarve, "--simd avx512"):
        return runnable
    target_of = {v.options: v.target for v in runnable}
    return [
        replace(v, target=target_of.get(f"{v.options} --simd {targets.FALLBACK_LEVEL}", v.target))
        for v in runnable
    ]


def _against_imagemagick(
    setup: Setup, source: Path, size: tuple[int, int], variants: Sequence[Variant], repeats: int
) -> Iterator[Row]:
    width, height = size
    narrowed = round(width * 2 / 3)
    variants = _photo_targets(setup, variants)
    for sampling in targets.SAMPLINGS:
        photo = setup.inputs.photo(source, f"{width}x{height}", sampling)
        rescale = ["-liquid-rescale", f"{narrowed}x{height}!"]
        peer, *ours = race(
            [Contender([setup.inputs.convert, photo, *rescale, setup.scratch / "im.jpg"], repeats)]
            + [Contender(setup.carve(v, photo, "-w", str(narrowed)), 5 * repeats) for v in variants]
        )
        case = f"{source.stem:.20} {sampling}"
        judged = sampling == targets.JUDGED_SAMPLING
        for v, cost in zip(variants, ours, strict=True):
            target, share = (v.target, v.memory_share) if judged else (None, None)
            yield Row(
                case, v.options, cost.milliseconds, peer.milliseconds, "ms", "speed-up", target
            )
            yield Row(case, v.options, cost.megabytes, peer.megabytes, "MB", "ratio", share)


def photos(setup: Setup) -> Iterator[Row]:
    for source in setup.photos:
        yield from _against_imagemagick(setup, source, (1920, 1080), targets.PHOTO_VARIANTS, 3)


def large(setup: Setup) -> Iterator[Row]:
    variants = targets.LARGE_PHOTO_VARIANTS
    yield from _against_imagemagick(setup, setup.photos[-1], (4000, 3000), variants, 1)


def video(setup: Setup) -> Iterator[Row]:
    clip = setup.inputs.clip_1080p(setup.clip)
    variants = setup.runnable(targets.VIDEO_VARIANTS)
    encode = ["-c:v", "libx264", "-preset", PRESET, "-crf", CRF, "-c:a", "copy"]
    scale: Command = [*FFMPEG, "-i", clip, "-vf", "scale=1268:1080", *encode]
    peer, *ours = race(
        [Contender([*scale, setup.scratch / "scaled.mp4"], 3)]
        + [Contender(setup.carve_video(v, clip), 3) for v in variants]
    )
    case = setup.clip.stem
    for v, cost in zip(variants, ours, strict=True):
        yield Row(case, v.options, cost.milliseconds, peer.milliseconds, "ms", "ratio", v.target)


def memory(setup: Setup) -> Iterator[Row]:
    clip = setup.inputs.clip_1080p(setup.clip)
    clips = (clip, setup.inputs.looped(clip, 10))
    case = setup.clip.stem
    limits: dict[Comparison, Sequence[Variant]] = {
        "absolute": targets.LONG_VIDEO_CEILINGS,
        "ratio": targets.LONG_VIDEO_VARIANTS,
    }
    for comparison, variants in limits.items():
        for v in setup.runnable(variants):
            short, long = race([Contender(setup.carve_video(v, each), 1) for each in clips])
            yield Row(case, v.options, long.megabytes, short.megabytes, "MB", comparison, v.target)


def startup(setup: Setup) -> Iterator[Row]:
    png = setup.inputs.tiny_png(setup.photos[0])
    for v in setup.runnable(targets.STARTUP_VARIANTS):
        commands = (setup.carve(v, png, "-w", "66%"), ["/bin/true"])
        rounds = [[wall_milliseconds(c) for c in commands] for _ in range(STARTUP_REPEATS)]
        ours, peer = (statistics.median(times) for times in zip(*rounds, strict=True))
        yield Row(setup.photos[0].stem, v.options, ours, peer, "ms", "extra", v.target)


PARTS: dict[str, tuple[str, Callable[[Setup], Iterator[Row]]]] = {
    "photos": ("1920x1080 JPEG to 1280 wide, against ImageMagick's -liquid-rescale", photos),
    "large": ("4000x3000 JPEG to 2667 wide, against ImageMagick's -liquid-rescale", large),
    "video": (f"1080p to 66%, x264 {PRESET} CRF {CRF}, against ffmpeg's plain scale", video),
    "memory": ("1080p at ten times the length, against ourselves on the clip once", memory),
    "startup": ("64x64 PNG to 66%, against /bin/true", startup),
    "tools": ("A flat 2048x1708 picture with a mask, against a photo; sizes", toolset.tools),
    "batch": (f"{targets.BATCH_PHOTOS} 1080p JPEGs to 1280 wide, on two cores", batches.photos),
    "tiny": (f"{targets.TINY_FILES:,} files, against a tenth as many", batches.tiny_files),
}
