#!/usr/bin/env bats
# The toolset on video: --time, --crop, several sizes, -s, masks, maps and --scale-back.

load helpers
load video_helpers

# Four seconds of 48x32 at 10 frames a second, all different, with uncompressed sound.
setup_file() {
    export CLIP=$BATS_FILE_TMPDIR/clip.mkv
    ff -f lavfi -i testsrc2=s=48x32:r=10:d=4,noise=alls=20:allf=t -f lavfi -i anoisesrc=d=4:r=8000:seed=1 \
        -c:v ffv1 -g 7 -c:a pcm_s16le "$CLIP"
}

samples() {
    checksum_of ff -i "$1" -map 0:a "${@:2}" -f s16le -
}

# The same frames, as `pixels` gives them: frames FILE FIRST END
frames() {
    pixels "$1" -vf "trim=start_frame=$2:end_frame=$3"
}

# The brightest luma in any frame.
brightest() {
    ff -i "$1" -vf extractplanes=y -f rawvideo - | od -An -v -tu1 -w1 | sort -nu | tail -n 1
}

# patch_clip FILE GROUND: 96x64 for a second, with a white 12x16 patch that jumps every half.
patch_clip() {
    ff -f lavfi -i "$2" -f lavfi -i color=white:s=12x16:r=10 -t 1 \
        -filter_complex "overlay=x='if(lt(t,0.5),16,64)':y=24" -c:v ffv1 "$1"
}

@test "--time gives exactly those frames and those samples, from a file or a pipe" {
    "$SEAMCARVE" -w 100% --time 0:02.3+1.2 "$CLIP" out.mkv
    [ "$(pixels out.mkv)" = "$(frames "$CLIP" 23 35)" ]
    [ "$(samples out.mkv)" = "$(samples "$CLIP" -af atrim=start_sample=18400:end_sample=28000)" ]
    [ "$(probe out.mkv v:0 format=start_time,duration)" = "0.000000 1.200000" ]
    "$SEAMCARVE" -w 100% --time 2.3+1.2 - piped.mkv < <(cat "$CLIP")
    cmp out.mkv piped.mkv
}

@test "--time may leave out its start or its length, or run past the end" {
    "$SEAMCARVE" -w 100% --time .3 "$CLIP" head.mkv
    [ "$(pixels head.mkv)" = "$(frames "$CLIP" 0 3)" ]
    "$SEAMCARVE" -w 100% --time 3.6+ "$CLIP" tail.mkv
    [ "$(pixels tail.mkv)" = "$(frames "$CLIP" 36 40)" ]
    "$SEAMCARVE" -w 100% --time 3.6+60 "$CLIP" past.mkv
    cmp tail.mkv past.mkv
}

@test "--time that starts after the end is refused" {
    run "$SEAMCARVE" -w 50% --time 9+1 "$CLIP" out.mkv
    failed_with 1 '*clip.mkv: --time starts at 9 s, but it ends at 4 s'
    [ -z "$(ls -A)" ]
}

@test "--time starts between key frames of reordered video, and trims compressed sound" {
    ff -i "$CLIP" -c:v libx264 -g 8 -bf 2 -c:a aac -ar 48000 in.mp4
    ff -i in.mp4 -c copy in.ts
    local wanted
    wanted=$(frames in.mp4 27 33)
    for input in in.mp4 in.ts; do
        "$SEAMCARVE" -f -w 100% --time 2.7+0.6 --codec ffv1 "$input" out.mov
        [ "$(pixels out.mov)" = "$wanted" ]
        near "$(probe out.mov a:0 stream=duration)" 0.6 0.025
    done
}

