# -o DIR IN...

load helpers

copy_photo() {
    for name; do
        mkdir -p "$(dirname "$name")"
        cp "$SAMPLES/rocket.jpg" "$name"
    done
}

@test "a batch creates its folder, is silent, and matches single runs at any -j" {
    copy_photo {a,b,c,d,e}.jpg
    "$SEAMCARVE" -w 90% a.jpg single.jpeg
    for threads in 1 3 8; do
        run -0 "$SEAMCARVE" -w 90% -j $threads -o new/$threads ./*.jpg
        [ -z "$output" ]
        for name in {a,b,c,d,e}.jpg; do
            cmp single.jpeg "new/$threads/$name"
        done
    done
}

@test "photos and video mix in a batch" {
    "$SEAMCARVE" -w 98% -j 2 --preset ultrafast -o out "$SAMPLES"/rocket.{jpg,mp4}
    [ "$(size_of out/rocket.jpg)" = 627x427 ]
    [ "$(size_of out/rocket.mp4)" = 628x360 ]
}

@test "the threads are divided between the files in flight" {
    ffmpeg -v error -f lavfi -i testsrc=size=64x48 -frames:v 20 -pix_fmt yuv420p a.y4m
    cp a.y4m b.y4m
    "$SEAMCARVE" -w 50% -j 4 --stats -o out a.y4m b.y4m 2>stats
    [ "$(jq -cs 'map(.threads)' stats)" = "[2,2]" ]
}

@test "a video among photos has threads for the cores that they leave" {
    copy_photo {b,c,d,e}.jpg
    ff -i b.jpg -vf scale=640:360 -pix_fmt yuv420p z.y4m
    "$SEAMCARVE" -w 98% -j 4 --stats -o out ./*.jpg z.y4m 2>stats
    [ "$(jq -cs 'sort_by(.input) | map(.threads)' stats)" = "[1,1,1,1,4]" ]
}

@test "a bad file does not stop the rest" {
    copy_photo a.jpg z.jpg
    echo "not a picture" >bad.jpg
    run "$SEAMCARVE" -w 90% -o out a.jpg bad.jpg z.jpg
    failed_with 1 "bad.jpg: *"
    [ "$(ls -A out)" = $'a.jpg\nz.jpg' ]
}

@test "inputs with the same output both fail, even with -f, and only they" {
    copy_photo one/a.jpg two/a.jpg b.jpg
    run -1 "$SEAMCARVE" -f -j 1 -w 90% -o out one/a.jpg b.jpg two/a.jpg
    [ "${lines[0]}" = "seamcarve: one/a.jpg: would have the same output as two/a.jpg" ]
    [ "${lines[1]}" = "seamcarve: two/a.jpg: would have the same output as one/a.jpg" ]
    [ "$(ls -A out)" = b.jpg ]
}

@test "--format sets the extension, and clashes are found after it has" {
    copy_photo a.b.jpg bare c.jpg c.jpeg
    run -1 "$SEAMCARVE" -w 90% --format png -o out/ a.b.jpg bare c.jpg c.jpeg
    [ "$(ls -A out)" = $'a.b.png\nbare.png' ]
}

@test "a name is kept unless its extension cannot be written" {
    copy_photo A.JPEG bare odd.download
    "$SEAMCARVE" -w 90% -o out A.JPEG bare odd.download
    [ "$(LC_ALL=C ls -A out)" = $'A.JPEG\nbare\nodd.jpg' ]
}

@test "inputs are not replaced without -f" {
    copy_photo a.jpg
    run "$SEAMCARVE" -w 90% -o . a.jpg
    failed_with 1 "./a.jpg: *"
    cmp a.jpg "$SAMPLES/rocket.jpg"
}

@test "a folder that cannot be created is one error, not one for each file" {
    copy_photo a.jpg b.jpg
    touch file
    run "$SEAMCARVE" -w 90% -o file/out a.jpg b.jpg
    failed_with 1 "file/out: cannot create the folder: Not a directory"
}

@test "the null format creates no folder, and has no outputs that could clash" {
    copy_photo one/a.jpg two/a.jpg
    run -0 "$SEAMCARVE" -w 90% --format null -o out one/a.jpg two/a.jpg
    [ ! -e out ]
}

@test "a low soft limit on open files does not fail a batch" {
    copy_photo a.jpg b.jpg
    (ulimit -Sn 16 && "$SEAMCARVE" -w "$(seq -s, 20)" -j 2 -o 'out/{name}-{w}.{ext}' ./?.jpg)
    outputs=(out/*)
    [ ${#outputs[@]} = 40 ]
}

@test "a folder as IN or OUT points to -o" {
    mkdir out
    run "$SEAMCARVE" -f -w 90% "$SAMPLES/rocket.jpg" out
    failed_with 1 "out: is a folder; use -o*"
    run "$SEAMCARVE" -w 90% out new
    failed_with 1 "out: is a folder; use -o*"
}

@test "an option that can have no effect says so, and in a batch only if that holds for every file" {
    "$CONVERT" -size 40x30 gradient: -write a.jpg -write b.jpg c.png
    ff -f lavfi -i testsrc=size=32x24 -frames:v 2 -pix_fmt yuv420p d.y4m
    halve() { "$SEAMCARVE" -f --classic -w 50% "$@"; }
    run halve --crf 20 --no-audio --fps 5 --quality 80 a.jpg out.jpg
    failed_with 0 "a.jpg: warning: --fps, --crf and --no-audio have no effect on this jpeg photo"
    run halve --quality 80 --time 1 d.y4m out.y4m
    failed_with 0 "d.y4m: warning: --quality has no effect on this y4m video"
    halve --stats --progressive c.png out.png 2>stats
    jq -e '.warnings == ["--progressive has no effect on this png photo"]' stats
    run halve --quality 80 --preset slow -o out a.jpg b.jpg c.png
    failed_with 0 "warning: --preset has no effect on any file of this batch"
    run -0 halve --quality 80 --no-audio -o out a.jpg c.png d.y4m
    [ -z "$output" ]
}
