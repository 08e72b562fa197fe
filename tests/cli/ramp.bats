#!/usr/bin/env bats
# --ramp, on video and on a photo.

load helpers
load video_helpers

# A photo, and a clip that shows it for five frames, so that frames differ only by the ramp.
setup_file() {
    export PHOTO=$BATS_FILE_TMPDIR/photo.png CLIP=$BATS_FILE_TMPDIR/clip.mkv
    ff -f lavfi -i testsrc2=s=40x24,noise=alls=30 -frames:v 1 "$PHOTO"
    ff -loop 1 -r 10 -i "$PHOTO" -f lavfi -i sine=r=8000 -t 0.5 -pix_fmt yuv444p -c:v ffv1 -c:a pcm_s16le "$CLIP"
}

# One line for each frame.
frame_sums() {
    ff -i "$1" -map 0:v:0 -fps_mode passthrough "${@:2}" -f framemd5 - | awk '!/^#/ { print $NF }'
}

@test "frames go in even steps from untouched to what --scale-back gives" {
    "$SEAMCARVE" --classic -w 20 --ramp "$CLIP" out.mkv
    [ "$(summary out.mkv)" = "ffv1 40x24 5 pcm_s16le" ]
    mapfile -t ramp < <(frame_sums out.mkv)
    [ "${ramp[0]}" = "$(frame_sums "$CLIP" -frames:v 1)" ]
    for frame in 1 3 4; do
        "$SEAMCARVE" -f --classic -w $((40 - 5 * frame)) --scale-back --time 0.1 "$CLIP" step.mkv
        [ "${ramp[frame]}" = "$(frame_sums step.mkv)" ]
    done
}

@test "the default look ramps too, on both axes, and leaves time and sound alone" {
    "$SEAMCARVE" -w 50% -h 150% --ramp "$CLIP" out.mkv
    "$SEAMCARVE" -w 50% -h 150% --scale-back "$CLIP" full.mkv
    frame_sums out.mkv >sums
    [ "$(sort -u sums | wc -l)" = 5 ]
    [ "$(head -n 1 sums)" = "$(frame_sums "$CLIP" -frames:v 1)" ]
    [ "$(tail -n 1 sums)" = "$(frame_sums full.mkv | tail -n 1)" ]
    [ "$(frame_times out.mkv)" = "$(frame_times "$CLIP")" ]
    [ "$(sound_packets out.mkv)" = "$(sound_packets "$CLIP")" ]
}

@test "the ramp spans the part that --time chooses, and neither a late start nor longer sound" {
    "$SEAMCARVE" --classic -w 20 --ramp "$CLIP" whole.mkv
    local wanted
    wanted=$(frame_sums whole.mkv)
    ff -stream_loop 2 -i "$CLIP" -an -c copy long.mkv
    "$SEAMCARVE" --classic -w 20 --ramp --time 0.7+0.5 long.mkv part.mkv
    [ "$(frame_sums part.mkv)" = "$wanted" ]
    ff -i "$CLIP" -af apad=whole_dur=3 -c:v copy -c:a pcm_s16le -output_ts_offset 5 late.mkv
    "$SEAMCARVE" --classic -w 20 --ramp late.mkv out.mkv
    [ "$(frame_sums out.mkv)" = "$wanted" ]
    "$SEAMCARVE" --classic -w 20 --ramp - piped.mkv < <(cat late.mkv)
    cmp out.mkv piped.mkv
}

@test "a pipe that does not tell its length needs --time" {
    ff -i "$CLIP" in.y4m
    run "$SEAMCARVE" --classic -w 20 --ramp - out.y4m < <(cat in.y4m)
    failed_with 1 '*: --ramp needs its length, which the pipe does not tell; add --time'
    [ ! -e out.y4m ]
    "$SEAMCARVE" --classic -w 20 --ramp --time 0.5 - out.y4m < <(cat in.y4m)
    "$SEAMCARVE" --classic -w 20 --ramp in.y4m file.y4m
    cmp out.y4m file.y4m
}

@test "a photo becomes three seconds of MP4, or as long as --time says" {
    ff -i "$PHOTO" in.jpg
    "$SEAMCARVE" --classic -w 50% --ramp --preset ultrafast -o out in.jpg
    [ "$(summary out/in.mp4)" = "h264 40x24 75" ]
    [ "$(probe out/in.mp4 v:0 stream=pix_fmt,duration)" = "yuv420p 3.000000" ]
    "$SEAMCARVE" -w 50% --ramp --time 0.4 in.jpg out.gif
    [ "$(summary out.gif)" = "gif 40x24 10" ]
}

@test "a photo keeps its transparency, and takes the size of -s" {
    "$CONVERT" "$PHOTO" -alpha set -channel A -evaluate set 50% in.png
    "$SEAMCARVE" -s 16x16 --ramp --time 0.12 in.png out.png
    [ "$(summary out.png)" = "apng 16x16 3" ]
    [ "$(ff -i out.png -vf alphaextract -f rawvideo - | od -An -v -tu1 -w1 | sort -u | xargs)" = 128 ]
}

@test "a ramp cannot be written as a still" {
    run "$SEAMCARVE" -w 50% --ramp "$PHOTO" out.jpg
    failed_with 2 '--ramp makes moving pictures, which jpeg cannot hold*'
    [ -z "$(ls -A)" ]
}
