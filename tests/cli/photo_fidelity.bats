#!/usr/bin/env bats
# A photo looks as a viewer showed it, keeps its credit, and loses nothing in silence.

load helpers
load photo_helpers

levels() {
    describe "$1" '%[fx:round(255*minima.r)] %[fx:round(255*maxima.r)]'
}

@test "IPTC is kept, as XMP where the format has no IPTC" {
    make_photo in.jpg
    tag in.jpg -IPTC:{By-line=Zoë,CopyrightNotice='A&B',Credit=Wire,Keywords=sea,Keywords=pier} \
        -IPTC:{DateCreated=2020:02:03,TimeCreated=04:05:06+01:00} -XMP:Title=Pier
    copy in.jpg 1.tif
    copy 1.tif 2.jpg
    cmp <(exiftool -IPTC:all in.jpg) <(exiftool -IPTC:all -Warning 2.jpg)
    for format in webp png avif jxl; do
        copy in.jpg out.$format
        [ "$(tags out.$format -XMP:{Creator,Rights,Credit,Subject,DateCreated,Title})" = \
            "Zoë A&B Wire sea, pier 2020:02:03 04:05:06+01:00 Pier" ]
    done
    exiftool -b -XMP out.webp | /usr/bin/python3 -c 'import sys, xml.dom.minidom as x; x.parse(sys.stdin)'
    copy in.jpg bare.jpg --strip
    [ -z "$(tags bare.jpg -IPTC:all)" ]
}

@test "IPTC is found in a TIFF and in a PNG, and yields to what XMP says" {
    make_photo in.tif
    make_photo in.png -strip
    for file in in.tif in.png; do
        tag $file -IPTC:{By-line=Old,Credit=Wire} -XMP:Creator=New
        copy $file out.webp
        [ "$(tags out.webp -XMP:Creator -XMP:Credit)" = "New Wire" ]
    done
}

@test "comments and PNG text are kept" {
    make_photo in.jpg -set comment 'Hello <there>'
    previous=in.jpg
    for next in 1.jpg 2.png 3.gif 4.jpg; do
        copy $previous $next
        [ "$(tags $next -Comment)" = 'Hello <there>' ]
        previous=$next
    done
    copy in.jpg out.webp
    [ "$(tags out.webp -XMP:UserComment)" = 'Hello <there>' ]

    make_photo plain.png -strip
    add_chunk plain.png a.png IDAT tEXt "$(hex 'Author\0Zo\xeb')"
    add_chunk a.png b.png IEND iTXt "$(hex 'Title\0\0\0ja\0題\0海')"
    add_chunk b.png in.png IDAT zTXt "$(hex 'Prompt\0\0')789c4b4e2c010002620139"
    copy in.png out.png --keep-private
    pngcheck -q out.png
    [ "$(tags out.png -PNG:{Author,Title-ja,Prompt})" = "Zoë 海 cat" ]
    run -0 "$SEAMCARVE" -f --keep-private -w 100% in.png out.jpg
    warned_once "jpeg cannot hold text such as 'Prompt' (left out)"
    [ "$(tags out.jpg -XMP:Creator -XMP:Title)" = "Zoë 海" ]
}

@test "--strip-private reaches PNG text, and EXIF that is stored as text" {
    make_photo in.jpg
    tag in.jpg -GPSLatitude=12.5 -SerialNumber=Secret -EXIF:Artist=Ada
    make_photo plain.png -strip
    add_chunk plain.png a.png IDAT tEXt \
        "$(hex "Raw profile type exif\\0\\nexif\\n 1\\n$(exiftool -b -EXIF in.jpg | od -An -v -tx1 | tr -d ' ')")"
    add_chunk a.png in.png IDAT tEXt "$(hex 'exif:GPSLongitude\0Secret')"
    copy --keep-private in.png all.png
    [ "$(tags all.png -GPS:GPSLatitude)" = 12.5 ]
    copy in.png out.png --strip-private
    [ "$(tags out.png '-*GPS*' -SerialNumber -Artist)" = Ada ]
    run -1 grep -a Secret out.png
}

@test "the pixel dimensions in EXIF and XMP are those of the result" {
    make_photo in.jpg
    tag in.jpg -{EXIF,XMP}:{ExifImageWidth=97,ExifImageHeight=61} -XMP-tiff:ImageWidth=97 -Orientation#=6
    for format in jpg webp; do
        "$SEAMCARVE" -w 50 in.jpg out.$format
        [ "$(tags out.$format -{EXIF,XMP}:ExifImage{Width,Height} -XMP:ImageWidth)" = "50 97 50 97 50" ]
    done
}

