"""The comparisons of single photos of the two usual sizes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from bench import peers, targets
from bench.inputs import FULL_HD, LARGE, Size
from bench.measure import Contender, race
from bench.setup import Setup
from bench.table import Comparison, Finding, Row
from bench.targets import BOTH_LOOKS, JUDGED_SAMPLING, Variant

REPEATS = 15  # of commands that take well under a second


def _against_imagemagick(
    setup: Setup, source: Path, size: Size, variants: Sequence[Variant], repeats: int
) -> Iterator[Row]:
    for sampling in targets.SAMPLINGS:
        photo = setup.inputs.photo(source, size, sampling)
        quick = [peers.floor(setup, photo, sampling)]
        quick += [setup.narrow(v, photo, size) for v in variants]
        peer, least, *ours = race(
            [Contender(peers.imagemagick(setup, photo, size), repeats)]
            + [Contender(command, 5 * repeats) for command in quick]
        )
        case = f"{source.stem:.20} {sampling}"
        judged = sampling == JUDGED_SAMPLING
        for v, cost in zip(variants, ours, strict=True):
            target, share = (v.target, v.memory_share) if judged else (None, None)
            yield Row(
                case, v.options, cost.milliseconds, peer.milliseconds, "ms", "speed-up", target
            )
            yield Row(case, v.options, cost.megabytes, peer.megabytes, "MB", "ratio", share)
        name = f"({peers.FLOOR})"
        yield Row(case, name, least.milliseconds, peer.milliseconds, "ms", "speed-up", None)


def full_hd(setup: Setup) -> Iterator[Row]:
    for source in setup.photos:
        yield from _against_imagemagick(setup, source, FULL_HD, targets.PHOTO_VARIANTS, 3)


def large(setup: Setup) -> Iterator[Row]:
    yield from _against_imagemagick(setup, setup.photos[-1], LARGE, targets.LARGE_PHOTO_VARIANTS, 1)


def _both_looks_against(
    setup: Setup, photo: Path, size: Size, rival: Contender, comparison: Comparison
) -> Iterator[Row]:
    peer, *ours = race(
        [rival] + [Contender(setup.narrow(v, photo, size), REPEATS) for v in BOTH_LOOKS]
    )
    case = f"{setup.photos[-1].stem:.18} {size}"
    for v, cost in zip(BOTH_LOOKS, ours, strict=True):
        yield Row(case, v.options, cost.milliseconds, peer.milliseconds, "ms", comparison, None)


def floor(setup: Setup) -> Iterator[Row]:
    for size in (FULL_HD, LARGE):
        photo = setup.inputs.photo(setup.photos[-1], size, JUDGED_SAMPLING)
        rival = Contender(peers.floor(setup, photo, JUDGED_SAMPLING), REPEATS)
        yield from _both_looks_against(setup, photo, size, rival, "ratio")


def png(setup: Setup) -> Iterator[Row]:
    photo = setup.inputs.png(setup.photos[-1], FULL_HD)
    rival = Contender(peers.imagemagick(setup, photo, FULL_HD), 3)
    yield from _both_looks_against(setup, photo, FULL_HD, rival, "speed-up")


def gmic(setup: Setup) -> Iterator[Finding]:
    if not peers.has_gmic():
        yield peers.NO_GMIC
        return
    for size, repeats in ((FULL_HD, 3), (LARGE, 1)):
        photo = setup.inputs.photo(setup.photos[-1], size, JUDGED_SAMPLING)
        rival = Contender(peers.gmic(setup, photo, size), repeats)
        yield from _both_looks_against(setup, photo, size, rival, "speed-up")


def height(setup: Setup) -> Iterator[Row]:
    for size in (FULL_HD, LARGE):
        wide = setup.inputs.photo(setup.photos[-1], size, JUDGED_SAMPLING)
        tall = setup.inputs.transposed(wide)
        for photo, transposed, shape in ((wide, tall, size), (tall, wide, Size(*size[::-1]))):
            lowered = str(round(shape.height * 2 / 3))
            for v in targets.HEIGHT_VARIANTS:
                commands = (
                    setup.carve(v, photo, "-h", lowered),
                    setup.carve(v, transposed, "-w", lowered),
                )
                ours, peer = (
                    c.milliseconds for c in race([Contender(c, REPEATS) for c in commands])
                )
                case = f"{setup.photos[-1].stem:.18} {shape}"
                yield Row(case, v.options, ours, peer, "ms", "ratio", v.target)
