# The verdict: in --stats, as a warning, and with --strict.

load helpers
load photo_helpers
load slot_helpers

@test "a warning names the output, the object, its place and an option that helps" {
    make_scene in.png
    run -0 "$SEAMCARVE" -w 50 --method crop --focus 90x30+0+5 in.png out.png
    warned_once "in.png: warning: in out.png, the subject at the top left is cut; try --method auto --fill auto"
    run -0 "$SEAMCARVE" -f -w 50 --method auto --fill auto --focus 90x30+0+5 in.png out.png
    [ -z "$output" ]

    run -0 cut_square -f -a 1:1 in.png out.png
    warned_once "the subject in the middle is cut; try --method auto"
    run -0 "$SEAMCARVE" -f -w 120 "${WIDE_FOCUS[@]}" in.png out.png
    warned_once "the subject in the middle is *; try --fill auto"
    run -0 cut_square -f -a 1:1 --focus 190x9+25+50 in.png out.png
    warned_once "the subject in the middle is cut and another subject in the middle is cut; try *"
    run -0 cut_square -fq -a 1:1 in.png out.png
    [ -z "$output" ]
}

@test "each output has its own faults and warning, which --stats keeps off standard error" {
    make_scene in.png
    run -0 cut_square --stats -w 100,230,120 -o 'out/{w}.png' in.png
    [ ${#lines[@]} = 1 ]
    jq -e '(.outputs | map(.faults | length)) == [1, 0, 1]
        and .outputs[0].faults[0] == {fault: "cut", kind: "subject", box: [0.083, 0.375, 0.917, 0.625]}
        and (.warnings | map(split(",")[0])) == ["in out/100.png", "in out/120.png"]' <<<"$output"
}

@test "--stats lists a photo's objects, and the quality that --max-bytes chose" {
    "$SEAMCARVE" -v -s 300x300,30x30 --quality 80 --max-bytes 12k --strip --stats-file stats \
        -o '{w}.jpg' "$SAMPLES/astronaut.jpg" 2>log
    jq -e 'any(.objects[]; .kind == "face" and .main and .confidence > 0.3 and
        (.box | .[0] < 0.44 and 0.44 < .[2] and .[1] < 0.24 and 0.24 < .[3]))' stats
    [ "$(jq -j '.outputs[] | .quality, " "' stats)" = "$(describe 300.jpg %Q) 80 " ]
    (($(describe 300.jpg %Q) < 80))
    grep 'astronaut.jpg: is about the face at the top' log
}

@test "a video's layouts and faults are merged into runs, timed as --time is" {
    make_video in.mkv 3
    run -0 cut_square --stats -a 1:1 --time 1+1.5 in.mkv out.mkv
    jq -e '(has("objects") | not) and (.outputs[0] | (.shots | map([.start, .end])) == [[1, 2.5]]
        and (.faults | map([.fault, .start, .end])) == [["cut", 1, 2.5]])' <<<"$output"
    run -0 cut_square -f -a 1:1 --time 0.5 in.mkv out.mkv
    warned_once "in out.mkv, the subject in the middle is cut from 0:00.0 to 0:00.5; try --method auto"
}

@test "a fault in part of a video gets a warning only if it lasts a second" {
    make_video in.mkv 3
    # The subject is wider than the window from 1 second to $1.
    with_wide_subject_until() {
        ff -f lavfi -i "color=black:240x120:r=10:d=3,drawbox=100:40:40:40:white:fill,
            drawbox=20:40:200:40:white:fill:enable='between(t,0.95,$1-0.05)'" -c:v ffv1 subject.mkv
        "$SEAMCARVE" -f -a 1:1 --method crop --temporal off --importance subject.mkv \
            --stats-file stats "${@:2}" in.mkv out.mkv
    }
    run -0 with_wide_subject_until 2
    warned_once "is cut from 0:01.0 to 0:02.0; try --method auto, or --focus X,Y@1+1 to choose what is kept"
    run -0 with_wide_subject_until 1.5
    [ -z "$output" ]
    jq -e '.outputs[0].faults | map([.start, .end]) == [[1, 1.5]]' stats
    run with_wide_subject_until 1.5 --strict
    failed_with 3 "in.mkv: out.mkv is not written, since * from 0:01.0 to 0:01.5; try *"
}

@test "a fault runs on into a new shot only if its object stays in place" {
    make_video in.mkv 1.2
    run -0 "$SEAMCARVE" --stats -a 1:1 --method crop --temporal off --focus 200x30+20+5@0.4 \
        --focus 200x30+20+10@0.4+0.4 --focus 200x30+20+80@0.8+ in.mkv out.mkv
    jq -e '.outputs[0].faults | map([.start, .end, .box[1]]) ==
        [[0, 0.8, 0.042], [0.8, 1.2, 0.667]]' <<<"$output"
}

