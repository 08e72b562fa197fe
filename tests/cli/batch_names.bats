# Templates, and outputs that clash.

load helpers
load batch_helpers

@test "a template takes the name, the extension and the size, and makes its folders" {
    photos in/{a.jpeg,x/bare}
    halve -r -o 'out/{w}x{h}/{{{name}}}.{ext}' in
    has_files out '20x30/{a}.jpeg' '20x30/{x/bare}.jpg'
    halve -o 'png/{name}.png' in
    [ "$(head -c 4 png/a.png | tail -c 3)" = PNG ]
}

@test "each of several sizes gets its name" {
    photos a.jpg
    "$SEAMCARVE" -w 25%,50%,20 -o 'out/{name}-{w}.{ext}' a.jpg
    has_files out a-10.jpg a-20.jpg
    [ "$(size_of out/a-10.jpg) $(size_of out/a-20.jpg)" = "10x30 20x30" ]
}

@test "a pipe is read once, even if its name needs its size" {
    photos a.jpg
    halve -o 'out/{w}.{ext}' <(cat a.jpg)
    has_files out 20.jpg
}

@test "a ramp turns a photo's extension into a video's" {
    photos a.jpg
    run -0 halve -n --ramp -o out a.jpg
    [ "$output" = "a.jpg -> out/a.mp4" ]
}

@test "clashes that only the headers reveal fail those inputs and no others" {
    photos {one,two}/a.jpg one/b.jpg one/c.jpg two/c.download
    WIDTH=20 photos two/b.jpg
    run -1 halve -f -j 1 -o 'out/{name}-{w}.{ext}' one two
    [ "$(grep -c 'would have the same output' <<<"$output")" = 4 ]
    has_files out b-10.jpg b-20.jpg
}

@test "a template may write beside its inputs, run after run and shard by shard" {
    photos in/{a,a-1,x/b}.jpg
    for option in -q -f -u --shard={0,1,2}/3; do
        halve -r -f "$option" -o 'in/{name}-{w}.{ext}' in
        has_files in a-1-20.jpg a-1.jpg a-20.jpg a.jpg x/b-20.jpg x/b.jpg
    done
}

@test "an output never replaces another input" {
    photos a.jpg a-20.jpg in/{b,in/b}.jpg
    run halve -f -o '{name}-{w}.{ext}' a.jpg a-20.jpg
    failed_with 1 "a.jpg: its output would replace the input a-20.jpg"
    run halve -rf -o . in
    failed_with 1 "in/in/b.jpg: its output would replace the input in/b.jpg"
    cmp a.jpg a-20.jpg
    cmp a.jpg in/b.jpg
    ls a-20-20.jpg b.jpg
}

@test "a folder is carved in place with -f, but no file twice through a link" {
    photos in/{a,b}.jpg
    ln in/a.jpg in/hard.jpg
    ln -s b.jpg in/soft.jpg
    run -1 halve -f -j 1 -o in in
    [ "${lines[0]}" = "seamcarve: in/b.jpg: would have the same output as in/soft.jpg" ]
    [ "$(size_of in/a.jpg) $(size_of in/hard.jpg) $(size_of in/b.jpg)" = "20x30 20x30 40x30" ]
}
