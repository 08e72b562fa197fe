"""Makes the detector from the subject model and photos: python3 -m train.detector FOLDER."""

import argparse
import random
from pathlib import Path

import torch

from train import quantise
from train.detector import photos
from train.detector.fit import fit
from train.detector.network import OUTPUTS, start_from
from train.detector.samples import Sampler
from train.network import input_of
from train.photos import read

ROOT = Path(__file__).parents[2]
MODELS = ROOT / "src/core/analyse"
TEST_VECTOR = ROOT / "tests/data/detector-vector.bin"
STEPS_BETWEEN_SAVES = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="has people.tar and duts.tar")
    parser.add_argument("--steps", type=int, default=20000)
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    sampler = Sampler(photos.load(options.folder))
    typical = torch.cat([sampler.batch()[0][..., :208, :208] for _ in range(8)])
    size = (quantise.TEST_WIDTH, quantise.TEST_HEIGHT)
    test_photo = input_of(read(ROOT / "samples/astronaut.jpg", "RGB", size)[None] / 255)
    network, recent = start_from((MODELS / "subject.model").read_bytes(), typical[:12]), []
    for step, losses in enumerate(fit(network, sampler, options.steps), 1):
        recent.append(losses)
        if step % STEPS_BETWEEN_SAVES == 0 or step == options.steps:
            faces, people, text = torch.stack(recent).mean(0)
            print(
                f"step {step}: faces {faces:.3f}, people {people:.3f}, text {text:.3f}", flush=True
            )
            recent.clear()
            (MODELS / "detector.model").write_bytes(quantise.quantise(network, typical))
            TEST_VECTOR.write_bytes(quantise.test_vector(network, test_photo, OUTPUTS))


if __name__ == "__main__":
    main()
