# The quality benchmark, on pictures whose scores can be worked out by hand.

load helpers

quality_python() {
    PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT "${QUALITY_PYTHON:-/usr/bin/python3}" "$@"
}

quality() {
    quality_python -m bench.quality --seamcarve "$SEAMCARVE" "$@"
}

# make_set FOLDER LEFT: 200x100 of noise, whose subject is 40 columns from LEFT.
make_set() {
    mkdir "$1"
    "$CONVERT" -seed 1 -size 200x100 xc: +noise Random -blur 0x1 -normalize -depth 8 "$1/a.png"
    "$CONVERT" -size 200x100 xc:black +antialias -fill white \
        -draw "rectangle $2,30 $(($2 + 39)),69" "$1/a.mask.png"
}

@test "a crop through the subject cuts it, and a scale squashes and then crushes it" {
    make_set set 30
    run -0 quality framing set --width 0.5,0.25 --baseline centre --baseline scale
    [ "${lines[1]}" = "framing set 0.5 centre: clean 0.000 cut 1.000 squashed 0.000 crushed 0.000 bent 0.000 subject 0.500 scene 0.500 width 1.000 of 1" ]
    [ "${lines[2]}" = "framing set 0.5 scale: clean 0.000 cut 0.000 squashed 1.000 crushed 0.000 bent 0.000 subject 1.000 scene 1.000 width 0.500 of 1" ]
    [[ ${lines[4]} == *"0.25 centre: "*" subject 0.000 scene 0.250 width nan of 1" ]]
    [[ ${lines[5]} == *"0.25 scale: "*" squashed 1.000 crushed 1.000 "*" width 0.250 of 1" ]]
}

@test "a crop round the subject is clean and keeps its shape, and a scale keeps its share of it" {
    make_set set 80
    run -0 quality framing set --width 0.4 --baseline centre
    [[ ${lines[1]} == *"centre: clean 1.000 "*" subject 1.000 scene 0.400 width 1.000 of 1" ]]
    run -0 quality shape set --width 0.4 --baseline centre --baseline scale
    [ "${lines[1]}" = "shape set 0.4 centre: shape 1.000 spoiled 0 of 1" ]
    [[ ${lines[2]} =~ "scale: shape 0."(3[7-9]|4[0-2])." spoiled 1 of 1"$ ]]
}

@test "the command's pixels are traced through its map, and limits decide the exit status" {
    make_set set 30
    quality framing set --width 0.5 --options='--amount 0' --sheet sheet.jpg \
        --at-least width=0.495 --at-most width=0.505 --at-least scene=0.99
    [ -s sheet.jpg ]
    quality framing set --options='--classic --protect set/a.mask.png' --at-least subject=0.99
    run -1 quality framing set --width 0.5 --options='--amount 0' --at-least clean=0.9 --at-most squashed=0.35
    [ "${lines[1]}" = "  MISSED: clean 0 is not at least 0.9" ]
    [ "${lines[2]}" = "  MISSED: squashed 1 is not at most 0.35" ]
    run -2 quality framing set --at-most flicker=2
    [ "${lines[1]}" = "quality: there is a limit on flicker, which was not measured" ]
}

@test "a kink bends a slanting line, a jolt is shake, and a changing squeeze is swim" {
    run -0 quality_python -c '
import numpy as np
from bench.quality.framing import _bends_a_line, _motion
y, x = np.indices((100, 200), float)
slope = (255 * (x > 2 * y)).astype(np.uint8)
print(_bends_a_line(slope, x / 2), _bends_a_line(slope, np.minimum(x, 50 + x / 2)))
for origins in ([x, x + 3, x + 6], [x, x, x + 4], [x, x * 1.1, x * 1.2]):
    print(*(f"{name} {value:.2f}" for name, value in _motion(np.stack(origins)).items()))'
    [ "${lines[*]}" = "False True shake 0.00 swim 0.00 shake 4.00 swim 0.00 shake 0.00 swim 5.00" ]
}

@test "a sequence is seen through a pan, and a scale's flicker is 1" {
    mkdir -p set/a/{frames,masks}
    ff -f lavfi -i testsrc2=s=854x480 -frames:v 6 set/a/frames/%d.jpg
    # The window's left edge goes from 0 to 214, so a centre crop loses this subject.
    ff -f lavfi -i color=black:s=854x480,drawbox=200:200:80:80:white:fill -frames:v 6 set/a/masks/%d.png
    run -0 quality framing set --width 0.5 --options='--amount 0' --baseline centre \
        --at-least width=0.495 --at-most width=0.505
    [[ ${lines[0]} == *" squashed 1.000 "*" shake 0.00 swim 0.00 of 2" ]]
    [[ ${lines[1]} == *"centre: clean 0.500 cut 0.500 "*" subject 0.500 "*" swim 0.00 of 2" ]]
    ff -i set/a/frames/%d.jpg clip.mkv
    run -0 quality flicker clip.mkv --options='--amount 0' --baseline scale --at-least flicker=0.9 --at-most flicker=1.1
    [ "${lines[1]}" = "flicker clip.mkv 0.66 scale: flicker 1.00 worst_flicker 1.00" ]
}

@test "a folder with nothing to score, and a photo without its mask, are named" {
    run -2 quality framing .
    [ "$output" = "quality: .: has no NAME.jpg with NAME.mask.png, and no NAME/frames" ]
    cp "$SAMPLES/rocket.jpg" .
    run -2 quality framing .
    [ "$output" = "quality: rocket.jpg: rocket.mask.png: cannot be read as a picture" ]
}
