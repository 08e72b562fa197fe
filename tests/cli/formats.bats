#!/usr/bin/env bats
# The still formats that live in modules: WebP, AVIF, HEIC, TIFF, GIF, BMP and PNM.

load helpers
load photo_helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "$CONVERT" "$SAMPLES/rocket.jpg" -strip -resize '67x45!' PNG24:rgb.png
    "$CONVERT" rgb.png -colorspace gray -depth 8 -strip grey.png
    "$CONVERT" rgb.png \( -size 67x45 gradient: \) -alpha off -compose copy-opacity -composite \
        -strip PNG32:rgba.png
    "$CONVERT" rgba.png -resize '61x41!' -strip PNG64:rgba16.png
    "$CONVERT" rgba16.png -alpha off -strip PNG48:rgb16.png
    "$CONVERT" grey.png -threshold 30% -strip bilevel.png
    export MADE=$BATS_FILE_TMPDIR
}

# Success must be silent, encoders included.
copy() {
    local said
    said=$("$SEAMCARVE" -f -w 100% "$@" 2>&1) && [[ -z $said ]] && return
    echo "$*: $said"
    return 1
}

colour_parts() {
    /usr/bin/python3 "$BATS_TEST_DIRNAME/colour_parts.py" "$@"
}

# After `run`: it worked, and its only output is one line that matches the glob $1.
warned() {
    failed_with 0 "*$1*"
}

# Every sample as 16-bit RGBA, hidden colours included.
samples_of() {
    checksum_of "$CONVERT" "$1" -auto-orient -depth 16 rgba:-
}

same_pixels() {
    [[ $(samples_of "$1") == "$(samples_of "$2")" ]] || { echo "$1 and $2 differ" && return 1; }
}

# We read $1 as ImageMagick does, to within $2 if that is given.
reads_alike() {
    copy "$1" read.png
    if [[ -n ${2:-} ]]; then look_alike "$1" read.png "$2"; else same_pixels "$1" read.png; fi
}

@test "a lossless round trip returns the same pixels" {
    for pair in rgb.{webp,tif,bmp,ppm,pam} rgba.{webp,tif,bmp,pam,pnm} grey.{tif,bmp,pgm,gif} \
        rgb16.{tif,ppm} rgba16.{tif,pam} bilevel.{tif,pbm}; do
        copy "$MADE/${pair%.*}.png" "$pair"
        same_pixels "$MADE/${pair%.*}.png" "$pair"
        reads_alike "$pair"
    done
    [[ $(tags bilevel.tif -BitsPerSample -Compression) == "1 4" ]]
    [[ $(tags rgb16.tif -BitsPerSample -Compression) == "16 16 16 8" ]]
}

@test "AVIF and HEIC are lossless for a lossless source, and stay so" {
    for format in avif heic; do
        copy "$MADE/rgba.png" "first.$format"
        copy "first.$format" "second.$format"
        copy "second.$format" back.png
        same_pixels "$MADE/rgba.png" back.png
    done
    avifdec second.avif other.png
    same_pixels "$MADE/rgba.png" other.png
}

@test "lossy AVIF and HEIC take odd and tiny sizes" {
    "$CONVERT" -size 1x1 'xc:#c04020' PNG24:dot.png
    for format in avif heic; do
        copy --quality 80 "$MADE/rgba.png" "odd.$format"
        copy "odd.$format" back.png
        [[ $(size_of back.png) == 67x45 ]]
        look_alike "$MADE/rgba.png" back.png 0.03
        copy --quality 80 dot.png "dot.$format"
        "$CONVERT" "dot.$format" -colorspace sRGB back.png
        look_alike dot.png back.png 0.03
    done
}

@test "deep AVIF and HEIC keep their depth and their alpha" {
    for format in avif heic; do
        run "$SEAMCARVE" -f -w 100% "$MADE/rgba16.png" "twelve.$format"
        warned "cannot hold 16 bits; 12 are kept"
        copy "twelve.$format" back.png
        look_alike "$MADE/rgba16.png" back.png 0.0002
        run "$SEAMCARVE" -f -w 100% --quality 90 "$MADE/rgb16.png" "ten.$format"
        warned "10 are kept"
        copy "ten.$format" "again.$format"
        [[ $(tags "again.$format" -ImagePixelDepth) == "10 10 10" ]]
        copy "again.$format" back.png
        look_alike "$MADE/rgb16.png" back.png 0.04
        "$SEAMCARVE" -qf -w 100% --quality 90 "$MADE/rgba16.png" "alpha.$format"
        copy "alpha.$format" back.png
        look_alike "$MADE/rgba16.png" back.png 0.04
    done
}

