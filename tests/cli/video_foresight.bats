#!/usr/bin/env bats
# Looking ahead without holding frames: by a second reading of a file, and by saved maps.

load helpers
load video_helpers

# As on a machine with no memory to spare.
export SEAMCARVE_HOLD_MB=0

# Frames of this size at 100 a second are too many to hold, so a file is read twice. After the
# first few they come slowly, so a pipe can hold all of its three seconds, and must give the same.
# make_large FILE [filters] [ffmpeg options]
make_large() {
    ff -f lavfi -i color=gray:s=160x120:r=100:d=0.16 -f lavfi -i testsrc2=s=32x48:r=100 \
        -filter_complex "overlay=x=8*n:y=40:shortest=1,scale=1280:960:flags=neighbor,
            setpts='if(lt(N,6),N,6+(N-6)*45)'${2:+,$2}" \
        -fps_mode passthrough -c:v libx264 -preset ultrafast -pix_fmt yuv420p "${@:3}" "$1"
}

# make_bar FILE BACKGROUND BAR FORMAT: 8 s at 10 frames a second, with a bar that moves each second.
make_bar() {
    ff -f lavfi -i "color=$2:s=96x48:r=10:d=8" -f lavfi -i "color=$3:s=8x48:r=10:d=8" \
        -filter_complex "overlay=x='8*floor(t)+8':y=0:format=rgb" -c:v ffv1 -pix_fmt "$4" "$1"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export LARGE=$PWD/large.mkv BAR=$PWD/bar.mkv MASK=$PWD/mask.mkv
    make_large "$LARGE"
    make_bar "$BAR" gray magenta bgr0
    make_bar "$MASK" black white gray
}

# file_equals_pipe INPUT OPTIONS...
file_equals_pipe() {
    local carve=("$SEAMCARVE" -fv --format nut --codec rawvideo "${@:2}")
    "${carve[@]}" "$1" file.nut 2>file.log
    "${carve[@]}" - pipe.nut < <(cat "$1") 2>pipe.log
    cat file.log pipe.log
    [ "$(grep -c 'reading it twice' file.log) $(grep -c 'reading it twice' pipe.log)" = '1 0' ]
    [ "$(grep -c warning file.log)" = "$(grep -c warning pipe.log)" ]
    [ "$(pixels file.nut)" = "$(pixels pipe.nut)" ]
}

# Succeeds when every pixel of the bar has been removed.
bar_is_gone() {
    [ "$(ff -i "$1" -f rawvideo -pix_fmt rgb24 - | od -An -v -tu1 -w3 | awk '$1 - $2 > 60' | wc -l)" = 0 ]
}

# bats test_tags=unsanitized
@test "two readings give the pixels of one, by every method" {
    file_equals_pipe "$LARGE" -a 9:16
    for method in warp crop seams; do
        file_equals_pipe "$LARGE" -w 80% --method $method -j 1
    done
}

# bats test_tags=unsanitized
@test "two readings agree on the excerpt, the crop, the ramp and the amount" {
    file_equals_pipe "$LARGE" -w 60% --time 0.03+3.5 --crop 1270x950+3+5
    file_equals_pipe "$LARGE" -w 60% --time 2 --ramp
    file_equals_pipe "$LARGE" -w 60% --time 3 --focus 10%x20%+85%+0@0.5+1.5
    file_equals_pipe "$LARGE" -w 60% --time 1 --amount 50 --rigidity 40
}

# The maps record how far the stream may look ahead.
@test "frames that are held give the pixels and the maps of two readings" {
    carve=("$SEAMCARVE" -v -w 50% --time 1 --codec rawvideo "$LARGE")
    "${carve[@]}" --save-map twice.map twice.nut 2>twice.log
    SEAMCARVE_HOLD_MB=1000 "${carve[@]}" --save-map held.map held.nut 2>held.log
    [ "$(grep -c 'reading it twice' twice.log) $(grep -c 'reading it twice' held.log)" = '1 0' ]
    cmp twice.nut held.nut
    cmp twice.map held.map
}

