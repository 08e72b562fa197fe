# Folders and --files-from.

load helpers
load batch_helpers

@test "a folder gives its own files, and with -r its tree, mirrored" {
    photos in/a.jpg in/x/a.jpg "in/x/y z/b.c.jpg"
    mkdir in/empty
    run -0 halve -o flat in
    [ -z "$output" ]
    has_files flat a.jpg
    halve -r -o deep in/
    has_files deep a.jpg x/a.jpg "x/y z/b.c.jpg"
    [ ! -e deep/empty ]
    run -0 halve -o none in/empty
    [[ $output == *"warning: found no photos or video (-r"* && ! -e none ]]
}

@test "what is not media is passed over in a folder, and fails when named" {
    photos in/{a.jpg,bare,odd.download,.seamcarve-0-0.tmp}
    echo text | tee in/{a.xmp,README,._a.jpg} >/dev/null
    touch in/empty
    mkfifo in/pipe.jpg
    run -0 timeout 60 "$SEAMCARVE" -w 50% --format png -o out in
    [ -z "$output" ]
    has_files out a.png bare.png odd.png
    run halve -o named in in/README
    failed_with 1 "in/README: is not a photo or video*"
}

@test "damaged media in a folder is reported, and the rest go on" {
    photos in/z.jpg
    echo text | tee in/{a.JPG,b.avi} >/dev/null
    head -c 40 in/z.jpg >in/c.part
    ln -s gone.jpg in/d.jpg
    run -1 halve -j 1 -o out in
    [ "$(cut -d: -f2 <<<"$output" | xargs)" = "in/a.JPG in/b.avi in/c.part in/d.jpg" ]
    has_files out z.jpg
}

@test "loops of links are harmless, and links to files are followed" {
    photos in/x/a.jpg
    ln -s .. in/x/up
    ln -s self.jpg in/self.jpg
    ln -s nowhere in/dangling
    ln -s x/a.jpg in/link.jpg
    ln -s in alias
    run -0 halve -r -o out alias
    [ -z "$output" ]
    has_files out link.jpg x/a.jpg
}

@test "a folder that cannot be read is one failure" {
    photos in/{locked/a,z}.jpg
    chmod 0 in/locked
    launcher=()
    ((EUID != 0)) || launcher=(setpriv --bounding-set '-dac_override,-dac_read_search')
    "${launcher[@]}" test ! -r in/locked || skip "permissions do not bind this user"
    run "${launcher[@]}" "$SEAMCARVE" -r -w 50% -o out in
    chmod 700 in/locked
    failed_with 1 "in/locked: cannot read the folder: Permission denied"
    has_files out z.jpg
}

@test "the output folder may be inside the input folder, run after run" {
    photos in/{a,x/b}.jpg
    for destination in in/x/out in/x/../x/out 'in/x/out/{name}.{ext}'; do
        halve -rf -o "$destination" in
        has_files in a.jpg x/b.jpg x/out/a.jpg x/out/x/b.jpg
    done
}

@test "a list may be separated by LF, CRLF or NUL, with a byte-order mark and blank lines" {
    photos {a," b c",é}.jpg
    printf 'a.jpg\n\n b c.jpg\n  \né.jpg' >lf
    printf '\xef\xbb\xbfa.jpg\r\n\r\n b c.jpg\r\né.jpg\r\n' >crlf
    printf 'a.jpg\0\0 b c.jpg\0é.jpg\0' >nul
    iconv -f UTF-8 -t UTF-16LE crlf >utf16
    for list in lf crlf nul utf16; do
        halve --files-from $list -o $list.out
        has_files $list.out " b c.jpg" a.jpg é.jpg
    done
    photos $'two\nlines.jpg' -
    printf 'two\nlines.jpg\0-\0' | halve --files-from - -o out a.jpg
    has_files out - a.jpg lines.jpg two
}

@test "a list that cannot be read is one error, and a missing entry one failure" {
    photos a.jpg
    for list in missing .; do
        run halve --files-from $list -o out a.jpg
        failed_with 1 "$list: cannot read the list: *"
    done
    [ ! -e out ]
    run halve --files-from - -o out <<<$'gone.jpg\na.jpg\ngone.jpg'
    failed_with 1 "gone.jpg: cannot open*"
    has_files out a.jpg
}