@test "what no format carries is named in the one warning" {
    make_photo plain.jpg
    tag plain.jpg -IPTC:Credit=Wire
    index=4d4d002a000000080001b0020007000000200000001a00000000
    photo_parts segment e2 "$(hex 'MPF\0')$index$(printf '%032d00020002%024d' 0 0)" <plain.jpg |
        photo_parts segment eb "$(hex 'JP\0\1')" | photo_parts segment e5 "$(hex Vendor)" >in.jpg
    run -0 "$SEAMCARVE" -w 100% in.jpg out.bmp
    warned_once "bmp cannot hold IPTC (left out); also left out: further pictures, content credentials, other applications' data"
    run -0 "$SEAMCARVE" -w 100% --strip in.jpg out.jpg
    warned_once ": left out: further pictures"
    make_photo plain.png
    add_chunk plain.png in.png IDAT prVt 00
    run -0 "$SEAMCARVE" -w 100% in.png out.png
    warned_once "left out: other applications' data"
}

@test "a PNG's gamma and range are converted for formats that cannot hold them" {
    "$CONVERT" -size 8x8 'xc:rgb(64,64,64)' -strip PNG24:flat.png
    add_chunk flat.png linear.png IDAT gAMA 000186a0
    for format in gif bmp ppm; do
        run -0 "$SEAMCARVE" -w 100% linear.png out.$format
        warned_once "profile (converted to sRGB)"
        [ "$(levels out.$format)" = "137 137" ]
    done
    "$SEAMCARVE" --ramp --time 0.1 -w 6 linear.png ramp.gif
    [ "$(levels 'ramp.gif[0]')" = "137 137" ]
    add_chunk flat.png narrow.png IDAT cICP 010d0000
    copy narrow.png out.tif
    [ "$(levels out.tif)" = "56 56" ]
}

@test "limited range is expanded, in grey too" {
    "$CONVERT" -size 32x32 'xc:gray(16)' -fill 'gray(235)' -draw 'rectangle 16,0 32,32' -depth 8 gray:in.y
    for layout in gray gray10le; do
        ff -f rawvideo -s 32x32 -pix_fmt gray -i in.y -vf scale=in_range=tv:out_range=tv -pix_fmt $layout \
            -color_range tv -crf 0 -cpu-used 8 in.avif
        copy in.avif out.png
        [ "$(levels out.png)" = "0 255" ]
    done
    ff -f rawvideo -s 32x32 -pix_fmt gray -i in.y -color_range pc -crf 0 -cpu-used 8 full.avif
    copy full.avif out.png
    [ "$(levels out.png)" = "16 235" ]
    ff -f lavfi -i 'color=black:32x32,drawbox=w=16:c=white:t=fill' -frames 1 -c:v ljpeg -strict -1 \
        -pix_fmt yuv444p -f image2 in.jpg
    copy in.jpg out.png
    [ "$(levels out.png)" = "0 255" ]
}

# holds FILE NAME HEX: it has a chunk or box of that name, which starts with those bytes.
holds() {
    [[ $(od -An -v -tx1 "$1" | tr -d ' \n') == *"$(hex "$2")$3"* ]]
}

@test "HDR light levels are kept where there is a place for them, and otherwise named" {
    local red=8a483908 green=21349baa blue=199608fc rest=3d13404202625a0000000032
    "$CONVERT" -size 16x16 'xc:rgb(50.8%,50.8%,50.8%)' -strip PNG48:flat.png
    add_chunk flat.png pq.png IDAT cICP 09100001
    add_chunk pq.png content.png IDAT cLLI 009896800016e360
    add_chunk content.png in.png IDAT mDCV $red$green$blue$rest
    for format in avif heic; do
        "$SEAMCARVE" -q -w 100% --strip in.png out.$format
        holds out.$format clli 03e80096
        holds out.$format mdcv $green$blue$red$rest
        copy out.$format back.png
        holds back.png cLLI 009896800016e360
        holds back.png mDCV $red$green$blue$rest
    done
    for quality in 95 100; do
        run -0 "$SEAMCARVE" -f -w 100% --quality $quality in.png out.jxl
        warned_once "jxl cannot hold HDR light levels other than the peak (left out)"
        copy out.jxl again.jxl
        jxlinfo -v again.jxl | grep -q 'intensity_target: 1000\.'
        copy again.jxl back.png
        holds back.png cLLI 0098968000000000
        look_alike flat.png back.png 0.005
        copy --quality $quality pq.png plain.jxl
        jxlinfo -v plain.jxl | grep -q 'intensity_target: 10000\.'
        copy plain.jxl back.png
        run -1 holds back.png cLLI
    done
    run -0 "$SEAMCARVE" -w 100% in.png out.tif
    warned_once "HDR light levels (left out)"
}

# The size of what is dark, as WxH.
mark_of() {
    "$CONVERT" "$1" -threshold 50% -trim -format %wx%h info:
}

