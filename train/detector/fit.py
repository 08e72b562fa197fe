"""The detector's losses, and its training loop."""

from collections.abc import Iterator

import torch
from torch.nn import functional

from train.detector.network import FACE, OUTPUTS, PERSON, TEXT, distances_of
from train.detector.samples import Sampler
from train.network import Network

WEIGHTS_OF_KINDS = {FACE: 1.0, PERSON: 0.25}
WEIGHT_OF_BOXES, WEIGHT_OF_TEXT, WEIGHT_OF_TEXT_OVERLAP = 2, 7.5, 2.5
RATE, WARM_UP, FLAT_SHARE = 3e-3, 100, 0.3


def generalised_overlap(found: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    """GIoU, of boxes given as distances from one point."""

    def area(distances: torch.Tensor) -> torch.Tensor:
        return (distances[:, :2] + distances[:, 2:]).clamp(min=0.01).prod(1)

    shared, hull = area(torch.minimum(found, wanted)), area(torch.maximum(found, wanted))
    union = area(found) + area(wanted) - shared
    return shared / union - (hull - union) / hull


def losses_of(logits: torch.Tensor, targets: list[torch.Tensor]) -> torch.Tensor:
    """Of faces, people and writing."""
    heat, heat_weight, distances, box_weight, text, text_weight = targets
    losses = []
    for index, (channel, weight) in enumerate(WEIGHTS_OF_KINDS.items()):
        own, wanted, near = logits[:, channel], heat[:, index], box_weight[:, index]
        entropy = functional.binary_cross_entropy_with_logits(own, wanted, reduction="none")
        error = (entropy * (own.sigmoid() - wanted).square() * heat_weight[:, index]).sum()
        found = distances_of(logits[:, channel + 1 : channel + 5])
        misfit = ((1 - generalised_overlap(found, distances[:, index])) * near).sum()
        losses.append(weight * (error + WEIGHT_OF_BOXES * misfit) / near.sum().clamp(min=6))
    own = functional.pixel_shuffle(logits[:, TEXT:OUTPUTS], 2)
    entropy = functional.binary_cross_entropy_with_logits(own, text, text_weight)
    found, wanted = own.sigmoid() * text_weight, text * text_weight
    dice = (2 * (found * text).sum() + 20) / (found.sum() + wanted.sum() + 20)
    return torch.stack([*losses, WEIGHT_OF_TEXT * entropy + WEIGHT_OF_TEXT_OVERLAP * (1 - dice)])


def fit(network: Network, sampler: Sampler, steps: int) -> Iterator[torch.Tensor]:
    """Yields each step's losses."""
    network.to(memory_format=torch.channels_last)
    groups = [
        {"params": [p for p in network.parameters() if p.dim() > 1], "weight_decay": 0.05},
        {"params": [p for p in network.parameters() if p.dim() == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP, 1, (1 - step / steps) / (1 - FLAT_SHARE))
    )
    for _ in range(steps):
        pixels, targets = sampler.batch()
        with torch.autocast("cpu", torch.bfloat16):
            logits = network.train()(pixels)[-1]
        losses = losses_of(logits.float().contiguous(), targets)
        optimiser.zero_grad()
        losses.sum().backward()
        optimiser.step()
        schedule.step()
        yield losses.detach()
