# Enlarging, regions, slots and size lists, from the command line to the pixels.

load helpers

LOOKS=(--energy=forward --classic)

# make_texture FILE WxH: noise with no sample darker than a half. Its range is narrow, so that the
# resampling filter's overshoot stays above has_no_black's limit.
make_texture() {
    "$CONVERT" -seed 1 -size "$2" xc: +noise Random +level 50%,75% -depth 8 "PNG24:$1"
}

# in.png, 96x48: a textured red square of 16 pixels, in the middle of plain grey.
make_subject() {
    "$CONVERT" -size 96x48 'xc:#7f8081' \( -seed 1 -size 16x16 xc: +noise Random \
        +level-colors '#c00000,#ff4040' \) -geometry +40+16 -composite -depth 8 PNG24:in.png
}

# Prints WxH of the box round everything that is red.
size_of_red() {
    "$CONVERT" "$1" -fx 'r - g > 0.3' -bordercolor black -border 1 -trim -format %wx%h info:
}

# pixels_of FILE [WxH+X+Y]
pixels_of() {
    "$CONVERT" "$1" -crop "${2:-100%}" -depth 8 rgb:-
}

has_no_black() {
    [ "$("$CONVERT" "$1" -format '%[fx:minima > 0.4]' info:)" = 1 ]
}

# resizes FROM TO
resizes() {
    make_texture in.png "$1"
    for look in "${LOOKS[@]}"; do
        "$SEAMCARVE" -f "$look" -w "${2%x*}" -h "${2#*x}" in.png out.png
        diff <(echo "$2") <(size_of out.png)
        has_no_black out.png
    done
}

@test "20x38 grows to 30x57" {
    resizes 20x38 30x57
}

@test "8x8 grows to 16x8" {
    resizes 8x8 16x8
}

@test "1200x750 shrinks to 120x120" {
    "$CONVERT" "$SAMPLES/rocket.jpg" -sample '1200x750!' in.jpg
    for look in "${LOOKS[@]}"; do
        "$SEAMCARVE" -f "$look" -w 120 -h 120 in.jpg out.png
        [ "$(size_of out.png)" = 120x120 ]
    done
}

@test "pictures one pixel wide or high shrink and grow" {
    resizes 1x20 1x7
    resizes 1x20 5x31
    resizes 20x1 7x1
    resizes 20x1 31x5
    resizes 1x1 3x2
}

@test "50% on both axes carves both, where a scale would halve the subject" {
    make_subject
    for look in "${LOOKS[@]}"; do
        "$SEAMCARVE" -f "$look" -w 50% -h 50% in.png out.png
        [ "$(size_of out.png)" = 48x24 ]
        [[ $(size_of_red out.png) == 1[5-7]x1[5-7] ]]
    done
}

@test "a protected region that touches the border comes through pixel for pixel" {
    # The corners are plain beside the noise, so they would be the first to go.
    make_texture noise.png 60x40
    "$CONVERT" noise.png -size 12x10 gradient:'#707070-#787878' -composite \
        \( -size 10x12 gradient:'#808080-#888888' -rotate 90 \) -geometry +48+30 -composite PNG24:in.png
    for look in "${LOOKS[@]}"; do
        for size in 36x26 90x60; do
            width=${size%x*} height=${size#*x}
            "$SEAMCARVE" -f "$look" -w "$width" -h "$height" --protect 12x10+0+0 \
                --protect 20%x25%+80%+75% in.png out.png
            cmp <(pixels_of in.png 12x10+0+0) <(pixels_of out.png 12x10+0+0)
            cmp <(pixels_of in.png 12x10+48+30) \
                <(pixels_of out.png "12x10+$((width - 12))+$((height - 10))")
        done
    done
}

@test "removal followed by regrowth leaves no black, not even that of the object" {
    make_texture noise.png 60x40
    "$CONVERT" noise.png -size 14x20 xc:black -geometry +20+10 -composite PNG24:in.png
    run ! has_no_black in.png
    for look in "${LOOKS[@]}"; do
        "$SEAMCARVE" -f "$look" --remove 14x20+20+10 --keep-size in.png out.png
        [ "$(size_of out.png)" = 60x40 ]
        has_no_black out.png
    done
}

@test "-s scales the subject evenly, and by less with --grow" {
    make_subject
    for look in "${LOOKS[@]}"; do
        "$SEAMCARVE" -f "$look" -s 96x96 in.png out.png
        [[ $(size_of_red out.png) == 3[1-3]x3[1-3] ]]
        "$SEAMCARVE" -f "$look" -s 96x72 --grow in.png out.png
        [[ $(size_of_red out.png) == 1[5-7]x1[5-7] ]]
    done
}

@test "--scale-back returns to the input's size, and names a result by its carved one" {
    make_subject
    for look in "${LOOKS[@]}"; do
        "$SEAMCARVE" -f "$look" -w 50% --scale-back -o '{w}x{h}.png' in.png
        [ "$(size_of 48x48.png)" = 96x48 ]
        [[ $(size_of_red 48x48.png) == 3[1-3]x16 ]]
    done
}

@test "--ramp animates a photo, from the photo itself to its --scale-back" {
    make_subject
    "$SEAMCARVE" --classic -w 50% --scale-back in.png last.png
    "$SEAMCARVE" --classic -w 50% --ramp --time 0.2 in.png ramp.png
    ff -i ramp.png -fps_mode passthrough frame%02d.png
    frames=(frame*.png)
    cmp <(pixels_of in.png) <(pixels_of "${frames[0]}")
    cmp <(pixels_of last.png) <(pixels_of "${frames[-1]}")
}

@test "three widths take one search, and each equals its own single run" {
    "$CONVERT" "$SAMPLES/rocket.jpg" -resize '100x66!' in.png
    for look in "${LOOKS[@]}"; do
        "$SEAMCARVE" -q -f "$look" --stats -w 50%,66%,80% -o '{name}-{w}.{ext}' in.png 2>stats
        [ "$(jq .searches stats)" = 1 ]
        [ "$(jq -r '.outputs[] | "\(.output) \(.width)x\(.height)"' stats | xargs)" = \
            "in-50.png 50x66 in-66.png 66x66 in-80.png 80x66" ]
        for width in 50 66 80; do
            "$SEAMCARVE" -f "$look" -w $width in.png single.png
            cmp <(pixels_of single.png) <(pixels_of in-$width.png)
        done
    done
}
