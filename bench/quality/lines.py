"""Straight lines in a source, and how far a result bends them."""

import math

import cv2
import numpy as np

from bench.quality.pictures import Array

LONG_LINE, BENT_BY = 0.2, 0.01  # of a side of the source, and of the result
POINTS_ON_LINE = 32


def long_lines(grey: Array, side: int) -> Array:
    """For each line that is long beside `side`, points (x, y) along it."""
    segments = cv2.createLineSegmentDetector().detect(grey)[0]
    lines = [
        np.linspace(start, end, POINTS_ON_LINE)
        for start, end in ([] if segments is None else segments.reshape(-1, 2, 2))
        if math.dist(start, end) >= LONG_LINE * side
    ]
    return np.reshape(lines, (-1, POINTS_ON_LINE, 2))


def is_bent(points: Array, side: int) -> bool:
    """Whether points of a result stray from the chord between the first and the last."""
    # As complex numbers, so that one division turns the line's two ends onto the real axis.
    path = points @ np.array([1, 1j])
    span = path[-1] - path[0] if len(path) else 0
    if abs(span) <= 1:
        return False
    sideways = ((path - path[0]) / span).imag * abs(span)
    return bool(np.abs(sideways).max() > BENT_BY * side)
