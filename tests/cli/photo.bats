#!/usr/bin/env bats
# Photos in and out, made and checked with ImageMagick and FFmpeg.

load helpers
load photo_helpers

# set_orientation IN OUT N: copies a JPEG, adding EXIF data that holds only an orientation.
set_orientation() {
    {
        printf '\xff\xd8\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0'
        printf '%b\0\0\0\0\0\0' "\\x0$3"
        tail -c +3 "$1"
    } >"$2"
}

@test "every kind of PNG keeps its pixels at 100%, and its depth and channels when carved" {
    make_photo rgb.png
    make_photo grey.png -colorspace Gray
    make_photo bilevel.png -monochrome
    make_photo palette.png -colors 16 -type Palette
    make_photo interlaced.png -interlace PNG
    make_photo alpha.png -alpha set -channel A -fx i/w
    make_photo deep.png -depth 16 -blur 0x1
    make_photo deep_alpha.png -depth 16 -colorspace Gray -alpha set -channel A -fx j/h
    for kind in rgb grey bilevel palette interlaced alpha deep deep_alpha; do
        echo "$kind"
        "$SEAMCARVE" -f -w 100% $kind.png same.png
        [ "$(pixels same.png)" = "$(pixels $kind.png)" ]
        "$SEAMCARVE" -f -w 60 -h 50 $kind.png out.png
        [ "$(describe out.png '%wx%h %z %[channels]')" = "60x50 $(describe $kind.png '%z %[channels]')" ]
    done
}

@test "a PNG with every filter keeps its pixels, on any threads" {
    # Wide and tall enough for several blocks each way.
    make_photo seed.png -alpha set -channel A -fx i/w +channel
    for layout in rgb24:paeth rgb24:avg rgb24:sub rgb24:up rgba:mixed gray:paeth rgb48be:paeth; do
        echo "$layout"
        ff -i seed.png -vf scale=1031:260 -pix_fmt "${layout%:*}" -pred "${layout#*:}" -y in.png
        expected=$(pixels in.png)
        for threads in 1 2; do
            "$SEAMCARVE" -f --classic -j $threads -w 100% in.png out.png
            [ "$(pixels out.png)" = "$expected" ]
        done
    done
}

@test "a photo is decoded to the same pixels on any threads" {
    make_photo in.png -resize '300x530!'
    "$CONVERT" in.png -compress zip -define tiff:rows-per-strip=16 strips.tif
    "$CONVERT" in.png -compress lzw -define tiff:tile-geometry=64x48 -interlace plane tiles.tif
    for file in strips.tif tiles.tif; do
        "$SEAMCARVE" -f --classic -j 3 -w 100% $file out.png
        [ "$(pixels out.png)" = "$(pixels in.png)" ]
    done
    for format in webp avif jxl; do
        "$SEAMCARVE" --classic --quality 50 -w 100% in.png in.$format
        "$SEAMCARVE" -f --classic -j 1 -w 100% in.$format one.png
        "$SEAMCARVE" -f --classic -j 3 -w 100% in.$format three.png
        cmp one.png three.png
    done
}

@test "a plain HEIC or AVIF has the colours that libheif gives it" {
    make_photo even.png -resize '192x320!'
    make_photo odd.png
    for options in 'even.png -o in.heic' 'odd.png -A -o in.avif' 'even.png -A -p chroma=444 -o in.avif' \
        'even.png --matrix_coefficients 1 --full_range_flag 0 -o in.heic'; do
        echo "$options"
        # shellcheck disable=SC2086 # it is several words
        heif-enc $options
        heif-convert "${options##* }" expected.png
        "$SEAMCARVE" -f --classic -j 1 -w 100% "${options##* }" one.png
        "$SEAMCARVE" -f --classic -j 3 -w 100% "${options##* }" three.png
        cmp one.png three.png
        # Its arithmetic is rounded differently.
        [ "$("$CONVERT" one.png expected.png -compose difference -composite -format '%[fx:maxima*255<2.5]' info:)" = 1 ]
    done
}