@test "--time moves and clips subtitles and chapters" {
    printf '%s\n' 1 '00:00:00,100 --> 00:00:00,500' before '' 2 '00:00:00,800 --> 00:00:01,500' across '' \
        3 '00:00:02,500 --> 00:00:03,500' last '' 4 '00:00:03,600 --> 00:00:03,900' after >in.srt
    printf '%s\n' ';FFMETADATA1' \
        '[CHAPTER]' TIMEBASE=1/10 START=0 END=5 '[CHAPTER]' TIMEBASE=1/10 START=5 END=20 \
        '[CHAPTER]' TIMEBASE=1/10 START=20 END=40 >chapters.txt
    ff -i "$CLIP" -i in.srt -i chapters.txt -map 0 -map 1 -map_chapters 2 -c copy in.mkv
    "$SEAMCARVE" -w 100% --time 1+2 in.mkv out.mkv
    [ "$(probe out.mkv s:0 packet=pts_time,duration_time)" = "0.000000 0.500000 1.500000 0.500000" ]
    [ "$(probe out.mkv v:0 chapter=start_time,end_time)" = "0.000000 1.000000 1.000000 2.000000" ]
}

@test "--time cuts an animation" {
    ff -i "$CLIP" -t 1 -f apng in.png
    "$SEAMCARVE" -w 100% --time 0.4+0.3 in.png out.png
    [ "$(pixels out.png -pix_fmt rgb24)" = "$(pixels in.png -vf trim=start_frame=4:end_frame=7 -pix_fmt rgb24)" ]
}

@test "--crop keeps that rectangle of every frame, and sizes refer to it" {
    "$SEAMCARVE" --crop 50%x20+6+4 -w 100% "$CLIP" out.mkv
    [ "$(pixels out.mkv)" = "$(pixels "$CLIP" -vf crop=24:20:6:4)" ]
    "$SEAMCARVE" --crop 24x20+7+3 -w 100% "$CLIP" odd.mkv
    [ "$(pixels odd.mkv -vf extractplanes=y)" = "$(pixels "$CLIP" -vf extractplanes=y,crop=24:20:7:3)" ]
    "$SEAMCARVE" --crop 24x20+6+4 -w 50% --time 0.2 "$CLIP" half.mkv
    [ "$(size_of half.mkv)" = 12x20 ]
}

@test "--crop auto trims bars even after a black start, and leaves a clip without any alone" {
    ff -i "$CLIP" -an -vf "drawbox=c=black:t=fill:enable='lt(t,1)',pad=64:48:8:8" -c:v ffv1 bars.mkv
    "$SEAMCARVE" --crop auto -w 100% bars.mkv out.mkv
    [ "$(pixels out.mkv)" = "$(pixels bars.mkv -vf crop=48:32:8:8)" ]
    "$SEAMCARVE" --crop auto -w 100% - piped.mkv < <(cat bars.mkv)
    cmp out.mkv piped.mkv
    "$SEAMCARVE" --crop auto -w 100% --time 0.2 "$CLIP" whole.mkv
    [ "$(size_of whole.mkv)" = 48x32 ]
}

# letterboxed FILE FILTER: 8 s of 48x32 between bars of 12, with the filter on one frame near the end.
letterboxed() {
    ff -stream_loop 1 -i "$CLIP" -an -vf "pad=48:56:0:12,$2:enable='eq(n,71)'" -c:v ffv1 "$1"
}

@test "--crop auto spares one frame that fills the bars, however dark, and one subtitle" {
    letterboxed bright.mkv drawbox=c=gray:t=fill
    letterboxed dark.mkv drawbox=c=0x0a0a0a:t=fill
    letterboxed subtitle.mkv drawbox=20:48:8:8:white:t=fill
    for case in bright:48x56 dark:48x56 subtitle:48x44; do
        "$SEAMCARVE" -f --crop auto -w 100% "${case%:*}.mkv" out.mkv
        [ "$(size_of out.mkv)" = "${case#*:}" ]
    done
    "$SEAMCARVE" -f --crop auto -w 100% --time 7 bright.mkv out.mkv
    [ "$(size_of out.mkv)" = 48x32 ]
}

