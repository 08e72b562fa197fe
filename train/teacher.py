"""What large models see in the training photos, patch by patch.

DINOv2 describes each patch. Its descriptions are so plain that a linear probe, fitted to a few
hundred model-labelled photos, then finds living things and heads in all the others.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import torch
from torch.nn import functional
from transformers import AutoModel, DetrForObjectDetection

from train.photos import Photos, read

PATCHES = 14
COMPONENTS = 48
PHOTOS_FOR_DETR = 400
PHOTOS_FOR_FACES = 2500
LIVING = "person bird cat dog horse sheep cow elephant bear zebra giraffe".split()
CASCADE = "/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml"

# Left, top, right and bottom, as shares of the photo.
Box = list[float]


def normalised(paths: list[Path], side: int) -> torch.Tensor:
    pixels = torch.stack([read(path, "RGB", (side, side)) for path in paths]) / 255
    mean, deviation = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    return ((pixels - mean) / deviation).bfloat16()


def describe(paths: list[Path]) -> torch.Tensor:
    """Returns photos x patches x features."""
    model = AutoModel.from_pretrained("facebook/dinov2-small").bfloat16().eval()
    side = PATCHES * model.config.patch_size
    batches = (normalised(paths[i : i + 8], side) for i in range(0, len(paths), 8))
    return torch.cat([model(batch).last_hidden_state[:, 1:] for batch in batches])


def living_boxes(paths: list[Path]) -> Iterator[list[Box]]:
    model = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50").eval()
    kinds = [model.config.label2id[name] for name in LIVING]
    for path in paths:
        with torch.autocast("cpu", torch.bfloat16):
            found = model(normalised([path], 416).float())
        is_living = found.logits[0].float().softmax(-1)[:, kinds].sum(-1) > 0.8
        centre, size = found.pred_boxes[0, is_living].float().split(2, -1)
        yield torch.cat([centre - size / 2, centre + size / 2], -1).tolist()


def head_boxes(paths: list[Path]) -> Iterator[list[Box]]:
    cascade = cv2.CascadeClassifier(CASCADE)
    for path in paths:
        grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        height, width = grey.shape
        faces = cascade.detectMultiScale(grey, 1.25, 5, minSize=(28, 28))
        # A head reaches above its face.
        yield [
            [x / width, (y - h / 4) / height, (x + w) / width, (y + h) / height]
            for x, y, w, h in faces
        ]


def cover(boxes: list[Box]) -> torch.Tensor:
    """The share of each patch that the boxes cover."""
    side = 8 * PATCHES
    plane = torch.zeros(1, side, side)
    for box in boxes:
        left, top, right, bottom = (max(0, round(edge * side)) for edge in box)
        plane[:, top:bottom, left:right] = 1
    return functional.avg_pool2d(plane, 8).flatten()


def probe(features: torch.Tensor, yes: torch.Tensor, no: torch.Tensor) -> torch.Tensor:
    """Fits a logistic regression to the patches that are labelled, and applies it to all."""
    samples, labels = features[yes | no].float(), yes[yes | no].float()
    linear = torch.nn.Linear(features.shape[-1], 1)
    optimiser = torch.optim.LBFGS(linear.parameters(), max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = functional.binary_cross_entropy_with_logits(linear(samples)[:, 0], labels)
        value = value + 0.002 * linear.weight.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return torch.cat([linear(part.float()).sigmoid() for part in features.split(256)])


def principal_components(features: torch.Tensor) -> torch.Tensor:
    some = features[:: max(1, len(features) // 500)].flatten(0, 1).float()
    mean = some.mean(0)
    variances, axes = torch.linalg.eigh((some - mean).T.cov())
    axes = axes[:, -COMPONENTS:] / variances[-COMPONENTS:].mean().sqrt()
    return torch.cat([(part.float() - mean) @ axes for part in features.split(256)])


@torch.no_grad()
def teach(photos: Photos, features: torch.Tensor) -> torch.Tensor:
    """Returns photos x planes x PATCHES x PATCHES: living, head, and the principal components."""
    subject = functional.adaptive_avg_pool2d(photos.masks / 255, PATCHES).flatten(1)
    order = torch.randperm(len(photos.paths))
    yes, no = torch.zeros(2, *subject.shape, dtype=torch.bool)

    # A box holds background too, so only its part of the mask is known to be alive. DETR knows few
    # animals, so a subject that it passes over is not known to be lifeless.
    asked = order[:PHOTOS_FOR_DETR].tolist()
    for i, boxes in zip(asked, living_boxes([photos.paths[i] for i in asked]), strict=True):
        yes[i] = (cover(boxes) > 0.5) & (subject[i] > 0.6)
        no[i] = (cover(boxes) == 0) & (subject[i] < 0.1)
    living = probe(features, yes, no)

    yes[:], no[:] = False, False
    asked = order[:PHOTOS_FOR_FACES].tolist()
    for i, boxes in zip(asked, head_boxes([photos.paths[i] for i in asked]), strict=True):
        yes[i] = (cover(boxes) > 0.5) & (living[i, :, 0] > 0.5)
        no[i] = (cover(boxes) == 0) & yes[i].any()
    head = probe(features, yes, no) * living

    planes = torch.cat([living, head, principal_components(features)], -1)
    return planes.transpose(1, 2).unflatten(2, (PATCHES, PATCHES)).half().contiguous()
