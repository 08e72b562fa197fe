#!/usr/bin/env bats
# Ordinary files of kinds that the usual tools do not make by default.

load helpers

packed_apng() {
    /usr/bin/python3 "$BATS_TEST_DIRNAME/packed_apng.py" "$@"
}

# The RGBA of every frame, without the colours that are hidden.
shown_pixels() {
    ff -i "$1" -fps_mode passthrough -pix_fmt rgba -f rawvideo - | hex_pixels
}

hex_pixels() {
    od -An -v -tx1 -w4 | sed 's/.* 00$/clear/'
}

@test "an APNG of 1, 2 or 4 bits keeps the pixels of frames that cover part of it" {
    for case in "grey 1 opaque 0 1" "grey 2 clear 1 1" "grey 4 opaque 2 0" \
        "palette 1 opaque 0 0" "palette 2 clear 2 1" "palette 4 clear 0 0"; do
        read -ra kind <<<"$case"
        packed_apng "${kind[@]}" in.png >wanted.rgba
        run -0 "$SEAMCARVE" -f -w 100% in.png out.png
        [ -z "$output" ]
        [ "$(shown_pixels out.png)" = "$(hex_pixels <wanted.rgba)" ]
    done
}

@test "a damaged APNG of under 8 bits is refused" {
    packed_apng palette 4 opaque 0 0 in.png >/dev/null
    printf 'junk' | dd of=in.png bs=1 seek=$(($(stat -c %s in.png) - 24)) conv=notrunc status=none
    run "$SEAMCARVE" -w 66% in.png out.png
    failed_with 1 "in.png: is damaged after frame 2*"
    [ "$(ls -A)" = in.png ]
}
