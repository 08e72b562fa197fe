#!/usr/bin/env bats
# Many results from one search: lists of sizes, --save-map and --use-map, on photos.

load helpers
load photo_helpers

@test "every size of a list is written, with the photo's metadata" {
    make_photo in.jpg -units PixelsPerInch -density 300x150
    exiftool -q -overwrite_original -n -Artist=Someone -Orientation=6 in.jpg
    "$SEAMCARVE" -w 30,45,90 -o 'out-{w}.jpg' in.jpg
    for width in 30 45 90; do
        [ "$(describe out-$width.jpg '%wx%h %xx%y')" = "${width}x97 150x300" ]
        [ "$(tags out-$width.jpg -Artist -Orientation)" = 'Someone 1' ]
    done
}

@test "what a format cannot hold is warned of once for all sizes" {
    make_photo in.png -alpha set -channel A -evaluate set 50%
    run -0 "$SEAMCARVE" --amount 0 -w 30,45 -o 'out-{w}.jpg' in.png
    warned_once 'transparency (flattened on white)'
}

@test "-s gives square pixels" {
    make_photo in.jpg -units PixelsPerInch -density 300x150
    exiftool -q -overwrite_original -EXIF:XResolution=300 -EXIF:YResolution=150 in.jpg
    "$SEAMCARVE" -s 40x40 in.jpg out.jpg
    [ "$(tags out.jpg -XResolution -YResolution)" = '300 300 300 300' ]
}

@test "one size that is refused leaves no other, and no map" {
    make_photo in.png
    mkdir out
    run "$SEAMCARVE" -w 50,17000 --save-map out/map -o 'out/{w}.webp' in.png
    failed_with 1 'out/17000.webp: 17000x61 is too large for webp*'
    run "$SEAMCARVE" -w 50,200 --max-pixels 10000 --save-map out/map -o 'out/{w}.png' in.png
    failed_with 1 '*200x61*10000 pixels*'
    [ -z "$(ls -A out)" ]
}

@test "a saved map gives each size in its range without searching" {
    make_photo in.png
    "$SEAMCARVE" -w 50,70 --save-map in.map -o 'searched-{w}.png' in.png
    run -0 "$SEAMCARVE" -w 70 --use-map in.map --stats in.png mapped.png
    [[ $output =~ \"searches\":\ ?0[,}] ]]
    cmp mapped.png searched-70.png
    "$SEAMCARVE" -w 50 --use-map <(cat in.map) in.png piped.png
    cmp piped.png searched-50.png
}

@test "a map carves a second layer exactly as its photo, removal included" {
    make_photo in.png
    "$CONVERT" in.png -channel G -separate layer.png
    "$SEAMCARVE" --remove 10x30+40+10 --save-map in.map in.png out.png
    run -0 "$SEAMCARVE" --remove 10x30+40+10 --use-map in.map layer.png layer-out.png
    [ -z "$output" ]
    [ "$(pixels layer-out.png)" = "$(pixels out.png -channel G -separate +channel)" ]
}

@test "what a map overrules gets a warning" {
    make_photo in.png
    "$SEAMCARVE" -q -w 90 --save-map in.map in.png out.png
    run "$SEAMCARVE" -f -w 90 --use-map in.map --protect 9x9+0+0 --amount 50 in.png out.png
    failed_with 0 "in.png: warning: --amount and --protect have no effect on * with --use-map"
    run "$SEAMCARVE" -f --remove 5x30+40+10 --use-map in.map in.png out.png
    failed_with 0 "*: warning: the region is not removed, since the seam map was saved without*"
}

@test "a video's map warns of a removal only if no frame's has one" {
    ff -f lavfi -i gradients=s=96x64:r=10:d=1:seed=1 -pix_fmt yuv420p in.y4m
    for saved in --width=96 --remove=6x20+40+10 --remove=6x20+40+10@0.5+; do
        for size in --width=90 --width=96; do
            "$SEAMCARVE" -fq "$saved" $size --save-map in.map in.y4m out.y4m
            run -0 "$SEAMCARVE" -f --remove 6x20+40+10 $size --use-map in.map in.y4m out.y4m
            if [[ $saved == --remove* ]]; then
                [[ $output != *"not removed"* ]]
            else
                [[ $output == *"not removed"* ]]
            fi
        done
    done
}

@test "a map that cannot be used gets one line that names it" {
    make_photo in.png
    make_photo other.png -crop 80x61+0+0 +repage
    "$SEAMCARVE" -w 50 --format null --save-map good.map in.png -
    run "$SEAMCARVE" -w 50 --use-map good.map other.png out.png
    failed_with 1 'good.map: is a seam map for 97x61, not for the 80x61 picture in other.png'

    head -c -1 good.map >short.map
    head -c 20 good.map >tiny.map
    cat good.map in.png >trailing.map
    cp good.map spoilt.map
    printf 'spoilt!!' | dd of=spoilt.map bs=1 seek=200 conv=notrunc status=none
    for case in 'short.map: is cut short' 'tiny.map: is too short*' 'trailing.map: is damaged' \
        'spoilt.map: the seam map*' 'other.png: is not a seam map' 'missing.map: cannot open*'; do
        run "$SEAMCARVE" -w 50 --use-map "${case%%:*}" in.png out.png
        failed_with 1 "$case"
    done
    [ ! -e out.png ]
}

@test "a map file is guarded like any output, and so is the one that is used" {
    make_photo in.png
    "$SEAMCARVE" -w 50 --save-map in.map in.png first.png
    cp in.map before.map
    run "$SEAMCARVE" -w 40 --save-map in.map in.png out.png
    failed_with 1 'in.map: already exists*'
    run "$SEAMCARVE" -f -w 40 --save-map ./in.png in.png out.png
    failed_with 1 './in.png: is the input'
    run "$SEAMCARVE" -f -w 40 --save-map ./out.png in.png out.png
    failed_with 1 './out.png: is named as two outputs'
    run "$SEAMCARVE" -f -w 50 --use-map in.map --format png in.png ./in.map
    failed_with 1 './in.map: is the seam map that is used'
    cmp in.map before.map
    [ ! -e out.png ]
}

@test "the view of a ramp cannot be a still" {
    make_photo in.png
    run "$SEAMCARVE" -w 50 --ramp --show-seams seams.jpg in.png out.gif
    failed_with 1 'seams.jpg: --ramp makes an animation, which cannot be written as jpeg*'
}

@test "a photo with writing replays as it was carved" {
    ffmpeg -v error -i "$ROOT/samples/rocket.jpg" -vf "drawtext=font=DejaVu Sans:text=Launch day:\
fontsize=44:fontcolor=white:borderw=3:x=20:y=60" in.png
    "$SEAMCARVE" -q -w 66% --save-map map in.png first.ppm
    "$SEAMCARVE" -q -w 66% --use-map map in.png second.ppm
    cmp first.ppm second.ppm
}
