# Messages, --stats, the terminal and signals.

load helpers

teardown() {
    [ -z "${carver:-}" ] || kill -KILL "$carver" 2>/dev/null || true
}

on_terminal() {
    TERM=xterm SHELL=$BASH script --quiet --return --command "${*@Q}" /dev/null </dev/null
}

# Waiting, not timing: the limit only turns a hang into a failure.
wait_until() {
    for _ in {1..1200}; do
        "$@" && return
        [ -z "${carver:-}" ] || kill -0 "$carver" || return
        sleep 0.05
    done
    return 1
}

output_begun() {
    [ -n "$(ls -A out)" ]
}

# Takes minutes to carve, so a job on it is still under way whenever a test looks.
make_long_clip() {
    ffmpeg -v error -stream_loop 99 -i "$SAMPLES/rocket.mp4" -an -c copy long.mp4
    mkdir out
    long_job=("$SEAMCARVE" --classic -j 1 --simd scalar -w 50% long.mp4 out/long.mp4)
}

@test "success is silent, and -v says what was done" {
    run -0 "$SEAMCARVE" -w 600 "$SAMPLES/rocket.jpg" out.jpg
    [ -z "$output" ]
    run -0 "$SEAMCARVE" -fv -w 600 "$SAMPLES/rocket.jpg" out.jpg
    [[ $output == *"rocket.jpg: 640x427 to 600x427, 1 frame in "*" s: out.jpg" ]]
}

@test "-q drops warnings but not errors" {
    ffmpeg -v error -i "$SAMPLES/rocket.mp4" -frames:v 2 -an -c copy in.mp4
    run -0 "$SEAMCARVE" -w 631 in.mp4 out.mp4
    [[ $output == "seamcarve: in.mp4: warning: "* ]]
    run -0 "$SEAMCARVE" -fq -w 631 in.mp4 out.mp4
    [ -z "$output" ]
    run "$SEAMCARVE" -q -w 50% missing.jpg out.jpg
    failed_with 1 "missing.jpg: *"
}

@test "control codes in a name are escaped, and other characters are not" {
    run -1 "$SEAMCARVE" -w 50% $'a\nb\e[2J\xc2\x9b\xffé.jpg' out.jpg
    [[ $output == 'seamcarve: a\x0ab\x1b[2J\xc2\x9b\xffé.jpg: '* ]]
}

@test "--stats prints one JSON line on standard error" {
    "$SEAMCARVE" --stats --simd scalar -j 1 -w 600 -h 420 "$SAMPLES/rocket.jpg" out.png 2>stats
    [ "$(wc -l <stats)" -eq 1 ]
    jq -e '[.output, .format, .input_width, .input_height, .output_width, .output_height, .frames,
            .backend, .simd, .threads] == ["out.png", "png", 640, 427, 600, 420, 1, "cpu", "scalar", 1]
           and .search_ms > 0 and .total_ms >= .search_ms' stats
}

@test "the man page lists exactly the keys of --stats" {
    run -1 "$SEAMCARVE" --stats -w 600 -o out "$SAMPLES/rocket.jpg" missing.jpg
    "$SEAMCARVE" -u --stats-file skipped -w 600 -o out "$SAMPLES/rocket.jpg"
    grep '^{' <<<"$output" >ordinary
    run -3 "$SEAMCARVE" --stats-file strict --strict --max-bytes 99k --method crop \
        --focus 90%x9+0+0 -w 100,600 -o '{w}.jpg' "$SAMPLES/rocket.jpg"
    jq -r '., .outputs[]? | keys[]' ordinary skipped strict | grep -vxE 'width|height' | sort -u >printed
    sed -n '/^\.SH STATISTICS/,/^\.SH/{/^\.TP/{n;p}}' "$ROOT/man/seamcarve.1" |
        grep -oE '\b[a-z_]+\b' | sort >documented
    diff printed documented
}

@test "--stats is valid JSON for any name" {
    name=$'q"b\\n\n\té'
    cp "$SAMPLES/rocket.jpg" "$name"
    "$SEAMCARVE" --stats -w 600 "$name" $'bad\xff\xed\xa0\x80.jpg' 2>stats
    jq -e --arg name "$name" '.input == $name' stats
    grep -qF '"output":"bad\ufffd\ufffd\ufffd\ufffd.jpg"' stats
}

@test "a batch ends with a count on a terminal, unless -q" {
    run -1 on_terminal "$SEAMCARVE" -w 600 -o out "$SAMPLES/rocket.jpg" missing.jpg
    [[ ${lines[-1]} == *$'1 carved, 1 failed\r' ]]
    run -0 on_terminal "$SEAMCARVE" -fq -w 600 -o out "$SAMPLES/rocket.jpg"
    [ -z "$output" ]
}

@test "a long job shows a bar, frames per second and time left on a terminal" {
    make_long_clip
    # shellcheck disable=SC2016 # for the inner shell
    on_terminal sh -c 'echo $$ >pid; exec "$@"' sh "${long_job[@]}" >screen 3>&- &
    wait_until test -s pid
    carver=$(<pid)
    wait_until grep -qE '\[[#-]+\] +[0-9]+% +[0-9.]+ fps +[0-9:]+ left' screen
}

@test "SIGINT, SIGTERM and SIGHUP remove the unfinished output and end the process" {
    make_long_clip
    for signal in INT TERM HUP; do
        env --default-signal "${long_job[@]}" 3>&- &
        carver=$!
        wait_until output_begun
        kill -$signal $carver
        status=0
        wait $carver || status=$?
        carver=
        [ "$(kill -l $status)" = $signal ]
        [ -z "$(ls -A out)" ]
    done
}

@test "a signal that was ignored at the start, as under nohup, stays ignored" {
    make_long_clip
    env --ignore-signal=HUP "${long_job[@]}" 3>&- &
    carver=$!
    wait_until output_begun
    kill -HUP $carver
    kill -TERM $carver
    status=0
    wait $carver || status=$?
    carver=
    [ "$(kill -l $status)" = TERM ]
}

@test "passing the file size limit is an error that leaves no output" {
    mkdir out
    with_small_limit() { (ulimit -f 4 && "$@"); }
    run with_small_limit "$SEAMCARVE" -w 600 "$SAMPLES/rocket.jpg" out/big.png
    failed_with 1 "out/big.png: *"
    [ -z "$(ls -A out)" ]
}
