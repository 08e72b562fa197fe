"""The training loop."""

from collections.abc import Iterator

import torch
from torch import nn
from torch.nn import functional

from train.network import CHANNELS, OUTPUTS, Network
from train.photos import Photos
from train.samples import Batch, sample
from train.teacher import COMPONENTS

BATCH = 32
# The tensors that learn to predict the teacher's features, which teach far more than a mask.
PUPILS = (18, 21)
WEIGHTS_OF_OUTPUTS = torch.tensor([1.0, 0.7, 2.0])
WEIGHT_OF_FEATURES = 1.2


def loss_of(tensors: list[torch.Tensor], heads: nn.ModuleList, batch: Batch) -> torch.Tensor:
    logits = tensors[-1][:, :OUTPUTS].float()
    entropy = functional.binary_cross_entropy_with_logits(logits, batch.labels, reduction="none")
    found, wanted = logits[:, 0].sigmoid(), batch.labels[:, 0]
    shared = (found * wanted).sum((1, 2))
    overlap = (shared + 1) / ((found + wanted).sum((1, 2)) - shared + 1)
    loss = (entropy.mean((0, 2, 3)) * WEIGHTS_OF_OUTPUTS).sum() + 0.5 * (1 - overlap.mean())
    for index, head in zip(PUPILS, heads, strict=True):
        guess = head(tensors[index]).float()
        features = functional.adaptive_avg_pool2d(batch.features, guess.shape[2:])
        loss = loss + WEIGHT_OF_FEATURES * functional.mse_loss(guess, features)
    return loss


def fit(network: Network, photos: Photos, taught: torch.Tensor, epochs: int) -> Iterator[float]:
    """Yields each epoch's mean loss."""
    heads = nn.ModuleList(nn.Conv2d(CHANNELS[index], COMPONENTS, 1) for index in PUPILS)
    both = nn.ModuleList([network, heads]).to(memory_format=torch.channels_last)
    groups = [
        {"params": [p for p in both.parameters() if p.dim() > 1], "weight_decay": 0.05},
        {"params": [p for p in both.parameters() if p.dim() == 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = max(1, len(photos.paths) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, epochs * steps, pct_start=0.08, anneal_strategy="linear"
    )
    for _ in range(epochs):
        network.train()
        total = 0.0
        for chosen in torch.randperm(len(photos.paths)).split(BATCH)[:steps]:
            batch = sample(photos, taught, chosen)
            with torch.autocast("cpu", torch.bfloat16):
                loss = loss_of(network(batch.pixels), heads, batch)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        yield total / steps
