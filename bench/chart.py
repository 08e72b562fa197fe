"""Draws the ladder and the growth as SVG."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from bench import peers, rungs
from bench.results import Plot
from bench.table import Point

# There is no background, so each colour has at least 4:1 contrast with white and with near-black.
GREY, BLUE, GREEN, ORANGE, PURPLE = "#767d86", "#2f7de1", "#238f5a", "#cc5f12", "#a25fd6"
COLOURS = {"default": BLUE, "--classic": GREEN, peers.IMAGEMAGICK: ORANGE, peers.GMIC: PURPLE}

PANEL_WIDTH, HEIGHT = 420, 330
TOP, BOTTOM = 56, 280
LINE_HEIGHT = 14


def _text(x: float, y: float, words: str, anchor: str = "start", colour: str = GREY) -> str:
    place = f'x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}"'
    fill = "" if colour == GREY else f' fill="{colour}"'
    return f"<text {place}{fill}>{escape(words, quote=False)}</text>"


def _path(corners: Sequence[tuple[float, float]], colour: str, style: str) -> str:
    steps = "L".join(f"{x:.1f} {y:.1f}" for x, y in corners)
    return f'<path d="M{steps}" fill="none" stroke="{colour}" {style}/>'


def _headings(title: str, subtitle: str, machine: str) -> Iterator[str]:
    yield f'<g font-size="14" font-weight="bold">{_text(8, 12, title)}</g>'
    yield _text(8, 30, subtitle)
    yield f'<g font-size="10">{_text(8, HEIGHT - 10, machine)}</g>'


def _ladder(plot: Plot) -> Iterator[str]:
    subtitle = f"Times faster than scalar: {rungs.SIZE}, narrowed by a third"
    yield from _headings("The ladder", subtitle, plot.machine)
    left, right = 130, 360
    scale = (right - left) / max(point.x for point in plot.points)
    pitch = (BOTTOM - TOP) / len(plot.points)
    for index, point in enumerate(plot.points):
        y, end = TOP + (index + 0.5) * pitch, left + point.x * scale
        colour = BLUE if point.series == rungs.TOP_RUNG else GREY
        yield _text(left - 8, y, point.series, "end")
        yield _path([(left, y), (end, y)], colour, 'stroke-width="16"')
        yield _text(end + 5, y, f"{point.x:.{1 if point.x < 10 else 0}f}", colour=colour)


def _log_place(value: float, low: float, high: float, start: float, end: float) -> float:
    return start + (end - start) * math.log(value / low) / math.log(high / low)


def _growth(plot: Plot) -> Iterator[str]:
    subtitle = "JPEG to JPEG, narrowed by a third; both axes logarithmic"
    yield from _headings("Time against size", subtitle, plot.machine)
    left, right = 56, 320
    sizes, times = sorted({p.x for p in plot.points}), [p.y for p in plot.points]
    decades = range(math.floor(math.log10(min(times))), math.floor(math.log10(max(times))) + 2)

    def x_of(megapixels: float) -> float:
        return _log_place(megapixels, sizes[0], sizes[-1], left, right)

    def y_of(milliseconds: float) -> float:
        return _log_place(milliseconds, 10 ** decades[0], 10 ** decades[-1], BOTTOM, TOP)

    for time in (10**decade for decade in decades):
        yield _path([(left, y_of(time)), (right, y_of(time))], GREY, 'opacity=".3"')
        label = f"{time:g} ms" if time < 1000 else f"{time / 1000:g} s"
        yield _text(left - 6, y_of(time), label, "end")
    for size in sizes:
        yield _text(x_of(size), BOTTOM + 12, f"{size:.{1 if size < 0.95 else 0}f}", "middle")
    yield _text(right + 14, BOTTOM + 12, "megapixels")

    lines: dict[str, list[Point]] = {}
    for point in plot.points:
        lines.setdefault(point.series, []).append(point)
    label_y = 0.0
    for name, points in sorted(lines.items(), key=lambda line: -line[1][-1].y):
        corners = [(x_of(point.x), y_of(point.y)) for point in points]
        colour = COLOURS.get(name, GREY)
        dashes = ' stroke-dasharray="4 3"' if name == peers.FLOOR else ""
        yield _path(corners, colour, f'stroke-width="2"{dashes}')
        label_y = max(corners[-1][1], label_y + LINE_HEIGHT)
        yield _text(right + 6, label_y, name, colour=colour)


def draw(ladder: Plot | None, growth: Plot | None) -> str:
    panels = [panel(plot) for panel, plot in ((_ladder, ladder), (_growth, growth)) if plot]
    width = PANEL_WIDTH * len(panels)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}"'
        f' viewBox="0 0 {width} {HEIGHT}" font-family="sans-serif" font-size="12" fill="{GREY}">',
        "<title>The speed of seamcarve</title>",
    ]
    for index, panel in enumerate(panels):
        lines += [f'<g transform="translate({index * PANEL_WIDTH})">', *panel, "</g>"]
    return "\n".join([*lines, "</svg>\n"])
