#!/usr/bin/env bats
# Every kind of file that people bring, checked by readers other than ours.

# bats file_tags=unsanitized

load helpers

check_folder() {
    need_corpus
    # Debian's Python is the one that has Debian's Pillow.
    /usr/bin/python3 "$BATS_TEST_DIRNAME/formats_check.py" "$SEAMCARVE" "$CORPUS/formats/$1"/*
}

@test "corpus: every JPEG" {
    check_folder jpeg
}

@test "corpus: every PngSuite type" {
    check_folder png
}

@test "corpus: the other stills, and animations" {
    check_folder other
}

@test "corpus: every video" {
    check_folder video
}

# quality_floor SET WIDTH FIGURE=N...: a little under the figures in docs/quality.md.
quality_floor() {
    need_corpus
    local limits=("${@:3}")
    PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$ROOT "${QUALITY_PYTHON:-/usr/bin/python3}" -m bench.quality \
        --seamcarve "$SEAMCARVE" framing "$CORPUS/$1" --width "$2" "${limits[@]/#/--at-least=}"
}

@test "corpus: objects are framed cleanly, with more scene than a crop has" {
    quality_floor objects 0.66 clean=0.92 subject=0.97 scene=0.86 width=0.92
}

@test "corpus: seams serve most photos of objects, and make a fifth of the change" {
    need_corpus
    "$SEAMCARVE" -q --stats-file stats -w 66% --format null -o out "$CORPUS"/objects/*.jpg
    jq -se '(map(select(.seams > 0)) | length) >= 0.6 * length and (map(.seams) | add) >= 0.2 * length' stats
}

@test "corpus: seams serve half of the clips of talk and slides" {
    need_corpus
    "$SEAMCARVE" -q --stats-file stats -w 66% --format null -o out \
        "$CORPUS"/clips/{conversation,single,slides,subtitles}-*.mp4
    jq -se '(map(select(.seams > 0)) | length) >= 0.5 * length' stats
}

@test "corpus: cluttered scenes are framed cleanly in a narrow window" {
    quality_floor scenes 0.4 clean=0.83 scene=0.45 width=0.92
}