@test "--strict withholds only the faulty outputs, and an existing file stays" {
    make_scene in.png -alpha set -region 9x9+110+0 -alpha transparent +region
    mkdir out
    echo old >out/100.jpg
    run cut_square -fq --strict -w 100,230 -o 'out/{w}.jpg' in.png
    failed_with 3 "in.png: out/100.jpg is not written, since the subject in the middle is cut; try *"
    [ "$(cat out/100.jpg) $(size_of out/230.jpg)" = "old 230x120" ]
    [ "$(find out -type f | wc -l)" = 2 ]

    run -3 cut_square -fq --stats --strict -w 100,230 -o 'out/{w}.jpg' in.png
    jq -e '(.outputs | map(.withheld)) == [true, null]
        and (.warnings | length == 2 and (.[0] | contains("transparency")))' <<<"$output"
    run -0 cut_square -fq --strict -w 230 in.png out.jpg
}

@test "a protected region with no room is a fault of that size alone, in a replay too" {
    make_scene in.png
    local method
    for method in auto seams warp crop; do
        run -3 "$SEAMCARVE" -fq --stats --strict --method $method --protect 144x30+24+60 -w 100,230 \
            --save-map in.map -o 'out/{w}.png' in.png
        jq -e '(.outputs | map(.withheld)) == [true, null] and .outputs[0].faults[-1] ==
            {fault: "deformed", kind: "subject", box: [0.1, 0.5, 0.7, 0.75]}
            and (.outputs[0].shots[0].layers[0].from | .[0] <= 0.1 and .[2] >= 0.7)' <<<"$output"
        run -3 "$SEAMCARVE" --strict --use-map in.map -w 100 in.png out.png
    done
    run -0 "$SEAMCARVE" -f --strict --fill auto --protect 144x30+24+60 -w 100 in.png out.png
    run -0 "$SEAMCARVE" -f --strict --classic --protect 144x30+24+60 -w 100 in.png out.png
}

@test "seams round protected regions are judged in place of the plan that they replace" {
    make_scene in.png
    faults_of() {
        "$SEAMCARVE" -fq --stats --method crop -w 170 --protect 100x10+0+0 --protect 100x10+140+110 \
            "$@" in.png out.png 2>&1 | jq -c '.outputs[0] | [.method, (.faults | map(.fault))]'
    }
    # No crop could show either of these. The seams pass the first, and must cross the second.
    [ "$(faults_of --focus 8x8+0+0 --focus 8x8+232+112)" = '["seams",[]]' ]
    [ "$(faults_of --focus 240x80+0+20)" = '["seams",["deformed"]]' ]
}

@test "a bent warp is judged as it is after smoothing, which spreads it into a narrow subject" {
    make_scene in.png
    faults_of() {
        "$SEAMCARVE" -fq --stats --method seams --focus 8x12+116+54 "$@" in.png out.png 2>&1 |
            jq -c '.outputs[0].faults | map(.fault)'
    }
    [ "$(faults_of -w 104%) $(faults_of -w 190%)" = '[] ["deformed"]' ]
}

@test "in video, a subject's fault and a protected region's each stay one run" {
    faults_of() {
        "$SEAMCARVE" -fq --stats --method warp -h 50% "$@" "$ROOT/samples/rocket.mp4" \
            out.y4m 2>&1 | jq -c '.outputs[0].faults | map([.fault, .start, .end])'
    }
    [ "$(faults_of --protect 2x2+0+0)" = '[["deformed",0,4]]' ]
    [ "$(faults_of --protect 100%x60%+0+0)" = '[["deformed",0,4],["deformed",0,4]]' ]
}

@test "a fault that begins does not take over the run of one that goes on" {
    make_video in.mkv 0.8
    run -0 "$SEAMCARVE" --stats -a 1:1 --method crop --temporal off --focus 190x30+25+15@0.4+ \
        --focus 200x30+20+5 in.mkv out.mkv
    jq -e '.outputs[0].faults | map([.start, .end, .box[1]]) ==
        [[0, 0.8, 0.042], [0.4, 0.8, 0.125]]' <<<"$output"
}

@test "--strict leaves an input that it would replace, and sends no faulty photo down a pipe" {
    make_scene in.png
    cp in.png original.png
    run -3 cut_square -f --strict -a 1:1 in.png in.png
    cmp in.png original.png
    to_pipe() { cut_square --strict -a 1:1 "$@" - >piped; }
    run to_pipe in.png
    failed_with 3 "in.png: standard output is not written, since *"
    [ ! -s piped ]

    make_video in.mkv 0.3
    run -3 cut_square --strict -a 1:1 in.mkv out.mkv
    [ ! -e out.mkv ]
    run to_pipe in.mkv
    failed_with 3 "in.mkv: in standard output, the subject *"
}

@test "a failure outranks a fault, and -u tries a withheld result again" {
    mkdir in
    make_scene in/wide.png
    make_scene in/square.png -resize '240x240!'
    run -3 cut_square -u --strict -a 1:1 -o out in
    [ "$(ls out)" = square.png ]
    run cut_square -u --strict -a 1:1 -o out in
    failed_with 3 "in/wide.png: *"
    run -1 cut_square -u --strict -a 1:1 -o out in missing.png
    run -0 cut_square -un --strict -a 1:1 -o out in
}
