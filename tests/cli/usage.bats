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

@test "the man page has an entry for every option in --help, and for no other" {
    option_names() { grep -oE '(^| )--?[a-z][a-z-]*' | tr -d ' ' | sort; }
    "$SEAMCARVE" --help | grep -E '^ +-' | cut -c 1-25 | option_names >in-help
    sed -n '/^\.TP/{n;s/\\f.//g;s/\\-/-/g;p}' "$ROOT/man/seamcarve.1" | option_names >in-man
    [ -s in-help ]
    diff in-help in-man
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
}

@test "malformed sizes are refused" {
    for bad in 0 0% -5 +5 1.5 1e3 0x10 " 5" 5px 50%% % .5% 5.% "" 1000001 99999999999999999999; do
        refused "-w '*': expected *" -w "$bad" in.jpg out.jpg
    done
    for bad in 1 1: :1 0:1 1:0 4/3 4:3:2 -4:3 nan:1; do
        refused "--aspect '*': expected a ratio*" --aspect "$bad" in.jpg out.jpg
    done
}

@test "a bad value is answered with what would do" {
    refused "--energy 'x': expected forward or gradient" --energy x
    refused "--temporal 'x': expected steady or off" --temporal x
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
    refused "--show-energy and --show-seams take one input, not 2" -w 9 --show-seams s.png -o out a b
    refused "e.xyz: cannot write this extension" -w 9 --show-energy e.xyz --format png in.jpg out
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
    for level in avx2:avx2 avx512:avx512_vbmi2; do
        run "$SEAMCARVE" -f --stats --simd "${level%:*}" -w 99% "$SAMPLES/rocket.jpg" out.jpg
        if grep -qw "${level#*:}" /proc/cpuinfo; then
            [ "$(jq -r .simd <<<"$output")" = "${level%:*}" ]
        else
            failed_with 2 "--simd ${level%:*}: this CPU lacks it*"
        fi
    done
}
