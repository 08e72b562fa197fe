#!/usr/bin/env bats
# --method and --importance on drawn scenes, and what --stats says of them.

load helpers
load photo_helpers

# 240x120 of texture, so that no two windows have the same pixels, with a lime square of 900 pixels
# on the left and a yellow one on the right.
make_scene() {
    "$CONVERT" -seed 7 -size 240x120 plasma:red-blue -depth 8 +antialias \
        -fill lime -draw 'rectangle 20,45 49,74' -fill yellow -draw 'rectangle 190,45 219,74' \
        "${@:2}" "PNG24:$1"
}

# make_importance FILE LEFT RIGHT [convert options]: the two squares in these colours, on black.
make_importance() {
    "$CONVERT" -size 240x120 xc:black +antialias -fill "$2" -draw 'rectangle 20,45 49,74' \
        -fill "$3" -draw 'rectangle 190,45 219,74' -depth 8 "${@:4}" "$1"
}

# How many pixels of the left and of the right square a picture has.
squares() {
    echo "$(count_of lime "$1") $(count_of yellow "$1")"
}

# carve OPTION...: in.png to out.png, with the statistics in `stats`.
carve() {
    "$SEAMCARVE" -fq --stats "$@" in.png out.png 2>stats
    cat stats
}

# is_window_of WHOLE PART: PART has exactly the pixels of some rectangle of WHOLE.
is_window_of() {
    "$CONVERT" "$1" -depth 8 rgb:whole.rgb
    "$CONVERT" "$2" -depth 8 rgb:part.rgb
    /usr/bin/python3 - "$(describe "$1" %w)" "$(describe "$2" %w)" <<-'END'
	import sys
	stride, length = (3 * int(width) for width in sys.argv[1:])
	whole, part = (open(name, "rb").read() for name in ("whole.rgb", "part.rgb"))
	rows = list(enumerate(part[i : i + length] for i in range(0, len(part), length)))
	corners = (i for i in range(0, len(whole), 3) if i % stride + length <= stride)
	sys.exit(not any(all(whole.startswith(row, i + y * stride) for y, row in rows) for i in corners))
	END
}

# clip_of FILE PICTURE PICTURE: two seconds of each, without loss.
clip_of() {
    ff -loop 1 -framerate 5 -t 2 -i "$2" -loop 1 -framerate 5 -t 2 -i "$3" \
        -filter_complex concat -c:v ffv1 -pix_fmt bgr0 "$1"
}

# squares_in_frame CLIP N
squares_in_frame() {
    ff -i "$1" -vf "select=eq(n\,$2)" -frames:v 1 -pix_fmt rgb24 frame.png
    squares frame.png
}

@test "wrong usage of --method and --importance gets one line" {
    run "$SEAMCARVE" -w 80 --method default in.png out.png
    failed_with 2 "--method 'default': expected auto, seams, warp, crop or fit"
    run "$SEAMCARVE" -w 80 --method auto --classic in.png out.png
    failed_with 2 '--classic cannot be combined with --method'
    run "$SEAMCARVE" -w 80 --classic --importance left.png in.png out.png
    failed_with 2 '--classic cannot be combined with --importance'
    for name in - ''; do
        run "$SEAMCARVE" -w 80 --importance "$name" in.png out.png
        failed_with 2 "--importance '$name': expected *"
    done
    run "$SEAMCARVE" --importance left.png in.png out.png
    failed_with 2 'no size given*'
}

@test "crop gives an exact rectangle of the input, on either axis" {
    make_scene in.png
    carve --method crop -w 80
    is_window_of in.png out.png
    jq -e '.method == "crop" and .window == 0.333 and .distortion == 0' stats
    carve --method crop -h 60
    is_window_of in.png out.png
    jq -e '.method == "crop" and .window == 0.5' stats
}

@test "warp, seams and the classic look show the whole picture" {
    make_scene in.png
    for method in warp seams; do
        carve --method $method -w 80
        jq -e --arg method $method '.method == $method and .window == 1' stats
    done
    carve --classic -w 80
    jq -e '.method == "classic" and .window == 1' stats
}

@test "auto is the default, and reports what it chose" {
    make_scene in.png
    "$SEAMCARVE" -q --method auto -w 80 in.png auto.png
    carve -w 80
    cmp auto.png out.png
    jq -e '(.method | IN("seams", "warp", "crop")) and .window >= 0.333' stats
    run -0 "$SEAMCARVE" -fv --method crop -w 120 in.png out.png
    [[ $output == *'in.png: method crop, showing 50% of the picture'* ]]
}

