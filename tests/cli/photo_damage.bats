#!/usr/bin/env bats
# JPEG and PNG files that are damaged, forged, or merely odd.

load helpers
load photo_helpers

# last_offset FILE PATTERN
last_offset() {
    LC_ALL=C grep -obUaP "$2" "$1" | tail -n 1 | cut -d: -f1
}

@test "every kind of file fails when cut short, and --salvage carves what there is" {
    make_photo whole.png -resize '200x160!'
    "$CONVERT" whole.png -interlace PNG interlaced.png
    "$CONVERT" whole.png whole.ppm
    cjpeg -quality 95 whole.ppm >baseline.jpg
    cjpeg -quality 95 -progressive whole.ppm >progressive.jpg
    cjpeg -quality 95 -arithmetic whole.ppm >arithmetic.jpg
    for file in whole.png interlaced.png baseline.jpg progressive.jpg arithmetic.jpg; do
        echo $file
        cut_in_half $file half
        run "$SEAMCARVE" -w 60 half refused.png
        failed_with 1 "half: is cut short"
        [ ! -e refused.png ]
        run -0 "$SEAMCARVE" -f --salvage -w 100% half out.png
        warned_once "is cut short; carving what could be decoded"
        look_alike 'whole.png[200x32+0+0]' 'out.png[200x32+0+0]' 0.03
    done
}

@test "what cannot be salvaged is opaque grey" {
    make_photo whole.png -alpha set -channel A -fx i/w
    cut_in_half whole.png half.png
    "$SEAMCARVE" --salvage -w 100% half.png out.png
    [ "$("$CONVERT" 'out.png[1x1+0+60]' rgba:- | od -An -tx1 | xargs)" = "80 80 80 ff" ]
}

@test "a progressive JPEG that ends between scans, or inside a table, is cut short" {
    make_photo whole.jpg -interlace JPEG
    table=$(last_offset whole.jpg '\xff\xc4')
    for size in "$table" $((table + 8)); do
        head -c "$size" whole.jpg >part.jpg
        run "$SEAMCARVE" -f -w 60 part.jpg out.jpg
        failed_with 1 "part.jpg: is cut short"
        run -0 "$SEAMCARVE" -f --salvage -w 100% part.jpg out.jpg
        warned_once "is cut short*"
        look_alike whole.jpg out.jpg 0.02
    done
}

@test "--salvage fails when there are no pixels at all" {
    for format in jpg png; do
        make_photo whole.$format
        head -c 60 whole.$format >head.$format
        run "$SEAMCARVE" --salvage -w 60 head.$format out.png
        failed_with 1 "head.$format: is cut short"
    done
}

@test "a JPEG with a hole in it names the damage" {
    make_photo whole.jpg -quality 98
    cp whole.jpg in.jpg
    printf '\xff\xd3' | dd of=in.jpg bs=1 seek=1500 conv=notrunc status=none
    run "$SEAMCARVE" -w 60 in.jpg out.jpg
    failed_with 1 "in.jpg: cannot decode JPEG: Corrupt JPEG data*"
}

@test "oddities that viewers ignore are ordinary" {
    make_photo plain.jpg
    make_photo plain.png
    scan=$(last_offset plain.jpg '\xff\xda')
    { head -c "$scan" plain.jpg && printf junk && tail -c +$((scan + 1)) plain.jpg; } >extra.jpg
    { cat plain.jpg && echo junk; } >trailing.jpg
    head -c -2 plain.jpg >endless.jpg
    { cat plain.png && echo junk; } >trailing.png
    add_chunk plain.png checksum.png IDAT tEXt 610062 1
    add_chunk plain.png profile.png IDAT iCCP 610000ffffffffffffffffffffffff
    add_chunk plain.png exif.png IEND eXIf 4d4d002affffffff
    for file in {extra,trailing,endless}.jpg {trailing,checksum,profile,exif}.png; do
        echo "$file"
        run -0 "$SEAMCARVE" -f -w 100% "$file" out.png
        if [[ $file == trailing.* ]]; then
            warned_once "left out: other applications' data"
        else
            [ -z "$output" ]
        fi
        [ "$(pixels out.png)" = "$(pixels "plain.${file#*.}")" ]
    done
}

@test "a JPEG of more than 500 scans is refused" {
    "$CONVERT" -size 8x8 xc:grey -interlace JPEG plain.jpg
    photo_parts scans 500 <plain.jpg >in.jpg
    run "$SEAMCARVE" --salvage -w 4 in.jpg out.jpg
    failed_with 1 "in.jpg: has more than 500 progressive scans"
}

@test "a forged size is refused by the header alone" {
    for format in jpg png; do
        photo_parts forged $format 60000 >in.$format
        run "$SEAMCARVE" --salvage -w 60 in.$format out.png
        failed_with 1 "in.$format: 60000x60000 is more than * pixels*"
    done
}