@test "AVIF is read by its matrix and range, and keeps its code points" {
    for layout in yuv420p yuv444p10le yuv420p10le; do
        ff -i "$MADE/rgb.png" -vf scale=64:44:out_color_matrix=bt709:out_range=tv -pix_fmt $layout \
            -colorspace bt709 -color_range tv -color_primaries smpte432 -color_trc iec61966-2-1 \
            -cpu-used 8 -crf 8 in.avif
        copy in.avif out.avif
        [[ $(avifdec --info out.avif) == *"Color Primaries: 12"*"Transfer Char. : 13"* ]]
        ff -i in.avif -pix_fmt rgb24 in.ppm
        copy in.avif out.png
        look_alike in.ppm out.png 0.015
    done
}

@test "a hidden colour does not bleed in lossy formats" {
    "$CONVERT" -size 32x32 'xc:rgba(255,0,0,0)' +antialias -fill blue -draw 'rectangle 9,9 22,22' \
        PNG32:in.png
    for format in webp avif heic; do
        copy --quality 70 in.png "out.$format"
        copy "out.$format" back.png
        (($("$CONVERT" back.png -crop 14x14+9+9 -format '%[fx:round(255*maxima.r)]' info:) < 16))
    done
}

@test "WebP is lossy if the source was, or if a quality is given" {
    cwebp -quiet "$MADE/rgba.png" -o lossy.webp
    reads_alike lossy.webp
    copy lossy.webp out.webp
    webpinfo out.webp | grep -q 'Format: Lossy'
    look_alike lossy.webp out.webp 0.03
    copy --quality 90 "$MADE/rgb.png" out.webp
    webpinfo out.webp | grep -q 'Format: Lossy'
}

@test "EXIF, GPS and XMP survive every format that holds them, and the pixels are turned once" {
    "$CONVERT" "$MADE/rgb.png" tagged.tif
    exiftool -q -n -Orientation=6 -Make=Acme -ExposureTime=0.004 -GPSLatitude=12.5 \
        -XMP:Title=Launch tagged.tif
    previous=tagged.tif
    for next in 1.webp 2.avif 3.heic 4.tif 5.png; do
        copy --keep-private "$previous" "$next"
        [[ $(tags "$next" -Make -ExposureTime -GPSLatitude -Title) == "Acme 0.004 12.5 Launch" ]]
        previous=$next
    done
    same_pixels tagged.tif 5.png
    for format in webp avif tif; do
        copy --strip tagged.tif "bare.$format"
        [[ -z $(tags "bare.$format" -Make -ExposureTime -GPSLatitude -Title) ]]
    done
}

@test "a colour profile survives every format that holds one" {
    /usr/bin/python3 -c "
from PIL import Image, ImageCms
profile = ImageCms.ImageCmsProfile(ImageCms.createProfile('sRGB')).tobytes()
open('profile.icc', 'wb').write(profile)
Image.open('$MADE/rgb.png').save('0.tif', icc_profile=profile, dpi=(300, 200))"
    previous=0.tif
    for next in 1.webp 2.avif 3.heic 4.tif; do
        copy "$previous" "$next"
        exiftool -b -ICC_Profile "$next" | cmp - profile.icc
        previous=$next
    done
    copy 0.tif dense.tif
    [[ $(tags dense.tif -XResolution -YResolution) == "300 200" ]]
}

@test "TIFF and WebP are turned as their tags say" {
    for orientation in top-right bottom-right bottom-left left-top right-top right-bottom \
        left-bottom; do
        "$CONVERT" "$MADE/rgb.png" -orient $orientation in.tif
        reads_alike in.tif
    done
    cwebp -quiet -lossless "$MADE/rgb.png" -o in.webp
    exiftool -q -n -Orientation=8 in.webp
    copy in.webp out.png
    same_pixels in.tif out.png
}

@test "TIFF is read in every layout" {
    while read -r source options; do
        # shellcheck disable=SC2086 # a list of options
        "$CONVERT" "$MADE/$source.png" $options in.tif
        echo "$source $options"
        reads_alike in.tif
    done <<'LAYOUTS'
rgba16 -define tiff:tile-geometry=16x32 -interlace plane -compress lzw
rgba16 -define tiff:endian=msb -define tiff:rows-per-strip=7 -compress zip
rgb -define tiff:tile-geometry=32x16
rgb -interlace plane -compress rle
rgb -colors 13 -type palette -depth 8
grey -depth 4
grey -depth 2
bilevel -compress fax
bilevel -compress group4
LAYOUTS
    "$CONVERT" "$MADE/grey.png" negative.tif
    exiftool -q -n -PhotometricInterpretation=0 negative.tif
    copy negative.tif out.png
    "$CONVERT" "$MADE/grey.png" -negate negative.png
    same_pixels negative.png out.png
    "$CONVERT" "$MADE/rgb.png" TIFF64:big.tif
    reads_alike big.tif
    "$CONVERT" "$MADE/rgb16.png" -depth 12 twelve.tif
    reads_alike twelve.tif 0.0001
}

