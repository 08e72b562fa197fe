# The default look: its options, and the pixels that must not change.

load helpers

setup_file() {
    export PHOTO=$BATS_FILE_TMPDIR/photo.png CLIP=$BATS_FILE_TMPDIR/clip.y4m
    "$CONVERT" "$SAMPLES/rocket.jpg" -resize 50% "$PHOTO"
    ff -i "$SAMPLES/rocket.mp4" -vf scale=160:90 -frames:v 24 "$CLIP"
}

# carved INPUT OPTION...: a checksum of the result. Assign it, so that a failure fails the test.
carved() {
    local output=out.${1##*.}
    "$SEAMCARVE" -f -w 66% "${@:2}" "$1" "$output" && cksum <"$output"
}

# same INPUT 'OPTIONS' 'OTHER OPTIONS'
# shellcheck disable=SC2086 # lists of options
same() {
    local first second
    first=$(carved "$1" $2)
    second=$(carved "$1" $3)
    [ "$first" = "$second" ]
}

# shellcheck disable=SC2086 # lists of options
different() {
    local first second
    first=$(carved "$1" $2)
    second=$(carved "$1" $3)
    [ "$first" != "$second" ]
}

@test "the defaults are those that --help states, and are not --classic" {
    same "$CLIP" "" "--energy forward --method auto --temporal steady"
    same "$CLIP" "--method warp" "--rigidity 100 --amount 100"
    different "$PHOTO" "" --classic
}

@test "--rigidity, --amount and --temporal each change the result, and 0 is not the default" {
    different "$PHOTO" "" "--rigidity 0"
    different "$PHOTO" "" "--amount 0"
    different "$PHOTO" "--amount 0" "--amount 50"
    different "$CLIP" "" "--temporal off"
}

@test "--classic sets defaults that other options override, before or after it" {
    same "$CLIP" --classic "--classic --rigidity 0 --amount 100 --no-faces --temporal off"
    different "$PHOTO" --classic "--classic --rigidity 100"
    different "$CLIP" --classic "--classic --temporal steady"
    same "$PHOTO" "--rigidity 100 --classic" "--classic --rigidity 100"
}

@test "--amount 0 is a plain scale" {
    "$SEAMCARVE" -w 200 -h 150 --amount 0 "$PHOTO" out.png
    "$CONVERT" "$PHOTO" -resize '200x150!' scaled.png
    look_alike scaled.png out.png 0.015
}

# bats test_tags=unsanitized
@test "corpus: --faces changes a picture of people, and the last of it and --no-faces wins" {
    need_corpus
    local crowd=$CORPUS/photos/crowd_faces.png
    different "$crowd" --faces --no-faces
    same "$crowd" "--faces --no-faces" --no-faces
    same "$crowd" "--no-faces --faces" --faces
}

@test "the pixels are the same at every thread count and SIMD level" {
    for input in "$PHOTO" "$CLIP"; do
        for look in "-h 80%" "-h 80% --rigidity 30"; do
            for machine in "-j 2" "-j 7" "--simd avx2" "--simd avx512"; do
                # shellcheck disable=SC2086 # an option and its value
                run "$SEAMCARVE" $machine -w 1 missing.png out.png
                [[ $output == *"this CPU lacks it"* ]] && continue
                echo "$input $look $machine"
                same "$input" "$look --simd scalar -j 1" "$look $machine"
            done
        done
    done
}

@test "a photo held for 60 frames gives 60 identical frames" {
    ff -loop 1 -i "$PHOTO" -frames:v 60 -pix_fmt yuv420p in.y4m
    "$SEAMCARVE" -w 66% in.y4m out.y4m
    ff -i out.y4m -f framemd5 - | awk '!/^#/ { print $NF }' >sums
    [ "$(wc -l <sums) $(sort -u sums | wc -l)" = "60 1" ]
}