# bats test_tags=unsanitized
@test "held frames may come faster than the file's rate says" {
    ff -f lavfi -i testsrc2=s=64x48:r=100:d=1.2 -vf "scale=2560:1920:flags=neighbor,
        setpts='if(lt(N,40),N*4,160+N-40)'" -fps_mode passthrough -r 25 -enc_time_base 1:100 \
        -c:v libx264 -preset ultrafast fast.mkv
    carve=("$SEAMCARVE" -v -w 10% --method crop --codec rawvideo fast.mkv)
    "${carve[@]}" twice.nut 2>twice.log
    SEAMCARVE_HOLD_MB=2000 "${carve[@]}" held.nut 2>held.log
    [ "$(grep -c 'reading it twice' twice.log) $(grep -c 'reading it twice' held.log)" = '1 0' ]
    cmp twice.nut held.nut
}

@test "large frames are halved for a small result, which hardly differs" {
    for format in yuv420p yuv422p10le; do
        ff -f lavfi -i testsrc2=s=164x120:r=100:d=0.02 -vf scale=2600:1920 -pix_fmt $format \
            -c:v rawvideo $format.nut
        carve=("$SEAMCARVE" -fv -s 240x240 --method fit --stats --codec rawvideo "$format.nut")
        "${carve[@]}" halved.nut 2>halved.log
        SEAMCARVE_HOLD_MB=2000 "${carve[@]}" held.nut
        "${carve[@]}" --save-map whole.map whole.nut 2>whole.log
        [ "$(grep -c halving halved.log) $(grep -c halving whole.log)" = '1 0' ]
        cmp halved.nut held.nut
        [ "$(grep -o '"scale":[0-9.]*' halved.log)" = "$(grep -o '"scale":[0-9.]*' whole.log)" ]
        ffmpeg -nostdin -i halved.nut -i whole.nut -lavfi psnr -f null - 2>&1 |
            grep -E 'average:([5-9][0-9]|4[5-9])'
    done
}

@test "large frames decode into the pool as they do in ffmpeg" {
    for coding in libx264:yuv420p libx264:yuv422p10le mpeg2video:yuv420p mpeg4:yuv420p \
        libvpx:yuv420p ffv1:yuva444p ffv1:yuv410p; do
        ff -y -f lavfi -i testsrc2=s=1004x508:d=0.12 -c:v "${coding%:*}" -pix_fmt "${coding#*:}" in.mkv
        "$SEAMCARVE" -f -w 100% --codec ffv1 in.mkv out.mkv
        [ "$(pixels in.mkv)" = "$(pixels out.mkv)" ]
    done
}

@test "two readings agree on fields" {
    make_large fields.mkv setfield=tff -flags +ildct -frames:v 8
    file_equals_pipe fields.mkv -w 50%
}

@test "two readings agree on a fill that adds alpha or colour" {
    file_equals_pipe "$LARGE" --time 0.03 -w 120% --method fit --fill transparent
    make_large grey.mkv scale=1920:1440 -frames:v 3 -c:v ffv1 -pix_fmt gray
    file_equals_pipe grey.mkv -w 120% --method fit --fill '#ff0000'
    run -0 "$SEAMCARVE" -v --time 0.02 -w 120% --fill transparent "$LARGE" opaque.y4m
    [[ $output == *twice* ]]
}

@test "the second reading takes over the masks and the importance" {
    ff -f lavfi -i color=black:s=160x120:r=2:d=5 -f lavfi -i color=white:s=4x40:r=2 \
        -filter_complex 'overlay=x=10*n:y=40:shortest=1' -c:v ffv1 -pix_fmt gray mask.mkv
    file_equals_pipe "$LARGE" -w 50% --time 0.5+ --importance mask.mkv
    file_equals_pipe "$LARGE" --time 2 --remove mask.mkv
}

@test "a protected region with no room is warned of once, and needs no second reading" {
    for method in auto seams; do
        "$SEAMCARVE" -fv -w 90% --time 0.03 --protect 95%x50%+0+0 --method $method \
            --codec rawvideo "$LARGE" file.nut 2>file.log
        [ "$(grep -c 'no room' file.log) $(grep -c 'reading it twice' file.log)" = '1 0' ]
    done
}

@test "a removal doubles what would be held, and so can call for a second reading" {
    ff -i "$LARGE" -frames:v 3 -s 960x720 -c:v ffv1 smaller.mkv
    run -0 "$SEAMCARVE" -v -w 90% --format null smaller.mkv -
    [[ $output != *twice* ]]
    file_equals_pipe smaller.mkv --remove 8x100+50+50
}

@test "what does not look ahead in the default look reads once" {
    for option in --classic --temporal=off --temporal=live; do
        run -0 "$SEAMCARVE" -v -w 99% --time 0.02 $option --format null "$LARGE" -
        [[ $output != *twice* ]]
    done
}

