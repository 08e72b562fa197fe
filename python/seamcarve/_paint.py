"""The paint of margins, in the samples of a picture."""

import math
import re
from typing import NamedTuple

import numpy as np

from seamcarve import _abi
from seamcarve._pixels import Pixels

Colour = tuple[int, int, int]


class Paint(NamedTuple):
    fill: int  # enum sc_fill
    colour: Colour = (0, 0, 0)


PAINTS = {
    "none": Paint(_abi.FILL_NONE),
    "auto": Paint(_abi.FILL_AUTO),
    "blur": Paint(_abi.FILL_BLUR),
    "white": Paint(_abi.FILL_COLOUR, (255, 255, 255)),
    "black": Paint(_abi.FILL_COLOUR),
    "transparent": Paint(_abi.FILL_TRANSPARENT),
}
# The shares of red and blue in luma, by the matrix's code point in ITU-T H.273.
BT709, BT601 = 1, 6
LUMA_WEIGHTS = {
    BT709: (0.2126, 0.0722),
    4: (0.30, 0.11),
    5: (0.299, 0.114),
    BT601: (0.299, 0.114),
    7: (0.212, 0.087),
    9: (0.2627, 0.0593),
    10: (0.2627, 0.0593),
}


def parse(value: object) -> Paint:
    if isinstance(value, str) and value in PAINTS:
        return PAINTS[value]
    if not isinstance(value, str) or not re.fullmatch("#[0-9a-fA-F]{6}", value):
        raise ValueError(f"fill {value!r}: expected one of {', '.join(PAINTS)}, or '#rrggbb'")
    red, green, blue = bytes.fromhex(value[1:])
    return Paint(_abi.FILL_COLOUR, (red, green, blue))


def with_channels_for(paint: Paint, photo: Pixels) -> Pixels:
    """Gives a photo the colour or the alpha that the paint needs, if its type can hold them."""
    shape = photo.picture
    lacks_alpha = paint.fill == _abi.FILL_TRANSPARENT and not shape.flags & _abi.ALPHA
    lacks_colour = shape.colour == _abi.GREY and len(set(paint.colour)) > 1
    if not (photo.with_samples and (lacks_alpha or lacks_colour)):
        return photo
    samples = np.atleast_3d(photo.owner)
    first = samples[..., :1]
    opaque = np.full_like(first, np.iinfo(first.dtype).max)
    return photo.with_samples(
        np.dstack([samples, opaque] if lacks_alpha else [first, first, samples])
    )


def _luma_weights(source: Pixels) -> tuple[float, float]:
    shape = source.picture
    if shape.colour == _abi.GREY:
        return LUMA_WEIGHTS[BT601]
    # Players take a frame that names no matrix for BT.709 if it is of high definition.
    assumed = BT709 if shape.width >= 1280 or shape.height > 576 else BT601
    return LUMA_WEIGHTS.get(getattr(source.owner, "colorspace", assumed), LUMA_WEIGHTS[assumed])


def fill_colour(paint: Paint, source: Pixels) -> int:
    """As sc_params wants it for this picture."""
    if source.picture.colour == _abi.RGB:
        return int.from_bytes(paint.colour)
    red, green, blue = (sample / 255 for sample in paint.colour)
    of_red, of_blue = _luma_weights(source)
    luma = of_red * red + (1 - of_red - of_blue) * green + of_blue * blue
    chroma = (blue - luma) / (2 - 2 * of_blue), (red - luma) / (2 - 2 * of_red)
    is_limited = source.picture.flags & _abi.LIMITED_RANGE
    black, luma_span, chroma_span = (16, 219, 224) if is_limited else (0, 255, 255)
    samples = black + luma_span * luma, *(128 + chroma_span * level for level in chroma)
    return int.from_bytes(min(math.floor(sample + 0.5), 255) for sample in samples)
