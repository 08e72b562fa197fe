"""Makes the subject model from a folder of photos and masks: python3 -m train FOLDER."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import torch
from torch.nn import functional

from train import photos, quantise, teacher
from train.fit import fit
from train.network import LAYERS, OUTPUTS, Network, input_of

ROOT = Path(__file__).parent.parent
MODEL = ROOT / "src/core/analyse/subject.model"
TEST_VECTOR = ROOT / "tests/data/model-vector.bin"


def cached(path: Path, make: Callable[[], torch.Tensor]) -> torch.Tensor:
    if not path.exists():
        with torch.no_grad():
            torch.save(make(), path)
    return torch.load(path)


def write(
    network: Network, data: photos.Photos, test_photo: Path, model: Path, vector: Path
) -> None:
    typical = data.pixels[:: max(1, len(data.paths) // 400)] / 255
    typical = functional.interpolate(typical, (96, 128), mode="area")
    model.write_bytes(quantise.quantise(network, input_of(typical)))
    rgb = photos.read(test_photo, "RGB", (quantise.TEST_WIDTH, quantise.TEST_HEIGHT)) / 255
    vector.write_bytes(quantise.test_vector(network, input_of(rgb[None]), OUTPUTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="has NAME.jpg and NAME.mask.png")
    parser.add_argument("--epochs", type=int, default=87)
    parser.add_argument(
        "--work",
        type=Path,
        default=ROOT / "build/train",
        help="keeps the teachers' labels for this folder, and the floating-point weights",
    )
    parser.add_argument("--test-photo", type=Path, default=ROOT / "samples/coffee.jpg")
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    data = photos.load(options.folder)
    work = options.work / f"{options.folder.name}-{len(data.paths)}"
    work.mkdir(parents=True, exist_ok=True)
    taught = cached(
        work / "taught.pt",
        lambda: teacher.teach(
            data, cached(work / "features.pt", lambda: teacher.describe(data.paths))
        ),
    )
    network = Network(LAYERS)
    for epoch, loss in enumerate(fit(network, data, taught, options.epochs), 1):
        print(f"epoch {epoch}: loss {loss:.4f}", flush=True)
        torch.save(network.state_dict(), work / "network.pt")
    write(network, data, options.test_photo, MODEL, TEST_VECTOR)


if __name__ == "__main__":
    main()
