"""Random views of the training photos, with their labels moved to match."""

import math
import random
from typing import NamedTuple

import torch
from torch.nn import functional

from train.network import input_of
from train.photos import Photos

# Heights and widths of about 12,000 pixels, which is what the library gives the model.
SHAPES = [(96, 128), (96, 128), (80, 144), (128, 96), (112, 112)]
SHARE_OF_WIDE_VIEWS = 0.3


class Batch(NamedTuple):
    pixels: torch.Tensor
    labels: torch.Tensor  # subject, living and head, at a quarter of the size
    features: torch.Tensor  # the teacher's, at an eighth


def uniform(count: int, low: float, high: float) -> torch.Tensor:
    return torch.empty(count).uniform_(low, high)


def random_views(aspects: torch.Tensor, shape: tuple[int, int], is_wide: bool) -> torch.Tensor:
    count = len(aspects)
    zoom = uniform(count, *((0.3, 0.9) if is_wide else (-0.35, 0.15))).exp()
    stretch = (shape[1] / shape[0] / aspects).sqrt() * uniform(count, -0.1, 0.1).exp()
    across, down = zoom * stretch * uniform(count, -1, 1).sign(), zoom / stretch
    turn = uniform(count, -1, 1) ** 3 * math.radians(15)
    shift = 1.0 if is_wide else 0.45
    rows = [
        [across * turn.cos(), -down * turn.sin(), uniform(count, -shift, shift)],
        [across * turn.sin(), down * turn.cos(), uniform(count, -0.3, 0.3)],
    ]
    return torch.stack([torch.stack(row, 1) for row in rows], 1)


def seen(planes: torch.Tensor, views: torch.Tensor, height: int, width: int) -> torch.Tensor:
    """Beyond its edges a photo is mirrored, which gives several small subjects, off centre."""
    grid = functional.affine_grid(views, [len(views), 1, height, width], align_corners=False)
    return functional.grid_sample(planes, grid, padding_mode="reflection", align_corners=False)


def jittered(rgb: torch.Tensor) -> torch.Tensor:
    count = len(rgb)
    grey = rgb.mean(1, keepdim=True)
    saturation = uniform(count, 0.6, 1.3) * (torch.rand(count) > 0.08)
    gain = uniform(count, 0.6, 1.25)[:, None] * uniform(3 * count, 0.92, 1.08).view(count, 3)
    rgb = torch.lerp(grey, rgb, saturation.view(-1, 1, 1, 1)) * gain[..., None, None]
    return (rgb + uniform(count, -0.08, 0.12).view(-1, 1, 1, 1)).clamp(0, 1)


def sample(photos: Photos, taught: torch.Tensor, chosen: torch.Tensor) -> Batch:
    height, width = random.choice(SHAPES)
    is_wide = random.random() < SHARE_OF_WIDE_VIEWS
    views = random_views(photos.aspects[chosen], (height, width), is_wide)
    rgb = photos.pixels[chosen] / 255
    if is_wide:
        rgb = functional.avg_pool2d(rgb, 2)
    planes = taught[chosen].float()
    masks = seen(photos.masks[chosen] / 255, views, height // 2, width // 2)
    labels = [functional.avg_pool2d(masks, 2), seen(planes[:, :2], views, height // 4, width // 4)]
    return Batch(
        input_of(jittered(seen(rgb, views, height, width))),
        torch.cat(labels, 1),
        seen(planes[:, 2:], views, height // 8, width // 8),
    )
