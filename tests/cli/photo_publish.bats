#!/usr/bin/env bats
# The options that make a photo ready for the web: --max-bytes, --progressive and --strip-private.

load helpers
load photo_helpers

bytes_in() {
    wc -c <"$1"
}

@test "--max-bytes gives the best quality that fits, metadata included" {
    make_photo in.jpg -attenuate 0.6 +noise gaussian -quality 98
    exiftool -q -overwrite_original -EXIF:Artist="$(printf 'Ada%.0s' {1..200})" in.jpg
    for format in jpg webp avif heic jxl; do
        "$SEAMCARVE" -w 100% --quality 95 in.jpg large.$format
        limit=$(($(bytes_in large.$format) / 2))
        run -0 "$SEAMCARVE" -v -w 100% --quality 95 --max-bytes $limit in.jpg out.$format
        [[ $output =~ quality\ ([0-9]+)\ fits.*\(([0-9]+)\ encodes ]]
        quality=${BASH_REMATCH[1]}
        ((BASH_REMATCH[2] <= 8 && $(bytes_in out.$format) <= limit))
        "$SEAMCARVE" -w 100% --quality $((quality + 1)) --max-bytes 1M in.jpg next.$format
        (($(bytes_in next.$format) > limit))
        [[ $(tags out.$format -Artist) == AdaAda* ]]
    done
}

@test "--max-bytes never raises the quality, and makes a lossless source lossy only if it must" {
    make_photo in.jpg -quality 40
    "$SEAMCARVE" -w 50 in.jpg free.jpg
    "$SEAMCARVE" -w 50 --max-bytes 1M in.jpg roomy.jpg
    [ "$(pixels roomy.jpg)" = "$(pixels free.jpg)" ]
    "$SEAMCARVE" -w 50 --max-bytes $(($(bytes_in roomy.jpg) - 1)) in.jpg tight.jpg
    [[ $(describe tight.jpg %Q) == 3? ]]
    make_photo in.png -strip
    "$SEAMCARVE" -w 100% --max-bytes 1M in.png roomy.webp
    [ "$(pixels roomy.webp)" = "$(pixels in.png)" ]
    "$SEAMCARVE" -w 100% --max-bytes 2000 in.png tight.webp
    (($(bytes_in tight.webp) <= 2000))
}

@test "--max-bytes that cannot be met is an error, and leaves no file" {
    make_photo in.jpg
    run "$SEAMCARVE" -w 50 --max-bytes 100 in.jpg out.jpg
    failed_with 1 "out.jpg: does not fit in 100 bytes: *a smaller size"
    exiftool -q -overwrite_original -EXIF:Artist="$(printf 'Ada%.0s' {1..900})" in.jpg
    run "$SEAMCARVE" -w 50 --max-bytes 2000 in.jpg out.webp
    failed_with 1 "out.webp: does not fit in 2000 bytes: *--strip"
    run ! "$SEAMCARVE" -w 50 --max-bytes 1M in.jpg out.png
    [[ $output == *--max-bytes*png* ]]
    [ "$(ls -A)" = in.jpg ]
}

@test "--progressive changes the order of a JPEG's data, and none of its pixels" {
    make_photo in.jpg -resize '700x420!'
    "$SEAMCARVE" -w 650 in.jpg plain.jpg
    "$SEAMCARVE" -w 650 --progressive in.jpg out.jpg
    [ "$(tags plain.jpg -EncodingProcess) $(tags out.jpg -EncodingProcess)" = "0 2" ]
    [ "$(pixels out.jpg)" = "$(pixels plain.jpg)" ]
}

@test "--strip-private drops places, serial numbers and owners, and keeps the credit" {
    make_photo in.jpg
    exiftool -q -overwrite_original -EXIF:GPSLatitude=12.5 -XMP:GPSLongitude=7.25 \
        -{EXIF,XMP-aux,XMP-exifEX}:{SerialNumber,LensSerialNumber,OwnerName}=Secret \
        -{XMP,IPTC}:City=Secret -IPTC:Sub-location=Secret -XMP:LocationShownCity=Secret \
        -XMP-drone-dji:GPSLatitude=3 -EXIF:{Artist,Copyright}=Ada -XMP-xmpRights:Owner=Ada \
        -XMP:CreatorCity=Ada in.jpg
    for format in jpg png webp tif; do
        "$SEAMCARVE" -w 50 --strip-private in.jpg out.$format
        run -1 grep -a Secret out.$format
        [ -z "$(tags out.$format '-GPS*')" ]
        [ "$(tags out.$format -EXIF:{Artist,Copyright} -XMP:{Owner,CreatorCity})" = "Ada Ada Ada Ada" ]
    done
}

# bats test_tags=unsanitized
@test "corpus: --strip-private drops makers' notes" {
    need_corpus
    "$SEAMCARVE" -w 90% --strip-private "$CORPUS/formats/jpeg/sub440_panasonic.jpg" out.jpg
    [ "$(tags out.jpg -MakerNotes:all -Warning -Make)" = Panasonic ]
}

@test "--strip-private drops a video's place and device, and keeps its credit" {
    make_clip in.mov -t 0.2 -movflags use_metadata_tags -metadata location=+12.5+007.2/ \
        -metadata com.apple.quicktime.location.ISO6709=Secret -metadata make=Secret \
        -metadata com.apple.quicktime.model=Secret -metadata copyright=Ada
    "$SEAMCARVE" -w 80 --keep-private in.mov all.mkv
    grep -aq Secret all.mkv
    for format in mkv mp4; do
        "$SEAMCARVE" -w 80 --strip-private in.mov out.$format
        ffprobe -v error -show_entries format_tags out.$format >found
        run -1 grep -iE 'secret|location' found
        grep -qi copyright=Ada found
    done
}
