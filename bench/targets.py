"""What is measured and what it must reach. A new row of the table is a new line here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Variant:
    options: str
    target: float


# At least this many times faster than ImageMagick.
PHOTO_VARIANTS = (
    Variant("--classic", 40),
    Variant("--classic --simd avx2", 35),
)
LARGE_PHOTO_VARIANTS = (
    Variant("--classic", 40),
    Variant("--classic --simd avx2", 35),
)
# The photo targets are for AVX-512. A CPU without it is held to those of the same options with
# the best level that it has.
FALLBACK_LEVEL = "avx2"
# Other samplings are shown beside this one, without a target.
JUDGED_SAMPLING = "4:2:0"
SAMPLINGS = (JUDGED_SAMPLING, "4:4:4")
PHOTO_MEMORY_SHARE = 0.25

# At most this many times the wall time of ffmpeg's plain scale.
VIDEO_VARIANTS = (
    Variant("--classic", 2.5),
    Variant("--classic --simd avx2", 2.5),
)

# At most this many times the peak memory, for ten times the length.
LONG_VIDEO_VARIANTS = (Variant("--classic", 1.15),)

# At most this many milliseconds more than /bin/true.
STARTUP_VARIANTS = (Variant("--classic", 5),)
