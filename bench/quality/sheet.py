"""A contact sheet of faulty results, each to the right of its source."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from bench.inputs import Size
from bench.quality import pictures
from bench.quality.pictures import Array
from bench.quality.scores import Faulty

COLUMNS, MAX_CELLS = 3, 18
THUMBNAIL = Size(520, 220)
CAPTION_HEIGHT, GAP = 20, 8
WHITE = (255, 255, 255)


def thumbnail(source: Array, result: Array) -> Array:
    """The two at one height, side by side."""
    aspects = [each.shape[1] / each.shape[0] for each in (source, result)]
    room = THUMBNAIL.width - GAP
    height = max(min(THUMBNAIL.height, int(room / sum(aspects))), 1)
    before, after = (
        pictures.scaled(each, Size(min(max(int(aspect * height), 1), room), height))
        for each, aspect in zip((source, result), aspects, strict=True)
    )
    return np.hstack([before, np.zeros((height, GAP, 3), np.uint8), after])[:, : THUMBNAIL.width]


def _cell(entry: Faulty) -> Array:
    cell = np.zeros((CAPTION_HEIGHT + THUMBNAIL.height + GAP, THUMBNAIL.width + GAP, 3), np.uint8)
    width, height = pictures.size_of(entry.thumbnail)
    cell[CAPTION_HEIGHT : CAPTION_HEIGHT + height, :width] = entry.thumbnail
    place = (0, CAPTION_HEIGHT - 6)
    cv2.putText(cell, entry.caption, place, cv2.FONT_HERSHEY_SIMPLEX, 0.4, WHITE, 1, cv2.LINE_AA)
    return cell


def draw(faulty: Sequence[Faulty], path: Path) -> str:
    """Returns a line that says what was drawn. Too many are thinned evenly, to show every row's."""
    if not faulty:
        path.unlink(missing_ok=True)
        return "No result is faulty, so there is no sheet."
    count = min(len(faulty), MAX_CELLS)
    cells = [_cell(faulty[index * len(faulty) // count]) for index in range(count)]
    cells += [np.zeros_like(cells[0])] * (-count % COLUMNS)
    rows = [np.hstack(cells[start : start + COLUMNS]) for start in range(0, count, COLUMNS)]
    pictures.write_photo(path, np.vstack(rows))
    return f"{path} shows {count} of {len(faulty)} faulty results."
