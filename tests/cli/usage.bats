# Options, help and wrong usage.

load helpers

# The arguments after the glob are wrong usage, and create nothing.
refused() {
    local glob=$1
    shift
    run "$SEAMCARVE" "$@"
    failed_with 2 "$glob"
    [ -z "$(ls -A)" ]
}

@test "--version prints the header's version" {
    run -0 "$SEAMCARVE" --version
    grep -qF "#define SC_VERSION \"${lines[0]#seamcarve }\"" "$ROOT/include/seamcarve.h"
}

@test "--help and -h alone print the same help, on standard output, within 80 columns" {
    "$SEAMCARVE" --help >long
    "$SEAMCARVE" -h >short
    cmp long short
    grep -q '^Usage: seamcarve' long
    [ "$(wc -L <long)" -le 80 ]
}

@test "help that cannot be written is a failure" {
    help_to_full_disk() { "$SEAMCARVE" --help >/dev/full; }
    run help_to_full_disk
    failed_with 1 "standard output: *"
}

@test "operands must be IN OUT, or inputs after -o" {
    refused "expected IN OUT*"
    refused "expected IN OUT*" -w 50% in.jpg
    refused "expected IN OUT*" -w 50% a.jpg b.jpg c.jpg
    refused "no input given" -w 50% -o out
    refused "a file name is empty" -w 50% in.jpg ""
    refused "standard input has no name*" -w 50% -o out -
    refused "-o takes a folder*" -w 50% -o - "$SAMPLES/rocket.jpg"
}

@test "exactly one kind of size is needed" {
    refused "no size given*" in.jpg out.jpg
    refused "-a cannot be combined*" -a 1:1 -w 50% in.jpg out.jpg
    refused "-a cannot be combined*" -h 10 -a 1:1 in.jpg out.jpg
    refused "-s cannot be combined*" -s 9x9 -w 10 in.jpg out.jpg
    refused "-a cannot be combined with -s" -s 9x9 -a 1:1 in.jpg out.jpg
    refused "no size given*" --protect mask.png in.jpg out.jpg
    refused "no size given*" --ramp in.jpg out.gif
}

@test "--grow and --keep-size need what they modify" {
    refused "--grow needs -a or -s*" --grow -w 150% in.jpg out.jpg
    refused "--grow needs -a or -s*" --grow --remove mask.png in.jpg out.jpg
    refused "--keep-size needs --remove*" --keep-size --protect mask.png in.jpg out.jpg
    refused "--keep-size cannot be combined*" --keep-size --remove mask.png -w 9 in.jpg out.jpg
    refused "--keep-size cannot be combined*" --keep-size --remove mask.png -a 1:1 in.jpg out.jpg
}

@test "several sizes need names that tell them apart" {
    refused "several widths need {w} in -o*" -w 10,20 in.jpg out.jpg
    refused "several widths need {w} in -o*" -w 10,20 -o out in.jpg
    refused "several widths need {w} in -o*" -w 10,20 -o '{name}-{h}.png' in.jpg
    refused "several heights need {h} in -o*" -w 10,20 -h 10,20 -o '{name}-{w}.png' in.jpg
    refused "out-{w}.jpg: placeholders work only in -o*" -w 10,20 in.jpg 'out-{w}.jpg'
}

@test "there are at most 64 sizes and 256 regions" {
    refused "-w '*': expected *up to 64" -w "$(seq -s, 65)" -o '{w}.png' in.jpg
    refused "-w and -h combine into 65 sizes*" -w "$(seq -s, 13)" -h 1,2,3,4,5 -o '{w}x{h}' in.jpg
    refused "257 regions, and the most is 256*" --remove=1x1+0+{0..256} in.jpg out.jpg
}

@test "a template is checked before any work" {
    refused "{size}.png: the placeholders are *" -w 9 -o '{size}.png' in.jpg
    refused "{name}.xyz: cannot write this extension*" -w 9 -o '{name}.xyz' in.jpg
}

@test "the batch options need -o" {
    for option in -r --shard=0/2 --files-from=list; do
        refused "${option%=*} is for a batch, and needs -o DEST" -w 9 "$option" in.jpg out.jpg
    done
}

@test "--ramp needs a format that moves" {
    refused "--ramp makes moving pictures, which jpeg cannot hold*" --ramp -w 9 in.png out.jpg
    refused "--ramp *tiff cannot hold*" --ramp -w 9 --format tiff -o out in.png
    refused "--ramp *bmp cannot hold*" --ramp -w 9 -o '{name}.bmp' in.png
}

@test "malformed sizes are refused" {
    for bad in 0 0% -5 +5 1.5 1e3 0x10 " 5" 5px 50%% % .% .5 5.% "" 1000001 99999999999999999999 \
        "5," ,5 5,,6 5,0 "5, 6"; do
        refused "-w '*': expected *" -w "$bad" in.jpg out.jpg
    done
    for bad in 0 1: :1 0:1 1:0 4/ '1:1,' 4:3:2 -4:3 nan:1; do
        refused "--aspect '*': expected a ratio*" --aspect "$bad" in.jpg out.jpg
    done
    for bad in 9 9x x9 0x9 9x0 50%x9 9x9+0+0 9:9 1000001x1; do
        refused "-s '*': expected a size*" -s "$bad" in.jpg out.jpg
    done
}