@test "a large WebP that is decoded small gives what its full pixels do" {
    make_photo seed.png -resize '2051x403!'
    cwebp -quiet -m 0 seed.png -o plain.webp
    cp plain.webp turned.webp
    tag turned.webp -n -Orientation=6
    for job in plain:200x60 turned:60x200; do
        copy "${job%:*}.webp" full.png
        "$SEAMCARVE" -qf --method fit --stats -s "${job#*:}" full.png expected.png 2>expected.json
        "$SEAMCARVE" -qf --method fit --stats -s "${job#*:}" "${job%:*}.webp" out.png 2>out.json
        [ "$(pixels out.png)" != "$(pixels expected.png)" ]
        [ "$("$CONVERT" out.png expected.png -metric PSNR -compare -format '%[distortion]' info: | cut -d. -f1)" -ge 38 ]
        jq -es '.[0].outputs[0].scale / .[1].outputs[0].scale | . > 0.98 and . < 1.02' out.json expected.json
    done
    # A region counts the photo's own pixels.
    "$SEAMCARVE" -qf --protect 9x9+0+0 -s 60x200 full.png expected.png
    "$SEAMCARVE" -qf --protect 9x9+0+0 -s 60x200 turned.webp out.png
    [ "$(pixels out.png)" = "$(pixels expected.png)" ]
}

@test "a JPEG keeps its subsampling, quantisation and look" {
    for sampling in 1x1 2x1 1x2 2x2 4x1 3x1; do
        echo "$sampling"
        make_photo in.jpg -sampling-factor $sampling -quality 83
        "$SEAMCARVE" -f -w 100% in.jpg same.jpg
        look_alike in.jpg same.jpg 0.012
        "$SEAMCARVE" -f -w 59 -h 45 in.jpg out.jpg
        [ "$(describe out.jpg '%wx%h %Q %[jpeg:sampling-factor]')" = "59x45 83 $sampling,1x1,1x1" ]
    done
}

@test "--quality replaces a JPEG's own" {
    make_photo in.jpg -quality 95
    "$SEAMCARVE" -w 60 --quality 40 in.jpg out.jpg
    [ "$(describe out.jpg %Q)" = 40 ]
}

@test "JPEG to PNG at 100% gives the pixels that libjpeg decodes" {
    make_photo colour.jpg -sampling-factor 2x2
    make_photo grey.jpg -colorspace Gray
    make_photo progressive.jpg -interlace JPEG
    for kind in colour grey progressive; do
        "$SEAMCARVE" -w 100% $kind.jpg $kind.png
        [ "$(pixels $kind.png)" = "$(pixels $kind.jpg)" ]
    done
}

@test "a 16-bit PNG becomes a JPEG, with one warning" {
    make_photo in.png -depth 16 -blur 0x1
    run -0 "$SEAMCARVE" -w 100% in.png out.jpg
    warned_once "jpeg cannot hold more than 8 bits*"
    look_alike in.png out.jpg 0.02
}

@test "transparency is flattened on white in a JPEG, with one warning" {
    make_photo in.png -alpha set -channel A -fx i/w
    "$CONVERT" in.png -background white -flatten wanted.png
    run -0 "$SEAMCARVE" -w 100% in.png out.jpg
    warned_once "flattened on white*"
    look_alike wanted.png out.jpg 0.02
}

@test "all eight orientations are carved as a viewer shows them" {
    make_photo odd.jpg -sampling-factor 2x2
    make_photo even.jpg -resize '96x64!' -sampling-factor 2x1
    for orientation in 1 2 3 4 5 6 7 8; do
        for size in odd even; do
            echo "$size $orientation"
            set_orientation $size.jpg in.jpg $orientation
            "$CONVERT" in.jpg -auto-orient wanted.png
            "$SEAMCARVE" -f -w 100% in.jpg out.jpg
            [ "$(describe out.jpg %wx%h)" = "$(describe wanted.png %wx%h)" ]
            look_alike wanted.png out.jpg 0.02
        done
    done
    "$SEAMCARVE" -f -w 40 in.jpg out.jpg
    [ "$(describe out.jpg %wx%h)" = 40x96 ]
}

