"""Writes the network as 8-bit weights, in the format that src/core/analyse/network.c reads."""

import torch

from train.network import CENTRING, INPUTS, POOL, Network

SHIFT = 18
BLOCK = 16
NOTHING = 255
TOP = 127
LOGIT_STEP, LOGIT_ZERO = 1 / 8, 64
TEST_HEIGHT, TEST_WIDTH = 84, 120


def bytes_of(tensor: torch.Tensor, kind: str) -> bytes:
    return bytes(tensor.contiguous().numpy().astype(kind).tobytes())


def steps_of(network: Network, pixels: torch.Tensor) -> list[torch.Tensor]:
    """What one unit is worth in each channel of each tensor."""
    steps = [torch.ones(INPUTS)]
    for layer, tensor in zip(network.layers, network(pixels)[1:], strict=True):
        values = tensor.transpose(0, 1).flatten(1)
        # Clipping the rare peak costs less than coarser steps would.
        peak = values.topk(1 + values.shape[1] // 20000).values[:, -1]
        step = peak.clamp(min=peak.max() / 20) / TOP
        steps.append(steps[layer.source] if layer.kernel == POOL else step)
    steps[-1] = torch.full_like(steps[-1], LOGIT_STEP)
    return steps


def blocks_of(network: Network, index: int, steps: list[torch.Tensor]) -> bytes:
    layer, (convolution, norm) = network.layers[index], network.steps[index]
    gain = norm.weight / (norm.running_var + norm.eps).sqrt()
    weights = convolution.weight * gain.view(-1, 1, 1, 1)
    if layer.source == 0:
        weights = torch.einsum("ochw,ci->oihw", weights, CENTRING)
    unit = steps[index + 1] / 2**SHIFT
    weights = (weights.permute(0, 2, 3, 1) * steps[layer.source]).flatten(1) / unit[:, None]
    multiplier = (weights.abs().amax(1) / TOP).ceil().clamp(min=1)
    zero = LOGIT_ZERO if layer is network.layers[-1] else 0
    bias = (norm.bias - norm.running_mean * gain) / unit + (zero + 0.5) * 2**SHIFT
    added = 0 * unit if layer.added is None else steps[layer.added] / unit
    terms = torch.stack([multiplier, bias, added]).round()
    rounded = (weights / multiplier[:, None]).round().unflatten(1, (-1, 4)).transpose(0, 1)
    pairs = zip(terms.split(BLOCK, 1), rounded.split(BLOCK, 1), strict=True)
    return b"".join(bytes_of(first, "<i4") + bytes_of(rest, "i1") for first, rest in pairs)


@torch.no_grad()
def quantise(network: Network, pixels: torch.Tensor) -> bytes:
    """`pixels` are typical inputs, which set the range of each channel."""
    steps = steps_of(network.eval(), pixels)
    table = b"SCMODEL" + bytes([len(network.layers)])
    for source, added, *rest in network.layers:
        table += bytes([source, NOTHING if added is None else added, *rest, 0, 0, 0])
    table += bytes(-len(table) % 64)
    return table + b"".join(
        blocks_of(network, index, steps)
        for index, layer in enumerate(network.layers)
        if layer.kernel != POOL
    )


@torch.no_grad()
def test_vector(network: Network, pixels: torch.Tensor, channels: int) -> bytes:
    """One input, and the probabilities that floating point gives for it."""
    outputs = network.eval()(pixels)[-1][0, :channels].sigmoid()
    return bytes_of(pixels[0].permute(1, 2, 0), "u1") + bytes_of(outputs.permute(1, 2, 0), "<f4")
