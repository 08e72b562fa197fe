"""Usage: formats_check.py SEAMCARVE FILE...

Carves each file to 66% and at 100%, and has readers other than ours compare it with the original.
Prints what is wrong and exits non-zero.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, ImageSequence

SEAMCARVE = sys.argv[1]
VIDEO = {".mp4", ".mkv", ".mov", ".webm", ".ts", ".avi", ".3gp"}
LOSSLESS = {".png", ".gif", ".bmp", ".tif", ".tiff"}
HEIF = {".heic", ".heif", ".avif"}
NOT_WRITTEN = {".ts", ".avi", ".3gp"}
# One for all files, since it is slow to start.
EXIFTOOL = subprocess.Popen(
    ["exiftool", "-stay_open", "True", "-@", "-"],
    stdin=subprocess.PIPE,
    stdout=subprocess.PIPE,
    text=True,
)


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, check=False)
    assert done.returncode == 0, done.stderr.decode(errors="replace").strip()
    return done.stdout


def carve(source, target, width, *options):
    run(SEAMCARVE, "-f", "-w", width, *options, source, target)
    return target


def probe(path, *options):
    return json.loads(run("ffprobe", "-v", "error", "-of", "json", *options, path))


def near(actual, expected, tolerance, what):
    assert np.all(
        np.abs(np.subtract(actual, expected)) <= tolerance
    ), f"{what}: {actual}, not {expected}"


def shown(path, scratch):
    """The first picture as a viewer shows it: RGBA from 0 to 1, flattened colour under alpha."""
    if path.suffix in HEIF:
        for stale in scratch.glob("heif*.png"):
            stale.unlink()
        run("heif-convert", "--quiet", path, scratch / "heif.png")
        return png_pixels(min(scratch.glob("heif*.png")))
    if path.suffix == ".png" and not is_animation(path):
        return png_pixels(path)
    try:
        return rgba(ImageOps.exif_transpose(Image.open(path)))
    except OSError:  # Pillow reads neither 12-bit nor lossless JPEG
        return pixels_by_ffmpeg(path)


def rgba(image):
    return np.asarray(image.convert("RGBA")) / 255


def png_pixels(path):
    """Pillow clips 16-bit grey and misses some transparency."""
    width, height = Image.open(path).size
    raw = run(os.environ["CONVERT"], path, "-set", "colorspace", "sRGB", "-depth", "8", "rgba:-")
    return np.frombuffer(raw, np.uint8).reshape(height, width, 4) / 255


def pixels_by_ffmpeg(path):
    stream = probe(path, "-show_streams")["streams"][0]
    raw = run(
        *("ffmpeg", "-v", "error", "-i", path, "-frames:v", "1"),
        *("-sws_flags", "accurate_rnd+bitexact", "-pix_fmt", "rgba", "-f", "rawvideo", "-"),
    )
    return np.frombuffer(raw, np.uint8).reshape(stream["height"], stream["width"], 4) / 255


def visible(pixels):
    return np.dstack([pixels[..., :3] * pixels[..., 3:], pixels[..., 3]])


def row_profile(pixels):
    """Narrowing leaves rows where they are, so this tells a flip or a wrong colour."""
    bands = np.array_split(visible(pixels), min(4, len(pixels)))
    return np.array([band.mean((0, 1)) for band in bands]).round(2)


def is_animation(path):
    try:
        image = Image.open(path)
    except OSError:
        return False
    return image.format != "TIFF" and image.format != "MPO" and getattr(image, "n_frames", 1) > 1


def tags(path):
    wanted = ("-Orientation", "-ProfileDescription", "-Make", "-BitDepth", "-BitsPerSample")
    model = ("-ColorSpaceData", "-ColorComponents", "-PhotometricInterpretation")
    words = ("-j", "-n", *model, *wanted, path, "-execute")
    print(*words, sep="\n", file=EXIFTOOL.stdin, flush=True)
    return json.loads("".join(iter(EXIFTOOL.stdout.readline, "{ready}\n")))[0]


def check_photo(source, scratch):
    before, old = shown(source, scratch), tags(source)
    height, width = before.shape[:2]
    # Pillow shows inks as pure colours, which are up to 0.3 from printed ones over a band.
    cmyk = old.get("ColorComponents") == 4 or old.get("PhotometricInterpretation") == 5
    for suffix in dict.fromkeys((source.suffix, ".png")):
        result = carve(source, scratch / f"out{suffix}", "66%")
        after, new = shown(result, scratch), tags(result)
        near(after.shape[:2], (height, max(int(width * 0.66 + 0.5), 1)), 0, f"{suffix} size")
        assert new.get("Orientation", 1) == 1 or suffix in HEIF, "orientation"
        assert new.get("Make") == old.get("Make"), f"{suffix} EXIF"
        if old.get("ColorSpaceData", "").strip() == "RGB":
            assert new.get("ProfileDescription") == old["ProfileDescription"], f"{suffix} profile"
        if suffix == ".png":
            run("pngcheck", "-q", result)
            depth = int(str(old.get("BitDepth", old.get("BitsPerSample", 8))).split()[0])
            deep = depth > 8 and source.suffix != ".bmp"  # a BMP counts a whole pixel's bits
            is_palette = Image.open(result).mode == "P"
            assert (8 if is_palette else new["BitDepth"]) == (16 if deep else 8), "depth"
        # With the carving off, the colours of each band of rows must be the original's.
        scaled = shown(carve(source, result, "66%", "--amount", "0"), scratch)
        # A filter weighs the outermost pixels a little less, which shows in a tiny picture.
        tolerance = (0.3 if cmyk else 0.05) + 0.1 / width
        near(row_profile(scaled), row_profile(before), tolerance, f"{suffix} colours")
    if source.suffix in LOSSLESS and not cmyk:
        same = shown(carve(source, scratch / f"same{source.suffix}", "100%"), scratch)
        near(np.abs(visible(same) - visible(before)).max(), 0, 1.5 / 255, "round trip")


def animation(path):
    image = Image.open(path)
    frames = [
        (rgba(frame), frame.info.get("duration", 0)) for frame in ImageSequence.Iterator(image)
    ]
    if image.info.get("default_image"):  # shown only by viewers that cannot animate
        del frames[0]
    return [f[0] for f in frames], [f[1] for f in frames], image.info.get("loop")


def check_animation(source, scratch):
    frames, delays, loop = animation(source)
    height, width = frames[0].shape[:2]
    carved = animation(carve(source, scratch / f"out{source.suffix}", "66%"))
    near(carved[0][0].shape[:2], (height, int(width * 0.66 + 0.5)), 0, "size")
    assert carved[1:] == (delays, loop), f"timing: {carved[1:]}, not {delays, loop}"
    clip = probe(carve(source, scratch / "out.mp4", "66%"), "-count_frames", "-show_streams")
    near(int(clip["streams"][0]["nb_read_frames"]), len(frames), 0, "frames in MP4")
    same = animation(carve(source, scratch / f"same{source.suffix}", "100%"))[0]
    worst = max(np.abs(visible(a) - visible(b)).mean() for a, b in zip(same, frames, strict=True))
    near(worst, 0, 0 if source.suffix in LOSSLESS else 0.02, "round trip")


def kind_of(stream):
    if stream["disposition"]["attached_pic"]:
        return "cover"
    return "font" if stream.get("codec_name") in ("ttf", "otf") else stream["codec_type"]


def describe_video(path):
    found = probe(path, "-show_streams", "-show_chapters")
    kinds = [kind_of(stream) for stream in found["streams"]]
    video = found["streams"][kinds.index("video")]
    frames = probe(path, "-select_streams", video["index"], "-show_entries", "frame")["frames"]
    times = [frame.get("best_effort_timestamp_time") for frame in frames]
    turns = [side.get("rotation", 0) for side in video.get("side_data_list", [])]
    size = (video["width"], video["height"])
    return {
        "size": size[::-1] if any(turn % 180 for turn in turns) else size,
        "times": np.array([np.nan if time is None else float(time) for time in times]),
        "kinds": kinds,
        "chapters": len(found["chapters"]),
        "deep": "p1" in video["pix_fmt"],
        "transfer": video.get("color_transfer"),
    }


def check_video(source, scratch):
    old = describe_video(source)
    old["transfer"] = old["transfer"] or "bt709"  # what players assume is written as a tag
    own = ".mp4" if source.suffix in NOT_WRITTEN else source.suffix
    for suffix in dict.fromkeys((own, ".mp4")):
        new = describe_video(
            carve(source, scratch / f"out{suffix}", "66%", "--preset", "ultrafast")
        )
        width, height = old["size"]
        near(new["size"], (2 * int(width * 0.33 + 0.5), height), (0, height % 2), f"{suffix} size")
        near(len(new["times"]), len(old["times"]), 0, f"{suffix} frames")
        drift = (new["times"] - new["times"][0]) - (old["times"] - old["times"][0])
        near(np.nanmax(np.abs(drift)), 0, 0.002, f"{suffix} timing")
        # The default method may trim what a cover, or an attachment that is no font, shows.
        for kind in ("cover", "attachment"):
            near(new["kinds"].count(kind), 0, 0, f"{suffix} {kind} streams")
        kept = ("audio", "subtitle", "font") if suffix == own else ("audio",)
        for kind in kept:
            near(new["kinds"].count(kind), old["kinds"].count(kind), 0, f"{suffix} {kind} streams")
        for key in ("chapters", "transfer", *(("deep",) if suffix == own else ())):
            assert new[key] == old[key], f"{suffix} {key}: {new[key]}, not {old[key]}"


def main():
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        for source in map(Path, sys.argv[2:]):
            if source.suffix in VIDEO:
                check = check_video
            else:
                check = check_animation if is_animation(source) else check_photo
            try:
                check(source, Path(scratch))
            except AssertionError as error:
                print(f"{source.name}: {error}", flush=True)
                failed = True
    sys.exit(failed)


try:
    main()
finally:
    EXIFTOOL.communicate("-stay_open\nFalse\n")
