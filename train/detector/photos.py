"""The training photos and their model-labelled boxes."""

import io
import json
import tarfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image


class Box(NamedTuple):
    """In pixels. The area of one that is not sure is ignored."""

    kind: str
    is_sure: bool
    x: float
    y: float
    width: float
    height: float


class Photo(NamedTuple):
    image: Image.Image
    boxes: list[Box]
    labelled: list[str]  # the kinds that were sought


def files_of(path: Path) -> dict[str, bytes]:
    with tarfile.open(path) as archive:
        return {
            entry.name: file.read() for entry in archive if (file := archive.extractfile(entry))
        }


def load(folder: Path) -> list[Photo]:
    files = files_of(folder / "duts.tar") | files_of(folder / "people.tar")
    photos = []
    labels = json.loads(files["labels.json"]) | json.loads(files["duts-labels.json"])
    for name, own in labels.items():
        image = Image.open(io.BytesIO(files[name])).convert("RGB")
        boxes = []
        for box in own["boxes"]:
            left, top, right, bottom = (
                a * b for a, b in zip(box["box"], image.size * 2, strict=True)
            )
            centre, size = ((left + right) / 2, (top + bottom) / 2), (right - left, bottom - top)
            boxes.append(Box(box["kind"], box["sure"], *centre, *size))
        photos.append(Photo(image, boxes, own["labelled"]))
    return photos
