"""The networks in floating point, and the subject model's layers."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

INPUTS = 4
OUTPUTS = 3
POOL = 0


class Layer(NamedTuple):
    """Makes tensor n + 1 as ReLU(convolution(source) + added). Tensor 0 is the input."""

    source: int
    added: int | None
    channels: int
    kernel: int = 3
    stride: int = 1


# The C kernels take channels in sixteens.
LAYERS = [
    Layer(0, None, 16, stride=2),
    Layer(1, None, 32, stride=2),
    Layer(2, 2, 32),
    Layer(3, None, 48, stride=2),
    Layer(4, 4, 48),
    Layer(5, 5, 48),
    Layer(6, None, 96, stride=2),
    Layer(7, 7, 96),
    Layer(8, 8, 96),
    Layer(9, 9, 96),
    Layer(10, None, 112, stride=2),
    Layer(11, 11, 112),
    Layer(12, 12, 112),
    # The whole picture's term.
    Layer(13, None, 112, POOL),
    Layer(14, None, 96, 1),
    # The way back up, to a quarter of the input.
    Layer(13, 15, 96, 1),
    Layer(10, 16, 96, 1),
    Layer(17, 17, 96),
    Layer(18, None, 48, 1),
    Layer(6, 19, 48, 1),
    Layer(20, 20, 48),
    Layer(21, None, 16, 1),
    Layer(3, 22, 16, 1),
    Layer(23, None, 16),
    Layer(24, None, 16, 1),
]
CHANNELS = [INPUTS] + [layer.channels for layer in LAYERS]

# Centres Y, Cb and Cr by way of the fourth input, which is 127 in the picture and 0 outside it.
CENTRING = torch.tensor(
    [
        [1 / 32, 0, 0, -64 / 32 / 127],
        [0, 1 / 12, 0, -64 / 12 / 127],
        [0, 0, 1 / 12, -64 / 12 / 127],
        [0, 0, 0, 1 / 127],
    ]
)


def input_of(rgb: torch.Tensor) -> torch.Tensor:
    """From red, green and blue in 0 to 1: halved Y, Cb and Cr, as JPEG has them, and 127."""
    red, green, blue = (255 * rgb).unbind(1)
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    planes = [luma, 128 + 0.564 * (blue - luma), 128 + 0.713 * (red - luma), 0 * luma + 254]
    return (torch.stack(planes, 1) / 2).floor().clamp(0, 127)


def enlarged(added: torch.Tensor, like: torch.Tensor) -> torch.Tensor:
    if added.shape[2:] in (like.shape[2:], (1, 1)):
        return added
    return functional.interpolate(added, scale_factor=2)[..., : like.shape[2], : like.shape[3]]


def step_of(layer: Layer, layers: list[Layer]) -> nn.Module:
    if layer.kernel == POOL:
        return nn.AdaptiveAvgPool2d(1)
    source = layers[layer.source - 1].channels if layer.source else INPUTS
    reach = layer.kernel // 2
    convolution = nn.Conv2d(source, layer.channels, layer.kernel, layer.stride, reach, bias=False)
    norm = nn.BatchNorm2d(layer.channels)
    if layer.added == layer.source:
        nn.init.constant_(norm.weight, 0.3)
    return nn.Sequential(convolution, norm)


class Network(nn.Module):
    def __init__(self, layers: list[Layer]) -> None:
        super().__init__()
        self.layers = layers
        self.steps = nn.ModuleList(step_of(layer, layers) for layer in layers)

    def forward(self, pixels: torch.Tensor) -> list[torch.Tensor]:
        """Returns every tensor. The last has logits."""
        centred = torch.einsum("oi,nihw->nohw", CENTRING, pixels)
        tensors = [centred.contiguous(memory_format=torch.channels_last)]
        for layer, step in zip(self.layers, self.steps, strict=True):
            value = step(tensors[layer.source])
            if layer.added is not None:
                value = value + enlarged(tensors[layer.added], value)
            tensors.append(value if layer is self.layers[-1] else value.relu())
        return tensors
