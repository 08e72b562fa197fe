# shellcheck shell=bash
# For the tests of photos, through `load photo_helpers`.

# make_photo FILE [convert options]: a textured 97x61 picture, the same each time.
make_photo() {
    "$CONVERT" -seed 7 -size 97x61 plasma:red-blue -depth 8 "${@:2}" "$1"
}

describe() {
    "$CONVERT" "$1" -format "$2" info:
}

pixels() {
    checksum_of "$CONVERT" "$1" "${@:2}" -depth 16 rgba:-
}

# tags FILE -TAG...: the values of those that it has, on one line.
tags() {
    exiftool -a -n -s3 "${@:2}" "$1" | xargs
}

# tag FILE -TAG=VALUE...
tag() {
    exiftool -q -m -overwrite_original "${@:2}" "$1"
}

hex() {
    printf '%b' "$1" | od -An -v -tx1 | tr -d ' \n'
}

# copy IN OUT [options]: it must work, and say nothing.
# shellcheck disable=SC2154 # `run` sets this variable
copy() {
    run -0 "$SEAMCARVE" -f -w 100% "$@"
    [ -z "$output" ]
}

photo_parts() {
    /usr/bin/python3 "$BATS_TEST_DIRNAME/photo_parts.py" "$@"
}

# make_profile FILE [wide|grey|cmyk|srgb]
make_profile() {
    photo_parts profile "${2:-wide}" >"$1"
}

# add_chunk IN OUT BEFORE NAME HEX [CRC]
add_chunk() {
    photo_parts chunk "${@:3}" <"$1" >"$2"
}

# After `run`: the only output is one line that ends as the glob $1 does.
# shellcheck disable=SC2154,SC2053 # `run` sets these variables; the glob is meant
warned_once() {
    if [[ ${#lines[@]} -ne 1 || $output != *$1 ]]; then
        printf 'wanted one warning of "%s", got:\n%s\n' "$1" "$output"
        return 1
    fi
}

# count_of COLOUR FILE: how many pixels have exactly that colour.
count_of() {
    "$CONVERT" "$2" -alpha off -fill black +opaque "$1" -fill white -opaque "$1" \
        -format '%[fx:round(mean*w*h)]' info:
}