@test "two readings give views, statistics and a map that replays" {
    raw=(-w 50% --time 0.6 --format nut --codec rawvideo --stats)
    "$SEAMCARVE" "${raw[@]}" --save-map file.map --show-seams file.y4m "$LARGE" file.nut 2>file.json
    "$SEAMCARVE" "${raw[@]}" --show-seams pipe.y4m - pipe.nut < <(cat "$LARGE") 2>pipe.json
    "$SEAMCARVE" "${raw[@]}" --use-map file.map "$LARGE" mapped.nut
    cmp file.nut mapped.nut
    cmp file.y4m pipe.y4m
    facts='[.frames, .searches, .method, .window, .distortion]'
    [ "$(jq -c "$facts" file.json)" = "$(jq -c "$facts" pipe.json)" ]
}

@test "damage is judged once, and a failure ends both readings" {
    head -c $(($(wc -c <"$LARGE") * 4 / 5)) "$LARGE" >cut.mkv
    run timeout 60 "$SEAMCARVE" -w 50% --format nut --codec rawvideo cut.mkv out.nut
    failed_with 1 'cut.mkv: *cut short*'
    [ ! -e out.nut ]
    file_equals_pipe cut.mkv -w 50% --salvage
    run timeout 60 "$SEAMCARVE" -w 50% --format nut --codec rawvideo "$LARGE" /dev/full
    failed_with 1 '/dev/full: *'
}

@test "a map replays from the right frame, whatever --time it was saved with" {
    "$SEAMCARVE" --remove "$MASK" --save-map all.map "$BAR" all.mkv
    "$SEAMCARVE" --remove "$MASK" --time 2.5+4 --save-map part.map "$BAR" part.mkv
    for case in all.map:4+2 all.map:0.94+ all.map:7.9+ all.map:3 part.map:2.5+4 part.map:3.96+1; do
        "$SEAMCARVE" -f -w 88 --use-map "${case%:*}" --time "${case#*:}" "$BAR" out.mkv
        bar_is_gone out.mkv
    done
    for time in 1 2+1 6.5+0.1; do
        run "$SEAMCARVE" -f -w 88 --use-map part.map --time $time "$BAR" out.mkv
        failed_with 1 'part.map: has seam maps from 2.5 s to 6.4 s, but --time starts at *'
    done
    for time in --time=6+1 -q; do
        run "$SEAMCARVE" -f -w 88 --use-map part.map $time "$BAR" out.mkv
        failed_with 1 'part.map: has seam maps for only 40 frames of *, from 2.5 s to 6.4 s'
    done
}

# Classic maps of versions 1 and 3 differ only in their number and checksum.
as_version_1() {
    /usr/bin/python3 -c '
import struct, sys, zlib
while header := sys.stdin.buffer.read(24):
    rest = header[16:] + sys.stdin.buffer.read(struct.unpack("<Q", header[16:])[0] - 24)
    sys.stdout.buffer.write(header[:8] + struct.pack("<II", 1, zlib.adler32(rest)) + rest)'
}

@test "version 1 maps, which count from their excerpt, replay under --time" {
    "$SEAMCARVE" -w 100% --time 2.5+4 "$BAR" excerpt.mkv
    "$SEAMCARVE" -w 100% --time 2.5+4 "$MASK" mask.mkv
    "$SEAMCARVE" --classic --remove mask.mkv --save-map part.map excerpt.mkv part.mkv
    "$SEAMCARVE" --classic --remove "$MASK" --save-map all.map "$BAR" all.mkv
    for map in part.map all.map; do
        as_version_1 <$map >old.map
        run -1 cmp -s $map old.map
        "$SEAMCARVE" -f -w 88 --use-map old.map --time 2.5+4 "$BAR" out.mkv
        bar_is_gone out.mkv
    done
}

