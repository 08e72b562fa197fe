#!/usr/bin/env bats
# A video looks as a player would show it, in any encoder, and nothing in its frames is lost unsaid.

load helpers
load video_helpers

add_part() {
    /usr/bin/python3 "$ROOT/tests/cli/video_parts.py" "$@"
}

# pixel_is FILE X:Y "R G B [A]" TOLERANCE [input options]: in its last frame, by its own tags.
pixel_is() {
    local shown
    shown=$(ff "${@:5}" -i "$1" -vf "scale=flags=accurate_rnd+full_chroma_int,format=rgba,crop=1:1:$2" \
        -f rawvideo - | tail -c 4 | od -An -tu1)
    echo "$1: $shown, wanted $3"
    awk -v shown="$shown" -v wanted="$3" -v limit="$4" 'BEGIN {
        if (split(shown, a) != 4) exit 1
        for (i = split(wanted, b); i; i--) if (a[i] - b[i] > limit || b[i] - a[i] > limit) exit 1 }'
}

# flat FILE SIZE FILTERS [ffmpeg options]: two frames of the green 32 192 64.
flat() {
    ff -f lavfi -i "color=0x20c040:$2:d=0.08,format=gbrp" -vf "$3" "${@:4}" "$1"
}

# The size of what is white in the last frame.
white_size() {
    ff -i "$1" -update 1 last.png
    "$CONVERT" last.png -colorspace gray -threshold 78% -format %@ info: | cut -d+ -f1
}

# square SIZE BOX [FILTER]: a bare stream of ten frames with a white box in the middle.
square() {
    ff -f lavfi -i "color=gray:$1:d=0.4,drawbox=(iw-w)/2:(ih-h)/2:$2:white:fill${3:+,$3}" \
        -preset ultrafast -f h264 -
}

@test "the older encoders keep uneven times, and a rate that their standard lacks" {
    ff -f lavfi -i testsrc2=s=96x64:r=17:d=0.4 -vf 'setpts=PTS+gte(N\,3)*9' -fps_mode passthrough \
        -video_track_timescale 170000 -preset ultrafast in.mp4
    for codec in mpeg1video mpeg2video mpeg4 mjpeg; do
        run -0 "$SEAMCARVE" -f -w 71 --codec $codec in.mp4 out.mov
        [ -z "$output" ]
        [ "$(summary out.mov)" = "$codec 71x64 7" ]
        [ "$(probe out.mov v packet=pts_time)" = "$(frame_times in.mp4)" ]
    done
}

@test "encoders by name get a size, format and range that they take, and keep the colours" {
    flat in.mkv 264x128 scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -c:v ffv1
    for pair in mjpeg.mp4 mpeg4.mp4 vp8.webm utvideo.mkv dnxhd.mov rawvideo.mov prores_aw.mov; do
        "$SEAMCARVE" -q -w 261 --method crop --codec "${pair%.*}" in.mkv "$pair"
        pixel_is "$pair" 9:9 "32 192 64" 4
    done
    run "$SEAMCARVE" -w 90% --codec vp8 in.mkv out.mov
    failed_with 1 "out.mov: mov cannot hold vp8 video"
}

@test "encoders run with more threads than they take" {
    cc -shared -fPIC -x c - -o cpus.so <<'C'
#define _GNU_SOURCE
#include <sched.h>
int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    CPU_ZERO_S(size, set);
    for (int i = 0; i < 72; i++)
        CPU_SET_S(i, size, set);
    return 0;
}
C
    flat in.mp4 64x64 format=yuv420p -preset ultrafast
    for codec in hevc prores mjpeg; do
        LD_PRELOAD=$PWD/cpus.so ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 \
            "$SEAMCARVE" -f -j 70 -w 48 --codec $codec in.mp4 out.mov
        [ "$(summary out.mov)" = "$codec 48x64 2" ]
    done
}