@test "each output has its own figures, and -v says what made the change" {
    make_importance in.png lime yellow
    "$SEAMCARVE" --stats -w 180,40 -o '{w}.png' in.png 2>stats
    jq -e '.outputs | .[0].window > 0.9 and .[1].window < 0.9 and .[0].seams > 0.5 and .[0].method == "seams"
        and all(has("distortion"))' stats
    jq -e '[.method, .window, .distortion, .seams] == (.outputs[0] | [.method, .window, .distortion, .seams])' stats
    run -0 "$SEAMCARVE" -fv --method crop -w 120,60 -o '{w}.png' in.png
    [[ $output == *'60.png: method crop, showing 25% of the picture; 0% of the change by seams, 0% by squeezing, 100% by trimming'* ]]
}

@test "a video's removal counts as seams" {
    make_scene in.png
    ff -loop 1 -i in.png -frames:v 2 -c:v ffv1 in.mkv
    "$SEAMCARVE" -q --stats --remove 20x20+10+10 in.mkv out.mkv 2>stats
    jq -e '.method == "seams" and .seams == 1' stats
}

@test "a crop that must take in protected regions reports the squeeze" {
    make_scene in.png
    carve --method crop -w 200% --protect 100%x5%+0+0 --protect 100%x5%+0+95%
    jq -e '.window == 1 and .distortion >= 0.49' stats
}

@test "enlarging never trims, except that crop scales evenly and then crops" {
    make_scene in.png
    for method in auto seams warp; do
        carve --method $method -w 300
        jq -e '.window == 1 and .output_width == 300' stats
    done
    carve --method crop -w 300
    jq -e '.window == 0.8 and .distortion == 0 and .output_width == 300 and .warnings == []' stats
}

@test "--scale-back, --ramp, --amount and --rigidity trim only if --method asks" {
    make_scene in.png
    for option in --scale-back --amount=100 --amount=50 --rigidity=100 --rigidity=0; do
        carve -w 60 $option
        jq -e '.method == "warp" and .window == 1' stats
        carve -w 60 $option --method crop
        jq -e '.window < 1' stats
    done
    carve -s 30x60 --scale-back
    jq -e '.method == "warp" and .window == 1' stats
    carve -w 60 --ramp --time 0.2 --format gif
    jq -e '.method == "warp" and .window == 1' stats
}

@test "a protected corner is never trimmed" {
    make_scene in.png
    make_importance left.png white black
    for method in auto seams warp crop; do
        carve --method $method -w 80 --importance left.png --protect 20x20+220+100
        [ "$(pixels out.png -crop 20x20+60+100)" = "$(pixels in.png -crop 20x20+220+100)" ]
    done
}

@test "--remove works with every method" {
    make_scene in.png
    for method in auto seams warp crop; do
        carve --method $method -w 180 --remove 30x30+20+45
        [ "$(describe out.png %wx%h) $(count_of lime out.png)" = "180x120 0" ]
    done
}

@test "--importance steers a crop, and the last one given counts" {
    make_scene in.png
    make_importance left.png white black
    make_importance right.png black white
    carve --method crop -w 80 --importance left.png
    [ "$(squares out.png)" = "900 0" ]
    carve --method crop -w 80 --importance missing.png --importance right.png
    [ "$(squares out.png)" = "0 900" ]
}

@test "--importance keeps its grey levels, in a JPEG too" {
    make_scene in.png
    make_importance left.jpg white 'gray(220)'
    make_importance right.jpg 'gray(220)' white
    carve --method crop -w 80 --importance left.jpg
    [ "$(squares out.png)" = "900 0" ]
    carve --method crop -w 80 --importance right.jpg
    [ "$(squares out.png)" = "0 900" ]
}

@test "--importance is scaled and cropped as a mask is" {
    make_scene in.png
    make_importance left.png white black -scale 50%
    make_importance right.png black white
    carve --method crop -w 80 --importance left.png
    [ "$(squares out.png)" = "900 0" ]
    carve --method crop -w 80 --crop 220x100+10+10 --importance right.png
    [ "$(squares out.png)" = "0 900" ]
}

@test "an importance video steers each frame, and keeps in step under --time" {
    make_scene in.png
    make_importance left.png white black
    make_importance right.png black white
    clip_of in.mkv in.png in.png
    clip_of importance.mkv left.png right.png
    steered=("$SEAMCARVE" -fq --method crop -w 80 --temporal off --importance importance.mkv)
    "${steered[@]}" in.mkv out.mkv
    [ "$(squares_in_frame out.mkv 9), $(squares_in_frame out.mkv 10)" = "900 0, 0 900" ]
    "${steered[@]}" --time 1.6+1 in.mkv out.mkv
    [ "$(squares_in_frame out.mkv 1), $(squares_in_frame out.mkv 2)" = "900 0, 0 900" ]
}