@test "a PNG is turned by EXIF that comes before or after its pixels" {
    make_photo plain.png
    local turns=(- "" -flop "-rotate 180" -flip -transpose "-rotate 90" -transverse "-rotate 270")
    for orientation in 1 2 3 4 5 6 7 8; do
        # shellcheck disable=SC2086 # an option and its value
        wanted=$(pixels plain.png ${turns[orientation]})
        for next in IDAT IEND; do
            echo "$orientation before $next"
            add_chunk plain.png in.png $next eXIf "4d4d002a0000000800010112000300000001000${orientation}000000000000"
            "$SEAMCARVE" -f -w 100% in.png out.png
            [ "$(pixels out.png)" = "$wanted" ]
        done
    done
    [ "$(tags out.png -Orientation)" = 1 ]
}

@test "arithmetic, RGB, restarted and tableless JPEGs give the pixels that libjpeg decodes" {
    make_photo in.ppm
    cjpeg -arithmetic in.ppm >arithmetic.jpg
    cjpeg -rgb in.ppm >rgb.jpg
    cjpeg -restart 1 -sample 1x1,2x2,1x2 in.ppm >odd.jpg
    cjpeg in.ppm | /usr/bin/python3 -c '
import re, sys
sys.stdout.buffer.write(re.sub(rb"(?s)\xff\xc4.*?(?=\xff\xda)", b"", sys.stdin.buffer.read(), 1))' >tableless.jpg
    for kind in arithmetic rgb odd tableless; do
        echo $kind
        djpeg $kind.jpg >wanted.ppm
        "$SEAMCARVE" -f -w 100% $kind.jpg out.png
        [ "$(pixels out.png)" = "$(pixels wanted.ppm)" ]
        "$SEAMCARVE" -f -w 100% $kind.jpg out.jpg
        look_alike wanted.ppm out.jpg 0.02
    done
}

@test "a lossless JPEG keeps its pixels, profile and orientation" {
    make_photo in.png
    make_profile wide.icc
    ff -i in.png -c:v ljpeg -pix_fmt bgr24 in.jpg
    exiftool -q -overwrite_original '-ICC_Profile<=wide.icc' -Orientation#=6 in.jpg
    "$SEAMCARVE" -w 100% in.jpg out.png
    [ "$(pixels out.png)" = "$(pixels in.png -rotate 90)" ]
    exiftool -b -ICC_Profile out.png | cmp - wide.icc
}

@test "a BMP's profile is read" {
    make_profile wide.icc
    make_photo in.bmp -profile wide.icc
    "$SEAMCARVE" -w 60 in.bmp out.png
    exiftool -b -ICC_Profile out.png | cmp - wide.icc
}

@test "colour hidden under transparency does not bleed" {
    "$CONVERT" -size 96x16 xc: -alpha set -channel R -fx 'i%8<4' -channel G -fx 0 \
        -channel B -fx 'i%8>=4' -channel A -fx 'i%8>=4' +channel PNG32:in.png
    "$SEAMCARVE" -w 61 --amount 30 in.png out.png
    [ "$("$CONVERT" out.png -background blue -flatten -format '%[fx:maxima.r]' info:)" = 0 ]
}

@test "a PNG's gamma is carried along" {
    make_photo in.png -set gamma 0.7
    "$SEAMCARVE" -w 60 in.png out.png
    [ "$(describe out.png '%[gamma]')" = 0.7 ]
}

@test "--classic pixels are the same at every thread count and SIMD level" {
    make_photo in.jpg -resize '331x203!' -sampling-factor 2x2
    "$SEAMCARVE" --classic -w 200 -h 150 --simd scalar -j 1 in.jpg wanted.jpg
    for options in "-j 2" "-j 5" "--simd avx2" "--simd avx512"; do
        # shellcheck disable=SC2086 # an option and its value
        run "$SEAMCARVE" -f --classic -w 200 -h 150 $options in.jpg out.jpg
        [[ $status -ne 0 && $options == --simd* && $output == *CPU* ]] && continue
        [ "$status" -eq 0 ]
        cmp wanted.jpg out.jpg
    done
}

@test "content decides the input's format, not its name" {
    make_photo in.png
    mv in.png in.jpg
    "$SEAMCARVE" -w 60 in.jpg out
    [ "$(describe out '%m %w')" = "PNG 60" ]
}