@test "TIFF is read in every colour model" {
    "$CONVERT" "$MADE/rgba16.png" -define tiff:alpha=associated associated.tif
    "$CONVERT" "$MADE/rgb.png" -colorspace ycbcr -compress jpeg -quality 95 jpeg.tif
    ff -i "$MADE/rgb.png" -vf scale=out_range=pc -pix_fmt yuv444p -color_range pc ycbcr.tif
    for pair in associated:rgba16:0.001 jpeg:rgb:0.03 ycbcr:rgb:0.05; do
        IFS=: read -r name source limit <<<"$pair"
        copy "$name.tif" out.png
        look_alike "$MADE/$source.png" out.png "$limit"
    done
    for depth in 16 32 64; do
        "$CONVERT" "$MADE/rgb16.png" -define quantum:format=floating-point -depth $depth \
            -compress zip float.tif
        run "$SEAMCARVE" -f -w 100% float.tif out.png
        warned "floating-point samples become 16-bit ones"
        look_alike "$MADE/rgb16.png" out.png 0.001
    done
}

@test "Lab is read in each of TIFF's encodings, at each depth and with alpha" {
    "$CONVERT" xc:white 'xc:rgb(128,128,128)' xc:black 'xc:rgb(200,60,40)' 'xc:rgb(60,160,90)' \
        'xc:rgb(70,90,200)' +append PNG24:wanted.png
    for kind in {cie,icc,itu}-8:0.007 {cie,icc,itu}-16:0.002; do
        colour_parts lab "${kind%:*}" >in.tif
        copy in.tif out.png
        look_alike wanted.png out.png "${kind#*:}"
    done
    "$CONVERT" "$MADE/rgba16.png" -colorspace lab -define tiff:tile-geometry=16x32 tiles.tif
    copy tiles.tif out.png
    look_alike "$MADE/rgba16.png" out.png 0.02
    colour_parts lab lightness-8 >in.tif
    copy in.tif out.png
    [[ $(describe out.png '%[hex:p{0,0}] %[hex:p{1,0}]') == "FFFFFF 808080" ]]
    "$CONVERT" wanted.png -colorspace lab -define quantum:format=floating-point -depth 32 \
        -compress zip float.tif
    run "$SEAMCARVE" -f -w 100% float.tif out.png
    failed_with 1 "float.tif: TIFF in floating-point Lab is not supported"
}

@test "inks without a profile get the colours that they print" {
    "$CONVERT" -size 8x8 'xc:cmyk(0,0,0,0)' 'xc:cmyk(255,0,0,0)' 'xc:cmyk(0,255,0,0)' 'xc:cmyk(0,0,255,0)' \
        'xc:cmyk(0,0,0,255)' 'xc:cmyk(255,0,255,0)' 'xc:cmyk(128,128,0,0)' 'xc:cmyk(0,0,0,128)' \
        +append -depth 8 -write in.tif -quality 100 -write in.jpg \
        -alpha set -channel A -evaluate set 50% +channel -depth 16 alpha.tif
    "$CONVERT" -size 8x8 xc:white 'xc:#00a8e8' 'xc:#e80088' 'xc:#fff000' 'xc:#202020' 'xc:#00a050' \
        'xc:#8880b8' 'xc:#989898' +append -write wanted.png \
        -alpha set -channel A -evaluate set 50% +channel alpha.png
    for pair in in.jpg:wanted.png in.tif:wanted.png alpha.tif:alpha.png; do
        copy "${pair%:*}" out.png
        look_alike "${pair#*:}" out.png 0.015
    done
}

@test "a 12-bit JPEG with subsampled chroma keeps its colours" {
    colour_parts jpeg 64,128,192 >in.jpg
    copy in.jpg out.png
    "$CONVERT" -size 16x16 'xc:rgb(64,128,192)' wanted.png
    look_alike wanted.png out.png 0.006
}

@test "further pages and pictures get one warning" {
    for format in tif heic; do
        "$CONVERT" "$MADE/rgb.png" "$MADE/grey.png" "$MADE/grey.png" "pages.$format"
        run "$SEAMCARVE" -f -w 100% "pages.$format" out.png
        warned "left out: further pictures"
        look_alike "$MADE/rgb.png" out.png 0.03
    done
}