@test "untagged video has the matrix that players assume for its size, and the result is tagged" {
    local untag=format=yuv420p,setparams=colorspace=unknown
    flat hd.mp4 1280x16 scale=out_color_matrix=bt709,$untag -preset ultrafast
    flat sd.mp4 640x16 scale=out_color_matrix=bt601,$untag -preset ultrafast
    "$SEAMCARVE" -w 64 --method crop hd.mp4 small.mp4
    "$SEAMCARVE" -w 64 --method crop hd.mp4 small.gif
    "$SEAMCARVE" -w 1280 sd.mp4 large.mp4
    [ "$(probe small.mp4 v stream=color_space,color_transfer,color_primaries)" = "bt709 bt709 bt709" ]
    [ "$(probe large.mp4 v stream=color_space)" = smpte170m ]
    for result in small.mp4 small.gif large.mp4; do
        pixel_is $result 9:9 "32 192 64" 4
    done
}

@test "HLG and PQ are tone-mapped for animations and for codecs of 8 bits" {
    local from=tin=iec61966-2-1:pin=bt709:min=gbr:rin=full
    for curve in arib-std-b67 smpte2084; do
        flat in.mkv 32x32 "zscale=$from:t=$curve:p=bt2020:m=bt2020nc:r=limited:npl=203,format=yuv420p10le" \
            -c:v ffv1 -color_trc $curve -color_primaries bt2020 -colorspace bt2020nc
        for format in gif png; do
            run "$SEAMCARVE" -f -w 24 in.mkv out.$format
            failed_with 0 "*cannot hold HDR; it is tone-mapped"
            pixel_is out.$format 9:9 "32 192 64" 8
        done
        run "$SEAMCARVE" -f -w 24 --codec mpeg4 in.mkv out.mkv
        failed_with 0 "*mpeg4 cannot hold HDR; it is tone-mapped"
        [ "$(probe out.mkv v stream=color_space,color_transfer,color_primaries)" = "bt709 bt709 bt709" ]
        pixel_is out.mkv 9:9 "32 192 64" 8
    done
}

@test "a wide gamut, by its tags or its profile, becomes sRGB in a GIF" {
    flat in.mkv 32x32 zscale=tin=iec61966-2-1:pin=bt709:min=gbr:t=iec61966-2-1:p=smpte432:m=gbr \
        -c:v ffv1 -color_primaries smpte432 -color_trc iec61966-2-1
    run -1 pixel_is in.mkv 9:9 "32 192 64" 30
    run -0 "$SEAMCARVE" -w 24 in.mkv out.gif
    [ -z "$output" ]
    pixel_is out.gif 9:9 "32 192 64" 8
}

@test "grey of limited range is expanded wherever it is not marked" {
    for format in gray gray10le; do
        ff -f lavfi -i "color=black:32x16:d=0.08,drawbox=16:0:16:16:white:fill,format=${format/gray/yuv420p}" \
            -vf extractplanes=y -color_range tv -c:v ffv1 in.mkv
        [ "$(probe in.mkv v stream=pix_fmt,color_range)" = "$format tv" ]
        for result in out.png out.nut $([ $format != gray ] || echo out.gif out.mp4); do
            "$SEAMCARVE" -f -w 100% in.mkv "$result"
            pixel_is "$result" 2:8 "0 0 0" 2
            pixel_is "$result" 29:8 "255 255 255" 2
        done
    done
}

@test "MP4's clean aperture is applied, before a turn, unless it lies outside" {
    ff -f lavfi -i testsrc2=s=96x64:d=0.08 -preset ultrafast plain.mp4
    ff -i plain.mp4 -c copy -metadata:s:v rotate=180 turned.mp4
    add_part clap plain.mp4 in.mp4 60 40 -8 6
    "$SEAMCARVE" -w 100% in.mp4 out.y4m
    [ "$(pixels out.y4m)" = "$(pixels plain.mp4 -vf crop=60:40:10:18)" ]
    add_part clap turned.mp4 in.mp4 60 40 -8 6
    "$SEAMCARVE" -f -w 100% in.mp4 out.y4m
    [ "$(pixels out.y4m)" = "$(pixels turned.mp4 -vf crop=60:40:26:6)" ]
    add_part clap plain.mp4 in.mp4 60 40 30 0
    "$SEAMCARVE" -f -w 100% in.mp4 out.y4m
    [ "$(size_of out.y4m)" = 96x64 ]
}

