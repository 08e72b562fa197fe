"""What a result shows and how it deforms it, worked out from where each pixel came from."""

import math
from pathlib import Path

import cv2
import numpy as np

from bench.inputs import Size
from bench.measure import BenchError
from bench.quality import lines, pictures, sheet
from bench.quality.pictures import CLIP_SIZE, Array
from bench.quality.resizers import Goal, Resizer
from bench.quality.scores import Faulty, Scores
from bench.quality.sets import Item

TOLERATED_SHARE = 0.1  # of the subject or the detail, for cut, squashed and crushed
SQUASHED_WIDTH, SQUASHED_SHEAR = 0.8, 0.2
CRUSHED_WIDTH = 0.3
SLOPE_WINDOW = (9, 9)

SEQUENCE_HEIGHT = 480  # of the frames that the window pans across
JUDGED_EVERY = 5  # frames
MIN_SUBJECT_AREA = 0.002  # of a frame, for it to be judged
MOTION_EVERY = 8  # rows


def _destinations(origins: Array, source_width: int) -> Array:
    """Inverts the origins: the result's column for each source pixel, or NaN if it is not shown."""
    source, result = np.arange(source_width), np.arange(origins.shape[1])
    destinations = np.full((len(origins), source_width), np.nan)
    for row, origin in zip(destinations, origins, strict=True):
        # An outermost pixel covers half the way to where its outer neighbour would be.
        left = origin[0] - max(abs(origin[1] - origin[0]), 1) / 2
        right = origin[-1] + max(abs(origin[-1] - origin[-2]), 1) / 2
        inside = (left <= source) & (source <= right)
        row[inside] = np.interp(source[inside], np.maximum.accumulate(origin), result)
    return destinations


def _smoothed_step(destinations: Array, axis: int) -> Array:
    """The step from a pixel's destination to the next one's, averaged over those shown nearby."""
    steps = np.diff(destinations, axis=axis, append=np.nan)
    valid = np.isfinite(steps)
    total, weight = (
        np.asarray(cv2.blur(plane, SLOPE_WINDOW, borderType=cv2.BORDER_REFLECT))
        for plane in (np.where(valid, steps, 0), valid.astype(np.float64))
    )
    return np.asarray(total / weight.clip(1e-6))


def _detail(grey: Array) -> Array:
    """The gradient along x at a scale of one pixel, less a grey level for noise."""
    bell = cv2.getGaussianKernel(9, 1).ravel()
    derivative = bell * np.arange(-4, 5)
    gradient = cv2.sepFilter2D(grey, cv2.CV_64F, derivative, bell, borderType=cv2.BORDER_REFLECT)
    return np.asarray((np.abs(gradient) - 1).clip(0))


def _bends_a_line(grey: Array, destinations: Array) -> bool:
    for line in lines.long_lines(grey, len(grey)):
        x, y = line.T[:, np.newaxis]
        points = np.concatenate([pictures.sampled(destinations, x, y), y]).T
        if lines.is_bent(points[np.isfinite(points[:, 0])], len(grey)):
            return True
    return False


def _most_in_a_crop(mask: Array, width: int) -> int:
    left_of = np.concatenate([[0], mask.sum(axis=0).cumsum()])
    return int(np.max(left_of[width:] - left_of[:-width]))


def _is_much(part: Array, of: Array) -> bool:
    return bool(of[part].sum() > TOLERATED_SHARE * of.sum())


def _judge(scores: Scores, name: str, source: Array, mask: Array, origins: Array) -> None:
    grey = pictures.to_grey(source)
    destinations = _destinations(origins, source.shape[1])
    shown = np.isfinite(destinations)
    subject = mask & shown
    stretch, shear = _smoothed_step(destinations, 1), _smoothed_step(destinations, 0)
    # Twice as wide is as wrong as half as wide.
    fidelity = np.where(stretch > 1, 1 / stretch.clip(1), stretch)
    deformed = (fidelity < SQUASHED_WIDTH) | (np.abs(shear) > SQUASHED_SHEAR)
    faults = {
        "cut": subject.sum() < (1 - TOLERATED_SHARE) * _most_in_a_crop(mask, origins.shape[1]),
        "squashed": _is_much(deformed, of=subject),
        "crushed": _is_much(stretch < CRUSHED_WIDTH, of=_detail(grey) * shown),
        "bent": _bends_a_line(grey, destinations),
    }
    found = [fault for fault, present in faults.items() if present]
    scores.pictures += 1
    scores.add(
        clean=not found,
        **faults,
        subject=shown[mask].mean(),
        scene=shown.mean(),
        width=fidelity[subject].mean() if subject.any() else math.nan,
    )
    if found:
        thumbnail = sheet.thumbnail(source, pictures.rendered(source, origins))
        scores.faulty.append(Faulty(f"{name}: {', '.join(found)}", thumbnail))


def _motion(origins: Array) -> dict[str, float]:
    rows = origins[:, ::MOTION_EVERY].reshape(len(origins), -1).astype(np.float64)
    velocities = rows[1:] - rows[:-1]
    common = np.median(velocities, axis=1, keepdims=True)
    return {
        "shake": float(np.mean(np.abs(common[1:] - common[:-1]))),
        "swim": float(np.mean(np.abs(velocities - common))),
    }


def _panned(item: Item) -> tuple[Array, Array]:
    """Pans across the sequence, since data sets keep the subject where a centre crop finds it."""
    width, height = pictures.size_of(pictures.read_photo(item.frames[0]))
    full = Size(round(width * SEQUENCE_HEIGHT / height), SEQUENCE_HEIGHT)
    travel, top = full.width - CLIP_SIZE.width, (full.height - CLIP_SIZE.height) // 2
    if travel < 0:
        raise BenchError("a sequence must be 4:3 or wider")
    frames, masks = [], []
    for index, (frame, mask) in enumerate(zip(item.frames, item.masks, strict=True)):
        left = travel * index // (len(item.frames) - 1)
        window = np.s_[top : top + CLIP_SIZE.height, left : left + CLIP_SIZE.width]
        frames.append(pictures.scaled(pictures.read_photo(frame), full)[window])
        masks.append(pictures.read_mask(mask, full)[window])
    return np.stack(frames), np.stack(masks)


def score(item: Item, resizer: Resizer, goal: Goal, scratch: Path) -> Scores:
    scores, share = Scores(), goal.share
    if len(item.frames) == 1:
        photo, mask = item.photo()
        origins = resizer.origins(photo[np.newaxis], max(round(share * mask.shape[1]), 2), scratch)
        _judge(scores, item.path.name, photo, mask, origins[0])
        return scores
    frames, masks = _panned(item)
    origins = resizer.origins(frames, pictures.even_width(CLIP_SIZE, share).width, scratch)
    scores.add(**_motion(origins))
    for index in range(0, len(frames), JUDGED_EVERY):
        if masks[index].mean() > MIN_SUBJECT_AREA:
            _judge(scores, f"{item.path.name} {index}", frames[index], masks[index], origins[index])
    return scores
