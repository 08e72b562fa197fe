"""Mosaics of random views of the photos, with writing on them, and what is to be found there."""

import bisect
import math
import random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from train.detector import writing
from train.detector.network import STRIDE
from train.detector.photos import Box, Photo
from train.detector.writing import log_uniform
from train.network import input_of
from train.samples import jittered, uniform

# Heights and widths. Each new shape costs PyTorch time, so there are few.
SHAPES = [(208, 288), (224, 256), (256, 224), (288, 208)]
BATCH = 8
KINDS = ("face", "person")
# Pixels: the least longer side of a box that is learnt from.
SMALLEST = {"face": 8, "person": 28}
TEXT_STRIDE = STRIDE // 2
SHARE_OF_GRAPHICS, SHARE_ON_A_FACE, SHARE_WITH_WRITING = 1 / 12, 0.45, 0.4
# Most photos in which writing was not sought have none that is legible.
WEIGHT_OF_UNSOUGHT_TEXT = 0.4
WEIGHT_OF_NOT_FACE = 3

Plane = NDArray[np.float32]


class Targets(NamedTuple):
    """Planes at the output's stride, for each of KINDS; those of text are twice as fine."""

    heat: Plane
    heat_weight: Plane
    distances: Plane
    box_weight: Plane  # sums to 1 over each box
    text: Plane
    text_weight: Plane


def moved(box: Box, scale: float, x: float, y: float) -> Box:
    return Box(
        *box[:2], box.x * scale + x, box.y * scale + y, box.width * scale, box.height * scale
    )


