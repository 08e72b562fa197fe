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

# make_noisy FILE [ffmpeg options]: 10 frames of 96x64, whose fields have nothing in common.
make_noisy() {
    ff -f lavfi -i testsrc2=s=96x64:r=20:d=1,noise=alls=60:allf=t -vf interlace=lowpass=off "${@:2}" "$1"
}

# has_region OUTPUT: each frame has the luma of in.y4m's 20x12+40+24, in rows of the same fields.
has_region() {
    ff -i in.y4m -vf extractplanes=y,crop=20:12:40:24 -f rawvideo region.raw
    ff -i "$1" -vf extractplanes=y -f rawvideo out.raw
    /usr/bin/python3 - "$(size_of "$1")" <<'END'
import sys
w, h = map(int, sys.argv[1].split("x"))
region, out = open("region.raw", "rb").read(), open("out.raw", "rb").read()
assert len(out) == 10 * w * h
for n in range(10):
    rows = [region[(12 * n + y) * 20 :][:20] for y in range(12)]
    at = out.find(rows[0], n * w * h)
    assert at >= 0 and at // w % 2 == 0, n
    assert rows == [out[at + y * w :][:20] for y in range(12)], n
END
}

@test "a protected region is copied with both fields in the same place, whatever is carved and however" {
    for layout in yuv420p yuv422p; do
        make_noisy in.y4m -pix_fmt $layout
        for options in --classic '--classic --temporal=steady' --temporal=off --temporal=live --method=warp; do
            # shellcheck disable=SC2086 # several options
            "$SEAMCARVE" -fq --protect 20x12+40+24 -w 70 -h 46 $options in.y4m out.y4m
            has_region out.y4m
        done
    done
}

@test "an interlaced frame has one map, which carves both its fields, at every size" {
    make_noisy in.y4m -pix_fmt yuv420p
    for look in --classic --method=seams; do
        "$SEAMCARVE" -fq $look -w 60,80 --save-map in.map -o '{w}.y4m' in.y4m
        [ "$(grep -ao SCMAP in.map | wc -l)" = 10 ]
        for width in 60 80; do
            "$SEAMCARVE" -fq -w $width --use-map in.map in.y4m mapped.y4m
            cmp mapped.y4m $width.y4m
        done
        for field in top bottom; do
            ff -i in.y4m -vf "field=$field,scale=iw:2*ih:flags=neighbor,setfield=prog" alone.y4m
            "$SEAMCARVE" -fq -w 60 --use-map in.map alone.y4m mapped.y4m
            [ "$(pixels mapped.y4m -vf extractplanes=y,field=$field)" = "$(pixels 60.y4m -vf extractplanes=y,field=$field)" ]
        done
    done
}

@test "a mask, or maps, for each field remove what moves between the two" {
    for clip in gray:moving.mkv black:mask.mkv; do
        ff -f lavfi -i "color=${clip%:*}:s=96x32:r=20:d=0.5" -f lavfi -i color=white:s=8x32:r=20:d=0.5 \
            -filter_complex "overlay=x='8*round(20*t)+8'" -c:v ffv1 "${clip#*:}"
    done
    ff -i moving.mkv -vf interlace=lowpass=off in.y4m
    "$SEAMCARVE" --remove mask.mkv in.y4m out.y4m
    [ "$(size_of out.y4m) $(levels out.y4m top y) $(levels out.y4m bottom y)" = '80x32 126 126 126 126' ]
    "$SEAMCARVE" -w 64 --save-map fields.map moving.mkv fields.y4m
    run -0 "$SEAMCARVE" -f -w 64 --use-map fields.map - out.y4m < <(cat in.y4m)
    [ "$output$(frame_count out.y4m)" = 5 ]
}
