#!/usr/bin/env bats
# --crop on photos.

load helpers
load photo_helpers

# Prints the size that is left once bars are trimmed.
trimmed_size() {
    "$SEAMCARVE" -f --crop auto -w 100% "$1" trimmed.png
    describe trimmed.png %wx%h
}

@test "a crop copies its pixels, whatever the format, and is clipped to the picture" {
    make_photo PNG24:rgb.png
    make_photo PNG64:deep.png -depth 16
    make_photo grey.png -colorspace Gray
    for photo in rgb.png deep.png grey.png; do
        "$SEAMCARVE" -f --crop 41x500+13+7 -w 100% "$photo" out.png
        [ "$(pixels out.png)" = "$(pixels "$photo" -crop 41x54+13+7)" ]
    done
}

@test "percentages of a crop tile the picture, and sizes refer to what is kept" {
    make_photo in.png
    "$SEAMCARVE" --crop 50%x100%+0+0 -w 100% in.png left.png
    "$SEAMCARVE" --crop 50%x100%+50%+0 -w 100% in.png right.png
    [ "$(pixels left.png right.png +append)" = "$(pixels in.png)" ]
    "$SEAMCARVE" --crop 40x30+1+1 -w 50% in.png half.png
    [ "$(describe half.png %wx%h)" = 20x30 ]
}

@test "a subsampled JPEG keeps its colours in place at any offset, turned or not" {
    "$CONVERT" -size 12x8 pattern:gray50 +level-colors '#c04040,#4080c0' -scale 800% \
        -sampling-factor 2x2 -quality 100 in.jpg
    for orientation in 1 6; do
        exiftool -q -overwrite_original -n -Orientation=$orientation in.jpg
        for rect in 41x33+6+4 41x33+7+4 41x33+6+5; do
            "$SEAMCARVE" -f --crop $rect -w 100% in.jpg out.jpg
            "$CONVERT" in.jpg -auto-orient +repage -crop $rect +repage -quality 100 expected.jpg
            look_alike out.jpg expected.jpg 0.05 # chroma a pixel out of place gives 0.066 or more
        done
    done
    [ "$(describe out.jpg '%[jpeg:sampling-factor]')" = 2x2,1x1,1x1 ]
    "$SEAMCARVE" --crop 41x33+7+5 -w 100% in.jpg out.png
    [ "$(pixels out.png)" = "$(pixels in.jpg -auto-orient +repage -crop 41x33+7+5)" ]
}

@test "a crop outside the picture is an error" {
    make_photo in.png
    run "$SEAMCARVE" --crop 10x10+0+61 -w 100% in.png out.png
    failed_with 1 'in.png: the rectangle to crop is outside the 97x61 picture'
    [ ! -e out.png ]
}

@test "auto trims bars on any side, through the noise of a JPEG" {
    make_photo plain.png +level 25%,100%
    "$CONVERT" plain.png -background black -extent 120x90-9-13 boxed.png
    [ "$(trimmed_size boxed.png)" = 97x61 ]
    [ "$(pixels trimmed.png)" = "$(pixels plain.png)" ]
    "$CONVERT" plain.png -bordercolor '#040404' -border 0x21 -quality 60 letterbox.jpg
    [ "$(trimmed_size letterbox.jpg)" = 97x61 ]
    [ "$(trimmed_size plain.png)" = 97x61 ]
}

@test "auto leaves a dark picture alone" {
    "$CONVERT" -size 97x61 xc:black black.png
    "$CONVERT" black.png -fill white -draw 'circle 48,30 48,12' moon.png
    "$CONVERT" -size 97x61 'gradient:black-#304060' dusk.png
    "$CONVERT" black.png -fill gray -draw 'rectangle 0,45 96,60' horizon.png
    "$CONVERT" black.png -fill white -draw 'rectangle 0,14 96,60' -blur 0x4 blurred.png
    "$CONVERT" horizon.png -fill white -draw 'point 20,0' -draw 'point 70,19' \
        -background black -extent 97x69 stars.png
    for photo in black.png moon.png dusk.png horizon.png blurred.png stars.png; do
        [ "$(trimmed_size $photo)" = 97x61 ]
    done
}

@test "auto finds the second bar of a pair where the picture is dark" {
    "$CONVERT" -size 97x61 gradient:black-white -bordercolor black -border 0x12 in.png
    [ "$(trimmed_size in.png)" = 97x61 ]
}

@test "auto trims bars that are nearly black, but not grey or coloured ones" {
    make_photo plain.png +level 40%,100%
    for case in '#101010 97x61' '#1e1e1e 97x61' '#303030 97x85' 'navy 97x85'; do
        "$CONVERT" plain.png -bordercolor "${case% *}" -border 0x12 in.png
        [ "$(trimmed_size in.png)" = "${case#* }" ]
    done
}

@test "auto keeps a bar that holds a caption, or a logo however dark" {
    make_photo plain.png +level 40%,100%
    for case in 'black white' 'black #000070' '#101010 black'; do
        "$CONVERT" plain.png -bordercolor "${case% *}" -border 0x40 +antialias \
            -fill "${case#* }" -draw 'rectangle 70,124 85,134' in.png
        [ "$(trimmed_size in.png)" = 97x101 ]
        [ "$(pixels trimmed.png)" = "$(pixels in.png -crop 97x101+0+40)" ]
    done
}

@test "auto trims nothing that can be seen of a picture with transparency" {
    "$CONVERT" -size 90x40 xc:none +antialias -fill black -draw 'rectangle 0,5 19,34' \
        -draw 'rectangle 70,5 89,34' -fill red -draw 'rectangle 30,5 59,34' PNG32:logo.png
    [ "$(trimmed_size logo.png)" = 90x30 ]
    [ "$(pixels trimmed.png)" = "$(pixels logo.png -crop 90x30+0+5)" ]
}

@test "--time means nothing to a photo" {
    make_photo in.png
    "$SEAMCARVE" -w 60 in.png plain.png
    "$SEAMCARVE" -w 60 --time 4+2 in.png timed.png
    cmp plain.png timed.png
}

@test "auto keeps a dim logo that lies close to the picture, in a photo or a video" {
    for format in png jpg mp4; do
        ff -f lavfi -i testsrc2=160x90:d=0.2,pad=160:120:0:15,drawbox=120:108:20:6:0x303030:fill \
            -frames:v 1 -q:v 2 in.$format
        "$SEAMCARVE" -f --crop auto -w 100% in.$format out.$format
        [[ $(size_of out.$format) == 160x10[4-6] ]]
    done
}
