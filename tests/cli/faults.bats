#!/usr/bin/env bats
# Whatever goes wrong, a file that is carved in place is left as it was, with nothing beside it.

load helpers

# Makes folder/in.$1, and a copy to compare it with.
prepare() {
    mkdir -p folder
    rm -f folder/*
    case $1 in
    mp4 | mkv | webm) cp "$SAMPLES/rocket.mp4" "original.$1" ;;
    *) "$CONVERT" "$SAMPLES/rocket.jpg" "original.$1" ;;
    esac
    chmod u+w "original.$1"
    cp "original.$1" "folder/in.$1"
}

is_unharmed() {
    cmp "original.$1" "folder/in.$1"
    [ "$(ls -A folder)" = "in.$1" ]
}

# Starts carving folder/in.mp4 in place, and returns once output has begun.
start_slow_job() {
    mkdir folder
    ff -stream_loop 200 -i "$SAMPLES/rocket.mp4" -c copy original.mp4
    cp original.mp4 folder/in.mp4
    env --default-signal "$SEAMCARVE" -f --classic -w 50% folder/in.mp4 folder/in.mp4 &
    job=$!
    until [ -n "$(find folder -name '.seamcarve*' -size +0)" ]; do
        kill -0 "$job"
        sleep 0.02
    done
}

@test "a disk that fills up" {
    for extension in jpg png tif webp gif bmp mp4 mkv; do
        prepare "$extension"
        run bash -c 'ulimit -f 2; exec "$@"' - \
            "$SEAMCARVE" -f -w 90% "folder/in.$extension" "folder/in.$extension"
        failed_with 1 "folder/in.$extension: *too large"
        is_unharmed "$extension"
    done
}

@test "a full device on standard output" {
    for input in rocket.jpg rocket.mp4; do
        run bash -c '"$@" >/dev/full' - "$SEAMCARVE" -w 50% "$SAMPLES/$input" -
        failed_with 1 "-: *No space left*"
    done
}

@test "a closed pipe ends the job and its other outputs" {
    for handling in --default-signal=PIPE --ignore-signal=PIPE; do
        env "$handling" "$SEAMCARVE" -q -w 90% --format y4m --show-seams seams.mp4 \
            "$SAMPLES/rocket.mp4" - 2>log | head -c 100 >/dev/null
        statuses+=("${PIPESTATUS[0]}")
        [ "$(ls -A)" = log ]
    done
    [ "${statuses[*]}" = "141 1" ]
    [[ $(cat log) == "seamcarve: -: "*"Broken pipe" ]]
}

@test "SIGINT, SIGTERM and a crash" {
    ulimit -c 0
    for signal in INT TERM ABRT; do
        rm -rf folder
        start_slow_job
        kill "-$signal" "$job"
        wait "$job" && false
        is_unharmed mp4
    done
}

@test "SIGKILL leaves at most a hidden temporary file" {
    start_slow_job
    kill -KILL "$job"
    wait "$job" && false
    rm folder/.seamcarve-*.tmp
    is_unharmed mp4
}

# bats test_tags=unsanitized
@test "memory that runs out at any point" {
    (ulimit -v 1000000 && "$SEAMCARVE" --help) &>/dev/null ||
        skip "a sanitizer cannot run under a memory limit"
    ulimit -c 0
    # From where the program can just be loaded to where the job succeeds.
    for job in "jpg 100" "png 100" "tif 1000" "mp4 40000"; do
        read -r extension step <<<"$job"
        prepare "$extension"
        refusals=0
        for ((limit = 4000; limit < 4000000; limit += step)); do
            (ulimit -v "$limit" && exec "$SEAMCARVE" --help) &>/dev/null || continue
            run bash -c "ulimit -v $limit"'; exec "$@"' - \
                "$SEAMCARVE" -j 1 -f -w 66% "folder/in.$extension" "folder/in.$extension"
            ((status != 0)) || break
            # Libraries that FFmpeg loads may give up before any code of ours can speak.
            [[ $extension == mp4 ]] || failed_with 1 "*"
            is_unharmed "$extension"
            refusals=$((refusals + 1))
        done
        ((refusals > 0 && status == 0))
        [ "$(size_of "folder/in.$extension" | cut -dx -f1)" = 422 ]
    done
}

@test "--max-pixels refuses photos and video alike, and can be raised" {
    for input in rocket.jpg rocket.mp4; do
        run "$SEAMCARVE" --max-pixels 0.2M -w 50% "$SAMPLES/$input" out
        failed_with 1 "*$input: 640x* is more than 200000 pixels*"
        [ ! -e out ]
    done
    "$SEAMCARVE" --max-pixels 273280 -w 50% "$SAMPLES/rocket.jpg" out
    for count in 0 1.5 3K 2MM -1; do
        run "$SEAMCARVE" --max-pixels "$count" -w 50% in out
        failed_with 2 "--max-pixels*"
    done
}
