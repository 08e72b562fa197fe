#!/usr/bin/env bats
# What a photo carries beside its pixels, written and read with ExifTool and ImageMagick.

load helpers
load photo_helpers

# to_srgb IN OUT: the colours that a viewer shows.
to_srgb() {
    make_profile srgb.icc srgb
    "$CONVERT" "$1" -profile srgb.icc -strip "$2"
}

@test "profile, EXIF, XMP and density survive from format to format" {
    make_profile wide.icc
    make_photo in.jpg -profile wide.icc -units PixelsPerInch -density 300x150
    tag in.jpg -EXIF:Artist=Ada -GPSLatitude=12.5 -XMP:Title=Pier -Orientation#=6
    "$SEAMCARVE" --keep-private -w 50 in.jpg out.png
    "$SEAMCARVE" --keep-private -w 40 out.png out.jpg
    pngcheck -q out.png
    for out in out.png out.jpg; do
        [ "$(tags $out -EXIF:Artist -GPS:GPSLatitude -XMP:Title -Orientation)" = "Ada 12.5 Pier 1" ]
        exiftool -b -ICC_Profile $out | cmp - wide.icc
    done
    [ "$(tags out.png -PixelsPerUnitX -PixelsPerUnitY)" = "5906 11811" ]
    [ "$(tags out.jpg -JFIF:XResolution -JFIF:YResolution)" = "150 300" ]
}

@test "what described the old pixels is gone" {
    make_photo in.jpg
    make_photo thumbnail.jpg -resize 16x
    cat >packet.xmp <<'XMP'
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/"
  xmlns:Container="http://ns.google.com/photos/1.0/container/" xmlns:tiff="http://ns.adobe.com/tiff/1.0/"
  hdrgm:Version="1.0" tiff:Orientation='6' tiff:Make="a tiff:Orientation">
<Container:Directory><rdf:Seq><rdf:li>GainMap</rdf:li><rdf:li/></rdf:Seq></Container:Directory>
<tiff:ImageWidth>97</tiff:ImageWidth><tiff:Model>Box</tiff:Model>
</rdf:Description></rdf:RDF></x:xmpmeta>
XMP
    tag in.jpg '-XMP<=packet.xmp' '-ThumbnailImage<=thumbnail.jpg' -EXIF:Artist=Ada \
        -EXIF:SubjectArea='10 10'
    local stale=(-ThumbnailLength -SubjectArea -XMP:Orientation)
    [ "$(tags in.jpg "${stale[@]}" | wc -w)" = 4 ]
    "$SEAMCARVE" --keep-private -w 50 in.jpg out.jpg
    [ "$(tags out.jpg "${stale[@]}" -Warning -Artist -Make -Model)" = "Ada a tiff:Orientation Box" ]
    run -1 grep -aE 'hdrgm|GainMap' out.jpg
}

@test "--strip leaves only a profile, and only one that is not sRGB" {
    for kind in wide srgb; do
        make_profile $kind.icc $kind
        make_photo $kind.jpg -profile $kind.icc
        tag $kind.jpg -EXIF:Artist=Ada -XMP:Title=Pier -Orientation#=6
        "$SEAMCARVE" --strip -w 50 $kind.jpg ${kind}_out.jpg
        [ "$(tags ${kind}_out.jpg -EXIF:all -XMP:all -ImageHeight)" = 97 ]
    done
    exiftool -b -ICC_Profile wide_out.jpg | cmp - wide.icc
    [ -z "$(tags srgb_out.jpg -ICC_Profile:all)" ]
}

@test "--strip keeps the Adobe RGB that a camera noted in EXIF" {
    make_photo in.jpg
    tag in.jpg -EXIF:ColorSpace#=65535 -InteropIndex#=R03
    "$SEAMCARVE" --strip -w 50 in.jpg out.jpg
    [[ $(tags out.jpg -RedMatrixColumn) == 0.609* ]]
}

@test "a format without profiles gets sRGB, and one warning for all that it loses" {
    make_profile wide.icc
    make_photo in.png -profile wide.icc
    tag in.png -EXIF:Artist=Ada
    to_srgb in.png wanted.png
    run -0 "$SEAMCARVE" -w 100% in.png out.ppm
    warned_once "cannot hold the colour profile (converted to sRGB) or EXIF (left out)"
    look_alike wanted.png out.ppm 0.004
}

@test "an sRGB profile is no reason to touch the pixels" {
    make_profile srgb.icc srgb
    make_photo in.png -profile srgb.icc
    run -0 "$SEAMCARVE" -w 100% in.png out.ppm
    [ -z "$output" ]
    [ "$(pixels out.ppm)" = "$(pixels in.png)" ]
}

@test "inks are converted through their profile, which is then dropped" {
    make_profile cmyk.icc cmyk
    make_photo in.jpg -colorspace CMYK -quality 98
    tag in.jpg '-ICC_Profile<=cmyk.icc'
    to_srgb in.jpg wanted.png
    "$SEAMCARVE" -w 100% in.jpg out.png
    look_alike wanted.png out.png 0.01
    [ -z "$(tags out.png -ICC_Profile:all)" ]
}

@test "grey pixels keep a grey profile, and lose one for RGB" {
    for kind in grey wide; do
        make_profile $kind.icc $kind
        make_photo $kind.jpg -colorspace Gray
        tag $kind.jpg "-ICC_Profile<=$kind.icc"
        "$SEAMCARVE" -w 50 $kind.jpg ${kind}_out.jpg
    done
    exiftool -b -ICC_Profile grey_out.jpg | cmp - grey.icc
    [ -z "$(tags wide_out.jpg -ICC_Profile:all)" ]
}

@test "a PNG's code points and gamma become a profile in a JPEG" {
    make_photo plain.png -strip
    add_chunk plain.png p3.png IDAT cICP 0c0d0001
    "$SEAMCARVE" -w 50 p3.png out.png
    [ "$(tags out.png -ColorPrimaries -TransferCharacteristics)" = "12 13" ]
    "$SEAMCARVE" -w 50 p3.png p3.jpg
    [[ $(tags p3.jpg -RedMatrixColumn) == 0.515* ]]

    "$CONVERT" -size 8x8 'xc:rgb(60,60,60)' -strip PNG24:flat.png
    add_chunk flat.png linear.png IDAT gAMA 000186a0
    "$SEAMCARVE" -w 100% linear.png linear.jpg
    to_srgb linear.jpg shown.png
    [ "$(describe shown.png '%[fx:round(255*mean)]')" = 133 ]
}

@test "HDR is tone-mapped for a JPEG" {
    # In PQ this is 100 nits, half of the reference white.
    "$CONVERT" -size 8x8 'xc:rgb(50.8%,50.8%,50.8%)' -strip PNG48:flat.png
    add_chunk flat.png in.png IDAT cICP 09100001
    run -0 "$SEAMCARVE" -w 100% in.png out.jpg
    warned_once "HDR (tone-mapped to sRGB)*"
    [[ $(describe out.jpg '%[fx:round(255*mean)]') == 18[5-7] ]]
}

# bats test_tags=unsanitized
@test "corpus: makers' notes stay readable, and a gain map goes" {
    need_corpus
    for name in camera_nikon_e950 sub440_panasonic iphone_display_p3; do
        "$SEAMCARVE" --keep-private -f -w 90% "$CORPUS/formats/jpeg/$name.jpg" out.jpg
        notes=$(exiftool -MakerNotes:all -Warning "$CORPUS/formats/jpeg/$name.jpg")
        [ -n "$notes" ]
        [ "$(exiftool -MakerNotes:all -Warning -MPF:all out.jpg)" = "$notes" ]
    done
}
