#!/usr/bin/env bats
# Damaged copies of small valid files. The sanitizer builds are what give this its teeth.

load helpers

make_seeds() {
    mkdir seeds
    "$CONVERT" "$SAMPLES/rocket.jpg" -strip -resize 40x28! base.png
    for name in a.jpg a.png a.gif a.tif a.bmp a.ppm a.webp; do
        "$CONVERT" base.png "seeds/$name"
    done
    "$CONVERT" base.png -interlace JPEG -colorspace CMYK seeds/b.jpg
    exiftool -q -overwrite_original -n -Orientation=6 -XMP:Title=title seeds/a.jpg
    "$CONVERT" base.png -alpha set -channel A -fx i/w -depth 16 -interlace PNG seeds/b.png
    "$CONVERT" base.png -define tiff:tile-geometry=16x16 -compress lzw seeds/b.tif
    "$SEAMCARVE" -w 100% base.png seeds/a.avif
    for name in c.gif c.webp c.mp4 c.mkv c.nut c.y4m; do
        ff -f lavfi -i testsrc2=s=32x24:r=10:d=0.4 -f lavfi -i sine=d=0.2 "seeds/$name"
    done
    ff -f lavfi -i testsrc2=s=32x24:r=10:d=0.4 -f apng seeds/c.png
}

@test "a thousand mutations each give a result or one error, with no crash, hang or leak" {
    make_seeds
    for part in 1 2; do
        mkdir "in$part"
    done
    python3 "$BATS_TEST_DIRNAME/mutate.py" 1000 in1 seeds/*
    mv in1/0[5-9]* in2
    for part in 1 2; do
        options=(-q --max-pixels 1M --preset ultrafast -w 66% -h 90%)
        ((part == 1)) || options+=(--salvage)
        run timeout 300 "$SEAMCARVE" "${options[@]}" -o "out$part" "in$part"/*
        printf '%s\n' "${lines[@]}" | { ! grep -av '^seamcarve: '; }
        [ "$status" -eq 1 ]
        carved=$(find "out$part" -type f | wc -l)
        ((carved > 50 && ${#lines[@]} > 50 && carved + ${#lines[@]} == 500))
    done
}
