"""Other programs' ways to narrow a photo by a third, and the least that any of them must do."""

import shutil
from pathlib import Path

from bench.inputs import Size
from bench.measure import Command
from bench.setup import Setup

IMAGEMAGICK, GMIC, FLOOR = "ImageMagick", "G'MIC", "djpeg | cjpeg"
NO_GMIC = "skipped: G'MIC, since gmic is not on the PATH (Debian's package is gmic)"


def imagemagick(setup: Setup, photo: Path, size: Size) -> Command:
    rescale = ["-liquid-rescale", f"{size.narrowed}!"]
    return [setup.inputs.convert, photo, *rescale, setup.scratch / f"im{photo.suffix}"]


def has_gmic() -> bool:
    return shutil.which("gmic") is not None


def gmic(setup: Setup, photo: Path, size: Size) -> Command:
    # G'MIC reads commas, spaces and braces in a name as its own syntax, so it gets a plain one.
    link = setup.scratch / "gmic-in.jpg"
    link.unlink(missing_ok=True)
    link.symlink_to(photo.resolve())
    carve = ["seamcarve", f"{size.narrowed.width},{size.height}"]
    return ["env", "-C", setup.scratch, "gmic", "-v", "-", link.name, *carve, "-o", "gmic.jpg,90"]


def floor(setup: Setup, photo: Path, sampling: str) -> Command:
    script = 'djpeg "$1" | cjpeg -quality 90 -sample "$2" -outfile "$3"'
    factors = {"4:2:0": "2x2", "4:4:4": "1x1"}[sampling]
    return ["sh", "-c", script, "sh", photo, factors, setup.scratch / "floor.jpg"]
