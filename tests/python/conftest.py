import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
SEAMCARVE = Path(os.environ.get("SEAMCARVE", ROOT / "build/seamcarve")).resolve()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def photo():
    return np.asarray(Image.open(ROOT / "samples/astronaut.jpg").resize((243, 200)))


@pytest.fixture(scope="session")
def command():
    def run(options, stdin=None):
        arguments = [SEAMCARVE, "-qf", *options.split()]
        return subprocess.run(arguments, input=stdin, stdout=subprocess.PIPE, check=True).stdout

    return run