@test "listed paths keep their folders, and stay below DEST" {
    photos in/{x,y}/a.jpg top.jpg in/...jpg
    find in/x in/y | halve --files-from - -o found
    has_files found in/x/a.jpg in/y/a.jpg
    echo "$PWD/in/./y" | halve -r --files-from - -o marked
    has_files marked y/a.jpg
    printf '%s\n' ../top.jpg x/../../in/x/a.jpg "$PWD/top.jpg" ...jpg |
        (cd in && halve --files-from - -o '../out/{name}/{w}.{ext}')
    ls out/{...jpg,in/x/a,"$PWD/top",top}/20.jpg
}

@test "a file given twice is carved once" {
    photos in/a.jpg
    [ "$(carved_by -o out in/a.jpg in ./in/a.jpg "$PWD/in")" = in/a.jpg ]
}

@test "-n lists the outputs in order, foresees failures and writes nothing" {
    photos in/{b,a,B,x/c}.jpg
    run -0 halve -rn -j 4 -o 'out/{name}-{w}.png' in
    [ "$output" = "in/B.jpg -> out/B-20.png
in/a.jpg -> out/a-20.png
in/b.jpg -> out/b-20.png
in/x/c.jpg -> out/x/c-20.png" ]
    run -0 halve -n in/a.jpg new.png
    [ "$output" = "in/a.jpg -> new.png" ]
    [ "$(ls -A)" = in ]
    run halve -n in/a.jpg in/b.jpg
    failed_with 1 "in/b.jpg: already exists*"
}

@test "-n foresees an output folder that cannot be created" {
    photos a.jpg
    run halve -n -o a.jpg/x/out a.jpg
    failed_with 1 "a.jpg/x/out: cannot create the folder: Not a directory"
}

@test "a list from find may sweep up the outputs, run after run and shard by shard" {
    photos in/{a,x/b}.jpg
    cd in
    for option in -q -f -u --shard={0,1,2}/3; do
        find . -name '*.jpg' | halve -f "$option" --files-from - -o x/out
        has_files . a.jpg x/b.jpg x/out/a.jpg x/out/x/b.jpg
    done
    rm -r x/out
    for option in -q -u; do
        find . -name '*.jpg' | halve "$option" --files-from - -o '{name}-{w}.{ext}'
        has_files . a-20.jpg a.jpg x/b-20.jpg x/b.jpg
    done
}

@test "a listed original is not taken for an output" {
    photos in/{b,in/b}.jpg
    run halve -f --files-from - -o . < <(find "$PWD/in/." -type f)
    failed_with 1 "*/in/./in/b.jpg: its output would replace the input */in/./b.jpg"
    cmp in/b.jpg in/in/b.jpg
}

@test "a wildcard may match the output folder, but a folder named beside others is an input" {
    photos a.jpg
    halve -o small ./*
    photos b.jpg
    [ "$(carved_by -u -o small ./*)" = ./b.jpg ]
    photos {one,two}/a.jpg
    run -1 halve -f -o two one two
    cmp one/a.jpg two/a.jpg
    for here in . ./; do
        [ "$(carved_by -f -o . $here b.jpg)" = "./a.jpg ./b.jpg" ]
    done
}

@test "a mask among the inputs is passed over" {
    photos in/{a,mask}.jpg
    halve -q --protect in/mask.jpg -o out in
    has_files out a.jpg
}

@test "a mask or map that no input could read is one error" {
    photos in/{a,b}.jpg
    echo text >text.png
    mkfifo pipe
    for option in --protect --use-map; do
        run halve $option gone -o out in
        failed_with 1 "gone: cannot open: No such file*"
        run timeout 60 "$SEAMCARVE" -w 50% $option pipe -o out in
        failed_with 1 "pipe: must be a regular file*"
    done
    run halve --remove text.png -o out in
    failed_with 1 "text.png: is not a photo or video*"
    [ ! -e out ]
}

@test "an empty list is a warning" {
    run -0 halve --files-from /dev/null -o out
    [ "$output" = "seamcarve: warning: found no photos or video" ]
}
