"""How time and memory grow with the size of a photo."""

from collections.abc import Iterator

from bench import peers, targets
from bench.inputs import LARGE, Size
from bench.measure import Contender, race
from bench.setup import Setup
from bench.table import Finding, Point, Row
from bench.targets import BOTH_LOOKS, JUDGED_SAMPLING

GROWING_SIZES = (
    Size(640, 480),
    Size(1152, 864),
    Size(2000, 1500),
    Size(2832, 2124),
    LARGE,
    Size(5656, 4242),
    Size(8000, 6000),
)
REPEATS = 5
PATIENCE_MS = 35_000  # a peer is left out once it is expected to take longer
# A larger picture loses more seams, and each is searched for in more pixels.
PEER_GROWTH_EXPONENT = 1.5

HUGE, TENTH_OF_HUGE = Size(12500, 8000), Size(3952, 2530)
DECODED_BYTES_PER_PIXEL = 1.5  # 8-bit planes at 4:2:0


def _line(first: str, cells: list[str]) -> str:
    return f"{first:<20}" + "".join(f"{cell:>15}" for cell in cells)


def _is_too_slow(last: Point | None, size: Size) -> bool:
    if last is None:
        return False
    return bool(last.y * (size.megapixels / last.x) ** PEER_GROWTH_EXPONENT > PATIENCE_MS)


def growth(setup: Setup) -> Iterator[Finding]:
    rivals = {peers.IMAGEMAGICK: peers.imagemagick}
    if peers.has_gmic():
        rivals[peers.GMIC] = peers.gmic
    else:
        yield peers.NO_GMIC
    looks = {v.options or "default": v for v in BOTH_LOOKS}
    columns = [peers.FLOOR, *looks, *rivals]
    yield _line("input", columns)

    latest: dict[str, Point] = {}
    for size in GROWING_SIZES:
        photo = setup.inputs.photo_of_any_size(setup.photos[-1], size)
        field = {peers.FLOOR: Contender(peers.floor(setup, photo, JUDGED_SAMPLING), REPEATS)}
        for name, look in looks.items():
            field[name] = Contender(setup.narrow(look, photo, size), REPEATS)
        for name, command_for in rivals.items():
            if not _is_too_slow(latest.get(name), size):
                field[name] = Contender(command_for(setup, photo, size), 1)
        for name, cost in zip(field, race(list(field.values())), strict=True):
            latest[name] = Point(name, size.megapixels, cost.milliseconds)
            yield latest[name]
        cells = [f"{latest[name].y:.1f} ms" if name in field else "too slow" for name in columns]
        yield _line(f"{size}, {size.megapixels:.2g} MP", cells)


def huge(setup: Setup) -> Iterator[Row]:
    photos = {s: setup.inputs.photo_of_any_size(setup.photos[-1], s) for s in (HUGE, TENTH_OF_HUGE)}
    decoded = HUGE.megapixels * DECODED_BYTES_PER_PIXEL
    for v in targets.HUGE_TIME_VARIANTS:
        repeats = 1 if v.target is None else 7
        ours, tenth = race([Contender(setup.narrow(v, p, s), repeats) for s, p in photos.items()])
        case = "against its decoded planes"
        yield Row(case, v.options, ours.megabytes, decoded, "MB", "ratio", targets.HUGE_MEMORY)
        case = "against 10 megapixels"
        yield Row(case, v.options, ours.milliseconds, tenth.milliseconds, "ms", "ratio", v.target)
