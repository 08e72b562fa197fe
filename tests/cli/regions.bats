#!/usr/bin/env bats
# --protect and --remove on photos: rectangles, and masks as people make them.

load helpers
load photo_helpers

# A flat patch of 10x30, which seams would go through first.
PATCH='rectangle 40,10 49,39'

make_patched_photo() {
    make_photo "$1" +antialias -fill lime -draw "$PATCH" "${@:2}"
}

# make_mask FILE BACKGROUND PAINT [convert options]
make_mask() {
    "$CONVERT" -size 97x61 "xc:$2" +antialias -fill "$3" -draw "$PATCH" "${@:4}" "$1"
}

# removes_patch SIZE OPTION...: the patch is gone from in.png, and that much is left.
removes_patch() {
    "$SEAMCARVE" -f "${@:2}" in.png out.png
    local found
    found="$(describe out.png %wx%h) $(count_of lime out.png)"
    echo "${*:2}: $found"
    [[ $found == "$1 0" ]]
}

@test "a rectangle is removed with just enough seams, along the cheaper axis" {
    make_patched_photo in.png
    removes_patch 87x61 --remove 10x30+40+10
    removes_patch 97x61 --remove 10x30+40+10 --keep-size
    "$SEAMCARVE" --remove 50%x4+0+8 in.png lower.png
    [ "$(describe lower.png %wx%h)" = 97x57 ]
}

@test "a protected rectangle keeps every pixel, and is clipped to the picture" {
    make_patched_photo in.png
    "$SEAMCARVE" --classic -w 60 in.png free.png
    [ "$(count_of lime free.png)" -lt 300 ]
    "$SEAMCARVE" --classic -w 60 --protect 10x30+40+10 --protect 500x500+80+0 in.png out.png
    [ "$(count_of lime out.png)" = 300 ]
    [ "$(pixels out.png -crop 17x61+43+0)" = "$(pixels in.png -crop 17x61+80+0)" ]
}

@test "masks and rectangles add up" {
    make_patched_photo in.png
    make_mask left.png black white -fill black -draw 'rectangle 43,0 96,60'
    make_mask right.png black white -fill black -draw 'rectangle 0,0 46,60'
    removes_patch 87x61 --remove left.png --remove 4x30+43+10 --remove right.png
}

@test "a mask is white or a full colour on black, or any paint on transparent" {
    make_patched_photo in.png
    make_mask bilevel.png black white
    make_mask PNG32:opaque.png black white
    make_mask PNG48:deep.png black white
    make_mask blue.png black blue
    make_mask maroon.png black '#800000'
    make_mask PNG32:ink.png none black
    make_mask PNG32:hidden.png '#ffffff00' '#202020'
    make_mask ink.gif none black
    for mask in bilevel.png opaque.png deep.png blue.png maroon.png ink.png hidden.png ink.gif; do
        removes_patch 87x61 --remove "$mask"
    done
    removes_patch 87x61 --remove <(cat blue.png)
}

@test "a JPEG mask is turned upright, and its noise marks nothing" {
    make_patched_photo in.png
    make_mask clean.png black white
    make_mask turned.jpg black white -rotate -90 -quality 80
    exiftool -q -overwrite_original -n -Orientation=6 turned.jpg
    [ "$(describe turned.jpg %k)" -gt 2 ]
    "$SEAMCARVE" --classic -w 60 --remove clean.png in.png clean-out.png
    "$SEAMCARVE" --classic -w 60 --remove turned.jpg in.png noisy-out.png
    cmp clean-out.png noisy-out.png
}

@test "grey and half-transparent paint weigh without deciding" {
    make_photo in.png
    make_mask grey.png black '#808080'
    make_mask PNG32:faint.png none '#ff000080'
    "$SEAMCARVE" --remove grey.png in.png same.png
    [ "$(describe same.png %wx%h)" = 97x61 ]
    "$SEAMCARVE" --classic -w 70 in.png plain.png
    "$SEAMCARVE" --classic -w 70 --remove grey.png in.png by-grey.png
    "$SEAMCARVE" --classic -w 70 --remove faint.png in.png by-alpha.png
    cmp by-grey.png by-alpha.png
    run ! cmp -s by-grey.png plain.png
}

