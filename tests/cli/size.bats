# From -w, -h, -a and -s to pixels.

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

@test "a decimal needs no zero before its point" {
    make_input in.png 400x60
    gives 2x60 in.png -w .5%
    gives 30x60 in.png -a .5:1
    gives 2x60 in.png --crop .5%x100%+.5%+0 -w 100% --max-pixels .5M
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

@test "-w and -h enlarge, also one while the other shrinks" {
    make_input in.png 40x30
    gives 41x30 in.png -w 41
    gives 88x15 in.png -w 220% -h 50%
}

@test "--grow lengthens whichever side is too short, by the display aspect" {
    make_input in.png 60x30
    gives 60x60 in.png -a 1:1 --grow
    gives 72x30 in.png -a 2.39:1 --grow
    gives 60x30 in.png -a 2:1 --grow
    make_input wide-pixels.y4m 32x32 2
    gives 32x64 wide-pixels.y4m -a 1:1 --grow
}

@test "-s gives exactly that size, in square pixels" {
    make_input in.png 60x30
    gives 1x1 in.png -s 1x1
    gives 17x23 in.png -s 17x23
    gives 131x7 in.png -s 131x7 --grow
    make_input wide-pixels.y4m 32x32 2
    gives 48x48 wide-pixels.y4m -s 48x48
    [ "$(probe out.y4m v:0 stream=sample_aspect_ratio)" = 1:1 ]
}

@test "--remove alone takes just enough lines, and for video an even number is left" {
    make_input in.png 40x30
    gives 35x30 in.png --remove 5x20+10+5
    gives 40x27 in.png --remove 20x3+10+5
    gives 20x30 in.png --remove 5x20+10+5 -w 50%
    make_input in.y4m 40x30
    gives 34x30 in.y4m --remove 5x20+10+5
}

@test "lists give every width with every height, and equal sizes once" {
    make_input in.png 40x30
    "$SEAMCARVE" -w 50%,20,50 -h 10,100% -o 'out/{w}x{h}.png' in.png
    [ "$(cd out && echo *)" = "20x10.png 20x30.png 50x10.png 50x30.png" ]
    for file in out/*; do
        [ "out/$(size_of "$file").png" = "$file" ]
    done
}

@test "a size beyond the limits fails for that file and writes nothing" {
    make_input in.png 400x30
    run "$SEAMCARVE" -w 1000000% in.png out.png
    failed_with 1 "in.png: cannot enlarge 400x30 to 4000000x30: a side can have at most 1000000 *"
    run "$SEAMCARVE" -a 1000000:1 --grow in.png out.png
    failed_with 1 "in.png: cannot enlarge 400x30 to 30000000x30: *"
    run "$SEAMCARVE" -s 1000000x1000000 in.png out.png
    failed_with 1 "in.png: cannot enlarge 400x30 to 1000000x1000000: *--max-pixels"
    run "$SEAMCARVE" -w 401 --max-pixels 12000 in.png out.png
    failed_with 1 "in.png: cannot enlarge 400x30 to 401x30: over 12000 pixels*"
    [ "$(ls -A)" = in.png ]
}