@test "a photo that is cut short fails and leaves nothing" {
    for format in jpg png; do
        make_photo whole.$format
        mkdir $format
        head -c $(($(wc -c <whole.$format) / 2)) whole.$format >half.$format
        run "$SEAMCARVE" -w 60 half.$format $format/out.$format
        failed_with 1 "half.$format: is cut short"
        [ -z "$(ls -A $format)" ]
    done
}

@test "a failed write leaves the existing output alone" {
    make_photo in.png
    mkdir out
    echo precious >out/photo.png
    run bash -c 'trap "" XFSZ; ulimit -f 1; exec "$SEAMCARVE" -f -w 90 in.png out/photo.png'
    failed_with 1 "out/photo.png: cannot write: *"
    [ "$(ls -A out) $(cat out/photo.png)" = "photo.png precious" ]
}

@test "a photo can replace itself, and stays private" {
    make_photo photo.png
    chmod 600 photo.png
    "$SEAMCARVE" -f -w 60 photo.png photo.png
    [ "$(size_of photo.png) $(stat -c %a photo.png)" = "60x61 600" ]
}

@test "a photo is not written as a video" {
    make_photo in.png
    run "$SEAMCARVE" -w 60 in.png out.mp4
    failed_with 1 "out.mp4: a photo cannot be written as mp4*"
    [ "$(ls -A)" = in.png ]
}

@test "a photo needs no video module" {
    make_photo in.png
    cp "$SEAMCARVE" alone
    ./alone -w 60 in.png out.png
    [ "$(size_of out.png)" = 60x61 ]
}

# bats test_tags=unsanitized
@test "corpus: ICC profiles survive, within a format and across" {
    need_corpus
    for photo in jpeg/iphone_display_p3.jpg other/photo_16bit_icc.png; do
        "$CONVERT" "$CORPUS/formats/$photo" wanted.icc
        for format in jpg png; do
            "$SEAMCARVE" -f -w 90% "$CORPUS/formats/$photo" out.$format
            "$CONVERT" out.$format kept.icc
            cmp wanted.icc kept.icc
        done
    done
}

# bats test_tags=unsanitized
@test "corpus: a 12-bit JPEG keeps its depth and profile in a PNG" {
    need_corpus
    "$SEAMCARVE" -w 66% "$CORPUS/formats/jpeg/12bit_icc.jpg" out.png
    [ "$(tags out.png -BitDepth -ProfileDescription)" = "16 sRGB2014" ]
}

# bats test_tags=unsanitized
@test "corpus: PngSuite's valid files are read and its corrupt ones refused" {
    need_corpus
    for photo in "$CORPUS"/formats/png/*.png; do
        "$SEAMCARVE" -f -w 66% "$photo" out.png
    done
    for photo in "$CORPUS"/formats/png-invalid/*.png; do
        run "$SEAMCARVE" -w 66% "$photo" bad.png
        failed_with 1 "$photo: *"
        [ ! -e bad.png ]
    done
}

@test "a JPEG that is encoded in strips has the pixels of one that is not, on any threads" {
    "$CONVERT" -seed 7 -size 701x1801 plasma:red-blue -depth 8 in.ppm
    for options in '-sample 2x2' '-sample 1x1' '-sample 1x2' '-sample 4x1' '-sample 1x3' -grayscale; do
        # shellcheck disable=SC2086 # several words are meant
        cjpeg -quality 100 $options in.ppm >in.jpg
        "$SEAMCARVE" -f -w 100% -j 1 in.jpg one.jpg
        "$SEAMCARVE" -f -w 100% -j 3 in.jpg three.jpg
        cmp one.jpg three.jpg
        djpeg -strict one.jpg >one.pnm
        djpeg in.jpg >in.pnm
        look_alike one.pnm in.pnm 0.005
    done
    "$SEAMCARVE" -w 100% --quality 80 in.ppm strips.jpg
    cmp <(djpeg strips.jpg) <(cjpeg -quality 80 in.ppm | djpeg)
}

@test "a JPEG whose sampling fits no single scan is written with a finer one" {
    make_photo in.ppm
    for sampling in 4x4 3x3; do
        cjpeg -quality 100 -sample $sampling -scans <(echo '0; 1; 2;') in.ppm >in.jpg
        "$SEAMCARVE" -f -w 100% in.jpg out.jpg
        look_alike out.jpg in.jpg 0.005
    done
}
