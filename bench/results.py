"""Keeps each part's latest findings, so that parts can be run at different times."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from bench import machine
from bench.measure import BenchError
from bench.table import Finding, Point, Row


@dataclass(frozen=True)
class Plot:
    machine: str
    points: Sequence[Point]


def _path(cache: Path, part: str) -> Path:
    return cache / "results" / f"{part}.json"


def save(cache: Path, part: str, findings: Sequence[Finding]) -> None:
    rows = [f for f in findings if isinstance(f, Row)]
    record = {
        "machine": machine.describe_cpu(),
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "rows": [{**asdict(row), "figure": row.figure, "missed": row.missed} for row in rows],
        "points": [asdict(f) for f in findings if isinstance(f, Point)],
        "text": [f for f in findings if isinstance(f, str)],
    }
    path = _path(cache, part)
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".unfinished")
    unfinished.write_text(json.dumps(record, indent=1) + "\n")
    unfinished.rename(path)


def load(cache: Path, part: str) -> Plot | None:
    path = _path(cache, part)
    if not path.exists():
        return None
    try:
        record = json.loads(path.read_text())
        return Plot(record["machine"], [Point(**point) for point in record["points"]])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BenchError(f"{path}: not a saved result; run {part} again") from error
