"""The comparisons of whole batches."""

import os
import shlex
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from bench import targets
from bench.inputs import FULL_HD
from bench.measure import BenchError, Command, Cost, cost_of_one_run, summarise
from bench.setup import Setup
from bench.table import Finding, Row

REPEATS = 3
Batch = Callable[[Path], Command]  # from the output folder


def _fill(folder: Path, sources: Sequence[Path], count: int) -> Path:
    folder.mkdir()
    for number in range(count):
        source = sources[number % len(sources)]
        shutil.copyfile(source, folder / f"{number:06}{source.suffix}")
    return folder


def _run_afresh(setup: Setup, batch: Batch, count: int) -> Cost:
    # Outputs are kept to the end: ext4 is slow to create files just after many were deleted.
    output = Path(tempfile.mkdtemp(dir=setup.scratch))
    os.sync()
    cost = cost_of_one_run(batch(output))
    if (made := len(os.listdir(output))) != count:
        raise BenchError(f"{shlex.join(map(str, batch(output)))}: {made} outputs, not {count}")
    return cost


def _take_turns(setup: Setup, batches: Sequence[tuple[Batch, int]]) -> list[Cost]:
    rounds = [[_run_afresh(setup, *each) for each in batches] for _ in range(REPEATS)]
    return [summarise(costs) for costs in zip(*rounds, strict=True)]


def _on_cores(count: int) -> Command:
    cpus = sorted(os.sched_getaffinity(0))
    if len(cpus) < count:
        raise BenchError(f"a batch needs {count} CPUs to be measured")
    return ["taskset", "-c", ",".join(map(str, cpus[:count]))]


def _ours(setup: Setup, cores: int, width: str, folder: Path, output: Path) -> Command:
    return [*_on_cores(cores), setup.seamcarve, "-w", width, "-o", output, folder]


def _imagemagick(setup: Setup, folder: Path, output: Path) -> Command:
    script = 'ls "$2" | xargs -P2 -I@ "$1" "$2/@" -liquid-rescale "1280x1080!" "$3/@"'
    return [*_on_cores(2), "sh", "-c", script, "sh", setup.inputs.convert, folder, output]


def photos(setup: Setup) -> Iterator[Row]:
    count = targets.BATCH_PHOTOS
    sources = [setup.inputs.photo(p, FULL_HD, targets.JUDGED_SAMPLING) for p in setup.photos]
    folder = _fill(setup.scratch / "photos", sources, count)
    one, two = _take_turns(
        setup, [(partial(_ours, setup, cores, "1280", folder), count) for cores in (1, 2)]
    )
    ours = two.milliseconds
    yield Row("against one core", "", ours, one.milliseconds, "ms", "speed-up", targets.TWO_CORES)
    peer = _run_afresh(setup, partial(_imagemagick, setup, folder), count).milliseconds
    yield Row("against ImageMagick", "", ours, peer, "ms", "speed-up", targets.BATCH_SPEED_UP)


def web(setup: Setup) -> Iterator[Finding]:
    if not shutil.which("vipsthumbnail"):
        yield "skipped: vipsthumbnail is not on the PATH (Debian's package is libvips-tools)"
        return
    slots = targets.WEB_SLOTS
    folder = _fill(setup.scratch / "gallery", setup.gallery, len(setup.gallery))

    def ours(output: Path) -> Command:
        sizes: Command = ["-s", ",".join(slots), "-o", output / "{name}-{w}x{h}.jpg"]
        return [*_on_cores(2), setup.seamcarve, "-q", "--quality", "90", *sizes, folder]

    def vips(output: Path) -> Command:
        # Side by side, since one process does not keep two cores busy.
        one = 'vipsthumbnail "$1"/* --size $3 --smartcrop attention -o "$2/%s-$3.jpg[Q=90]"'
        script = f"printf '%s\\n' {' '.join(slots)} | xargs -n1 -P3 sh -c '{one}' sh \"$@\""
        return [*_on_cores(2), "sh", "-c", script, "sh", folder, output]

    count = len(slots) * len(setup.gallery)
    own, peer = (c.milliseconds for c in _take_turns(setup, [(ours, count), (vips, count)]))
    case = f"{len(setup.gallery)} photos"
    yield Row(case, "", own, peer, "ms", "speed-up", targets.WEB_SPEED_UP)


def tiny_files(setup: Setup) -> Iterator[Row]:
    source = setup.inputs.tiny_png(setup.photos[0], side=16)
    batches: list[tuple[Batch, int]] = []
    for count in (targets.TINY_FILES // 10, targets.TINY_FILES):
        folder = _fill(setup.scratch / f"tiny-{count}", [source], count)
        batches.append((partial(_ours, setup, 2, "66%", folder), count))
    few, many = _take_turns(setup, batches)
    case = "16x16 PNG"
    least, most = targets.TINY_FILES_TIME
    yield Row(case, "", many.milliseconds, few.milliseconds, "ms", "ratio", most, least)
    yield Row(case, "", many.megabytes, few.megabytes, "MB", "absolute", targets.TINY_FILES_MEMORY)
