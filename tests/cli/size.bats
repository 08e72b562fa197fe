# From -w, -h and -a to pixels.

load helpers

# make_input FILE WxH [PIXEL_ASPECT]
make_input() {
    ffmpeg -v error -f lavfi -i "testsrc=size=$2,setsar=${3:-1}" -frames:v 1 -pix_fmt "$(
        [[ $1 == *.png ]] && echo rgb24 || echo yuv444p
    )" "$1"
}

# gives WxH FILE OPTION...
gives() {
    local wanted=$1 input=$2 output=out.${2##*.}
    shift 2
    "$SEAMCARVE" -f "$@" "$input" "$output"
    diff <(echo "$wanted") <(size_of "$output")
}

@test "an axis that is not named stays" {
    make_input in.png 101x60
    gives 70x60 in.png -w 70
    gives 101x33 in.png -h 33
    gives 70x33 in.png -w 70 -h 33
}

@test "a percentage of a photo rounds to the nearest pixel, and at least one" {
    make_input in.png 101x60
    gives 67x40 in.png -w 66% -h 66%
    gives 51x20 in.png -w 50% -h 33.4%
    gives 1x1 in.png -w 0.01% -h 0.01%
    gives 101x60 in.png -w 100%
}

@test "a percentage of a video rounds to the nearest even pixel" {
    make_input in.y4m 1280x18
    gives 844x18 in.y4m -w 66%
    gives 2x10 in.y4m -w 0.01% -h 52%
}

@test "100% leaves the odd side of a video alone" {
    make_input in.y4m 65x33
    gives 65x16 in.y4m -w 100% -h 50%
}

@test "-a carves whichever side is too long" {
    make_input in.png 120x60
    gives 60x60 in.png -a 1:1
    gives 34x60 in.png -a 9:16
    gives 120x50 in.png -a 2.39:1
    gives 120x60 in.png -a 2:1
}

@test "-a goes by the display aspect" {
    make_input wide-pixels.y4m 64x64 2
    gives 32x64 wide-pixels.y4m -a 1:1
    gives 64x32 wide-pixels.y4m -a 4:1
}

@test "a size beyond the source's fails for that file and writes nothing" {
    make_input in.png 40x30
    run "$SEAMCARVE" -w 41 in.png out.png
    failed_with 1 "in.png: cannot enlarge 40x30 to 41x30"
    run "$SEAMCARVE" -w 20 -h 1000000% in.png out.png
    failed_with 1 "in.png: cannot enlarge 40x30 to 20x300000"
    [ "$(ls -A)" = in.png ]
}
