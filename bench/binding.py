"""The Python package, against PyPI's seam-carving, on two threads, and over many calls."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from bench import targets
from bench.inputs import FULL_HD
from bench.measure import run
from bench.setup import Setup
from bench.table import Row

PEER = "seam-carving==1.1.0"


def _environment(setup: Setup) -> Path:
    """Returns a Python that has the peer, which brings Numba and NumPy."""
    folder = setup.inputs.cache / "venv"
    if not (folder / "has-peer").exists():
        run([sys.executable, "-m", "venv", folder])
        run([folder / "bin/pip", "install", "--quiet", PEER, "pillow"])
        (folder / "has-peer").touch()
    return folder / "bin/python"


def python(setup: Setup) -> Iterator[Row]:
    photo = setup.inputs.png(setup.photos[0], FULL_HD)
    package = f"PYTHONPATH={setup.seamcarve.parent / 'python'}"
    script = Path(__file__).with_name("binding_calls.py")
    found = json.loads(run(["env", package, _environment(setup), "-P", script, photo]))
    case, options = f"{setup.photos[0].stem:.18} {FULL_HD}", "classic=True"
    yield Row(
        case, options, found["ours"], found["peer"], "ms", "speed-up", targets.PYTHON_SPEED_UP
    )
    two, one = found["two threads"], found["one thread"]
    yield Row(
        "two threads, against one", options, two, one, "ms", "speed-up", targets.PYTHON_THREADS
    )
    after, before = found["memory after"], found["memory before"]
    yield Row("10,000 calls, to before", "", after, before, "MB", "extra", targets.PYTHON_LEAK)