@test "GIF, BMP and PNM are read in their variants" {
    while read -r source file options; do
        # shellcheck disable=SC2086 # a list of options
        "$CONVERT" "$MADE/$source.png" $options "$file"
        reads_alike "${file#*:}" 0.003
    done <<'VARIANTS'
rgb interlaced.gif -interlace line
rgba clear.gif
rgb BMP2:os2.bmp
rgb BMP3:packed.bmp -colors 200 -compress rle
rgb nibbles.bmp -colors 9
bilevel bits.bmp
rgba alpha.bmp
rgb plain.ppm -compress none
bilevel plain.pbm -compress none
rgb16 ten.ppm -depth 10
rgba grey.pam -colorspace gray
rgba16 grey16.pam -colorspace gray
VARIANTS
    copy clear.gif out.gif
    look_alike clear.gif out.gif 0.000001
}

@test "PNM goes by its extension, and says what it loses" {
    run "$SEAMCARVE" -w 100% "$MADE/rgba.png" out.ppm
    warned "ppm cannot hold transparency; flattened on white"
    "$CONVERT" "$MADE/rgba.png" -background white -flatten flat.png
    look_alike flat.png out.ppm 0.003
    run "$SEAMCARVE" -w 100% "$MADE/rgb.png" out.PGM
    warned "pgm holds only greys"
    run "$SEAMCARVE" -w 100% "$MADE/grey.png" out.pbm
    warned "pbm holds only black and white"
    copy "$MADE/grey.png" out.pnm
    [[ $(head -qc 2 out.ppm out.PGM out.pbm out.pnm) == P6P5P4P5 ]]
}

@test "lossless JPEG is read exactly" {
    ff -i "$MADE/rgb.png" -c:v ljpeg -pix_fmt bgr24 -f image2 in.jpg
    copy in.jpg out.png
    same_pixels "$MADE/rgb.png" out.png
}

@test "every format goes through pipes, and a full disk is an error" {
    for format in webp avif heic tif gif bmp pnm; do
        "$SEAMCARVE" -w 50 --format $format - - <"$MADE/rgb.png" |
            "$SEAMCARVE" -f -h 40 - out.png
        [[ $(size_of out.png) == 50x40 ]]
        run bash -c '"$@" >/dev/full' - "$SEAMCARVE" -w 50 --format $format "$MADE/rgb.png" -
        failed_with 1 "*No space left on device"
    done
}

@test "a file that is cut short fails, and --salvage carves what decodes" {
    "$CONVERT" "$SAMPLES/rocket.jpg" -strip -resize '160x120!' PNG24:in.png
    for format in webp avif heic gif bmp ppm; do
        copy in.png "in.$format"
    done
    "$CONVERT" in.png -compress none plain.ppm
    # Unlike libtiff, Pillow puts the tags first, so that half of the file is of some use.
    /usr/bin/python3 -c "from PIL import Image; Image.open('in.png').save('in.tif')"
    ff -i in.png -c:v ljpeg -pix_fmt bgr24 -f image2 in.jpg
    for file in in.{webp,avif,heic,gif,bmp,ppm,tif,jpg} plain.ppm; do
        cut_in_half "$file" "half-$file"
        run "$SEAMCARVE" -w 100% "half-$file" out.png
        failed_with 1 "half-$file: *cut short*"
        [[ ! -e out.png ]]
    done
    for file in in.{webp,heic,gif,bmp,ppm,tif,jpg} plain.ppm; do
        run "$SEAMCARVE" -f -w 100% --salvage "half-$file" out.png
        warned "cut short"
        # A BMP starts at the bottom.
        [[ $file == *.bmp ]] && band='[160x16+0+104]' || band='[160x16+0+0]'
        look_alike "in.png$band" "out.png$band" 0.03
    done
}

@test "a size past the limit is refused from the header" {
    for format in webp avif heic tif gif bmp pam; do
        copy "$MADE/rgb.png" "in.$format"
        run "$SEAMCARVE" -w 10 --max-pixels 3000 "in.$format" out.png
        # A HEIC is coded at a padded size, all of which would be decoded.
        [[ $format == heic ]] && size=$(exiftool -s3 -ImageSpatialExtent in.heic) || size=67x45
        failed_with 1 "*$size is more than 3000 pixels*"
    done
    printf 'P6 60000 60000 255\n...' >huge.ppm
    run "$SEAMCARVE" -w 10 huge.ppm out.png
    failed_with 1 "*60000x60000 is more than*"
    "$CONVERT" "$MADE/bilevel.png" -define tiff:tile-geometry=4096x16 wide-tiles.tif
    run "$SEAMCARVE" -w 10 wide-tiles.tif out.png
    failed_with 1 "*tiles of 4096x16 in a 67x45 picture"
}
