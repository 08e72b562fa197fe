"""Pictures and clips as arrays, and as files.

Arrays are indexed [frame,] row, column[, channel], with colours in OpenCV's order: BGR.
"""

import subprocess
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.inputs import FFMPEG, Size
from bench.measure import BenchError, Command, run

Array = NDArray[Any]

CLIP_SIZE = Size(640, 360)
FRAME_RATE = "24"
EVERY_FRAME = ("-vsync", "passthrough")
MASK_THRESHOLD = 100
UNCOMPRESSED_TIFF = (cv2.IMWRITE_TIFF_COMPRESSION, 1)

# FFmpeg's name for a raw format: the type of a sample, and the axes after the column.
_RAW_FORMATS = {"bgr24": ("u1", (3,)), "gray": ("u1", ()), "gray16le": ("<u2", ())}


def size_of(picture: Array) -> Size:
    return Size(picture.shape[1], picture.shape[0])


def even_width(size: Size, share: float) -> Size:
    """The size with that share of its width, rounded as 4:2:0 video needs."""
    return Size(2 * max(round(size.width * share / 2), 1), size.height)


def to_grey(picture: Array) -> Array:
    return np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))


def scaled(picture: Array, size: Size) -> Array:
    return np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))


def sampled(picture: Array, x: Array, y: Array) -> Array:
    """Interpolates the picture at each point."""
    points = (np.asarray(axis, np.float32) for axis in (x, y))
    return np.asarray(
        cv2.remap(picture, *points, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    )


def rendered(picture: Array, origins: Array) -> Array:
    """The result whose pixels come from these columns of their own rows."""
    return sampled(picture, origins, np.indices(origins.shape)[0])


def _decode(path: Path, flags: int) -> Array:
    picture = cv2.imread(str(path), flags) if path.is_file() else None
    if picture is None:
        raise BenchError(f"{path}: cannot be read as a picture")
    return np.asarray(picture)


def read_photo(path: Path) -> Array:
    # Data sets draw their masks on the pixels as they are stored.
    return _decode(path, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)


def read_upright(path: Path) -> Array:
    """As a viewer shows it."""
    return _decode(path, cv2.IMREAD_COLOR)


@dataclass(frozen=True)
class Clip:
    path: Path
    size: Size
    rate: float  # frames a second
    frames: dict[int, Array]  # some of them, by number


def read_clip(path: Path, numbers: Collection[int]) -> Clip:
    video, frames = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG), {}
    for number in range(max(numbers) + 1):
        if not video.grab():
            raise BenchError(f"frame {number} cannot be read")
        if number in numbers:
            frames[number] = video.retrieve()[1]
    return Clip(path, size_of(frames[number]), video.get(cv2.CAP_PROP_FPS), frames)


def read_mask(path: Path, size: Size) -> Array:
    fitted = cv2.resize(read_photo(path), size, interpolation=cv2.INTER_NEAREST_EXACT)
    return np.asarray(np.any(fitted > MASK_THRESHOLD, axis=2))


def write_photo(path: Path, picture: Array) -> None:
    settings = UNCOMPRESSED_TIFF if path.suffix == ".tif" else ()
    if not cv2.haveImageWriter(str(path)) or not cv2.imwrite(str(path), picture, settings):
        raise BenchError(f"{path}: cannot be written as a picture")


def _ffmpeg(arguments: Command, data: bytes = b"") -> bytes:
    command = [*FFMPEG, *arguments]
    try:
        done = subprocess.run(command, input=data, capture_output=True, check=False)
    except OSError as error:
        raise BenchError(f"ffmpeg: {error.strerror}") from error
    if done.returncode != 0:
        raise BenchError(f"ffmpeg: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def save(frames: Array, stem: Path) -> Path:
    """Stores BGR or 16-bit grey frames: one as a PNG, several as a clip."""
    if len(frames) == 1:
        path = stem.with_suffix(".png")
        write_photo(path, frames[0])
        return path
    path = stem.with_suffix(".y4m")
    raw = coded = "gray16le"
    if frames.dtype == np.uint8:
        # FFmpeg subsamples chroma differently from BGR, by enough to move the scores.
        frames, raw, coded = frames[..., ::-1], "rgb24", "yuv420p"
    described = ["-f", "rawvideo", "-pix_fmt", raw, "-s", str(size_of(frames[0])), "-r", FRAME_RATE]
    # FFmpeg writes 16-bit Y4M only when it is told not to be strict.
    _ffmpeg([*described, "-i", "-", "-strict", "-1", "-pix_fmt", coded, path], frames.tobytes())
    return path


def load(path: Path, size: Size, raw: str = "bgr24") -> Array:
    """Gives the frames of a PNG, a TIFF or a clip, which must have this size."""
    if path.suffix in (".png", ".tif"):
        frames = _decode(path, cv2.IMREAD_UNCHANGED)[np.newaxis]
        expect_size(str(size_of(frames[0])), size)
        return frames
    entries = ["-select_streams", "v:0", "-show_entries", "stream=width,height"]
    expect_size(run(["ffprobe", "-v", "error", *entries, "-of", "csv=p=0:s=x", path]), size)
    sample, channels = _RAW_FORMATS[raw]
    data = _ffmpeg(["-i", path, *EVERY_FRAME, "-f", "rawvideo", "-pix_fmt", raw, "-"])
    return np.frombuffer(data, sample).reshape(-1, size.height, size.width, *channels)


def expect_size(found: str, size: Size) -> None:
    if found.strip() != str(size):
        raise BenchError(f"the result is {found.strip()}, not {size}")


def _standard_clip(source: Command, data: bytes, scratch: Path) -> Path:
    path = scratch / "source.mkv"
    fit = f"scale={CLIP_SIZE.width}:{CLIP_SIZE.height},setsar=1"
    _ffmpeg([*source, "-an", "-vf", fit, "-c:v", "ffvhuff", "-pix_fmt", "yuv420p", path], data)
    return path


def clip_from_video(video: Path, frames: int, scratch: Path) -> Path:
    """The video's first frames, at CLIP_SIZE."""
    return _standard_clip(["-i", video, *EVERY_FRAME, "-frames:v", str(frames)], b"", scratch)


def clip_from_photos(photos: Sequence[Path], scratch: Path) -> Path:
    """A frame for each photo, at CLIP_SIZE."""
    data = b"".join(path.read_bytes() for path in photos)
    return _standard_clip(["-f", "image2pipe", "-framerate", FRAME_RATE, "-i", "-"], data, scratch)