@test "a second layer takes the maps by count, whatever its clock" {
    "$SEAMCARVE" --remove "$MASK" --save-map all.map "$BAR" all.mkv
    "$SEAMCARVE" --remove "$MASK" --time 2.5+4 --save-map part.map "$BAR" part.mkv
    "$SEAMCARVE" -w 100% --time 2.5+4 "$BAR" excerpt.mkv
    ff -r 25 -i "$BAR" -c:v ffv1 fast.mkv
    ff -i "$BAR" -vf "setpts='N*N/TB/500+N/TB/10'" -fps_mode passthrough -enc_time_base 1:1000 \
        -c:v ffv1 slowing.mkv
    ff -i "$BAR" -vf "settb=1/1000,setpts='min(N,2)*100+max(N-2,0)*40'" -fps_mode passthrough \
        -enc_time_base 1:1000 -c:v ffv1 hurrying.mkv
    ff -f lavfi -i sine=d=1 -itsoffset 1.5 -i "$BAR" -c:v copy -c:a flac late.mkv
    for case in 'part.map excerpt.mkv' 'all.map fast.mkv' 'all.map fast.mkv --time 1.6+1' \
        'part.map fast.mkv --time 1+1.6' 'all.map slowing.mkv' 'all.map hurrying.mkv --time 2' \
        'all.map late.mkv --time 5'; do
        # shellcheck disable=SC2086 # a case is several words
        "$SEAMCARVE" -f -w 88 --use-map $case out.mkv
        bar_is_gone out.mkv
    done
}

# make_runner FILE BACKGROUND: 1 s at 10 frames a second, with a white bar that moves in each frame.
make_runner() {
    ff -f lavfi -i "color=$2:s=96x16:r=10:d=1" -f lavfi -i color=white:s=8x16:r=10:d=1 \
        -filter_complex "overlay=x='8*round(10*t)+8':format=rgb" -c:v ffv1 -pix_fmt gray "$1"
}

# runner_is_gone OPTION...: in silence, from out.nut.
runner_is_gone() {
    echo "$*"
    "$SEAMCARVE" -f -w 88 "$@" out.nut 2>log
    diff /dev/null log
    ff -i out.nut -f rawvideo -pix_fmt gray - | od -An -v -tu1 -w1 | awk '$1 > 160 { exit 1 } END { exit !NR }'
}

@test "maps that were saved at a higher rate go by time, and at a lower one are refused" {
    make_runner in.mkv gray
    make_runner mask.mkv black
    for rate in 12 25 30; do
        runner_is_gone --fps $rate --remove mask.mkv --save-map in.map in.mkv
        runner_is_gone --use-map in.map in.mkv
        runner_is_gone --use-map in.map --time 0.3+0.5 in.mkv
        runner_is_gone --use-map in.map - < <(cat in.mkv)
    done
    runner_is_gone --fps 20 --time 0.3+0.5 --remove mask.mkv --save-map ten.map in.mkv
    runner_is_gone --use-map ten.map --time 0.3+0.5 in.mkv
    runner_is_gone --fps 5 --remove mask.mkv --save-map in.map in.mkv
    run "$SEAMCARVE" -w 88 --use-map in.map --time 0.3 in.mkv refused.nut
    failed_with 1 'in.map: has seam maps for only 5 of the 10 frames a second of in.mkv*'
}

@test "a still of the frame at --time takes that frame's mask or map" {
    make_runner in.mkv gray
    make_runner mask.mkv black
    runner_is_gone --remove mask.mkv --save-map in.map in.mkv
    for region in --remove=mask.mkv --use-map=in.map; do
        for time in 0.62+ 0.66+; do
            "$SEAMCARVE" -fq -w 88 $region --time $time in.mkv card.bmp
            [ "$("$CONVERT" card.bmp -format '%w %[fx:maxima<0.6]' info:)" = '88 1' ]
        done
    done
}

@test "a second layer keeps its maps under --fps" {
    make_runner in.mkv gray
    make_runner mask.mkv black
    ff -r 25 -i in.mkv -c:v ffv1 fast.mkv
    runner_is_gone --remove mask.mkv --save-map in.map in.mkv
    runner_is_gone --use-map in.map --fps 15 fast.mkv
    runner_is_gone --use-map in.map --fps 50 --time 0.12+0.2 fast.mkv
}

@test "maps that cannot be shown to match the frames are warned of" {
    make_runner in.mkv gray
    "$SEAMCARVE" -w 88 --save-map own.map in.mkv own.nut
    "$SEAMCARVE" -w 88 --fps 30 --save-map fast.map in.mkv fast.nut
    ff -i in.mkv -vf trim=start_frame=4,setpts=PTS-STARTPTS -c:v ffv1 trimmed.mkv
    ff -i in.mkv -vf "select='n-3'" -fps_mode passthrough -c:v ffv1 gap.mkv
    ff -i in.mkv -f yuv4mpegpipe in.y4m
    for case in 'own.map trimmed.mkv' 'fast.map trimmed.mkv' 'fast.map gap.mkv' \
        'own.map gap.mkv --time 0.7' 'fast.map -' 'fast.map - --time 0.5'; do
        # shellcheck disable=SC2086 # a case is several words
        run "$SEAMCARVE" -f -w 88 --use-map $case out.nut < <(cat in.y4m)
        failed_with 0 '*.map: its * seam maps, * do not match the frames of *'
    done
}

