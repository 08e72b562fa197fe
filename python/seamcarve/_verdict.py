"""What was found in a picture, and what a result did to it."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from seamcarve import _abi
from seamcarve._abi import library

Kind = Literal["subject", "face", "person", "text"]


class Box(NamedTuple):
    """In shares of the upright picture, from 0 to 1."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Object:
    kind: Kind
    box: Box
    confidence: float
    main: bool
    """Whether the picture is about it."""


@dataclass(frozen=True)
class Fault:
    """A main object that suffers in a result."""

    fault: Literal["cut", "lost", "deformed"]
    kind: Kind
    box: Box
    start: float | None = None
    end: float | None = None
    """In video, the times of the first and the last frame that have it, in seconds."""

    def __str__(self) -> str:
        names = {"subject": "the subject", "text": "writing"}
        words = f"{names.get(self.kind, f'a {self.kind}')} is {self.fault}"
        return words if self.start is None else f"{words} at {self.start:.1f} s"


class Layer(NamedTuple):
    """A window on the source, and the part of the result that it fills."""

    from_: Box
    to: Box


@dataclass(frozen=True)
class Layout:
    """How a frame was made. What no layer covers is margin."""

    time: float
    """The frame's, in seconds."""
    layers: tuple[Layer, ...]
    faults: tuple[Fault, ...]
    is_new: bool
    """Whether it is the first frame of a shot, or of another layout."""


class CarvingWarning(UserWarning):
    """The result was made, but has faults, or a region did not fit or marks nothing."""

    def __init__(self, message: str, faults: Iterable[Fault] = ()) -> None:
        super().__init__(message)
        self.faults = tuple(faults)


class FaultError(Exception):
    """With strict=True, the result would have had faults."""

    def __init__(self, message: str, faults: Iterable[Fault] = ()) -> None:
        super().__init__(message)
        self.faults = tuple(faults)


def _box(box: _abi.Box) -> Box:
    return Box(*(getattr(box, edge) for edge in Box._fields))


def _object(found: _abi.Object) -> Object:
    kind = library.sc_object_name(found.kind).decode()
    return Object(kind, _box(found.box), found.confidence, bool(found.is_main))


def objects_of(result: _abi.Result) -> tuple[Object, ...]:
    return tuple(_object(result.objects[index]) for index in range(result.object_count))


def faults_of(result: _abi.Result, seconds: float | None = None) -> tuple[Fault, ...]:
    layout = result.layouts[0].contents
    named = (
        (library.sc_fault_name(fault.kind).decode(), _object(fault.object))
        for fault in layout.faults[: layout.fault_count]
    )
    return tuple(Fault(name, found.kind, found.box, seconds, seconds) for name, found in named)


def layout_of(result: _abi.Result, seconds: float) -> Layout:
    layout = result.layouts[0].contents
    layers = (
        Layer(_box(getattr(own, "from")), _box(own.to))
        for own in layout.layers[: layout.layer_count]
    )
    return Layout(seconds, tuple(layers), faults_of(result, seconds), bool(layout.is_new))


def _gap(a: Box, b: Box) -> float:
    """Negative where they overlap."""
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom)


def _distance(run: Fault, latest: Box, fault: Fault, is_new_shot: bool) -> float:
    """Infinite for a fault of another kind, and in a new shot for one in another place."""
    is_alike = (run.fault, run.kind) == (fault.fault, fault.kind)
    if not is_alike or (is_new_shot and _gap(latest, fault.box) >= 0):
        return math.inf
    return sum(abs(a - b) for a, b in zip(latest, fault.box, strict=True))


class Verdict:
    """Gathers the faults of a photo, or of each run of frames."""

    MOST_NAMED = 3

    def __init__(self, is_strict: bool, may_leave_margins: bool) -> None:
        self._is_strict, self._may_leave_margins = is_strict, may_leave_margins
        self._faults: list[Fault] = []
        self._running: dict[int, Box] = {}  # those that the last frame had, and where

    def add(self, faults: Iterable[Fault], is_new_shot: bool = True) -> None:
        """Raises FaultError if it is strict and the frame has a fault."""
        earlier, self._running = self._running, {}
        later = list(faults)
        while later:
            fault = later.pop(0)
            self._running[self._continue_or_start(fault, later, earlier, is_new_shot)] = fault.box
        if self._is_strict and self._faults:
            raise FaultError(self._words(), self._faults)

    def warn(self, stacklevel: int) -> None:
        if self._faults:
            warnings.warn(CarvingWarning(self._words(), self._faults), stacklevel=stacklevel + 1)

    def _continue_or_start(
        self, fault: Fault, later: list[Fault], earlier: dict[int, Box], is_new_shot: bool
    ) -> int:
        """As in the command, it continues the nearest run that is no nearer to a later fault."""

        def distance(index: int, own: Fault = fault) -> float:
            return _distance(self._faults[index], earlier[index], own, is_new_shot)

        for index in sorted(earlier, key=distance):
            if distance(index) < math.inf and all(
                distance(index) <= distance(index, other) for other in later
            ):
                self._faults[index] = replace(self._faults[index], end=fault.end)
                del earlier[index]
                return index
        self._faults.append(fault)
        return len(self._faults) - 1

    def _words(self) -> str:
        named = list(dict.fromkeys(map(str, self._faults)))
        if len(named) > self.MOST_NAMED:
            named[self.MOST_NAMED :] = ["and more"]
        advice = 'method="fit"' if self._may_leave_margins else 'method="auto" with fill="auto"'
        return f"{', '.join(named)}; try {advice}"
