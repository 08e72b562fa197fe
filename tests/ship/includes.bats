# scripts/check-includes, on a small tree of its own.

load ../cli/helpers

# put FILE [HEADER...]: a source file that includes these, each with its quotes or brackets.
put() {
    mkdir -p "src/${1%/*}"
    printf '/* %s */\n' "$1" >"src/$1"
    (($# == 1)) || printf '#include %s\n' "${@:2}" >>"src/$1"
}

make_clean_tree() {
    rm -rf src
    put platform/platform.h '"seamcarve.h"' '<stdio.h>'
    put core/util/common.h '"platform/platform.h"'
    put core/picture.h '"core/util/common.h"'
    put core/backend/backend.h '"core/picture.h"'
    put core/analyse/analysis.h '"core/backend/backend.h"'
    put core/render/render.h '"core/backend/backend.h"'
    put core/plan/planner.h '"core/analyse/analysis.h"'
    put core/passes/draft.h '"core/plan/planner.h"' '"core/render/render.h"'
    put core/plan/planner.c '"core/plan/planner.h"'
    put core/stream.c '"core/plan/planner.h"'
    put cpu/kernels.h '"core/backend/backend.h"'
    put het/backend.c '"cpu/kernels.h"'
    put gpu/device.c '<cuda_runtime_api.h>'
    put media/media.h '"core/picture.h"'
    put media/png/read.c '<png.h>'
    put media/modules/ffmpeg/input/input.h '<libavformat/avformat.h>'
    put cli/main.c '"media/media.h"'
}

# reports TEXT: the check fails with this one line.
reports() {
    run -1 "$ROOT/scripts/check-includes" .
    [ "$output" = "$1" ]
}

@test "a tree that keeps the rules passes in silence" {
    make_clean_tree
    run -0 "$ROOT/scripts/check-includes" .
    [ -z "$output" ]
}

@test "an include against the direction" {
    for pair in core/util/new.c:core/picture.h core/picture.c:cpu/kernels.h \
        core/context.c:core/backend/backend.h core/backend/new.c:core/analyse/analysis.h \
        core/analyse/new.c:core/render/render.h core/render/new.c:core/analyse/analysis.h \
        core/render/new.c:core/plan/planner.h core/new.c:cpu/kernels.h gpu/new.cu:cpu/kernels.h \
        core/plan/new.c:core/render/render.h core/plan/new.c:core/passes/draft.h \
        cpu/new.c:core/plan/planner.h media/io/new.c:media/media.h \
        media/new.c:core/backend/backend.h cli/new.c:media/modules/ffmpeg/input/input.h; do
        make_clean_tree
        put "${pair%:*}" "\"${pair#*:}\""
        run -1 "$ROOT/scripts/check-includes" .
        [ "${lines[0]}" = "src/${pair%:*}:2: including ${pair#*:} goes against the direction" ]
    done
}

@test "angle brackets and relative paths do not get round it" {
    make_clean_tree
    put core/new.c '<cpu/kernels.h>'
    reports "src/core/new.c:2: including cpu/kernels.h goes against the direction"
    put core/new.c '"../cpu/kernels.h"'
    reports "src/core/new.c:2: ../cpu/kernels.h is not a path from src"
}

@test "a codec or CUDA header outside its folder" {
    make_clean_tree
    put media/new.c '<libavcodec/avcodec.h>'
    reports "src/media/new.c:2: <libavcodec/avcodec.h> belongs only in media/modules/ffmpeg/"
    make_clean_tree
    put het/new.c '<cuda_runtime.h>'
    reports "src/het/new.c:2: <cuda_runtime.h> belongs only in gpu/"
}

@test "a circle of units, though the headers alone make none" {
    make_clean_tree
    for pair in a:b b:c c:a; do
        put "cli/${pair%:*}.h"
        put "cli/${pair%:*}.c" "\"cli/${pair%:*}.h\"" "\"cli/${pair#*:}.h\""
    done
    reports "a circle of includes: cli/a -> cli/b -> cli/c -> cli/a"
}

@test "a folder of more than 45 files" {
    make_clean_tree
    touch src/cpu/{2..45}.c
    "$ROOT/scripts/check-includes" .
    touch src/cpu/46.c
    reports "src/cpu: 46 files, and the most is 45"
}

@test "a folder that the table does not know, and no tree at all" {
    reports "src: no such folder"
    make_clean_tree
    put core/other/new.c
    reports "src/core/other/new.c: no row of DIRECTION names it"
}
