"""How well the objects of --stats agree with labelled faces and writing."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from bench.inputs import Size
from bench.quality.pictures import Array
from bench.quality.resizers import Goal, Resizer
from bench.quality.scores import Scores
from bench.quality.sets import Box, Item

SAME_FACE = 0.3  # intersection over union
TEXT_COVERED = 0.7  # of a labelled box
GRID = Size(1000, 1000)  # labels have three decimals


def _overlap(one: Box, other: Box) -> float:
    """Intersection over union."""
    corners = np.stack([one.corners(GRID), other.corners(GRID)])
    shared = (corners[:, 1].min(axis=0) - corners[:, 0].max(axis=0)).clip(0).prod()
    return float(shared / ((corners[:, 1] - corners[:, 0]).prod(axis=1).sum() - shared))


def _is_among(face: Box, faces: Iterable[Box]) -> bool:
    return any(_overlap(face, other) >= SAME_FACE for other in faces)


def _cells(box: Box) -> tuple[slice, slice]:
    (left, top), (right, bottom) = box.corners(GRID).round().clip(0).astype(int)
    return slice(top, bottom), slice(left, right)


def _painted(boxes: Iterable[Box]) -> Array:
    grid = np.zeros((GRID.height, GRID.width), bool)
    for box in boxes:
        grid[_cells(box)] = True
    return grid


def _of_kind(kind: str, boxes: Iterable[Box]) -> list[Box]:
    return [box for box in boxes if box.kind == kind]


def compare(found: Sequence[Box], labelled: Sequence[Box]) -> Scores:
    faces, labelled_faces = _of_kind("face", found), _of_kind("face", labelled)
    labelled_text = _of_kind("text", labelled)
    scores, covered = Scores(pictures=1), _painted(_of_kind("text", found))
    for face in labelled_faces:
        if face.is_main:
            scores.add(faces=_is_among(face, faces))
    for block in labelled_text:
        if block.is_main:
            scores.add(text=covered[_cells(block)].mean() >= TEXT_COVERED)
    scores.add(
        false_faces=sum(not _is_among(face, labelled_faces) for face in faces),
        false_text=np.count_nonzero(covered & ~_painted(labelled_text)) / covered.size,
    )
    return scores


def score(item: Item, resizer: Resizer, goal: Goal, scratch: Path) -> Scores:
    return compare(resizer.objects(item.path, scratch), item.boxes)