@test "Matroska's crop is applied, also on a pipe, and its display size is of what is left" {
    ff -f lavfi -i sine=d=0.08 -f lavfi -i testsrc2=s=96x64:d=0.08 -map 0 -map 1 -c:a flac \
        -preset ultrafast -f matroska - >plain.mkv
    add_part pixel_crop plain.mkv in.mkv 10 4 6 20 160 40
    "$SEAMCARVE" -w 100% --no-audio in.mkv out.y4m
    [ "$(pixels out.y4m)" = "$(pixels plain.mkv -vf crop=80:40:10:4)" ]
    [ "$(probe out.y4m v stream=sample_aspect_ratio)" = 2:1 ]
    "$SEAMCARVE" -w 100% --no-audio - piped.y4m < <(cat in.mkv)
    cmp out.y4m piped.y4m
}

@test "a recording that turns, or changes the shape of its pixels, is not stretched" {
    { square 128x64 32:32 && square 64x128 32:32; } >size.h264
    { square 128x64 32:32 && square 128x64 32:16 setsar=1/2; } >pixels.h264
    square 128x64 64:32 | ff -i - -c copy -bsf h264_metadata=display_orientation=insert:rotate=90 late.h264
    { square 128x64 32:32 && cat late.h264; } >turn.h264
    for pair in size:16x16 pixels:16x16 turn:16x32; do
        ff -probesize 32 -i "${pair%:*}.h264" -c copy in.avi
        run "$SEAMCARVE" -f -w 100% in.avi out.y4m
        failed_with 0 "*changes to *between black bars in 128x64 first"
        [ "$(white_size out.y4m)" = "${pair#*:}" ]
        pixel_is out.y4m 2:2 "0 0 0" 0
    done
}

@test "closed captions are kept by the encoders that can, and else named" {
    ff -f lavfi -i testsrc2=s=96x64:r=30:d=0.4 -bf 0 plain.m2v
    add_part captions plain.m2v in.m2v
    for codec in h264 mpeg2video; do
        run -0 "$SEAMCARVE" -f -w 72 --crop 91x60+1+1 --codec $codec in.m2v out.mp4
        [ -z "$output" ]
        ff -f lavfi -i 'movie=out.mp4[out0+subcc]' -map 0:s -f srt - | grep 'HELLO!'
    done
    for result in out.webm out.gif; do
        run "$SEAMCARVE" -w 72 in.m2v $result
        failed_with 0 "*closed captions; they are left out"
    done
}

@test "transparency chooses a codec that holds it, unless nothing is transparent" {
    local half='format=rgba,geq=r=32:g=192:b=64:a=if(lt(X\,16)\,100\,255)'
    flat qtrle.mov 32x32 "$half" -c:v qtrle
    flat png.mov 32x32 "$half" -c:v png
    flat in.nut 32x32 "$half" -c:v rawvideo
    flat opaque.nut 32x32 format=rgba -c:v rawvideo
    local input result codec decoder
    while read -r input result codec decoder; do
        run -0 "$SEAMCARVE" -f -w 100% "$input" "$result"
        [[ -z $output && $(codecs "$result") == "$codec" ]]
        pixel_is "$result" 4:4 "32 192 64 100" 5 -c:v "${decoder:-$codec}"
    done <<'CASES'
qtrle.mov out.mov qtrle
png.mov out.mov png
in.nut out.mov prores
png.mov out.mkv vp9 libvpx-vp9
CASES
    "$SEAMCARVE" -w 100% --codec vp8 png.mov vp8.webm
    "$SEAMCARVE" -w 100% vp8.webm vp9.webm
    pixel_is vp9.webm 4:4 "32 192 64 100" 5 -c:v libvpx-vp9
    "$SEAMCARVE" -f -w 100% opaque.nut out.mkv
    [ "$(codecs out.mkv)" = h264 ]
}

