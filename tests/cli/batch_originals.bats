# What a run reads is replaced only with -f, and only by a result that holds all of it.

load helpers
load batch_helpers

@test "-u without -f never replaces the input, by any link, and says so" {
    photos a.jpg mask.jpg original.jpg
    touch -d @1000 a.jpg
    ln -s a.jpg soft.jpg
    ln a.jpg hard.jpg
    for name in a.jpg ./a.jpg soft.jpg hard.jpg; do
        run halve -qu a.jpg $name
        failed_with 1 "$name: already exists (-f replaces it)"
        run halve -qun --protect mask.jpg a.jpg $name
        failed_with 1 "$name: already exists (-f replaces it)"
        cmp original.jpg $name
    done
    run bash -c '"$@" <a.jpg' - "$SEAMCARVE" -u -w 50% - a.jpg
    failed_with 1 "a.jpg: already exists*"
    run bash -c '"$@" <a.jpg' - "$SEAMCARVE" -u -w 50% --show-seams a.jpg - b.jpg
    failed_with 1 "a.jpg: already exists*"
    cmp original.jpg a.jpg
}

@test "-u replaces neither the list of inputs nor another shard's input" {
    photos a.jpg b.jpg original.jpg
    mkdir out
    echo a.jpg >out/a.jpg
    touch -d @1000 out/a.jpg
    run halve -u --files-from out/a.jpg -o out
    failed_with 1 "out/a.jpg: already exists*"
    [ "$(<out/a.jpg)" = a.jpg ]
    for shard in 0 1; do
        run halve -u --shard $shard/2 --stats-file b.jpg -o small a.jpg b.jpg
        failed_with 1 "b.jpg: *"
    done
    cmp original.jpg b.jpg
}

@test "-u does not replace a photo that only has the name of an output" {
    photos p/{a,a-20}.jpg original.jpg
    touch -d @1000 p/a-20.jpg
    run halve -u -o 'p/{name}-{w}.{ext}' p
    failed_with 1 "p/a.jpg: its output would replace the input p/a-20.jpg*"
    touch p/a-20.jpg
    run halve -u -o 'p/{name}-{w}.{ext}' p
    failed_with 0 "p/a-20.jpg: warning: passed over: has the name of an output*"
    cmp original.jpg p/a-20.jpg
}

@test "-u replaces its own output among the inputs, until something else changes that" {
    photos p/a.jpg original.jpg
    halve -o 'p/{name}-{w}.{ext}' p
    touch -d @1000 p/a.jpg
    [ "$(carved_by -u -o 'p/{name}-{w}.{ext}' p)" = p/a.jpg ]
    cp original.jpg p/a-20.jpg
    touch -d @2000 p/a.jpg
    run halve -u -o 'p/{name}-{w}.{ext}' p
    failed_with 1 "p/a.jpg: its output would replace*"
    cmp original.jpg p/a-20.jpg
}

@test "-u does not replace an input that was made from another source" {
    photos p/a.jpg
    for source in other.jpg a.jpg; do
        photos $source
        touch -d @1000 $source
        halve -f $source p/a-s.jpg
        cp p/a-s.jpg original.jpg
        run halve -u -o 'p/{name}-s.jpg' p
        failed_with 1 "p/a.jpg: its output would replace the input p/a-s.jpg*"
        cmp original.jpg p/a-s.jpg
    done
}

@test "-f -u in place does not carve again what was only touched, or has a view" {
    photos a.jpg
    halve -fu --show-seams seams.png a.jpg a.jpg
    touch -d tomorrow a.jpg
    run halve -fu --show-seams seams.png a.jpg a.jpg
    failed_with 0 "a.jpg: warning: passed over: was already carved in place*"
    [ "$(size_of a.jpg)" = 20x30 ]
}

@test "-f -u in place carves each photo once, and says what it passes over" {
    for option in -f --keep-time; do
        rm -rf p
        photos p/{a,b}.jpg
        halve -fu $option -o p p
        photos p/c.jpg
        run halve -fu $option -o p p
        failed_with 0 "p/a.jpg: warning: passed over, like 1 more: was already carved in place*"
        [ "$(size_of p/a.jpg) $(size_of p/c.jpg)" = "20x30 20x30" ]
        photos p/b.jpg
        [ "$(carved_by -fu $option -o p p)" = p/b.jpg ]
    done
}

@test "-f -u in place does not carve again for another spelling of the same command" {
    mkdir masks
    "$CONVERT" -size 40x30 xc:black -fill white -draw 'rectangle 2,2 6,6' masks/m.png
    while IFS='|' read -r first second; do
        photos a.jpg
        read -ra first <<<"$first"
        read -ra second <<<"$second"
        "$SEAMCARVE" -fuq "${first[@]}" a.jpg a.jpg
        run "$SEAMCARVE" -fu "${second[@]}" a.jpg a.jpg
        failed_with 0 "a.jpg: warning: passed over: was already carved in place*"
    done <<END
-w 80%|--width=80.0%
-a 4:5|-a 0.8
-w 80% --format jpeg --max-bytes 20k|--max-bytes 20000 --format jpg -w 80%
-w 80% --fill white|-w 80% --fill #FFFFFF
-w 80% --no-faces|--faces -w 80% --no-faces
-w 80% --protect masks/m.png --protect 2x2+9+9|-w 80% --protect 02x2+9+9 --protect $PWD/masks/m.png
-w 80%|-w 80% --strict --keep-time --keep-private
END
}

