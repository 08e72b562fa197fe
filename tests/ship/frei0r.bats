# The frei0r filter, in FFmpeg and in MLT.

load ../cli/helpers

export FREI0R_PATH
FREI0R_PATH=$(dirname "$SEAMCARVE")/frei0r/

setup_file() {
    ff -i "$SAMPLES/rocket.mp4" -an -vf scale=160:90,fps=10 -frames:v 12 -c:v rawvideo -pix_fmt rgba \
        "$BATS_FILE_TMPDIR/in.nut"
}

setup() {
    [[ -e $FREI0R_PATH/seamcarve.so ]] || skip "needs frei0r.h at build time"
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$BATS_FILE_TMPDIR/in.nut" .
}

# pixels FILE FILTERS: a line for each frame.
pixels() {
    frame_sums "$1" -vf "$2" -fps_mode passthrough -pix_fmt rgba
}

@test "it exports only what a host calls, and needs only the C library" {
    nm -D --defined-only "$FREI0R_PATH/seamcarve.so" | awk '{ print $3 }' >names
    [[ $(wc -l <names) == 9 && $(grep -c '^f0r_' names) == 9 ]]
    readelf -d "$FREI0R_PATH/seamcarve.so" | grep NEEDED >needed
    run -1 grep -vE '\[(lib(c|m|dl|pthread)\.so|ld-)' needed
}

@test "by default it melts with seams, as the command does live" {
    "$SEAMCARVE" -q -w 66% --method seams --scale-back --temporal live in.nut out.nut
    pixels in.nut frei0r=seamcarve:0.66 >filtered
    pixels out.nut null | diff - filtered
    [ "$(wc -l <filtered)" = 12 ]
    run -1 cmp filtered <(pixels in.nut null)
}

@test "centred and cropped, each method gives the command's frames" {
    for method in seams warp crop auto classic; do
        options=(--method "$method" --temporal live)
        [[ $method != classic ]] || options=(--classic)
        "$SEAMCARVE" -qf -w 50% -h 80% "${options[@]}" in.nut out.nut
        diff <(pixels out.nut null) <(pixels in.nut "frei0r=seamcarve:0.5|0.8|$method|n,crop=80:72")
    done
}

@test "whole shares change nothing, and none at all is no crash" {
    diff <(pixels in.nut null) <(pixels in.nut 'frei0r=seamcarve:1|1')
    [ "$(pixels in.nut 'frei0r=seamcarve:0|-3|seams|n' | wc -l)" = 12 ]
}

@test "after a seek it gives what it would at the start" {
    pixels in.nut "select='gte(n,6)',frei0r=seamcarve:0.5" >fresh
    pixels in.nut "setpts='PTS+gte(N,6)*20/TB',frei0r=seamcarve:0.5" | tail -n 6 | diff fresh -
    run -1 cmp fresh <(pixels in.nut frei0r=seamcarve:0.5 | tail -n 6)
}

@test "frames that FFmpeg gives no time still follow each other" {
    ff -i in.nut -vf 'setpts=N/25/TB,scale=144:90' -r 25 -c:v rawvideo narrow.nut
    "$SEAMCARVE" -q -w 66% --method seams --scale-back --temporal live narrow.nut out.nut
    diff <(pixels out.nut null) <(pixels narrow.nut format=argb,frei0r=seamcarve:0.66)
}

@test "any width gives the command's frames, filled or centred" {
    for width in 168 184 162; do
        ff -i in.nut -vf "setpts=N/25/TB,scale=$width:90" -r 25 -c:v rawvideo odd.nut
        "$SEAMCARVE" -qf -w 66% --method seams --scale-back --temporal live odd.nut out.nut
        diff <(pixels out.nut null) <(pixels odd.nut frei0r=seamcarve:0.66 2>&1)
        "$SEAMCARVE" -qf -h 80% --classic odd.nut out.nut
        diff <(pixels out.nut null) <(pixels odd.nut 'frei0r=seamcarve:1|0.8|classic|n,crop=iw:72')
    done
}

@test "any frame rate gives the command's frames" {
    for rate in 1/5 2 500; do
        ff -i in.nut -vf "settb=1/1000,setpts=N/($rate)/TB" -r $rate -c:v rawvideo timed.nut
        "$SEAMCARVE" -qf -w 66% --method seams --scale-back --temporal live timed.nut out.nut
        diff <(pixels out.nut null) <(pixels timed.nut frei0r=seamcarve:0.66)
    done
}

@test "the manual's examples for FFmpeg run" {
    ff -i in.nut -frames:v 2 -pix_fmt yuv420p in.mp4
    grep '^ffmpeg ' "$ROOT/docs/editors.md" >pasted
    bash -e pasted </dev/null
    [ "$(size_of melted.mp4) $(size_of half.mp4)" = "160x90 80x90" ]
}

@test "the manual's example for MLT runs, and melts more and more" {
    command -v melt >/dev/null || skip "needs melt"
    ff -i "$SAMPLES/rocket.jpg" -vf loop=29:1,scale=320:212 -pix_fmt yuv420p in.mp4
    grep '^melt ' "$ROOT/docs/editors.md" >pasted
    bash -e pasted </dev/null
    ff -i melting.mp4 -vf "select='eq(n,0)+eq(n,29)'" -fps_mode passthrough %d.png
    ff -i in.mp4 -frames:v 1 still.png
    look_alike still.png 1.png 0.03
    run ! look_alike still.png 2.png 0.04
}