@test "a mask with the picture's proportions is scaled, and thin marks survive" {
    make_patched_photo in.png
    make_mask large.png black white -scale 300%
    removes_patch 87x61 --remove large.png
    "$CONVERT" -size 49x31 xc:black +antialias -fill white -draw 'rectangle 20,5 24,19' small.png
    removes_patch 85x61 --remove small.png --remove 1x1+38+20
    "$CONVERT" -size 388x244 xc:black +antialias -fill white -draw 'line 201,0 201,243' thin.png
    "$SEAMCARVE" --remove thin.png in.png thin-out.png
    [ "$(describe thin-out.png %wx%h)" = 96x61 ]
}

@test "regions refer to the cropped picture, and a mask of the whole is cropped too" {
    make_patched_photo in.png
    make_mask whole.png black white
    make_mask double.png black white -scale 200%
    make_mask part.png black white -crop 50x51+21+3 +repage
    for region in 10x30+19+7 whole.png double.png part.png; do
        removes_patch 40x51 --crop 50x51+21+3 --remove "$region"
    done
}

@test "a mask video gives a photo its first frame, at full range" {
    make_patched_photo in.png
    make_mask 1.png black white
    make_mask 2.png white white
    ff -i %d.png -c:v ffv1 -pix_fmt yuv444p10le mask.mkv
    removes_patch 87x61 --remove mask.mkv --time 5+1
}

@test "a mask of 0 and 1 is full, at any depth and in any channel" {
    make_patched_photo in.png
    make_mask grey.png black '#010101' -define png:color-type=0 -define png:bit-depth=8
    make_mask PNG8:palette.png black '#010101'
    make_mask PNG24:red.png black '#010000'
    make_mask PNG32:alpha.png none '#ffffff01'
    make_mask deep.pgm black '#000100010001' -depth 16
    for mask in grey.png palette.png red.png alpha.png deep.pgm; do
        removes_patch 87x61 --remove $mask
    done
}

@test "a mask that marks nothing, or too faintly to matter, is warned of" {
    make_photo in.png
    make_mask empty.png black black
    make_mask faint.png black '#050505'
    run -0 "$SEAMCARVE" --remove empty.png in.png out.png
    warned_once 'empty.png: marks nothing to remove'
    [ "$(pixels out.png)" = "$(pixels in.png)" ]
    run -0 "$SEAMCARVE" -f --remove faint.png in.png out.png
    warned_once 'faint.png: is nowhere white*'
    run -0 "$SEAMCARVE" -f -w 90 --protect empty.png in.png out.png
    warned_once 'empty.png: marks nothing to protect'
    run -0 "$SEAMCARVE" -f -w 90 --protect faint.png in.png out.png
    warned_once 'faint.png: is nowhere brighter than 5 of 255'
}

@test "a region that cannot be used gets one line, and nothing is written" {
    make_photo in.png
    make_mask square.png black white -extent 61x61
    make_photo whole.png
    head -c 2000 whole.png >short.png
    run "$SEAMCARVE" -w 60 --protect square.png in.png out.png
    failed_with 1 'square.png: *61x61*97x61*in.png'
    run "$SEAMCARVE" -w 60 --protect missing.png in.png out.png
    failed_with 1 'missing.png: cannot open*'
    run "$SEAMCARVE" --remove short.png in.png out.png
    failed_with 1 'short.png: *'
    run "$SEAMCARVE" -w 60 --protect 5x5+97+0 in.png out.png
    failed_with 1 'in.png: a rectangle to protect is outside the 97x61 picture'
    run "$SEAMCARVE" --remove 100%x100%+0+0 in.png out.png
    failed_with 1 'in.png: nothing would be left*'
    [ ! -e out.png ]
}

@test "an output never replaces a mask" {
    make_photo in.png
    make_mask mask.png black white
    cp mask.png before.png
    run "$SEAMCARVE" -f --remove mask.png in.png ./mask.png
    failed_with 1 './mask.png: is a mask'
    cmp mask.png before.png
}