@test "a malformed rectangle is refused, and not taken for a file" {
    for bad in 9x9 9x9+1 0x9+1+1 9x9-1+1 9x9+1+1+1 101%x9+0+0 1.5x9+0+0 1,1,9,9 - ""; do
        refused "--remove '*': expected a mask file, or WxH+X+Y*" --remove "$bad" in.jpg out.jpg
    done
    refused "--protect '9x9': expected a mask file*" --protect 9x9
    refused "--crop 'mask.png': expected WxH+X+Y*or auto" --crop mask.png
}

@test "malformed times and shards are refused" {
    for bad in 0 1+0 -1 +1 1+2+3 1:60 1:60:00 1:2:3:4 1.5:00 1: :1 5s ""; do
        refused "--time '*': expected *LENGTH in seconds*" --time "$bad"
    done
    for bad in 1 2/2 0/0 -1/2 1/ /2 1/2/3; do
        refused "--shard '*': expected K/N*" --shard "$bad"
    done
}

@test "a bad value is answered with what would do" {
    refused "--energy 'x': expected forward or gradient" --energy x
    refused "--temporal 'x': expected steady, off or live" --temporal x
    refused "--rigidity '101': expected a whole number from 0 to 100" --rigidity 101
    refused "--amount '50%': expected a whole number from 0 to 100" --amount 50%
    refused "--backend 'tpu': expected auto, cpu, het or gpu" --backend tpu
    refused "--simd 'mmx': expected auto, scalar, *" --simd mmx
    refused "--format 'doc': expected *png*" --format doc
    refused "--quality '101': expected a whole number from 1 to 100" --quality 101
    refused "--crf '64': expected a whole number from 0 to 63" --crf 64
    refused "-j '0': expected a whole number from 1 to *" -j 0
    refused "--codec '': expected a name" --codec=
}

@test "unknown, abbreviated and incomplete options are refused" {
    refused "unknown option --sharpen;*" --sharpen=3
    refused "unknown option --wid;*" --wid 50% in.jpg out.jpg
    refused "unknown option -Z;*" -fZ
    refused "-h needs a value*" in.jpg out.jpg -h
    refused "--force takes no value" --force=yes
}

@test "an unknown output extension needs --format" {
    refused "out.xyz: *--format" -w 50% "$SAMPLES/rocket.jpg" out.xyz
    "$SEAMCARVE" -w 50% --format png "$SAMPLES/rocket.jpg" out.xyz
    [ "$(head -c 4 out.xyz | tail -c 3)" = PNG ]
}

@test "an output without an extension has the input's format" {
    "$SEAMCARVE" -w 50% "$SAMPLES/rocket.jpg" out
    "$SEAMCARVE" -w 50% "$SAMPLES/rocket.jpg" out.jpg
    cmp out out.jpg
}

@test "a view needs a single input, and a file that can be written" {
    refused "--show-seams takes one input, not 2" -w 9 --show-seams s.png -o out a b
    refused "--show-energy takes one input, not a folder" -w 9 --show-energy e.png -o out "$SAMPLES"
    refused "e.xyz: cannot write this extension" -w 9 --show-energy e.xyz --format png in.jpg out
}

@test "a map is saved from a single input, and not from another map" {
    refused "--save-map takes one input, not 2" -w 9 --save-map m -o out a b
    refused "--save-map takes one input, not a folder" -w 9 --save-map m -o out "$SAMPLES"
    refused "--save-map takes one input, not --files-from" -w 9 --save-map m -o out --files-from l
    refused "--save-map cannot be combined with --use-map" -w 9 --save-map m --use-map n a b
}

@test "-o with a media extension is refused" {
    refused "out.JPG: -o takes a folder*" -w 50% -o out.JPG "$SAMPLES/rocket.jpg"
}

@test "every spelling of an option means the same, before or after the operands" {
    cp "$SAMPLES/rocket.jpg" ./-in.jpg
    "$SEAMCARVE" -w 600 ./-in.jpg plain.jpg
    "$SEAMCARVE" -fqw600 ./-in.jpg joined.jpg
    "$SEAMCARVE" ./-in.jpg last.jpg --width=600
    "$SEAMCARVE" --width 600 -- -in.jpg dashes.jpg
    for other in joined last dashes; do
        cmp plain.jpg $other.jpg
    done
}

@test "a --simd level is used if the CPU has it, and refused in one line if not" {
    for level in avx2:avx2 avx512:avx512_vbmi2 neon:asimd; do
        run "$SEAMCARVE" -f --stats --simd "${level%:*}" -w 99% "$SAMPLES/rocket.jpg" out.jpg
        if grep -qw "${level#*:}" /proc/cpuinfo; then
            [ "$(jq -r .simd <<<"$output")" = "${level%:*}" ]
        else
            failed_with 2 "--simd ${level%:*}: this CPU lacks it*"
        fi
    done
}
