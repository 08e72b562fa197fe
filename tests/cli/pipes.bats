#!/usr/bin/env bats
# Standard streams, named pipes and awkward names.
# shellcheck disable=SC2002 # a pipe from cat is the point

load helpers

@test "a photo passes through pipes, in its own format or another" {
    "$SEAMCARVE" -w 66% "$SAMPLES/rocket.jpg" direct.jpg
    cat "$SAMPLES/rocket.jpg" | "$SEAMCARVE" -w 66% - - | cat >piped.jpg
    cmp direct.jpg piped.jpg
    for format in png tiff webp gif bmp; do
        "$SEAMCARVE" -w 100 -h 80 --format "$format" - - <"$SAMPLES/rocket.jpg" | cat >piped
        [[ $("$CONVERT" piped -format '%m %wx%h' info:) == "${format^^}"*" 100x80" ]]
    done
}

@test "a piped MP4 with its index at the end is spooled, and the spool is gone" {
    make_clip in.mp4
    mkdir spool
    cat in.mp4 | TMPDIR=spool "$SEAMCARVE" -w 50% - out.mp4
    [ "$(summary out.mp4)" = "h264 48x64 30 aac" ]
    [ -z "$(ls -A spool)" ]
}

@test "a stream that needs no seeking is not spooled" {
    make_clip in.mkv
    cat in.mkv | TMPDIR=missing "$SEAMCARVE" -w 50% - out.mkv
    [[ $(summary out.mkv) == "h264 48x64 30 "* ]]
    run bash -c 'cat "$SAMPLES/rocket.jpg" | TMPDIR=missing "$SEAMCARVE" -w 50% - out.jpg'
    failed_with 1 "-: *TMPDIR*"
}

@test "standard input is read from where it stands" {
    { printf 'skip' && cat "$SAMPLES/rocket.jpg"; } >in
    { dd bs=4 count=1 of=/dev/null status=none && "$SEAMCARVE" -w 50% - out.jpg; } <in
    [ "$(size_of out.jpg)" = 320x427 ]
}

@test "empty standard input is an error" {
    run "$SEAMCARVE" -w 50% - out.jpg </dev/null
    failed_with 1 "-: is empty"
    [ -z "$(ls -A)" ]
}

@test "named pipes, /dev/stdout and /dev/null are used, not replaced" {
    mkfifo fifo
    cat fifo >through.png &
    "$SEAMCARVE" -w 50% --format png <(cat "$SAMPLES/rocket.jpg") fifo
    wait $!
    [ -p fifo ]
    [ "$(size_of through.png)" = 320x427 ]
    "$SEAMCARVE" -w 50% --format png "$SAMPLES/rocket.jpg" /dev/stdout >redirected.png
    cmp through.png redirected.png
    "$SEAMCARVE" -w 50% "$SAMPLES/rocket.jpg" /dev/null
    [ -c /dev/null ]
}

@test "a picture is not written to a terminal" {
    run script -qec "'$SEAMCARVE' -w 50% '$SAMPLES/rocket.jpg' -" /dev/null
    [ "$status" -eq 1 ]
    [[ $output == *"is a terminal"* ]]
}

@test "two outputs cannot both be standard output" {
    run "$SEAMCARVE" -w 50% --show-seams - "$SAMPLES/rocket.jpg" -
    failed_with 1 "-: is named as two outputs"
}

@test "content decides what an input is, whatever its extension" {
    make_clip clip.mp4
    for name in upper.JPG wrong.mp4 none; do
        cp "$SAMPLES/rocket.jpg" "$name"
        "$SEAMCARVE" -f -w 50% "$name" out.PNG
        [ "$(probe out.PNG v stream=codec_name,width)" = "png 320" ]
    done
    mv clip.mp4 clip.jpg
    "$SEAMCARVE" -w 50% clip.jpg out.MP4
    [ "$(summary out.MP4)" = "h264 48x64 30 aac" ]
}

@test "no character in a name is special" {
    make_clip clip.mp4
    for name in 'two words' 'żółć 写真' 'frame%d' 'pipe:1' '-dash' '*[a]'; do
        cp -- clip.mp4 "$name.mp4"
        cp -- "$SAMPLES/rocket.jpg" "$name.jpg"
        "$SEAMCARVE" -w 50% -- "$name.mp4" "$name.mov"
        "$SEAMCARVE" -w 50% -- "$name.jpg" "$name.tif"
        [ "$(summary "$name.mov")" = "h264 48x64 30 aac" ]
        cp -- "$name.tif" plain.tif
        [ "$(size_of plain.tif)" = 320x427 ]
    done
}

@test "an output that is a link stays one" {
    mkdir elsewhere
    cp "$SAMPLES/rocket.jpg" elsewhere/real.jpg
    chmod u+w elsewhere/real.jpg
    ln -s elsewhere/real.jpg link.jpg
    "$SEAMCARVE" -f -w 50% link.jpg link.jpg
    [ -L link.jpg ]
    [ "$(size_of elsewhere/real.jpg)" = 320x427 ]
}
