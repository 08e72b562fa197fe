"""What was found in a picture, and what a result did to it."""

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


def _object(found: _abi.Object) -> Object:
    box = Box(*(getattr(found.box, edge) for edge in Box._fields))
    kind = library.sc_object_name(found.kind).decode()
    return Object(kind, box, found.confidence, bool(found.is_main))


def objects_of(result: _abi.Result) -> tuple[Object, ...]:
    return tuple(_object(result.objects[index]) for index in range(result.object_count))


class Verdict:
    """Gathers the faults of a photo, or of each run of frames."""

    MOST_NAMED = 3

    def __init__(self, is_strict: bool, may_leave_margins: bool) -> None:
        self._is_strict, self._may_leave_margins = is_strict, may_leave_margins
        self._faults: list[Fault] = []
        self._running: list[int] = []  # which of them the last frame had

    def add(self, result: _abi.Result, seconds: float | None = None) -> None:
        """Raises FaultError if it is strict and the frame has a fault."""
        layout = result.layouts[0].contents
        earlier, self._running = self._running, []
        for index in range(layout.fault_count):
            found = _object(layout.faults[index].object)
            name = library.sc_fault_name(layout.faults[index].kind).decode()
            self._continue_or_start(Fault(name, found.kind, found.box, seconds, seconds), earlier)
        if self._is_strict and self._faults:
            raise FaultError(self._words(), self._faults)

    def warn(self, stacklevel: int) -> None:
        if self._faults:
            warnings.warn(CarvingWarning(self._words(), self._faults), stacklevel=stacklevel + 1)

    def _continue_or_start(self, fault: Fault, earlier: list[int]) -> None:
        for index in earlier:
            run = self._faults[index]
            if (run.fault, run.kind) == (fault.fault, fault.kind):
                self._faults[index] = replace(run, end=fault.end)
                earlier.remove(index)
                self._running.append(index)
                return
        self._running.append(len(self._faults))
        self._faults.append(fault)

    def _words(self) -> str:
        named = list(dict.fromkeys(map(str, self._faults)))
        if len(named) > self.MOST_NAMED:
            named[self.MOST_NAMED :] = ["and more"]
        advice = 'method="fit"' if self._may_leave_margins else 'method="auto" with fill="auto"'
        return f"{', '.join(named)}; try {advice}"