@test "an importance video goes with a mask video to remove" {
    make_scene in.png
    make_importance left.png white black
    make_importance right.png black white
    clip_of in.mkv in.png in.png
    clip_of importance.mkv right.png left.png
    clip_of mask.mkv left.png right.png
    "$SEAMCARVE" -q --remove mask.mkv --importance importance.mkv in.mkv out.mkv
    [ "$(summary out.mkv)" = "ffv1 210x120 20" ]
}

@test "an importance file that cannot be used gets one line, and is never overwritten" {
    make_scene in.png
    make_importance square.png white black -extent 120x120
    make_importance left.png white black
    run "$SEAMCARVE" -w 80 --importance square.png in.png out.png
    failed_with 1 'square.png: *120x120*240x120*in.png'
    run "$SEAMCARVE" -w 80 --importance missing.png -o out in.png left.png
    failed_with 1 'missing.png: *'
    run "$SEAMCARVE" -f -w 80 --importance left.png in.png left.png
    failed_with 1 'left.png: is a mask'
    [ ! -e out.png ]
}

@test "a batch passes over its importance file, and -u follows it" {
    mkdir in
    make_scene in/a.png
    make_importance in/left.png white black
    touch -d '1 hour ago' in/*
    batch=("$SEAMCARVE" -q -u -w 80 --importance in/left.png -o out in)
    "${batch[@]}"
    [ "$(ls out)" = a.png ]
    touch -d '1 minute ago' out/a.png
    [ -z "$("${batch[@]}" -n)" ]
    touch in/left.png
    [ "$("${batch[@]}" -n)" = 'in/a.png -> out/a.png' ]
}

@test "a map stores the method and the importance, and --method overrides the one" {
    make_scene in.png
    make_importance left.png white black
    make_importance right.png black white
    "$SEAMCARVE" -q -w 80 --method crop --importance right.png --save-map in.map in.png saved.png
    carve -w 80 --use-map in.map --importance left.png
    cmp saved.png out.png
    jq -e '.method == "crop" and .searches == 0' stats
    carve -w 80 --use-map in.map --method warp
    jq -e '.method == "warp" and .window == 1' stats
}

@test "a classic map replays as classic whatever --method says" {
    make_scene in.png
    "$SEAMCARVE" -w 80 --classic --save-map in.map in.png saved.png
    carve -w 80 --use-map in.map --method crop
    cmp saved.png out.png
    jq -e '.method == "classic"' stats
}

@test "a subject that must be deformed gets one warning" {
    make_scene in.png
    make_importance both.png white white
    run -0 "$SEAMCARVE" --method warp -w 24 --importance both.png in.png out.png
    warned_once 'in.png: warning: *'
    "$SEAMCARVE" -f --stats --method warp -w 24 --importance both.png in.png out.png 2>stats
    jq -e '.distortion > 0.2 and (.warnings | length) == 1' stats
}

@test "--stats has shares with three decimals, and each file's warnings even under -q" {
    make_scene in.png
    carve -w 100%
    grep -E '"method":"[a-z]*","window":[01]\.[0-9]{3},"distortion":[01]\.[0-9]{3},' stats
    jq -e '.warnings == []' stats

    make_importance 'a"b.png' black black
    make_importance c.png black black
    run -1 "$SEAMCARVE" -q --stats --remove 'a"b.png' --remove c.png -o out in.png missing.png
    grep '^{' <<<"$output" | jq -es 'sort_by(.input) | map(.warnings) ==
        [["a\"b.png: marks nothing to remove", "c.png: marks nothing to remove"], []]'
}

@test "options that a method has no use for say so, unless a region or a map may use them" {
    "$CONVERT" "$SAMPLES/rocket.jpg" -resize 160x a.ppm
    narrow() { "$SEAMCARVE" -f -w 90% a.ppm "$@"; }
    for method in fit crop; do
        narrow -q --method $method $method.ppm
    done
    run -0 narrow --method fit --amount 40 --rigidity 60 out.ppm
    [[ $output == *"--rigidity and --amount have no effect on this pnm photo with --method fit"* ]]
    cmp fit.ppm out.ppm
    run -0 narrow --method crop --energy gradient out.ppm
    [[ $output == *"--energy has no effect on this pnm photo with --method crop"* ]]
    cmp crop.ppm out.ppm
    for options in "crop --amount 40" "crop --energy gradient --protect 9x9+9+9" \
        "fit --amount 40 --save-map map" "seams --rigidity 60"; do
        # shellcheck disable=SC2086 # several words
        run -0 narrow --method $options out.ppm
        [[ $output != *"no effect"* ]]
    done
}