@test "pixels that are not square keep their displayed shape" {
    "$CONVERT" -size 40x20 xc:black -bordercolor white -border 20x10 -strip PNG24:plain.png
    for format in tif jpg png bmp; do
        "$CONVERT" plain.png -units PixelsPerInch -density 200x100 in.$format
    done
    cp plain.png exif.png
    tag exif.png -EXIF:XResolution=200 -EXIF:YResolution=100
    "$CONVERT" plain.png -rotate 90 -units PixelsPerInch -density 100x200 turned.jpg
    tag turned.jpg -Orientation#=6
    "$SEAMCARVE" -w 100% plain.png plain.avif
    # The box with the shape of a pixel takes the place of that with the colour tags.
    perl -0777 -pe 's/colr.{8}/pasp\0\0\0\x01\0\0\0\x02/s' plain.avif >in.avif
    for input in in.{tif,jpg,png,bmp,avif} exif.png turned.jpg; do
        "$SEAMCARVE" -qf -s 60x60 "$input" slot.png
        [ "$(mark_of slot.png)" = 30x30 ]
        "$SEAMCARVE" -qf -a 1:1 --strip "$input" kept.tif
        [ "$(describe kept.tif '%wx%h %[fx:round(resolution.x/resolution.y)]')" = "80x40 2" ]
        "$SEAMCARVE" -qf -w 100% "$input" square.webp
        [ "$(size_of square.webp) $(mark_of square.webp)" = "80x80 40x40" ]
    done
    for options in "-h 40" "-w 40 -h 40" "-a 1:1 --max-size 40x40"; do
        # shellcheck disable=SC2086 # a list of options
        "$SEAMCARVE" -qf $options in.tif square.gif
        [ "$(size_of square.gif) $(mark_of square.gif)" = "40x40 20x20" ]
    done
    "$SEAMCARVE" -q --ramp --time 0+0.1 -w 60 in.tif ramp.mp4
    [ "$(probe ramp.mp4 v stream=sample_aspect_ratio)" = 1:2 ]
    "$CONVERT" plain.png -units PixelsPerInch -density 72x1 mistake.tif
    copy mistake.tif out.ppm -q
    [ "$(size_of out.ppm)" = 80x40 ]
}

@test "a palette picture that gained no colours stays one" {
    for count in 2 4 13 200; do
        make_photo PNG8:in.png -colors $count -strip
        copy in.png out.png
        [ "$(tags out.png -ColorType) $(pixels out.png)" = "3 $(pixels in.png)" ]
        (($(wc -c <out.png) < $(wc -c <in.png) * 11 / 10))
    done
    previous=in.png
    for next in 1.tif 2.bmp 3.gif 4.png; do
        copy $previous $next
        [ "$(describe $next %r) $(pixels $next)" = "PseudoClass sRGB  $(pixels in.png)" ]
        previous=$next
    done
    add_chunk in.png clear.png IDAT tRNS 0080c0
    copy clear.png out.png
    [ "$(tags out.png -ColorType) $(pixels out.png)" = "3 $(pixels clear.png)" ]
    "$SEAMCARVE" -qf -s 90x50 in.png out.png
    [ "$(tags out.png -ColorType)" = 2 ]
}

@test "a TIFF's transparency mask is its alpha" {
    photo_parts tiff mask >in.tif
    copy in.tif out.png
    [ "$(describe out.png '%[fx:p{3,4}.a] %[fx:p{4,4}.a] %[fx:round(255*p{3,4}.r)]')" = "1 0 64" ]
}

@test "the HEIC of iOS 18 is read, with its alpha and its EXIF" {
    make_photo in.png -resize 96x64! -alpha set -channel A -evaluate set 50% +channel -strip
    tag in.png -EXIF:Artist=Ada
    copy in.png plain.heic
    photo_parts tone_map <plain.heic >in.heic
    run -0 "$SEAMCARVE" -w 100% in.heic out.png
    warned_once "left out: an HDR gain map"
    [ "$(pixels out.png)" = "$(pixels in.png)" ]
    [ "$(tags out.png -Artist)" = Ada ]
}

@test "a camera raw file is refused by name, and a TIFF with levels is not" {
    photo_parts tiff dng >DNG
    photo_parts tiff nef >NEF
    printf 'II*\0\20\0\0\0CR\2\0....' >CR2
    printf '\0\0\0\30ftypcrx \0\0\0\1crx isom' >CR3
    printf 'IIRO\10\0\0\0' >ORF
    printf 'IIU\0\30\0\0\0' >RW2
    printf 'FUJIFILMCCD-RAW 0201' >RAF
    for name in DNG NEF CR2 CR3 ORF RW2 RAF; do
        run "$SEAMCARVE" -w 4 $name out.jpg
        failed_with 1 "$name: is a camera raw file ($name)*"
    done
    [ ! -e out.jpg ]
    photo_parts tiff pyramid >in.tif
    copy in.tif out.jpg
}