@test "a mask video that ends early, or has a mask for each frame at another rate, is warned of" {
    make_runner in.mkv gray
    make_runner mask.mkv black
    ff -i mask.mkv -frames:v 9 -c:v ffv1 short.mkv
    ff -r 25 -i mask.mkv -c:v ffv1 fast.mkv
    ff -r 5 -i mask.mkv -c:v ffv1 slow.mkv
    for use in --remove --protect --importance; do
        run "$SEAMCARVE" -f -w 88 $use short.mkv in.mkv out.nut
        failed_with 0 '*short.mkv: ends at 0.9 s, before in.mkv does*'
    done
    runner_is_gone --remove short.mkv --time 0.9 in.mkv
    for mask in fast.mkv slow.mkv; do
        run "$SEAMCARVE" -f --remove $mask --time 0.3 in.mkv out.nut
        failed_with 0 "*$mask: lasts * s, and in.mkv 1 s*"
    done
    ff -i in.mkv -f lavfi -i sine=d=2 -c:v copy -c:a pcm_s16le long-sound.mkv
    runner_is_gone --remove mask.mkv long-sound.mkv
}

@test "a mask video of 0 and 1 is full, and one that marks nothing is warned of" {
    make_runner in.mkv gray
    make_runner mask.mkv black
    for layout in gray yuv420p yuv444p10le gray16le; do
        ff -i mask.mkv -vf "lut=c0='gt(val,128)',scale=in_range=pc" -c:v ffv1 -pix_fmt $layout ones.mkv
        runner_is_gone --remove ones.mkv in.mkv
    done
    ff -i mask.mkv -vf lut=c0=0 -c:v ffv1 empty.mkv
    for use in --remove --protect --importance; do
        run "$SEAMCARVE" -f -w 88 $use empty.mkv in.mkv out.nut
        failed_with 0 '*empty.mkv: marks nothing*'
    done
}

@test "the replay of an excerpt sees no further than the excerpt" {
    for look in --method=auto --method=seams --temporal=off --temporal=live; do
        "$SEAMCARVE" -f -w 40 $look --save-map all.map "$BAR" all.mkv
        "$SEAMCARVE" -f -w 40 $look --time 2.5 "$BAR" searched.mkv
        "$SEAMCARVE" -f -w 40 --use-map all.map --time 2.5 "$BAR" mapped.mkv
        cmp searched.mkv mapped.mkv
    done
}

@test "a replay that starts between two analyses shows the subject from its first frame" {
    ff -i "$BAR" -vf fps=30 -t 3 -c:v ffv1 smooth.mkv
    crop=("$SEAMCARVE" -fq -w 32 --method crop)
    "${crop[@]}" --importance "$MASK" --save-map all.map smooth.mkv all.mkv
    for time in 1.033+0.9 1.067+0.9 1.1+0.9; do
        "${crop[@]}" --importance "$MASK" --time $time smooth.mkv searched.mkv
        "${crop[@]}" --use-map all.map --time $time smooth.mkv mapped.mkv
        cmp searched.mkv mapped.mkv
    done
}

@test "a steady classic map replays" {
    "$SEAMCARVE" -w 60 --classic --temporal steady --save-map all.map "$BAR" all.mkv
    "$SEAMCARVE" -w 60 --use-map all.map "$BAR" mapped.mkv
    cmp all.mkv mapped.mkv
}

@test "with --temporal live, no frame depends on a later one" {
    "$SEAMCARVE" -w 32 --method crop --importance "$MASK" --temporal live "$BAR" all.mkv
    "$SEAMCARVE" -w 32 --method crop --importance "$MASK" --temporal live --time 3 "$BAR" part.mkv
    [ "$(pixels all.mkv -frames:v 30)" = "$(pixels part.mkv)" ]
    "$SEAMCARVE" -w 32 --method crop --importance "$MASK" "$BAR" steady.mkv
    [ "$(pixels all.mkv)" != "$(pixels steady.mkv)" ]
}
