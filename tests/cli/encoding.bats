#!/usr/bin/env bats
# What the encoders keep of a picture: its layout, range, fields and HDR data.

load helpers

# make_video FILE SIZE PIXEL_FORMAT [ffmpeg options]: three frames, with varied alpha if it has any.
make_video() {
    ff -f lavfi -i "testsrc2=s=96x64:r=25:alpha=100,format=rgba,scale=$2,setsar=1,format=$3" \
        -frames:v 3 -strict -1 "${@:4}" "$1"
}

mastering_data() {
    ffprobe -v error -select_streams v -read_intervals %+#1 "-show_$2" "$1" |
        grep -E '^((red|green|blue|white_point)_[xy]|m.._luminance|max_content|max_average)=' |
        awk -F '[=/]' '!seen[$1]++ { print $1, $2 / ($3 ? $3 : 1) }' | sort | xargs
}

make_mastered_clip() {
    make_video "$1" 96x64 yuv420p10le -c:v libx265 -preset ultrafast -color_primaries bt2020 \
        -color_trc smpte2084 -colorspace bt2020nc -x265-params \
        'log-level=none:max-cll=1000,400:master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)'
}

@test "FFV1 returns the same samples at 100%, whatever their layout and at an odd size" {
    for format in yuv420p yuv422p10le yuv444p12le yuva420p bgr0 bgra gbrp10le gbrap16le gray16le; do
        make_video in.mkv 35x19 "$format" -c:v ffv1
        run -0 "$SEAMCARVE" -f -w 100% in.mkv out.mkv
        [ -z "$output" ]
        [ "$(probe out.mkv v stream=pix_fmt)" = "$format" ]
        [ "$(frame_sums out.mkv)" = "$(frame_sums in.mkv)" ]
    done
}

@test "y4m and NUT return the same samples at 100%" {
    for name in yuv420p.y4m yuv422p12le.y4m yuva444p.y4m gray.y4m yuv420p10le.nut yuva420p.nut; do
        make_video "in.$name" 34x19 "${name%.*}" -c:v "$([[ $name = *.nut ]] && echo rawvideo || echo wrapped_avframe)"
        "$SEAMCARVE" -w 100% "in.$name" "out.$name"
        [ "$(frame_sums "out.$name")" = "$(frame_sums "in.$name")" ]
    done
}

@test "a palette source reaches FFV1 unchanged" {
    make_video in.mov 32x20 pal8 -c:v png
    "$SEAMCARVE" -w 100% --codec ffv1 in.mov out.mkv
    [ "$(ff -i out.mkv -pix_fmt rgb24 -f md5 -)" = "$(ff -i in.mov -pix_fmt rgb24 -f md5 -)" ]
    [ "$(probe out.mkv v stream=pix_fmt)" = bgr0 ]
}

@test "a palette's alpha is kept where it can be, and else becomes white with a warning" {
    "$CONVERT" -size 32x20 xc:none -fill red -draw 'rectangle 16,0 31,19' PNG8:0.png
    "$CONVERT" -size 32x20 xc:red PNG8:opaque0.png
    cp 0.png opaque1.png
    ff -i %d.png -c copy in.mov
    [ "$(probe in.mov v stream=pix_fmt)" = pal8 ]
    run -0 "$SEAMCARVE" -w 100% --codec ffv1 in.mov out.mkv
    [ -z "$output" ]
    [ "$(ff -i out.mkv -pix_fmt rgba -f md5 -)" = "$(ff -i in.mov -pix_fmt rgba -f md5 -)" ]

    ff -i opaque%d.png -c copy later.mov
    for input in in.mov later.mov; do
        run "$SEAMCARVE" -f -w 100% "$input" out.y4m
        failed_with 0 '*cannot hold transparency; it becomes white'
        [ "$(ff -i out.y4m -vf crop=2:2:0:0 -pix_fmt gray -f rawvideo - | tail -c 1 | od -An -tu1)" -eq 255 ]
    done
}

@test "lossy codecs keep their depth and subsampling, and an odd size where they can" {
    while read -r encoder format width; do
        make_video in.mkv 96x64 "$format" -c:v "$encoder" -x265-params log-level=none
        run -0 "$SEAMCARVE" -f -w "$width" --preset ultrafast in.mkv out.mkv
        [ -z "$output" ]
        [ "$(probe out.mkv v stream=width,pix_fmt)" = "$width $format" ]
    done <<'END'
libx264 yuv422p10le 70
libx264 yuv444p 71
libx264rgb gbrp 71
libx265 yuv444p12le 71
libvpx-vp9 yuv420p10le 71
END
}

@test "HEVC is written at the widths where x265's CU tree overruns its buffer" {
    for case in 16:yuv420p 34:yuv420p10le 48:yuv420p10le; do
        make_video in.mkv 64x48 "${case#*:}" -c:v ffv1 -frames:v 12
        "$SEAMCARVE" -f -w "${case%:*}" --codec hevc in.mkv out.mp4
        [ "$(summary out.mp4)" = "hevc ${case%:*}x48 12" ]
        grep -aq ' no-cutree ' out.mp4
    done
}

