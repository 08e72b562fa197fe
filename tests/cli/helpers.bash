# shellcheck shell=bash
# Shared by every .bats file, through `load helpers`.

bats_require_minimum_version 1.5.0

# Tests change folder, so every path is made absolute first.
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
SEAMCARVE=$(realpath -m "${SEAMCARVE:-$ROOT/build/seamcarve}")
SAMPLES=$ROOT/samples
CORPUS=${CORPUS:+$(realpath -m "$CORPUS")}
if [[ -z ${CONVERT:-} && -x /usr/bin/convert ]]; then
    CONVERT=/usr/bin/convert
fi
CONVERT=${CONVERT:-convert}
export ROOT SEAMCARVE SAMPLES CORPUS CONVERT

setup() {
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

teardown() {
    [[ ! -e $BATS_TEST_TMPDIR/unreadable ]] || { cat "$BATS_TEST_TMPDIR/unreadable" && false; }
}

# checksum_of COMMAND...: of what it prints. If it fails or prints nothing, so does the test, in
# teardown(): a comparison such as [ "$(pixels a)" = "$(pixels b)" ] would not see the status.
checksum_of() {
    local sum
    if ! sum=$(set -o pipefail && "$@" | cksum) || [[ $sum == *" 0" ]]; then
        echo "nothing could be read by: $*" >>"$BATS_TEST_TMPDIR/unreadable"
        return 1
    fi
    echo "$sum"
}

# frame_sums FILE [ffmpeg options]: a line for each frame. It fails as checksum_of() does.
frame_sums() {
    ff -i "$@" -f framemd5 - | awk '!/^#/ { print $NF }' | grep . && return
    echo "no frame could be read from $1" >>"$BATS_TEST_TMPDIR/unreadable"
    return 1
}

need_corpus() {
    [[ -n $CORPUS ]] || skip "set CORPUS to a folder of test files"
}

# Prints WxH of a photo or video, as read by a program other than ours.
size_of() {
    ffprobe -v error -select_streams v:0 -show_entries stream=width,height -of csv=s=x:p=0 "file:$1"
}

# Succeeds when two pictures differ by less than $3, as a root mean square from 0 to 1.
look_alike() {
    local error
    error=$("$CONVERT" "$1" "$2" -metric RMSE -compare -format '%[distortion]' info:)
    awk -v error="$error" -v limit="$3" 'BEGIN { print error; exit !(error < limit) }'
}

# cut_in_half IN OUT
cut_in_half() {
    head -c $(($(wc -c <"$1") / 2)) "$1" >"$2"
}

ff() {
    ffmpeg -v error -nostdin -y "$@"
}

# make_clip FILE [ffmpeg options]: 96x64, 30 frames at 29.97 a second, with a second of sound.
make_clip() {
    ff -f lavfi -i testsrc2=s=96x64:r=30000/1001:d=1 -f lavfi -i sine=d=1:r=48000 "${@:2}" "$1"
}

# probe FILE STREAMS ENTRIES
probe() {
    ffprobe -v error -select_streams "$2" -show_entries "$3" -of default=nw=1:nk=1 "file:$1" | xargs
}

# Codec, size and count of decoded frames, then the codec of any sound.
summary() {
    ffprobe -v error -count_frames -show_entries stream=codec_name,width,height,nb_read_frames \
        -of csv=p=0 "file:$1" | awk -F, 'NF >= 4 { print $1, $2 "x" $3, $4 } NF && NF < 4 { print $1 }' | xargs
}

frame_times() {
    probe "$1" v:0 frame=best_effort_timestamp_time
}

# After `run`: the exit status was $1, and the only output is one line that matches the glob $2.
# shellcheck disable=SC2154,SC2053 # `run` sets these variables; the glob is meant
failed_with() {
    if [[ $status -ne $1 || ${#lines[@]} -ne 1 || $output != "seamcarve: "$2 ]]; then
        printf 'wanted status %s and "seamcarve: %s", got %s and:\n%s\n' "$1" "$2" "$status" "$output"
        return 1
    fi
}
