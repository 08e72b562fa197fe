"""Shape and flicker, which are measured on the result's own pixels and need no saved map."""

from pathlib import Path

import cv2
import numpy as np

from bench.measure import BenchError
from bench.quality import pictures, sheet
from bench.quality.pictures import CLIP_SIZE, Array
from bench.quality.resizers import SCALE, Goal, Resizer
from bench.quality.scores import Faulty, Scores
from bench.quality.sets import Item

SPOILED_BELOW = 0.5
JUDGED_EVERY = 10  # frames
FLICKER_FRAMES = 300


def _matched_origins(source: Array, result: Array) -> Array:
    """Explains each row of the result as its source row with pixels left out, at the least error.

    A state is how many pixels have been left out so far, which can only grow along the row.
    """
    height, width = result.shape[:2]
    states = np.arange(source.shape[1] - width + 1, dtype=np.uint16)[:, np.newaxis]
    # Rows are the last axis throughout, so that NumPy works on all of them at once.
    planes, wanted = (picture.T.astype(np.int16, order="C") for picture in (source, result))
    # best[x, s, row]: the cheapest state for column x if the next column's is s. Ties go left.
    best = np.zeros((width, len(states), height), np.uint16)
    least = np.zeros((len(states), height), np.int32)
    for x in range(width):
        errors = np.abs(planes[:, x : x + len(states)] - wanted[:, x, np.newaxis])
        least += errors.sum(axis=0, dtype=np.int16)
        np.minimum.accumulate(least, out=least)
        np.maximum.accumulate((least[1:] < least[:-1]) * states[1:], out=best[x, 1:])
    origins = np.empty((height, width), np.intp)
    rows, state = np.arange(height), np.full(height, len(states) - 1)
    for x in range(width - 1, -1, -1):
        state = best[x, state, rows]
        origins[:, x] = state.astype(np.intp) + x
    return origins


def _overlap(before: Array, after: Array) -> float:
    """Intersection over union, with `after` placed where it fits best."""
    rows = before.any(axis=1)
    # The rows in which two columns both hold the object. A diagonal is one placement.
    shared = before[rows].T.astype(np.float32) @ after[rows].astype(np.float32)
    placements = range(before.shape[1] - after.shape[1] + 1)
    intersection = max(float(np.trace(shared, -left, dtype=np.float64)) for left in placements)
    return intersection / (np.count_nonzero(before) + np.count_nonzero(after) - intersection)


def _judge(scores: Scores, name: str, source: Array, mask: Array, result: Array) -> None:
    count, before = cv2.connectedComponents(mask.astype(np.uint8), connectivity=4)
    after = np.take_along_axis(before, _matched_origins(source, result), axis=1)
    overlaps = [_overlap(before == number, after == number) for number in range(1, count)]
    shape = float(np.average(overlaps, weights=np.bincount(before.ravel())[1:]))
    scores.pictures += 1
    scores.add(shape=shape, spoiled=shape < SPOILED_BELOW)
    if shape < SPOILED_BELOW:
        scores.faulty.append(Faulty(f"{name}: shape {shape:.2f}", sheet.thumbnail(source, result)))


def _add_flicker(scores: Scores, clip: Path, resizer: Resizer, share: float) -> Path:
    """Returns the resizer's result."""
    size, result = pictures.even_width(CLIP_SIZE, share), clip.with_name("result.y4m")
    changes = []
    for each in (SCALE, resizer):
        each.resize(clip, result, size.width)
        grey = pictures.load(result, size, "gray").reshape(-1, size.width * size.height)
        changes.append(cv2.norm(grey[1:], grey[:-1], cv2.NORM_L1) if len(grey) > 1 else 0)
    if not changes[0]:
        raise BenchError("nothing moves in it, so flicker has no scale")
    scores.add(flicker=changes[1] / changes[0], worst_flicker=changes[1] / changes[0])
    return result


def flicker(item: Item, resizer: Resizer, goal: Goal, scratch: Path) -> Scores:
    scores = Scores()
    clip = pictures.clip_from_video(item.path, FLICKER_FRAMES, scratch)
    _add_flicker(scores, clip, resizer, goal.share)
    return scores


def score(item: Item, resizer: Resizer, goal: Goal, scratch: Path) -> Scores:
    scores, share = Scores(), goal.share
    if len(item.frames) == 1:
        photo, mask = item.photo()
        size, result = pictures.even_width(pictures.size_of(photo), share), scratch / "result.png"
        resizer.resize(pictures.save(photo[np.newaxis], scratch / "source"), result, size.width)
        _judge(scores, item.path.name, photo, mask, pictures.load(result, size)[0])
        return scores
    clip = pictures.clip_from_photos(item.frames, scratch)
    result = _add_flicker(scores, clip, resizer, share)
    sources = pictures.load(clip, CLIP_SIZE)
    results = pictures.load(result, pictures.even_width(CLIP_SIZE, share))
    for index in range(0, len(sources), JUDGED_EVERY):
        mask = pictures.read_mask(item.masks[index], CLIP_SIZE)
        if mask.any():
            _judge(scores, f"{item.path.name} {index}", sources[index], mask, results[index])
    return scores
