"""How stored pixels are turned to stand as a viewer shows them."""

import struct
from typing import Any, NamedTuple

from numpy.typing import NDArray

EXIF_ORIENTATION = 274


class Orientation(NamedTuple):
    """The flips come after the transposition."""

    transposes: bool = False
    flips_x: bool = False
    flips_y: bool = False

    def apply(self, array: NDArray[Any]) -> NDArray[Any]:
        turned = array.swapaxes(0, 1) if self.transposes else array
        return turned[:: -1 if self.flips_y else 1, :: -1 if self.flips_x else 1]


UPRIGHT = Orientation()


def of_pillow(image: Any) -> Orientation:
    # Pillow turns a TIFF as it loads it, and older versions leave the tag behind.
    code = image.getexif().get(EXIF_ORIENTATION) if image.format != "TIFF" else None
    return Orientation(code in (5, 6, 7, 8), code in (2, 3, 6, 7), code in (3, 4, 7, 8))


def of_pyav(frame: Any) -> Orientation:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return UPRIGHT
    a, b, _, c, d = struct.unpack_from("5i", matrix)
    if abs(a) >= abs(b):
        return Orientation(False, a < 0, d < 0)
    return Orientation(True, c < 0, b < 0)