@test "-u redoes an output for each value that differs" {
    photos a.jpg
    mkdir one two
    "$CONVERT" -size 40x30 xc:black -fill white -draw 'rectangle 2,2 6,6' one/m.png
    "$CONVERT" -size 40x30 xc:black -fill white -draw 'rectangle 22,2 26,6' two/m.png
    while IFS='|' read -r first second; do
        read -ra first <<<"$first"
        read -ra second <<<"$second"
        "$SEAMCARVE" -fq "${first[@]}" a.jpg out.gif
        [ -z "$("$SEAMCARVE" -un "${first[@]}" a.jpg out.gif)" ]
        [ "$("$SEAMCARVE" -un "${second[@]}" a.jpg out.gif)" = "a.jpg -> out.gif" ]
    done <<END
-w 20|-w 20%
-w 20|-h 20
-a 4:5|-a 5:4
-s 20x30|-s 30x20
--max-size 20x30|--max-size 30x20
-w 20 --fill white|-w 20 --fill black
-w 20 --amount 50|-w 20 --amount 51
-w 20 --faces --no-faces|-w 20 --no-faces --faces
-w 20 --focus 3,4|-w 20 --focus 4,3
-w 20 --crop auto|-w 20 --crop 30x30+0+0
-w 20 --ramp --time 0.2|-w 20 --ramp --time 0.3
-w 20 --ramp --fps 2|-w 20 --ramp --fps 1/2
-w 20 --protect 2x2+1+1|-w 20 --protect 2x2+1+2
-w 20 --protect one/m.png --remove two/m.png|-w 20 --protect two/m.png --remove one/m.png
END
}

@test "only a result in place keeps its location unasked" {
    photos a.jpg
    exiftool -q -overwrite_original -GPSLatitude=48.5 a.jpg
    ln a.jpg hard.jpg
    halve a.jpg copy.jpg
    halve --keep-private a.jpg kept.jpg
    halve -f a.jpg hard.jpg
    halve -f a.jpg ./a.jpg
    [ "$(exiftool -n -T -GPSLatitude {a,kept,copy,hard}.jpg | xargs)" = "48.5 48.5 - -" ]
    halve -f --strip-private a.jpg a.jpg
    [ -z "$(exiftool -s3 -GPSLatitude a.jpg)" ]
    run halve --keep-private --strip-private a.jpg b.jpg
    failed_with 2 "--keep-private cannot be combined with --strip-private"
}

@test "a result in place is refused if it would lose pages or frames" {
    photos one.jpg
    mkdir p
    "$CONVERT" one.jpg one.jpg p/pages.tif
    ff -f lavfi -i testsrc=size=32x24 -frames:v 3 -f gif p/animation.jpg
    ff -f lavfi -i testsrc=size=32x24:d=0.1 -map 0 -map 0 -c:v ffv1 p/angles.mkv
    cat one.jpg one.jpg >p/frames.jpg
    cat p/animation.jpg p/animation.jpg >p/two.gif
    cat one.jpg "$SAMPLES/rocket.mp4" >p/motion.jpg
    cp -r p originals
    for input in p/*; do
        run halve -fq --strip "$input" "$input"
        failed_with 1 "$input: is not replaced, since that would lose *"
    done
    diff -r originals p
}

@test "a video in place loses no frames to --time or --fps, and warns of sound that is converted" {
    ff -f lavfi -i testsrc2=s=32x24:r=10:d=1 -f lavfi -i sine=d=1 -c:a flac -strict -2 a.mp4
    ff -i a.mp4 a.gif
    for input in a.mp4 a.gif; do
        cp $input original
        for option in --time=0.5 --time=0.5+ --fps=5; do
            run halve -fq $option $input $input
            failed_with 1 "$input: is not replaced, since that would lose some of its frames*"
        done
        cmp original $input
    done
    run halve -f --time 9 --fps 20 a.mp4 a.mp4
    failed_with 0 "a.mp4: warning: mp4 cannot hold flac; converting it to aac"
}

# bats test_tags=unsanitized
@test "a result in place is synced before its rename, and a copy is not" {
    strace -o /dev/null true || skip "needs strace"
    photos a.jpg
    for name in copy a; do
        ASAN_OPTIONS=detect_leaks=0 strace -fqq -o $name.log -e trace='/sync|rename' -e signal=none \
            "$SEAMCARVE" -f -w 50% a.jpg $name.jpg
    done
    [ "$(grep -oE 'sync|rename' copy.log | xargs)" = rename ]
    [ "$(grep -oE 'sync|rename' a.log | xargs)" = "sync rename" ]
}
