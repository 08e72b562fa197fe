"""Exit status: 0 every target holds, 1 one was missed, 2 the benchmark could not run."""

import argparse
import sys
import tempfile
from pathlib import Path

from bench import machine
from bench.inputs import Inputs
from bench.measure import BenchError, run
from bench.parts import PARTS
from bench.setup import Setup
from bench.table import format_heading, format_row

SAMPLES = Path(__file__).resolve().parent.parent / "samples"
CORPUS_PHOTOS = ("photos/canyon.jpg", "photos/jetty_person.png", "photos/pier_20mp.jpg")
CORPUS_CLIP = "video/dog_walk_720p.mp4"


def part_names(text: str) -> list[str]:
    names = text.split(",")
    if not set(names) <= set(PARTS):
        raise argparse.ArgumentTypeError(f"expected some of {','.join(PARTS)}")
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--seamcarve", type=Path, default=Path("build/seamcarve"))
    parser.add_argument("--convert", default="convert", help="ImageMagick's convert")
    parser.add_argument("--cache", type=Path, default=Path("build/bench"))
    parser.add_argument("--corpus", type=Path, help=f"holds {CORPUS_CLIP} and the usual photos")
    parser.add_argument("--photos", type=Path, nargs="+", help="the last is also the large one")
    parser.add_argument("--clip", type=Path)
    parser.add_argument("--only", type=part_names, default=list(PARTS), metavar="PART,...")
    return parser.parse_args()


def make_setup(arguments: argparse.Namespace, scratch: Path) -> Setup:
    photos, clip = [SAMPLES / "rocket.jpg"], SAMPLES / "rocket.mp4"
    if arguments.corpus:
        photos = [arguments.corpus / name for name in CORPUS_PHOTOS]
        clip = arguments.corpus / CORPUS_CLIP
    return Setup(
        seamcarve=arguments.seamcarve.resolve(),
        inputs=Inputs(arguments.convert, arguments.cache),
        photos=arguments.photos or photos,
        clip=arguments.clip or clip,
        scratch=scratch,
    )


def print_conditions(setup: Setup) -> None:
    levels = [n for n in ("avx2", "avx512") if machine.accepts(setup.seamcarve, f"--simd {n}")]
    print(f"{machine.describe_cpu()}; SIMD: {', '.join(levels) or 'none'}")
    for peer in (setup.inputs.convert, "ffmpeg"):
        print(" ".join(run([peer, "-version"]).split()[:3]).removeprefix("Version: "))
    print("Whole processes: median wall time and highest peak resident memory.")


def count_misses(setup: Setup, names: list[str]) -> int:
    misses = 0
    for name in names:
        title, part = PARTS[name]
        print(format_heading(title), flush=True)
        for row in part(setup):
            print(format_row(row), flush=True)
            misses += row.missed
    return misses


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            setup = make_setup(arguments, Path(scratch))
            print(run([setup.seamcarve, "--version"]), end="")
            print_conditions(setup)
            misses = count_misses(setup, arguments.only)
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    print(f"\nTargets missed: {misses}" if misses else "\nEvery target holds.")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
