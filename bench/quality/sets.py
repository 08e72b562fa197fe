"""Finds what there is to score in a folder."""

from dataclasses import dataclass
from pathlib import Path

from bench.measure import BenchError
from bench.quality import pictures
from bench.quality.pictures import Array

PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp"}
MASK_SUFFIX = ".mask.png"


@dataclass(frozen=True)
class Item:
    """A photo, which is one frame; a sequence; or a video, which has neither frames nor masks."""

    path: Path
    frames: tuple[Path, ...] = ()
    masks: tuple[Path, ...] = ()

    def photo(self) -> tuple[Array, Array]:
        """The first frame and its mask."""
        photo = pictures.read_photo(self.frames[0])
        mask = pictures.read_mask(self.masks[0], pictures.size_of(photo))
        if not mask.any():
            raise BenchError("its mask marks nothing")
        return photo, mask


def _photos_in(folder: Path) -> tuple[Path, ...]:
    return tuple(sorted(p for p in folder.glob("*") if p.suffix.lower() in PHOTO_SUFFIXES))


def _sequence(folder: Path) -> Item:
    frames, masks = _photos_in(folder / "frames"), _photos_in(folder / "masks")
    if len(frames) != len(masks) or len(frames) < 3:
        found = f"{len(frames)} frames and {len(masks)} masks"
        raise BenchError(f"{folder}: has {found}; it needs three or more, and as many of each")
    return Item(folder, frames, masks)


def masked(folder: Path) -> list[Item]:
    photos = [p for p in _photos_in(folder) if not p.name.endswith(MASK_SUFFIX)]
    items = [Item(p, (p,), (p.with_suffix(MASK_SUFFIX),)) for p in photos]
    items += [_sequence(frames.parent) for frames in sorted(folder.glob("*/frames"))]
    if not items:
        raise BenchError(f"{folder}: has no NAME.jpg with NAME{MASK_SUFFIX}, and no NAME/frames")
    return items


def videos(path: Path) -> list[Item]:
    """The file itself, or every file in the folder."""
    files = [path] if path.is_file() else sorted(p for p in path.glob("[!.]*") if p.is_file())
    if not files:
        raise BenchError(f"{path}: no video is there")
    return [Item(file) for file in files]