@test "an animated AVIF keeps the transparency of its second track" {
    ff -f lavfi -i color=0x20c040:32x32:d=0.12 -f lavfi -i 'color=s=32x32:d=0.12,format=gray,geq=50+50*N' \
        -map 0 -map 1 -color_range:1 pc -cpu-used 8 in.avif
    for result in out.png out.mov; do
        run -0 "$SEAMCARVE" -w 24 in.avif $result
        [ -z "$output" ]
        pixel_is $result 4:4 "32 192 64 150" 5
    done
}

@test "a layer of HEVC that is not decoded is named" {
    flat plain.hevc 32x32 format=yuv420p -frames:v 1 -preset ultrafast -x265-params log-level=none
    add_part second_layer plain.hevc in.hevc
    for input in in.ts in.mov; do
        ff -f hevc -i in.hevc -c copy -bsf setts=ts=N $input
        run "$SEAMCARVE" -f -w 24 $input out.y4m
        failed_with 0 "*left out*second layer*transparency*"
    done
}

@test "Dolby Vision that has no ordinary picture inside is refused by its record" {
    make_clip plain.mp4 -an -frames:v 2
    # The record takes the place of the box of bit rates.
    perl -0777 -pe 's/btrt.{5}/dvcC\x01\x00\x0a\x35\x00/s' plain.mp4 >5.mp4
    perl -0777 -pe 's/btrt.{5}/dvcC\x01\x00\x10\x35\x10/s' plain.mp4 >8.mp4
    run "$SEAMCARVE" -w 100% 5.mp4 out.mp4
    failed_with 1 '5.mp4: is Dolby Vision with no ordinary picture*'
    [ ! -e out.mp4 ]
    "$SEAMCARVE" -w 100% 8.mp4 out.mp4
}

@test "corpus: Dolby Vision profile 5 is refused by its frames where the record is lost" {
    need_corpus
    for profile in 5 8; do
        ff -i "$CORPUS/reports/dolby_vision_$profile.mp4" -frames:v 1 -an -c copy $profile.hevc
    done
    run "$SEAMCARVE" -w 100% --format null 5.hevc -
    failed_with 1 '5.hevc: is Dolby Vision with no ordinary picture*'
    "$SEAMCARVE" -w 100% --format null 8.hevc -
}

@test "a still of an HDR video says that it is tone-mapped, and has the video's 10 bits" {
    ff -f lavfi -i testsrc2=s=64x48:r=5:d=0.4 -pix_fmt yuv420p10le -c:v ffv1 \
        -vf setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc in.mkv
    run -0 "$SEAMCARVE" -w 100% in.mkv out.avif
    [[ $output == *"tone-mapped to sRGB"* && $output != *bits* ]]
}

@test "the pixel shape of a GIF or an APNG counts" {
    for frames in 1 3; do
        ff -f lavfi -i testsrc2=s=48x32,setsar=2 -frames:v $frames $frames.gif
    done
    ff -f lavfi -i testsrc2=s=48x32 -frames:v 3 -f apng 3.png
    exiftool -q -overwrite_original -PixelsPerUnitX=1 -PixelsPerUnitY=2 3.png
    for input in 1.gif 3.gif 3.png; do
        "$SEAMCARVE" -fq -w 100% $input out.gif
        [ "$(size_of out.gif)" = 96x32 ]
    done
    "$SEAMCARVE" -w 100% 3.png out.png
    [ "$(size_of out.png) $(exiftool -T -PixelsPerUnitY out.png)" = "96x32 -" ]
    "$SEAMCARVE" -w 100% 3.gif out.mp4
    [ "$(probe out.mp4 v stream=sample_aspect_ratio)" = 2:1 ]
}
