# A file that kills the process that carves it fails alone.

load helpers
load batch_helpers
load crash_helpers

bad_photos() {
    photos "$@"
    printf CRASH | tee -a "$@" >/dev/null
}

teardown() {
    [[ -z ${job:-} ]] || kill -KILL "$job" 2>/dev/null || true
}

@test "a crash fails one file in one line, whether it is alone, in a batch or a mask" {
    build_crasher 'abort()'
    photos in/{a,c,d}.jpg
    bad_photos in/b.jpg
    cause="a codec crashed or ran out of memory (Abort*: last words)"
    run crashing in/b.jpg out.jpg
    failed_with 1 "in/b.jpg: $cause"
    run crashing --protect in/b.jpg -o masked in/{a,c}.jpg
    failed_with 1 "in/b.jpg: $cause"
    for threads in 1 3; do
        run crashing -j $threads -o $threads in
        failed_with 1 "in/b.jpg: $cause"
        has_files $threads a.jpg c.jpg d.jpg
    done
    run crashing -o 'sized/{name}-{w}.jpg' in
    failed_with 1 "in/b.jpg: $cause"
    has_files sized {a,c,d}-20.jpg
    run -1 --separate-stderr crashing -n -o dry in
    [ "$output" = "$(printf 'in/%s.jpg -> dry/%s.jpg\n' a a c c d d)" ]
}

@test "the files beside a crash are carved and counted exactly once, also in place" {
    build_crasher 'abort()'
    photos in/{10..49}.jpg
    bad_photos in/{15,16,33}.jpg
    cp -r in originals
    run -1 crashing -f -j 4 --stats-file stats -o in in
    [ ${#lines[@]} = 3 ]
    [ "$(jq -rs 'map(select(.error).input) | sort | join(" ")' stats)" = "$(echo in/{15,16,33}.jpg)" ]
    [ "$(jq -cs '[length, (map(.input_width) | unique)]' stats)" = "[40,[null,40]]" ]
    has_files in {10..49}.jpg
    cmp originals/15.jpg in/15.jpg
}

@test "a library that exits fails one file, but a sanitizer's status ends the run" {
    photos in/{a,c}.jpg
    bad_photos in/b.jpg
    build_crasher '_exit(1)'
    run -1 crashing -j 1 -o out in
    has_files out a.jpg c.jpg
    build_crasher '_exit(99)'
    run -99 crashing -f -j 1 -o out in
    [ "$output" = "last words" ]
}

@test "a worker that is killed for memory leaves no temporary file, and the batch goes on" {
    photos z.jpg
    ff -f lavfi -i testsrc=size=32x24 -frames:v 50 -pix_fmt yuv420p whole.y4m
    mkfifo clip.y4m
    exec 5<>clip.y4m
    head -c 40000 whole.y4m >&5
    "$SEAMCARVE" --classic -w 50% -j 1 -o out clip.y4m z.jpg 2>log 3>&- 5>&- &
    job=$!
    until compgen -G 'out/.seamcarve-*.tmp' >/dev/null; do
        kill -0 "$job"
        sleep 0.02
    done
    kill -KILL "$(worker_of "$job")"
    status=0
    wait "$job" || status=$?
    job=
    [ $status = 1 ]
    [[ $(<log) == "seamcarve: clip.y4m: a codec crashed or ran out of memory (Killed)" ]]
    has_files out z.jpg
}
