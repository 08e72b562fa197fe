#!/usr/bin/env bats
# Interlaced video, whose two fields must never be mixed.

load helpers
load video_helpers

# make_fields FILE ORDER [ffmpeg options]: a dark, reddish top field and a bright, bluish bottom one.
make_fields() {
    ff -f lavfi -i "testsrc2=s=96x64:d=0.2,format=yuv420p,
        geq=lum='p(X,Y)/8+40+150*mod(Y,2)':cb='64+128*mod(Y,2)':cr=128" -vf "setfield=$2" "${@:3}" "$1"
}

# levels FILE FIELD PLANE: the lowest and the highest sample.
levels() {
    ff -i "$1" -vf "extractplanes=$3,field=$2" -f rawvideo - | od -An -v -tu1 -w1 | sort -nu |
        sed -n '1p;$p' | xargs
}

@test "fields stay apart in luma and chroma, whatever is carved and however" {
    make_fields in.y4m tff -field_order tt
    for options in "-w 60" "-h 40" "-w 60 -h 44 --classic" "-h 50 --rigidity 0"; do
        # shellcheck disable=SC2086 # several options
        "$SEAMCARVE" -f $options in.y4m out.y4m
        [ "$(frame_count out.y4m) $(probe out.y4m v stream=field_order)" = "5 tt" ]
        read -r _ top_high < <(levels out.y4m top y)
        read -r bottom_low _ < <(levels out.y4m bottom y)
        ((top_high < 85 && bottom_low > 175))
        [ "$(levels out.y4m top u) $(levels out.y4m bottom u)" = "64 64 192 192" ]
    done
}

@test "interlaced pixels and their order are kept at 100%" {
    for case in "tff tt yuv420p" "bff bb yuv422p10le"; do
        read -r order name layout <<<"$case"
        make_clip in.y4m -an -frames:v 4 -vf "setfield=$order" -field_order "$name" -pix_fmt "$layout" -strict -1
        "$SEAMCARVE" -f -w 100% in.y4m out.y4m
        [ "$(probe out.y4m v stream=field_order)" = "$name" ]
        [ "$(pixels out.y4m)" = "$(pixels in.y4m)" ]
    done
}

@test "interlaced H.264 keeps its frames, times and order" {
    make_fields in.mp4 bff -flags +ildct
    run -0 "$SEAMCARVE" -w 64 --stats in.mp4 out.mp4
    [[ $output =~ \"frames\":\ ?5[,}] ]]
    [ "$(frame_times out.mp4)" = "$(frame_times in.mp4)" ]
    [ "$(probe out.mp4 v frame=interlaced_frame,top_field_first)" = "1 0 1 0 1 0 1 0 1 0" ]
}

@test "a half turn keeps the fields, and a quarter turn keeps the first" {
    make_fields upright.mp4 tff -flags +ildct -crf 5
    for angle in 90 180; do
        ff -display_rotation $angle -i upright.mp4 -c copy $angle.mp4 2>/dev/null ||
            ff -i upright.mp4 -c copy -metadata:s:v rotate=$angle $angle.mp4
    done
    "$SEAMCARVE" -w 100% 180.mp4 180.y4m
    [ "$(probe 180.y4m v stream=field_order)" = bb ]
    [ "$(pixels 180.y4m)" = "$(pixels 180.mp4)" ]
    run -0 "$SEAMCARVE" -w 40 90.mp4 90.y4m
    [[ ${#lines[@]} -eq 1 && $output == *deinterlaced ]]
    [ "$(probe 90.y4m v stream=width,height,field_order)" = "40 96 progressive" ]
    read -r _ high < <(levels 90.y4m top y)
    ((high < 85))
}