def turned(box: Box, degrees: float, x: float, y: float) -> Box:
    """About the origin, and then moved. It becomes the box of its turned ellipse."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return Box(
        box.kind,
        box.is_sure and (box.kind != "text" or abs(degrees) < 5),
        x + box.x * cos + box.y * sin,
        y - box.x * sin + box.y * cos,
        math.hypot(box.width * cos, box.height * sin),
        math.hypot(box.width * sin, box.height * cos),
    )


def view_of(photo: Photo, size: tuple[int, int], scale: float, x: float, y: float) -> Photo:
    """The photo at a scale, about its point x, y, and perhaps turned and flipped."""
    chance = random.random()
    degrees = random.uniform(-120, 120) if chance < 0.05 else random.gauss(0, 15) * (chance < 0.3)
    width, height = (int(math.hypot(*size)),) * 2 if degrees else size
    left, top = width / 2 - x * scale, height / 2 - y * scale
    source, canvas = photo.image, Image.new("RGB", (width, height), writing.random_colour())
    x0, y0 = max(math.ceil(left), 0), max(math.ceil(top), 0)
    x1, y1 = (
        min(int(left + source.width * scale), width),
        min(int(top + source.height * scale), height),
    )
    if x1 > x0 and y1 > y0:
        ends = min((x1 - left) / scale, source.width), min((y1 - top) / scale, source.height)
        part = ((x0 - left) / scale, (y0 - top) / scale, *ends)
        canvas.paste(source.resize((x1 - x0, y1 - y0), Image.Resampling.BILINEAR, part), (x0, y0))
    if degrees:
        x0, y0 = (width - size[0]) // 2, (height - size[1]) // 2
        canvas = canvas.rotate(degrees, Image.Resampling.BILINEAR)
        canvas = canvas.crop((x0, y0, x0 + size[0], y0 + size[1]))
    boxes = [moved(box, scale, -x * scale, -y * scale) for box in photo.boxes]
    boxes = [turned(box, degrees, size[0] / 2, size[1] / 2) for box in boxes]
    if random.random() < 0.5:
        canvas = canvas.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        boxes = [box._replace(x=size[0] - box.x) for box in boxes]
    return Photo(canvas, boxes, photo.labelled)


def coverage(low: float, high: float, cells: int, stride: int) -> Plane:
    edges = np.arange(cells + 1, dtype=np.float32)
    return np.diff(edges.clip(low / stride, high / stride))


def blank_targets(photo: Photo) -> Targets:
    rows, columns = photo.image.height // STRIDE, photo.image.width // STRIDE
    coarse, fine = (len(KINDS), rows, columns), (1, 2 * rows, 2 * columns)
    shapes = [coarse, coarse, (len(KINDS), 4, rows, columns), coarse, fine, fine]
    targets = Targets(*(np.zeros(shape, np.float32) for shape in shapes))
    for index, kind in enumerate(KINDS):
        targets.heat_weight[index] = kind in photo.labelled
    targets.text_weight[:] = 1 if "text" in photo.labelled else WEIGHT_OF_UNSOUGHT_TEXT
    return targets


def add_peak(targets: Targets, index: int, edges: tuple[float, ...]) -> None:
    left, top, right, bottom = edges
    ys, xs = ((np.arange(n, dtype=np.float32) + 0.5) * STRIDE for n in targets.heat.shape[1:])
    across, down = (
        np.exp(-0.5 * ((at - (low + high) / 2) / max((high - low) / 5.5, 3)) ** 2)
        for at, low, high in ((xs, left, right), (ys, top, bottom))
    )
    peak = np.outer(down / down.max(), across / across.max())
    own = (peak > targets.heat[index]) & (peak > 0.01)
    targets.heat[index][own] = peak[own]
    # A large box would otherwise outweigh many small ones.
    targets.heat_weight[index][own] = min(1, math.sqrt(4 / peak.sum()))
    near = own & (peak > 0.25)
    targets.box_weight[index][near] = peak[near] / peak[peak > 0.25].sum()
    distances = (xs - left, ys[:, None] - top, right - xs, bottom - ys[:, None])
    for plane, distance in zip(targets.distances[index], distances, strict=True):
        np.copyto(plane, distance, where=near)


def targets_of(photo: Photo) -> Targets:
    targets, (width, height), peaks = blank_targets(photo), photo.image.size, []
    for box in photo.boxes:
        left, right = max(box.x - box.width / 2, 0), min(box.x + box.width / 2, width)
        top, bottom = max(box.y - box.height / 2, 0), min(box.y + box.height / 2, height)
        if right - left < 1 or bottom - top < 1:
            continue
        stride = TEXT_STRIDE if box.kind == "text" else STRIDE
        cover = np.outer(
            coverage(top, bottom, height // stride, stride),
            coverage(left, right, width // stride, stride),
        )
        shown = (right - left) * (bottom - top) / (box.width * box.height)
        if box.kind == "text":
            is_legible = box.is_sure and box.height >= 5
            targets.text[0] += cover * is_legible
            targets.text_weight[0][cover > 0] = is_legible
        elif box.kind == "not-face":
            targets.heat_weight[0][cover > 0] *= WEIGHT_OF_NOT_FACE if box.is_sure else 0
        elif (
            box.is_sure
            and max(right - left, bottom - top) >= SMALLEST[box.kind]
            and shown > (0.55 if box.kind == "face" else 0.3)
        ):
            peaks.append((KINDS.index(box.kind), (left, top, right, bottom)))
        else:
            targets.heat_weight[KINDS.index(box.kind)][cover > 0] = 0
    for index, edges in peaks:
        add_peak(targets, index, edges)
    targets.text.clip(0, 1, out=targets.text)
    return targets


class Sampler:
    def __init__(self, photos: list[Photo]) -> None:
        self.styles = writing.draw_styles()
        self.labelled = [photo for photo in photos if "person" in photo.labelled]
        self.others = [photo for photo in photos if "person" not in photo.labelled]
        faces = [(b, p) for p in photos for b in p.boxes if b.kind == "face" and b.is_sure]
        self.faces = sorted(faces, key=lambda pair: pair[0].height)
        self.heights = [box.height for box, _ in self.faces]

    def face_view(self, size: tuple[int, int]) -> Photo:
        height = log_uniform(10, 0.9 * size[1])
        # Much enlarged, a face would be known by its blur.
        first = min(bisect.bisect(self.heights, height / 2.5), len(self.faces) - 200)
        box, photo = self.faces[random.randrange(first, len(self.faces))]
        scale = height / box.height
        x, y = (random.uniform(-0.5, 0.5) * (side - 0.7 * height) / scale for side in size)
        return view_of(photo, size, scale, box.x + x, box.y + y)

    def any_view(self, size: tuple[int, int]) -> Photo:
        # The photos that have all their labels are the larger ones, and suit large tiles.
        share = 0.75 if min(size) > 200 else 0.4
        photo = random.choice(self.labelled if random.random() < share else self.others)
        width, height = photo.image.size
        scale = max(size[0] / width, size[1] / height) * log_uniform(0.85, 1.6)
        x, y = (
            whole / 2 + random.uniform(-0.5, 0.5) * (whole - side / scale)
            for whole, side in zip((width, height), size, strict=True)
        )
        return view_of(photo, size, scale, x, y)

    def tile(self, size: tuple[int, int]) -> tuple[NDArray[np.uint8], Targets]:
        chance = random.random()
        is_graphic = chance < SHARE_OF_GRAPHICS
        if is_graphic:
            photo = Photo(writing.draw_graphic(*size), [], [*KINDS, "text"])
        else:
            photo = self.face_view(size) if chance > 1 - SHARE_ON_A_FACE else self.any_view(size)
        if is_graphic or random.random() < SHARE_WITH_WRITING:
            for _ in range(random.randint(1, 2 + is_graphic)):
                photo.boxes.extend(writing.write_block(photo.image, self.styles))
        blur = ImageFilter.BoxBlur(random.uniform(0.1, 0.7))
        image = photo.image.filter(blur) if random.random() < 0.2 else photo.image
        return np.asarray(image), targets_of(photo)

    def mosaic(self, width: int, height: int, cuts: int) -> list[NDArray[np.generic]]:
        """The pixels, with their channels first, and then the targets."""
        if not cuts:
            pixels, targets = self.tile((width, height))
            return [pixels.transpose(2, 0, 1), *targets]
        side = max(width, height)
        first = int(side * random.uniform(0.38, 0.62)) // STRIDE * STRIDE
        halves = [
            self.mosaic(*((part, height) if width == side else (width, part)), cuts - 1)
            for part in (first, side - first)
        ]
        return [
            np.concatenate(pair, -1 if width == side else -2) for pair in zip(*halves, strict=True)
        ]

    def batch(self) -> tuple[torch.Tensor, list[torch.Tensor]]:
        height, width = random.choice(SHAPES)
        samples = [self.mosaic(width, height, random.choice([0, 0, 1, 1, 2])) for _ in range(BATCH)]
        pixels, *targets = (torch.from_numpy(np.stack(part)) for part in zip(*samples, strict=True))
        gamma = (uniform(BATCH, -1, 1) ** 3 * 0.7).exp().view(-1, 1, 1, 1)
        return input_of(jittered((pixels.contiguous() / 255) ** gamma)), targets
