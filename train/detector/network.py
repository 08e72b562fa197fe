"""The detector's layers, and their first weights, which are those of the subject model."""

from collections.abc import Iterator

import numpy as np
import torch

from train import network as subject
from train.network import CENTRING, POOL, Layer, Network
from train.quantise import BLOCK, SHIFT

STRIDE = 8
# Channels of the output. A kind has a heat and then its distances to a box's left, top, right and
# bottom. Writing has a logit for each quarter of a cell.
FACE, PERSON, TEXT, OUTPUTS = 0, 5, 10, 14

LAYERS = [
    *subject.LAYERS[:13],
    Layer(13, None, 96, 1),
    Layer(10, 14, 96, 1),
    Layer(15, 15, 96),
    Layer(16, None, 48, 1),
    Layer(6, 17, 48, 1),
    Layer(18, 18, 48),
    Layer(16, None, 64, 1),
    Layer(19, 20, 64, 1),
    Layer(21, None, 16, 1),
]
# For each of the first layers, its counterpart in the subject model.
INHERITED = [*range(13), *range(15, 21)]
# What an activation's unit is taken to be worth. The model's file does not record it.
USUAL_STEP = 1 / 32


def distances_of(logits: torch.Tensor) -> torch.Tensor:
    """In pixels."""
    return (logits.clamp(-8, 8) / 3 + 3).exp()


def stored_layers(model: bytes) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    """Each layer's weights, and its bias and the gain of what it adds, in its own units."""
    at = -(-8 * (len(subject.LAYERS) + 1) // 64) * 64
    for layer in subject.LAYERS:
        inputs = subject.CHANNELS[layer.source]
        count = layer.kernel**2 * inputs
        block = np.dtype([("terms", "<i4", (3, BLOCK)), ("weights", "i1", (count // 4, BLOCK, 4))])
        blocks = np.frombuffer(model, block, layer.channels // BLOCK * (layer.kernel != POOL), at)
        at += blocks.nbytes
        terms = torch.tensor(blocks["terms"] / 2**SHIFT).float().transpose(0, 1).flatten(1)
        weights = torch.tensor(blocks["weights"]).transpose(1, 2).flatten(0, 1).flatten(1)
        shape = (len(weights), layer.kernel, layer.kernel, inputs)
        yield (weights * terms[0, :, None]).view(shape).permute(0, 3, 1, 2), terms[1:]


@torch.no_grad()
def start_from(model: bytes, pixels: torch.Tensor) -> Network:
    """Undoes the quantisation, and restores each batch norm from one batch of `pixels`."""
    network, stored = Network(LAYERS), list(stored_layers(model))
    network.eval()
    steps = [torch.ones(subject.INPUTS)]
    for index, origin in enumerate(INHERITED):
        layer, (convolution, norm) = LAYERS[index], network.steps[index]
        weights, (bias, gain) = stored[origin]
        # A tensor is added unscaled, which fixes the unit of the sum.
        usual = torch.full_like(bias, USUAL_STEP)
        step = usual if layer.added is None else steps[layer.added] / gain.clamp(min=1e-3)
        weights = weights * step.view(-1, 1, 1, 1) / steps[layer.source].view(1, -1, 1, 1)
        if layer.source == 0:
            weights = torch.einsum("oihw,ic->ochw", weights, CENTRING.inverse())
        length = weights.flatten(1).norm(dim=1).clamp(min=1e-6)
        convolution.weight.copy_(weights / length.view(-1, 1, 1, 1))
        sums = convolution(network(pixels)[layer.source])
        variance, mean = torch.var_mean(sums, (0, 2, 3))
        norm.running_var.copy_(variance)
        norm.running_mean.copy_(mean)
        norm.weight.copy_(length * (variance + norm.eps).sqrt())
        norm.bias.copy_(length * mean + (bias - 0.5) * step)
        steps.append(step)
    # Most places show nothing.
    network.steps[-1][1].bias[[FACE, PERSON, *range(TEXT, OUTPUTS)]] = -4
    return network
