# Lists of shapes, bounds, times, the statistics file, hints, and where outputs land.

load helpers

setup() {
    mkdir "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
    cp "$BATS_FILE_TMPDIR/in.png" .
}

setup_file() {
    "$CONVERT" "$SAMPLES/rocket.jpg" -resize '120x80!' -strip "PNG24:$BATS_FILE_TMPDIR/in.png"
}

listing() {
    (cd "$1" && echo *)
}

@test "a list of slots or aspects gives the pictures that each gives alone, from one analysis" {
    "$SEAMCARVE" -s 60x30,40x50,20x20,40x40 --stats-file stats -o 's/{w}x{h}.png' in.png
    [ "$(listing s)" = "20x20.png 40x40.png 40x50.png 60x30.png" ]
    "$SEAMCARVE" -s 40x50 --stats-file alone.json in.png alone.png
    cmp alone.png s/40x50.png
    [ "$(jq .searches stats)" = "$(jq .searches alone.json)" ]
    "$SEAMCARVE" -a 1:1,2/1,0.8,2:2 -o 'a/{w}x{h}.png' in.png
    [ "$(listing a)" = "120x60.png 64x80.png 80x80.png" ]
}

@test "several shapes need names that keep them apart" {
    run "$SEAMCARVE" -a 1:1,4:5 -o '{w}.png' in.png
    failed_with 2 "several shapes need {w} and {h}*"
    run "$SEAMCARVE" -s 40x50,40x40 -o '{w}.png' in.png
    failed_with 2 "several shapes need {w} and {h}*"
    "$SEAMCARVE" -s 40x50,30x50 -o 'out/{w}.png' in.png
    [ "$(listing out)" = "30.png 40.png" ]
    run "$SEAMCARVE" -n -s 100x50,120x90 --max-size 64x64 -o '{w}.png' in.png
    failed_with 1 "64.png: is named as two outputs"
}

@test "a repeated size means its last value, with a warning" {
    run -0 "$SEAMCARVE" -s 10x10 --size 20x30 in.png out.png
    [[ $output == *"only the last -s counts"* && $(size_of out.png) == 20x30 ]]
    run -0 "$SEAMCARVE" -f -w 50% -h 50% --quality 5 --quality 6 in.png out.jpg
    [ -z "$output" ]
}

@test "--max-size scales down evenly after any other size, and never up" {
    while read -r expected options; do
        # shellcheck disable=SC2086 # several words
        "$SEAMCARVE" -f $options in.png out.png
        [ "$(size_of out.png)" = "$expected" ]
    done <<'END'
60x40 --max-size 60x60
120x80 --max-size 500x500
30x30 -a 1:1 --max-size 50x30
45x60 --classic -w 50% --max-size 100x60
25x50 -s 200x400 --max-size 50x50
30x20 -w 50% --scale-back --max-size 30x30
END
    "$SEAMCARVE" -a 1:1 --max-size 33x33 -o '{name}-{w}.mp4' --ramp --time 0.1 in.png
    [ "$(size_of in-80.mp4)" = 32x22 ]
}

@test "--keep-time gives the input's time, and -u still sees what is out of date" {
    touch -d '2001-02-03 04:05:06.5' in.png
    "$CONVERT" -size 120x80 xc:black mask.png
    update() { "$SEAMCARVE" -u --keep-time -w 50% --protect mask.png --stats-file - -o out in.png; }
    update
    [ "$(stat -c %y out/in.png)" = "$(stat -c %y in.png)" ]
    [ "$(update | jq -r .skipped)" = "is up to date" ]
    touch -d 2002-01-01 in.png
    [ "$(update | jq .frames)" = 1 ]
    touch -d tomorrow mask.png
    [ "$(update | jq .frames)" = 1 ]
}

@test "--stats-file has JSON alone, for files that are done, skipped or fail" {
    mkdir in
    cp in.png in/a.png
    cp in.png in/b.png
    echo words >in/notes.txt
    cut_in_half in.png in/c.png
    run -1 "$SEAMCARVE" -w 50% -o out --stats-file log in
    rm out/b.png
    run -1 "$SEAMCARVE" -u -v -w 50% -o out --stats-file log in
    [[ $output != *'{'* ]]
    [ "$(jq -r '.input + " " + (if .skipped then "skipped" elif .error then "failed" else "done" end)' log |
        sort | xargs)" = "in/a.png skipped in/b.png done in/c.png failed in/notes.txt skipped" ]
}

@test "--stats-file harms no other file" {
    run "$SEAMCARVE" -f -w 50% --stats-file ./in.png in.png out.png
    failed_with 1 "./in.png: is an input or an output*"
    run "$SEAMCARVE" -w 50% --stats-file ./out.png in.png out.png
    failed_with 1 "./out.png: is an input or an output*"
    run "$SEAMCARVE" -w 50% --stats-file - in.png -
    failed_with 1 "*is an input or an output*"
    # shellcheck disable=SC2094 # that is the mistake
    run "$SEAMCARVE" -f -w 50% --stats-file in.png - out.png <in.png
    failed_with 1 "in.png: is an input or an output*"
    echo earlier >log
    "$SEAMCARVE" -w 50% --stats-file /dev/stderr --format null in.png - 2>>log
    [[ $(<log) == earlier$'\n{"version"'* ]]
    echo precious >notes
    run "$SEAMCARVE" -w 50% --stats-file notes in.png out.png
    failed_with 1 "notes: already exists*"
    [[ $(cat notes) == precious && ! -e out.png ]]
    cmp in.png "$BATS_FILE_TMPDIR/in.png"
    run "$SEAMCARVE" -w 50% --stats-file /dev/full in.png out.png
    failed_with 1 "/dev/full: cannot write*"
}

