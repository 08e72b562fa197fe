# -u and --shard.

load helpers
load batch_helpers

teardown() {
    [[ -z ${job:-} ]] || kill -KILL "$job" 2>/dev/null || true
}

# stall ARGUMENT...: starts a run that gets only part of whole.y4m through the pipe clip.y4m, and
# returns once it is writing that clip's output.
stall() {
    ff -f lavfi -i testsrc=size=32x24 -frames:v 50 -pix_fmt yuv420p whole.y4m
    mkfifo clip.y4m
    exec 5<>clip.y4m
    head -c 40000 whole.y4m >&5
    "$SEAMCARVE" --classic -w 50% -j 1 "$@" 3>&- 5>&- &
    job=$!
    until compgen -G 'out/.seamcarve-*.tmp' >/dev/null; do
        kill -0 "$job"
        sleep 0.02
    done
}

# The process that does the work dies a moment after the one that was started.
kill_outright() {
    local worker
    worker=$(worker_of "$job")
    kill -KILL "$job"
    wait "$job" || true
    while compgen -G "/proc/$worker/task/*/fd/*" >/dev/null; do
        sleep 0.02
    done
}

@test "-u redoes what is missing or older than its input, and nothing else" {
    photos in/{a,b,c}.jpg
    touch -d @1000.1 in/c.jpg
    halve -o out in
    [ -z "$(carved_by -u -o out in)" ]
    rm out/a.jpg
    touch -d @1000.1 out/b.jpg out/c.jpg
    touch -d @1000.2 in/b.jpg
    [ "$(halve -un -o out in | xargs)" = "in/a.jpg -> out/a.jpg in/b.jpg -> out/b.jpg" ]
    [ "$(carved_by -u -o out in)" = "in/a.jpg in/b.jpg" ]
    [ -z "$(carved_by -u -o out in)" ]
}

@test "-u works for IN OUT, and minds views and masks" {
    photos a.jpg mask.jpg
    touch -d @1000 a.jpg mask.jpg
    options=(-u --protect mask.jpg -w 100% -q a.jpg out.jpg)
    [ "$(carved_by "${options[@]}")" = a.jpg ]
    touch -d @2000 out.jpg
    [ -z "$(carved_by "${options[@]}")" ]
    touch -d @3000 mask.jpg
    [ "$(carved_by "${options[@]}")" = a.jpg ]
    [ "$(carved_by --show-energy energy.png "${options[@]}")" = a.jpg ]
}

@test "-u minds the map that is used, and each of several sizes" {
    photos a.jpg
    halve -w 25% --save-map a.map a.jpg first.jpg
    options=(-u -w '25%,50%' --use-map a.map -o 'out/{w}.jpg' a.jpg)
    halve "${options[@]}"
    [ -z "$(carved_by "${options[@]}")" ]
    rm out/20.jpg
    [ "$(carved_by "${options[@]}")" = a.jpg ]
    touch -d tomorrow a.map
    [ "$(carved_by "${options[@]}")" = a.jpg ]
}

@test "-u notices an input, a mask or a map that is swapped for an older one" {
    photos in/{a,b}.jpg mask.jpg
    halve -q --protect mask.jpg -o out in
    touch -d @1000 in/a.jpg
    [ "$(carved_by -uq --protect mask.jpg -o out in)" = in/a.jpg ]
    touch -d @1000 mask.jpg
    [ "$(carved_by -uq --protect mask.jpg -o out in)" = "in/a.jpg in/b.jpg" ]
    [ -z "$(carved_by -uq --protect mask.jpg -o out in)" ]
    halve --save-map a.map in/a.jpg first.jpg
    halve --use-map a.map in/a.jpg second.jpg
    touch -d @1000 a.map
    [ "$(carved_by -u --use-map a.map in/a.jpg second.jpg)" = in/a.jpg ]
}

@test "-u redoes the outputs that a change of options can reach" {
    photos in/a.jpg
    ff -f lavfi -i testsrc=size=32x24 -frames:v 2 -pix_fmt yuv420p in/b.y4m
    halve --quality 80 --strip -o out in
    [ -z "$(carved_by -u -j 1 --strip --quality=80 --max-pixels 1M -o ./out/ in)" ]
    [ "$(carved_by -u --quality 70 --strip -o out in)" = in/a.jpg ]
    [ "$(carved_by -u --quality 70 --strip --fps 25 -o out in)" = in/b.y4m ]
    [ "$(carved_by -u --quality 70 --fps 25 -o out in)" = "in/a.jpg in/b.y4m" ]
    [ "$(carved_by -u --quality 70 --fps 25 -w 10 -o out in)" = "in/a.jpg in/b.y4m" ]
}

