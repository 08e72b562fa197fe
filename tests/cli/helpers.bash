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

need_corpus() {
    [[ -n $CORPUS ]] || skip "set CORPUS to a folder of test files"
}

# Prints WxH of a photo or video, as read by a program other than ours.
size_of() {
    ffprobe -v error -select_streams v:0 -show_entries stream=width,height -of csv=s=x:p=0 "file:$1"
}

# After `run`: the exit status was $1, and the only output is one line that matches the glob $2.
# shellcheck disable=SC2154,SC2053 # `run` sets these variables; the glob is meant
failed_with() {
    if [[ $status -ne $1 || ${#lines[@]} -ne 1 || $output != "seamcarve: "$2 ]]; then
        printf 'wanted status %s and "seamcarve: %s", got %s and:\n%s\n' "$1" "$2" "$status" "$output"
        return 1
    fi
}