@test "ProRes keeps its profile and its alpha" {
    for case in 0:yuv422p10le 3:yuv422p10le 4:yuva444p10le 5:yuv444p10le; do
        make_video in.mov 96x64 "${case#*:}" -c:v prores_ks -profile:v "${case%:*}"
        "$SEAMCARVE" -f -w 70 in.mov out.mov
        [ "$(probe out.mov v stream=profile,pix_fmt)" = "$(probe in.mov v stream=profile,pix_fmt)" ]
    done
}

@test "VP9 keeps alpha in WebM, and says once that MP4 cannot" {
    make_video in.webm 96x64 yuva420p -c:v libvpx-vp9
    run -0 "$SEAMCARVE" -w 70 in.webm out.webm
    [ -z "$output" ]
    [ "$(ff -c:v libvpx-vp9 -i out.webm -vf alphaextract -f rawvideo - | od -An -j 2000 -N1 -tu1)" -eq 100 ]
    run "$SEAMCARVE" -w 70 in.webm out.mp4
    failed_with 0 "*cannot hold transparency*"
}

@test "full range is kept, or converted with a warning where it cannot be marked" {
    make_video in.avi 96x64 yuvj420p -c:v mjpeg
    ff -i in.avi -frames:v 1 in.png
    for format in mp4 y4m; do
        "$SEAMCARVE" -w 100% in.avi "out.$format"
        [ "$(probe "out.$format" v stream=color_range)" = pc ]
    done
    run "$SEAMCARVE" -w 100% in.avi out.nut
    failed_with 0 "*full range*"
    ff -i out.nut -frames:v 1 out.png
    look_alike in.png out.png 0.01
}

@test "HDR mastering and light levels reach the stream and the container" {
    make_mastered_clip in.mp4
    wanted=$(mastering_data in.mp4 frames)
    [[ $wanted = *"max_average 400 max_content 1000 max_luminance 1000 min_luminance 0.005"* ]]
    for codec in hevc h264; do
        "$SEAMCARVE" -f -w 70 --codec "$codec" --preset ultrafast in.mp4 out.mkv
        [ "$(probe out.mkv v stream=pix_fmt,color_space,color_transfer,color_primaries)" = \
            "yuv420p10le bt2020nc smpte2084 bt2020" ]
        [ "$(mastering_data out.mkv streams)" = "$wanted" ]
    done
    # Without the container, only the encoder's own copy is left. FFmpeg 5.1 reads it only in HEVC.
    ff -i out.mkv -c copy out.h264
    grep -q 'mastering-display=G(13250,34500).*cll=1000,400' out.h264
    "$SEAMCARVE" -w 70 --preset ultrafast in.mp4 out.mp4
    ff -i out.mp4 -c copy out.hevc
    [ "$(mastering_data out.hevc frames)" = "$wanted" ]
}

@test "HDR in a format that cannot hold it is told once" {
    make_mastered_clip in.mp4
    for format in y4m gif; do
        run "$SEAMCARVE" -w 70 in.mp4 "out.$format"
        failed_with 0 "*cannot hold*HDR*"
    done
}

@test "the loss of HDR10+ is named" {
    make_mastered_clip plain.hevc
    /usr/bin/python3 "$ROOT/tests/cli/video_parts.py" hdr10_plus plain.hevc in.hevc
    [[ $(ffprobe -v error -show_frames in.hevc) == *HDR10+* ]]
    run "$SEAMCARVE" -w 70 --preset ultrafast in.hevc out.mp4
    failed_with 0 "*left out of the mp4: HDR10+ data"
}

@test "interlaced video keeps its field order" {
    while read -r name encoder format order flags; do
        make_video "in.$name" 96x64 "$format" -vf "setfield=$order" -flags +ildct -c:v "$encoder"
        run -0 "$SEAMCARVE" -w 70 "in.$name" "out.$name"
        [ -z "$output" ]
        [ "$(probe "out.$name" v frame=interlaced_frame,top_field_first)" = "$flags $flags $flags" ]
    done <<'END'
top.mp4 libx264 yuv420p tff 1 1
bottom.mp4 libx264 yuv420p bff 1 0
mov prores_ks yuv422p10le bff 1 0
mkv ffv1 yuv420p tff 1 1
END
    "$SEAMCARVE" -w 70 in.bottom.mp4 out.y4m
    [[ $(head -n 1 out.y4m) = *" Ib "* ]]
    run "$SEAMCARVE" -w 70 in.top.mp4 out.webm
    failed_with 0 "*interlaced*"
}

@test "the shape of a pixel is kept, or an animation is scaled to it" {
    make_video in.mp4 96x64 yuv420p -vf setsar=4/3
    for format in mkv webm y4m nut; do
        "$SEAMCARVE" -w 72 in.mp4 "out.$format"
        [ "$(probe "out.$format" v stream=sample_aspect_ratio)" = 4:3 ]
    done
    for case in 'gif 70x48 -w 70' 'png 64x64 -a 1:1' 'webp 96x64 -w 75%'; do
        read -r format size option value <<<"$case"
        run -0 "$SEAMCARVE" "$option" "$value" in.mp4 "out.$format"
        [ -z "$output" ]
        [ "$(exiftool -T -ImageSize "out.$format")" = "$size" ]
    done
}

@test "y4m says once that it evens out a varying frame rate" {
    make_video in.mkv 96x64 yuv420p -vf 'setpts=(N+30*gt(N\,1))/25/TB' -vsync passthrough
    run "$SEAMCARVE" -w 70 in.mkv out.y4m
    failed_with 0 "*varying frame rate*"
}
