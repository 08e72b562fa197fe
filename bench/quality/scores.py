"""What a measure finds, and the figures that are printed from it."""

import math
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from bench.quality.pictures import Array


@dataclass(frozen=True)
class Faulty:
    caption: str
    thumbnail: Array


@dataclass
class Scores:
    """Values by figure: one for each picture that was judged, or one for each clip."""

    values: dict[str, list[float]] = field(default_factory=dict)
    pictures: int = 0
    faulty: list[Faulty] = field(default_factory=list)

    def add(self, **figures: float) -> None:
        for name, value in figures.items():
            self.values.setdefault(name, []).append(float(value))

    def merge(self, other: "Scores") -> None:
        for name, values in other.values.items():
            self.values.setdefault(name, []).extend(values)
        self.pictures += other.pictures
        self.faulty += other.faulty

    def figures(self) -> dict[str, float]:
        return {
            name: FIGURES[name][0](self.values[name]) for name in FIGURES if name in self.values
        }

    def __str__(self) -> str:
        cells = [f"{name} {value:.{FIGURES[name][1]}f}" for name, value in self.figures().items()]
        return " ".join([*cells, f"of {self.pictures}"] if self.pictures else cells)


def _mean(values: Iterable[float]) -> float:
    """NaN stands for a value that does not apply, such as the width of a subject out of view."""
    known = [value for value in values if not math.isnan(value)]
    return statistics.fmean(known) if known else math.nan


# How each figure's values are combined, and its decimals.
FIGURES: dict[str, tuple[Callable[[list[float]], float], int]] = {
    "clean": (_mean, 3),
    "cut": (_mean, 3),
    "squashed": (_mean, 3),
    "crushed": (_mean, 3),
    "bent": (_mean, 3),
    "subject": (_mean, 3),
    "scene": (_mean, 3),
    "width": (_mean, 3),
    "shake": (_mean, 2),
    "swim": (_mean, 2),
    "shape": (_mean, 3),
    "spoiled": (sum, 0),
    "flicker": (_mean, 2),
    "worst_flicker": (max, 2),
}
