"""Writing and flat graphics, drawn at random: the photos have too little of either."""

import math
import random
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageStat

from train.detector.photos import Box

FONTS = Path("/usr/share/fonts")
WORDS = Path("/usr/share/dict/words")
NOT_LETTERS = ("Symbol", "D05", "Math", "Initials", "Hairline", "Thin")
CJK_FONT = "wqy-microhei"
CJK_RANGES = [(0x4E00, 0x9FA0), (0x3041, 0x3093), (0xAC00, 0xD7A3)]
DRAWN_SIZE, OUTLINE = 40, 3
STYLES, LINES_OF_A_STYLE = 500, 24
LOWEST, TALLEST = 5, 90

Colour = tuple[int, ...]


class Line(NamedTuple):
    ink: Image.Image
    outline: Image.Image


def log_uniform(low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def random_colour() -> Colour:
    kind = random.random()
    if kind < 0.5:
        return (random.randint(235, 255) if kind < 0.3 else random.randint(0, 40),) * 3
    return tuple(random.randint(0, 255) for _ in range(3))


def colour_against(ground: Colour, least: int) -> Colour:
    while True:
        colour = random_colour()
        gaps = (a - b for a, b in zip(colour, ground, strict=True))
        if (
            abs(sum(gap * share for gap, share in zip(gaps, (0.3, 0.59, 0.11), strict=True)))
            > least
        ):
            return colour


def random_word(words: list[str], is_cjk: bool) -> str:
    if is_cjk:
        span = random.choice(CJK_RANGES)
        return "".join(chr(random.randint(*span)) for _ in range(random.randint(2, 5)))
    if random.random() < 0.08:
        return random.choice(["{}", "${}", "{}%", "({})"]).format(int(log_uniform(10, 99999)))
    return random.choice(words)[: random.randint(2, 10)] + random.choice(".,!?:" + " " * 40).strip()


def draw_styles() -> list[list[Line]]:
    """The lines of one style share a font, a case and a spacing, as those of a block do."""
    families = defaultdict(list)
    for path in sorted(FONTS.rglob("*.[ot]t[fc]")):
        if not any(mark in path.name for mark in NOT_LETTERS):
            families[path.parent].append(path)
    words = [word for word in WORDS.read_text().split() if word.isascii()]
    styles = []
    for _ in range(STYLES):
        path = random.choice(random.choice(list(families.values())))
        font = ImageFont.truetype(path, DRAWN_SIZE, layout_engine=ImageFont.Layout.BASIC)
        case = random.choice([str.upper, str.upper, str.title, str.capitalize, str.lower])
        spacing, boldness = " " * (random.random() < 0.07), int(random.random() < 0.2)
        lines = []
        for _ in range(LINES_OF_A_STYLE):
            count = round(log_uniform(0.7, 7))
            text = " ".join(random_word(words, CJK_FONT in path.name) for _ in range(count))
            text = spacing.join(case(text))
            left, top, right, bottom = font.getbbox(text, stroke_width=OUTLINE + 1)
            ink = Image.new("L", (int(right - left), int(bottom - top)))
            ImageDraw.Draw(ink).text((-left, -top), text, 255, font, stroke_width=boldness)
            outline = ink.filter(ImageFilter.BoxBlur(OUTLINE)).point(lambda v: min(v * 10, 255))
            lines.append(Line(ink, outline))
        styles.append(lines)
    return styles


def write_block(tile: Image.Image, styles: list[list[Line]]) -> list[Box]:
    """Draws a few lines, plain, outlined, shadowed or boxed."""
    size = log_uniform(LOWEST, min(TALLEST, tile.height / 2) if random.random() < 0.6 else 20)
    down = size / DRAWN_SIZE
    across = down * log_uniform(0.7, 1.2)
    style = random.choice(styles)
    fitting = [line for line in style if line.ink.width * across < 1.1 * tile.width]
    count = round(log_uniform(0.7, 2 + tile.height / size / 3))
    lines = random.choices(fitting or [min(style, key=lambda line: line.ink.width)], k=count)
    pitch = size * random.uniform(1.1, 2)
    width, height = max(line.ink.width for line in lines) * across, pitch * count
    left = random.uniform(-0.05 * width, tile.width - 0.95 * width)
    top = random.uniform(-0.2 * size, max(tile.height - height + 0.2 * size, 0))
    area = (
        int(left - size / 2),
        int(top - size / 3),
        int(left + width + size / 2),
        int(top + height),
    )
    look, alignment = random.random(), random.choice([0, 0.5])
    ground = tuple(int(mean) for mean in ImageStat.Stat(tile.crop(area)).mean)
    if look < 0.45:
        ground = random_colour()
    if look < 0.15:
        tile.paste(ground, area)
    colour, boxes = colour_against(ground, random.choice([45, 80, 80])), []
    turn = random.uniform(-20, 20) if random.random() < 0.08 else 0
    for index, line in enumerate(lines):
        shape = (math.ceil(line.ink.width * across), math.ceil(line.ink.height * down))
        ink, outline = (
            mask.resize(shape, Image.Resampling.BILINEAR).rotate(
                turn, Image.Resampling.BILINEAR, True
            )
            for mask in line
        )
        x, y = int(left + (width - shape[0]) * alignment), int(top + index * pitch)
        if 0.15 <= look < 0.45:
            tile.paste(ground, (x, y), outline)
        elif 0.45 <= look < 0.55:
            tile.paste((0, 0, 0), (x + 1 + int(size / 15), y + 1 + int(size / 15)), ink)
        tile.paste(colour, (x, y), ink)
        # A slanting line is boxed in pieces.
        pieces = 1 + int(abs(turn) * shape[0] / shape[1] / 25)
        for piece in range(pieces):
            along = ((piece + 0.5) / pieces - 0.5) * shape[0]
            middle = x + ink.width / 2 + along * math.cos(math.radians(turn))
            level = y + ink.height / 2 - along * math.sin(math.radians(turn))
            boxes.append(Box("text", True, middle, level, shape[0] / pieces, max(shape[1], 6)))
    return boxes


def draw_graphic(width: int, height: int) -> Image.Image:
    """Shapes and rules on a plain ground, as in a slide or a logo."""
    tile = Image.new("RGB", (2 * width, 2 * height), random_colour())
    pen = ImageDraw.Draw(tile)
    for _ in range(random.randint(0, 9)):
        x, y = random.uniform(-20, 2 * width), random.uniform(-20, 2 * height)
        area = (x, y, x + log_uniform(8, 2 * width), y + log_uniform(8, 2 * height))
        shape, colour, stroke = random.random(), random_colour(), random.randint(1, 6)
        if shape < 0.25:
            pen.line(area if shape < 0.12 else (x, y, area[2], y), colour, stroke)
        elif shape < 0.4:
            pen.regular_polygon((x, y, log_uniform(6, 60)), random.randint(3, 7), fill=colour)
        else:
            draw = pen.ellipse if shape < 0.65 else pen.rectangle
            draw(area, random.choice([colour, None]), random_colour(), stroke)
    return tile.reduce(2)
