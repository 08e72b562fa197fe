"""Makes and reads animations with Pillow, for animation.bats."""

import random
import sys
from pathlib import Path

from PIL import Image, ImageSequence

DELAYS = [30, 250, 70, 70, 900]


def read(path):
    """Frames as RGBA with hidden colour zeroed, delays in milliseconds, and plays (0: for ever)."""
    frames, delays = [], []
    with Image.open(path) as image:
        loop = image.info.get("loop")
        plays = 1 if loop is None else loop + 1 if loop and image.format == "GIF" else loop
        for frame in ImageSequence.Iterator(image):
            rgba = frame.convert("RGBA")
            visible = rgba.getchannel("A").point(lambda alpha: 255 if alpha else 0)
            frames.append(Image.composite(rgba, Image.new("RGBA", rgba.size), visible))
            delays.append(round(frame.info.get("duration", 0)))
    return frames, delays, plays


def describe(path):
    frames, delays, plays = read(path)
    print("{}x{}".format(*frames[0].size), f"plays={plays}", *delays)


def same(first, second):
    pixels = [[frame.tobytes() for frame in read(path)[0]] for path in (first, second)]
    sys.exit(pixels[0] != pixels[1])


def visible_colours(path):
    colours = {p[:3] for frame in read(path)[0] for p in frame.getdata() if p[3]}
    print(*sorted("{:02x}{:02x}{:02x}".format(*colour) for colour in colours))


def still_above(path, rows):
    frames = read(path)[0]
    tops = {frame.crop((0, 0, frame.width, int(rows))).tobytes() for frame in frames}
    sys.exit(len(tops) != 1 or len({frame.tobytes() for frame in frames}) < 2)


def sprite(path, plays="3"):
    """A red square that crosses a transparent ground, under which green is hidden."""
    frames = [Image.new("RGBA", (48, 32), (0, 255, 0, 0)) for _ in DELAYS]
    for index, frame in enumerate(frames):
        frame.paste((255, 0, 0, 255), (index * 8 + 1, 9, index * 8 + 12, 20))
    options = {"loop": int(plays), "lossless": True, "exact": True}
    if path.endswith(".gif"):
        options = {"disposal": 2}
        if plays != "1":
            options["loop"] = max(int(plays) - 1, 0)
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=DELAYS, **options)


def vanishing(path):
    """An opaque frame, and then one that is mostly transparent."""
    frames = [Image.new("RGBA", (48, 32), colour) for colour in ((0, 0, 255, 255), (0, 0, 0, 0))]
    frames[1].paste((255, 0, 0, 255), (8, 8, 16, 16))
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=100)


def veiled(path, profile=None):
    """An APNG that lays half-transparent blue over half-transparent orange."""
    frames = [Image.new("RGBA", (48, 32), colour) for colour in ((200, 100, 50, 128), 0)]
    frames[1].paste((0, 0, 255, 128), (8, 8, 16, 16))
    icc = Path(profile).read_bytes() if profile else None
    frames[0].save(path, save_all=True, append_images=frames[1:], blend=1, icc_profile=icc)


def last_colour(path, x, y):
    print(*read(path)[0][-1].getpixel((int(x), int(y))))


def colourful(path, delay="50"):
    """Each frame has 256 colours of its own."""
    generator = random.Random(1)
    frames = []
    for _ in range(3):
        frames.append(Image.frombytes("P", (32, 32), bytes(generator.sample(range(256), 256)) * 4))
        frames[-1].putpalette(generator.randbytes(768))
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=int(delay), loop=0)


if __name__ == "__main__":
    COMMANDS = (
        describe,
        same,
        visible_colours,
        still_above,
        sprite,
        vanishing,
        veiled,
        last_colour,
        colourful,
    )
    {command.__name__: command for command in COMMANDS}[sys.argv[1]](*sys.argv[2:])
