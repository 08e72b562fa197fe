#!/usr/bin/env bats
# JPEG XL, against libjxl's own cjxl and djxl.

load helpers
load photo_helpers

cjxl() {
    command cjxl --quiet -e 3 "$@" 2>/dev/null
}

djxl() {
    command djxl "$@" 2>/dev/null
}

@test "lossless JPEG XL is written and read exactly, at each depth, grey or with alpha" {
    make_photo PNG24:rgb.png -strip
    make_photo grey.png -colorspace gray -strip
    make_photo PNG32:rgba.png -alpha set -channel A -fx i/w +channel -strip
    "$CONVERT" rgba.png -channel RGB -evaluate multiply 0.9 +channel -strip PNG64:deep.png
    for name in rgb grey rgba deep; do
        "$SEAMCARVE" -w 100% $name.png $name.jxl
        djxl $name.jxl theirs.png
        cjxl -d 0 $name.png in.jxl
        "$SEAMCARVE" -f -w 100% - ours.png <in.jxl
        [ "$(pixels theirs.png) $(pixels ours.png)" = "$(pixels $name.png) $(pixels $name.png)" ]
    done
}

@test "JPEG XL is lossy if its source was, whatever the threads, and can be progressive" {
    make_photo in.jpg -resize '300x280!'
    "$SEAMCARVE" -j 1 -w 100% in.jpg one.jxl
    "$SEAMCARVE" -j 3 -w 100% in.jpg three.jxl
    cmp one.jxl three.jxl
    "$SEAMCARVE" -w 100% --progressive one.jxl again.jxl
    jxlinfo again.jxl | grep -q lossy
    djxl again.jxl back.png
    look_alike in.jpg back.png 0.02
    head -c $(($(wc -c <again.jxl) * 3 / 4)) again.jxl >cut.jxl
    run "$SEAMCARVE" -w 100% cut.jxl out.png
    failed_with 1 "cut.jxl: is cut short"
    run -0 "$SEAMCARVE" -w 100% --salvage cut.jxl out.png
    look_alike in.jpg out.png 0.05
    run "$SEAMCARVE" -w 10 --max-pixels 3000 one.jxl small.png
    failed_with 1 "*300x280 is more than 3000 pixels*"
}

@test "a lossless progressive JPEG XL can be one pixel wide or high" {
    for size in 1x300 300x1; do
        make_photo PNG24:in.png -resize "$size!" -strip
        "$SEAMCARVE" -f -w 100% --progressive in.png out.jxl
        djxl out.jxl back.png
        [ "$(pixels back.png)" = "$(pixels in.png)" ]
    done
}

@test "JPEG XL keeps its profile, EXIF and XMP, and is turned once" {
    make_profile wide.icc
    make_photo in.jpg -blur 0x4 +level 35%,75% -profile wide.icc -quality 98
    exiftool -q -overwrite_original -EXIF:Artist=Ada -XMP:Title=Pier -Orientation#=6 in.jpg
    "$SEAMCARVE" -w 100% in.jpg wanted.ppm
    cjxl in.jpg theirs.jxl
    "$SEAMCARVE" -w 100% --quality 98 in.jpg ours.jxl
    for name in theirs ours; do
        "$SEAMCARVE" -w 100% $name.jxl $name.png
        [ "$(tags $name.png -Artist -Title -Orientation -BitDepth)" = "Ada Pier 1 8" ]
        [[ $(tags $name.png -RedMatrixColumn) == 0.609* ]]
        "$SEAMCARVE" -w 100% $name.png $name.ppm
        look_alike wanted.ppm $name.ppm 0.01
    done
}

@test "HDR stays HDR in JPEG XL" {
    "$CONVERT" -size 8x8 'xc:rgb(50.8%,50.8%,50.8%)' -strip PNG48:flat.png
    add_chunk flat.png in.png IDAT cICP 09100001
    "$SEAMCARVE" -w 100% --quality 95 in.png out.jxl
    "$SEAMCARVE" -w 100% out.jxl out.png
    [ "$(tags out.png -ColorPrimaries -TransferCharacteristics)" = "9 16" ]
    look_alike flat.png out.png 0.005
}

@test "of a JPEG XL animation the first frame is carved, with a warning" {
    "$CONVERT" -delay 10 -size 16x16 xc:red xc:blue in.gif
    cjxl -d 0 in.gif in.jxl
    run -0 "$SEAMCARVE" -w 100% in.jxl out.png
    warned_once "left out: further pictures"
    [ "$(count_of red out.png)" = 256 ]
}
