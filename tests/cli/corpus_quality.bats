#!/usr/bin/env bats
# Floors for what the default look makes of real photos and footage.

# bats file_tags=unsanitized

load helpers
load quality_helpers

# Each limit is within 0.03 of the score. docs/quality.md defines the figures. The crop has only the
# slot of a story, which saves time.
floors() {
    cat <<'TABLE'
framing  objects --width=0.66    auto clean>=0.92 subject>=0.97 scene>=0.86 width>=0.92
framing  scenes  --width=0.4     auto clean>=0.83 scene>=0.45 width>=0.92
framing  moving  --width=0.66    auto clean>=0.94 scene>=0.73
shape    moving  --width=0.66    warp shape>=0.94 worst_flicker<=1.09
slots    uploads -               auto clean>=0.89 worst_group>=0.82 whole>=0.95 filled>=0.85 alarms<=0.02
slots    uploads --width=0.66    auto clean>=0.57 whole>=0.85
slots    uploads --slots=360x640 crop caught>=0.90 alarms<=0.11
detector uploads -               auto faces>=0.94 false_faces<=0.15 text>=0.86 false_text<=0.02
TABLE
}

@test "corpus: the quality holds its floors" {
    need_corpus
    floors | hold_floors
}

# OpenCV takes minutes over these photos, so it is not run. Its error is 28.6.
@test "corpus: a fill is nearer the truth than OpenCV's, and keeps half of the detail" {
    need_corpus
    hold_floors <<<'removal looks - auto error<=25 detail>=0.5'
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