@test "-u goes by times for outputs that have no record, and still sees a swapped input" {
    photos in/{a,b}.jpg
    halve -o first in
    cp -r first out
    [ -z "$(carved_by -u -o out in)" ]
    sleep 0.02
    touch -d @1000 in/a.jpg
    [ "$(carved_by -u -o out in)" = in/a.jpg ]
}

@test "the closing count has what was up to date" {
    photos in/{a,b,c}.jpg
    halve -o out in/{a,b}.jpg
    run -1 script -qec "$(printf '%q ' "$SEAMCARVE" -u --classic -w 50% -o out in gone.jpg)" /dev/null
    [[ ${lines[-1]} == *$'1 carved, 2 up to date, 1 failed\r' ]]
}

@test "a batch killed halfway and rerun with -u ends with the files of an unbroken one" {
    photos before/x/{1..5}.jpg after/{y/,}{6..9}.jpg
    stall -r -o out before clip.y4m after
    kill_outright
    [[ -e out/x/5.jpg && ! -e out/6.jpg && $(compgen -G 'out/.seamcarve-*.tmp') ]]
    mv whole.y4m clip.y4m
    [ "$(carved_by -ru -o out before clip.y4m after)" = "$(echo after/{,y/}{6..9}.jpg clip.y4m)" ]
    halve -r -o unbroken before clip.y4m after
    diff -r unbroken out
}

@test "a temporary file is left alone while its writer lives, and removed afterwards" {
    stall -f -o out clip.y4m
    halve whole.y4m out/clip.y4m
    halve -u whole.y4m out/clip.y4m
    compgen -G 'out/.seamcarve-*.tmp'
    kill_outright
    [ -z "$(carved_by -u whole.y4m out/clip.y4m)" ]
    has_files out clip.y4m
}

@test "shards that run at once make each output exactly once" {
    photos in/{,x/,x/y/}{1..12}.jpg
    halve -r -o whole in
    for shard in 0 1 2; do
        halve -r -f --stats --shard $shard/3 -o in/out in 2>$shard.log &
        shards+=($!)
    done
    for shard in 0 1 2; do
        wait "${shards[shard]}"
        [ -s $shard.log ]
    done
    diff <(jq -r .output ./*.log | sort) <(find in/out -type f | sort)
    diff -r whole in/out
}

@test "shards share a --stats-file, with one line for each file" {
    photos in/{1..24}.jpg
    echo text >in/notes.txt
    for shard in 0 1 2; do
        halve --shard $shard/3 --stats-file stats -o out in &
        sharers+=($!)
    done
    for shard in 0 1 2; do
        wait "${sharers[shard]}"
    done
    diff <(jq -r .input stats | sort) <(find in -type f | sort)
    halve -f --stats-file stats -o out in/1.jpg
    [ "$(jq -r .input stats)" = in/1.jpg ]
}

@test "a file's shard is the CRC-32 of its relative path, wherever the tree is" {
    photos in/{123456789,2026/a.jpg,é.jpg}
    [ "$(halve -rn --shard 262/1000 -o out in)" = "in/123456789 -> out/123456789" ]
    [ "$(halve -rn --shard 913/1000 -o out ./in/)" = "./in/2026/a.jpg -> out/2026/a.jpg" ]
    [ "$(halve -n --shard 48/1000 -o out in/é.jpg)" = "in/é.jpg -> out/é.jpg" ]
}

@test "inputs with the same output fail even in different shards" {
    photos a.jpg a.jpeg b.jpg
    WIDTH=20 photos b1.jpg
    run halve --shard 942/1000 -o 'out/{name}.png' a.jpg a.jpeg
    failed_with 1 "a.jpg: would have the same output as a.jpeg"
    run "$SEAMCARVE" --classic --shard 246/1000 -w 14 -o 'out/{w}.png' b.jpg b1.jpg
    failed_with 1 "b.jpg: would have the same output as b1.jpg"
}

@test "the recipe for GNU parallel in docs/batch.md" {
    photos photos/{,x/}{1..8}.jpg
    recipe=$(sed -n '/^### GNU parallel/,/^```$/{/| parallel /p}' "$ROOT/docs/batch.md")
    HOME=$PWD PATH=$(dirname "$SEAMCARVE"):$PATH bash -ec "$recipe"
    "$SEAMCARVE" -r -w 66% -o whole photos
    diff -r whole small
}