@test "another program's option, or a misspelt one, is answered with ours" {
    while read -r guess ours; do
        run "$SEAMCARVE" "$guess" 80 in.png out.png
        failed_with 2 "unknown option $guess; *$ours*"
    done <<'END'
-resize -s WxH
-quality --quality
-crf --crf
-ss --time
-y -f
-i IN OUT
--gravity --protect
-format --format
-c:v --codec
--qaulity --quality
-qualty --quality
--maxbytes --max-bytes
--scaleback --scale-back
--prog --progressive
END
}

@test "a ramp that carves nothing says so" {
    for size in -w100% -a3:2 '-w50% --amount 0'; do
        # shellcheck disable=SC2086 # several words
        run -0 "$SEAMCARVE" --ramp --time 0.1 $size --format null in.png -
        [[ $output == *"--ramp changes nothing"* ]]
    done
    run -0 "$SEAMCARVE" --ramp --time 0.1 -w 50% --format null in.png -
    [ -z "$output" ]
}

@test "--max-bytes is refused where it could not be kept" {
    run "$SEAMCARVE" -w 50% --max-bytes 1k "$SAMPLES/rocket.mp4" out.webp
    failed_with 1 "out.webp: --max-bytes is for photos*"
    run "$SEAMCARVE" -w 50% --max-bytes 1k --ramp in.png out.gif
    failed_with 1 "out.gif: --max-bytes is for photos*"
}

@test "in a folder, an AVIF that moves becomes a video and one that does not stays" {
    mkdir in
    ff -f lavfi -i testsrc2=s=64x48:r=5:d=0.6 -cpu-used 8 in/moving.avif
    "$SEAMCARVE" -w 100% in.png in/still.avif
    "$SEAMCARVE" -q -w 32 -o out in
    [ "$(listing out)" = "moving.mp4 still.avif" ]
}

@test "a batch waits for file descriptors" {
    mkdir in
    for i in {1..12}; do cp in.png "in/$i.png"; done
    (ulimit -n 64 && "$SEAMCARVE" -j 12 -w 10,11,12,13,14 -h 10,11,12,13 -o 'out/{name}-{w}x{h}.png' in)
    [ "$(find out -type f | wc -l)" = 240 ]
}

@test "a replaced file keeps its mode, owner and group" {
    ((EUID == 0)) || skip "needs root"
    chown 1234:2345 in.png
    chmod 440 in.png
    "$SEAMCARVE" -f -w 50% in.png in.png
    [ "$(stat -c '%u:%g %a' in.png) $(size_of in.png)" = "1234:2345 440 60x80" ]
}

@test "a link stays a link, even to a file that is not there yet" {
    mkdir store links
    ln -s ../store/new.png links/second
    ln -s links/second out.png
    "$SEAMCARVE" -f -w 50% in.png out.png
    [[ -L out.png && -L links/second && $(size_of store/new.png) == 60x80 ]]
    ln -s loop.png loop.png
    ln -s nowhere/x.png lost.png
    for link in loop.png lost.png; do
        run "$SEAMCARVE" -f -w 50% in.png $link
        failed_with 1 "$link: cannot create*"
        [ -L $link ]
    done
}

@test "two names for one output clash" {
    run "$SEAMCARVE" -w 50% --save-map /dev/stdout in.png -
    failed_with 1 "*is named as two outputs"
    ln -s out.png view.png
    run "$SEAMCARVE" -f -w 50% --show-seams view.png in.png out.png
    failed_with 1 "view.png: is named as two outputs"
    "$SEAMCARVE" -w 50% --save-map /dev/null in.png - >/dev/null

    mkdir -p in/a in/b out/a
    ln -s a out/b
    cp in.png in/a
    cp in.png in/b
    run -1 "$SEAMCARVE" -f -r -w 50% -o out in
    [[ ${#lines[@]} == 2 && $output == *"would have the same output"* && ! -e out/a/in.png ]]
}

@test "--max-pixels covers the pictures on the way" {
    for options in '--classic -w 5000 -h 2' '--classic -w 2 -h 5000 --scale-back' '--rigidity 9 -w 5000 -h 40'; do
        # shellcheck disable=SC2086 # several words
        run "$SEAMCARVE" --max-pixels 300000 $options in.png out.png
        failed_with 1 "in.png: on the way to its size it would be *, over the limit of 300000 pixels"
    done
    "$SEAMCARVE" --max-pixels 300000 --method warp -w 5000 -h 2 in.png out.png
}
