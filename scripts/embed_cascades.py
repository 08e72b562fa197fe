"""Turns OpenCV's LBP face cascades into the C tables that src/core/backend/cascade.h declares.

Usage: embed_cascades.py FOLDER NOTICE > cascades.c
"""

import itertools
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

INT16_MAX = 32767
WEIGHT_SCALE = 1024
# What OpenCV allows for rounding, since training puts a threshold exactly on a reachable sum.
THRESHOLD_SLACK = 1e-5
# A code's bits go anticlockwise from the left cell. Mirroring moves bit i to MIRRORED_BIT[i].
MIRRORED_BIT = (4, 3, 2, 1, 0, 7, 6, 5)


@dataclass(frozen=True)
class Feature:
    x: int
    y: int
    cell_width: int
    cell_height: int
    weight: int
    codes: frozenset[int]


@dataclass(frozen=True)
class Stage:
    features: list[Feature]
    threshold: int


@dataclass(frozen=True)
class Cascade:
    width: int
    height: int
    stages: list[Stage]


def words(node: ElementTree.Element, path: str) -> list[str]:
    text = node.findtext(path)
    if not text:
        raise ValueError(f"<{path}> is missing")
    return text.split()


def subset_sums(values: list[float]) -> list[float]:
    return [sum(chosen) for chosen in itertools.product(*((0, value) for value in values))]


def read_stage(node: ElementTree.Element, grids: list[list[int]]) -> Stage:
    """OpenCV adds one of two leaves for each feature. Here it adds their difference or nothing."""
    threshold = float(words(node, "stageThreshold")[0]) - THRESHOLD_SLACK
    features, gains = [], []
    for weak in node.iterfind("weakClassifiers/_"):
        _, _, grid, *subset = map(int, words(weak, "internalNodes"))
        inside, outside = map(float, words(weak, "leafValues"))
        x, y, cell_width, cell_height = grids[grid]
        if len(subset) != 8 or cell_width * cell_height * 128 > INT16_MAX:
            raise ValueError("a feature is not a stump over 16-bit sums")
        # OpenCV sets a bit for a cell that is not darker; SIMD compares the other way round.
        codes = frozenset(255 - code for code in range(256) if subset[code // 32] >> code % 32 & 1)
        threshold -= outside
        gains.append(inside - outside)
        weight = round(gains[-1] * WEIGHT_SCALE)
        features.append(Feature(x, y, cell_width, cell_height, weight, codes))
    if sum(abs(feature.weight) for feature in features) > INT16_MAX:
        raise ValueError("a stage's score does not fit 16 bits")
    # The lowest rounded score that passes, so that rounding never rejects what OpenCV accepts.
    scores = zip(subset_sums(gains), subset_sums([f.weight for f in features]), strict=True)
    return Stage(features, int(min(rounded for exact, rounded in scores if exact >= threshold)))


def read_cascade(path: Path) -> Cascade:
    try:
        root = ElementTree.parse(path).getroot()
        if words(root, "cascade/featureType") != ["LBP"]:
            raise ValueError("not an LBP cascade")
        grids = [list(map(int, words(f, "rect"))) for f in root.iterfind("cascade/features/_")]
        return Cascade(
            int(words(root, "cascade/width")[0]),
            int(words(root, "cascade/height")[0]),
            [read_stage(stage, grids) for stage in root.iterfind("cascade/stages/_")],
        )
    except FileNotFoundError:
        sys.exit(f"{path} is missing: install opencv-data (make deps), or set CASCADES=FOLDER")
    except (OSError, ElementTree.ParseError, ValueError, IndexError) as error:
        sys.exit(f"{path}: {error}")


def mirrored(cascade: Cascade) -> Cascade:
    def mirrored_code(code: int) -> int:
        return sum((code >> bit & 1) << target for bit, target in enumerate(MIRRORED_BIT))

    def mirrored_feature(feature: Feature) -> Feature:
        x = cascade.width - feature.x - 3 * feature.cell_width
        return replace(feature, x=x, codes=frozenset(map(mirrored_code, feature.codes)))

    stages = [Stage(list(map(mirrored_feature, s.features)), s.threshold) for s in cascade.stages]
    return replace(cascade, stages=stages)


def print_cascade(name: str, cascade: Cascade) -> None:
    print(f"\nstatic const struct sc_feature {name}_features[] = {{")
    for stage in cascade.stages:
        for f in stage.features:
            codes = ",".join(map(str, sum(1 << code for code in f.codes).to_bytes(32, "little")))
            print(
                f"    {{{{{codes}}}, {f.x}, {f.y}, {f.cell_width}, {f.cell_height}, {f.weight}}},"
            )
    print(f"}};\nstatic const struct sc_stage {name}_stages[] = {{")
    for stage in cascade.stages:
        print(f"    {{{len(stage.features)}, {stage.threshold}}},")
    print(f"}};\nconst struct sc_cascade sc_cascade_{name} = {{")
    print(f"    {cascade.width}, {cascade.height}, {len(cascade.stages)},")
    print(f"    {name}_stages, {name}_features,\n}};")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder, notice = map(Path, sys.argv[1:])
    profile = read_cascade(folder / "lbpcascade_profileface.xml")
    cascades = {
        "frontal": read_cascade(folder / "lbpcascade_frontalface.xml"),
        "frontal_strict": read_cascade(folder / "lbpcascade_frontalface_improved.xml"),
        "profile": profile,
        "profile_mirrored": mirrored(profile),
    }
    print(f"/* Generated by scripts/embed_cascades.py.\n\n{notice.read_text('utf-8')}*/")
    print('#include "core/backend/cascade.h"')
    for name, cascade in cascades.items():
        print_cascade(name, cascade)


if __name__ == "__main__":
    main()