@test "--crop auto sees all of a pipe that tells its length, and warns of what it cuts from another" {
    letterboxed in.mkv drawbox=c=gray:t=fill
    "$SEAMCARVE" --crop auto -w 100% - whole.mkv < <(cat in.mkv)
    [ "$(size_of whole.mkv)" = 48x56 ]
    run -0 "$SEAMCARVE" --crop auto -w 100% - live.y4m < <(ff -i in.mkv -f yuv4mpegpipe -)
    [[ ${#lines[@]} -eq 1 && $output == *'shows picture in its bars later on'* ]]
    run -0 "$SEAMCARVE" --crop auto -w 100% - short.y4m < <(ff -i in.mkv -t 7 -f yuv4mpegpipe -)
    [ "$output$(size_of short.y4m)" = 48x32 ]
}

@test "several sizes are each what a run of its own gives, sound included" {
    "$SEAMCARVE" -w 50%,60 --time 0.5 -o '{w}.mkv' "$CLIP"
    for width in 24 60; do
        "$SEAMCARVE" -f -w "$width" --time 0.5 "$CLIP" alone.mkv
        [ "$(summary "$width.mkv")" = "ffv1 ${width}x32 5 pcm_s16le" ]
        cmp "$width.mkv" alone.mkv
    done
}

@test "-a and -s go by the displayed shape, and --grow lengthens instead" {
    ff -i "$CLIP" -t 0.2 -vf setsar=2 -c:v ffv1 wide.mkv
    shape() {
        "$SEAMCARVE" -f "$@" wide.mkv out.mkv
        probe out.mkv v:0 stream=width,height,sample_aspect_ratio
    }
    [ "$(shape -a 1:1)" = "16 32 2:1" ]
    [ "$(shape -a 1:1 --grow)" = "48 96 2:1" ]
    [ "$(shape -s 20x30)" = "20 30 1:1" ]
    [ "$(shape -s 70x70 --grow)" = "70 70 1:1" ]
}

@test "--protect copies its region in every frame" {
    "$SEAMCARVE" -w 30 --protect 16x100%+0+0 --time 1 "$CLIP" out.mkv
    [ "$(pixels out.mkv -vf crop=16:32:0:0)" = "$(pixels "$CLIP" -vf trim=end_frame=10,crop=16:32:0:0)" ]
}

@test "a mask video removes what moves, and keeps in step under --time" {
    patch_clip in.mkv color=0x404040:s=96x64:r=10,noise=alls=20
    patch_clip mask.mkv color=black:s=96x64:r=10
    [ "$(brightest in.mkv)" -gt 200 ]
    "$SEAMCARVE" --remove mask.mkv --keep-size in.mkv out.mkv
    [ "$(summary out.mkv)" = "ffv1 96x64 10" ]
    [ "$(brightest out.mkv)" -lt 128 ]
    "$SEAMCARVE" --remove mask.mkv --time 0.3+0.5 in.mkv part.mkv
    [ "$(summary part.mkv)" = "ffv1 84x64 5" ]
    [ "$(brightest part.mkv)" -lt 128 ]
}

@test "a saved map carves a video as the search did, at another size too" {
    "$SEAMCARVE" -w 30 --time 1 --save-map in.map "$CLIP" searched.mkv
    "$SEAMCARVE" -w 30 --time 1 --use-map in.map --stats "$CLIP" mapped.mkv 2>stats
    cmp searched.mkv mapped.mkv
    [ "$(jq .searches stats)" = 0 ]
    "$SEAMCARVE" -w 40 --time 1 "$CLIP" searched40.mkv
    "$SEAMCARVE" -w 40 --time 1 --use-map in.map "$CLIP" mapped40.mkv
    cmp searched40.mkv mapped40.mkv
    run "$SEAMCARVE" -w 30 --use-map in.map "$CLIP" longer.mkv
    failed_with 1 'in.map: has seam maps for only 10 frames of *clip.mkv, from 0 s to 0.9 s'
    [ ! -e longer.mkv ]
}

@test "--scale-back returns every frame to the input's size, carved" {
    "$SEAMCARVE" --classic -w 50% --scale-back --time 0.3 -o '{w}.mkv' "$CLIP"
    [ "$(summary 24.mkv)" = "ffv1 48x32 3 pcm_s16le" ]
    [ "$(pixels 24.mkv)" != "$(frames "$CLIP" 0 3)" ]
}
