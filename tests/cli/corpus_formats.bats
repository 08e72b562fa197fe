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
