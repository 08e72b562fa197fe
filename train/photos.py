"""The training photos and their masks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image

# Photos are held as squares, so that a batch is one tensor. Sampling restores their shape.
SIDE = 160
MASK_SIDE = 80


@dataclass
class Photos:
    paths: list[Path]
    pixels: torch.Tensor  # N x 3 x SIDE x SIDE bytes
    masks: torch.Tensor  # N x 1 x MASK_SIDE x MASK_SIDE bytes
    aspects: torch.Tensor  # width over height


def read(path: Path, mode: str, size: tuple[int, int]) -> torch.Tensor:
    with Image.open(path) as image:
        resized = image.convert(mode).resize(size, Image.Resampling.BICUBIC)
    return torch.from_numpy(np.atleast_3d(np.array(resized))).permute(2, 0, 1)


def aspect_of(path: Path) -> float:
    with Image.open(path) as image:
        return float(image.width / image.height)


def load(folder: Path) -> Photos:
    """Reads each NAME.jpg that has a NAME.mask.png, in which the subject is white."""
    paths = [p for p in sorted(folder.glob("*.jpg")) if p.with_suffix(".mask.png").exists()]
    if not paths:
        raise SystemExit(f"{folder}: no NAME.jpg with a NAME.mask.png beside it")
    return Photos(
        paths,
        torch.stack([read(p, "RGB", (SIDE, SIDE)) for p in paths]),
        torch.stack([read(p.with_suffix(".mask.png"), "L", (MASK_SIDE,) * 2) for p in paths]),
        torch.tensor([aspect_of(p) for p in paths]),
    )
