#!/usr/bin/env bats
# GIF, APNG and animated WebP, read back with Pillow.

load helpers
load photo_helpers

pillow() {
    /usr/bin/python3 "$BATS_TEST_DIRNAME/animation_check.py" "$@"
}

@test "each animation becomes each other with its pixels, delays and loop count" {
    for from in gif png webp; do
        pillow sprite "in.$from"
        for to in gif png webp; do
            run -0 "$SEAMCARVE" -f -w 100% "in.$from" "out.$to"
            [ -z "$output" ]
            [ "$(pillow describe "out.$to")" = "48x32 plays=3 30 250 70 70 900" ]
            pillow same "in.$from" "out.$to"
        done
    done
}

@test "playing once and playing for ever are kept" {
    for plays in 0 1; do
        pillow sprite in.gif "$plays"
        "$SEAMCARVE" -f -w 30 in.gif out.png
        "$SEAMCARVE" -f -w 100% out.png out.webp
        "$SEAMCARVE" -f -w 100% out.webp out.gif
        [ "$(pillow describe out.gif)" = "30x32 plays=$plays 30 250 70 70 900" ]
    done
}

@test "an animation keeps its format through pipes, and its hidden colour does not bleed" {
    for format in gif png webp; do
        pillow sprite "in.$format"
        "$SEAMCARVE" -w 31 -h 23 - - < <(cat "in.$format") | cat >out
        cmp -n 4 "in.$format" out
        [ "$(pillow describe out)" = "31x23 plays=3 30 250 70 70 900" ]
        [ "$(pillow visible_colours out)" = ff0000 ]
    done
}

@test "a GIF leaves no trail where an opaque frame turns transparent" {
    pillow vanishing in.png
    "$SEAMCARVE" -w 100% in.png out.gif
    pillow same in.png out.gif
}

@test "a frame is laid over the one before by both their alphas" {
    pillow veiled in.png
    ff -i in.png -pix_fmt rgba -vsync 0 -frames:v 1 under.png
    "$CONVERT" -size 8x8 'xc:#0000ff80' PNG32:over.png
    cwebp -quiet -lossless under.png -o under.webp
    cwebp -quiet -lossless over.png -o over.webp
    webpmux -frame under.webp +100 -frame over.webp +100+8+8+0+b -o in.webp
    for from in png webp; do
        "$SEAMCARVE" -f -w 100% in.$from out.png
        [[ $(pillow last_colour out.png 10 10) == "66 33 18"[67]" 192" ]]
        [ "$(pillow last_colour out.png 30 10)" = "200 100 50 128" ]
    done
}

@test "an animation keeps its profile, and a GIF gets its colours in sRGB" {
    make_profile wide.icc
    make_profile srgb.icc srgb
    pillow veiled in.png wide.icc
    for to in png webp; do
        "$SEAMCARVE" -w 40 in.png out.$to
        exiftool -b -ICC_Profile out.$to | cmp - wide.icc
    done
    "$SEAMCARVE" -w 100% in.png out.gif
    "$CONVERT" in.png -alpha off -profile srgb.icc srgb.ppm
    wanted=$(pillow last_colour srgb.ppm 30 10)
    [ "$wanted" != "200 100 50 255" ]
    [ "$(pillow last_colour out.gif 30 10)" = "$wanted" ]
}

@test "a GIF with 256 new colours in each frame is copied exactly" {
    pillow colourful in.gif
    "$SEAMCARVE" -w 100% in.gif out.gif
    pillow same in.gif out.gif
}

@test "a delay too short to play is kept in its own format, and is a tenth of a second in video" {
    pillow colourful in.gif 10
    "$SEAMCARVE" -w 24 in.gif out.gif
    [ "$(pillow describe out.gif)" = "24x32 plays=0 10 10 10" ]
    "$SEAMCARVE" -w 24 in.gif out.mp4
    [ "$(probe out.mp4 v stream=duration)" = 0.300000 ]
}

@test "an APNG keeps 16 bits, and delays that are no whole milliseconds" {
    ff -f lavfi -i testsrc2=s=48x32:r=30000/1001 -frames:v 6 -pix_fmt rgba64be -c:v rawvideo in.nut
    ff -i in.nut -f apng in.png
    "$SEAMCARVE" -w 100% in.png out.png
    [ "$(probe out.png v stream=pix_fmt)" = rgba64be ]
    [ "$(ff -i out.png -vsync passthrough -f md5 -)" = "$(ff -i in.nut -f md5 -)" ]
    [ "$(frame_times out.png)" = "0.000000 0.033370 0.066740 0.100110 0.133480 0.166850" ]
}

@test "WebP is lossy only for a lossy source or with --quality" {
    pillow colourful in.gif
    "$SEAMCARVE" -w 24 in.gif lossless.webp
    "$SEAMCARVE" -w 24 --quality 50 in.gif lossy.webp
    "$SEAMCARVE" -w 20 lossy.webp again.webp
    [ "$(grep -ao 'VP8[L ]' lossless.webp | sort -u)" = VP8L ]
    [ "$(grep -ao 'VP8[L ]' lossy.webp | sort -u)" = 'VP8 ' ]
    [ "$(grep -ao 'VP8[L ]' again.webp | sort -u)" = 'VP8 ' ]
}

@test "an animation becomes video with its timing, on white and with one warning" {
    pillow sprite in.png
    run -0 "$SEAMCARVE" -w 32 in.png out.mp4
    failed_with 0 "*cannot hold transparency*"
    [ "$(frame_times out.mp4)" = "0.000000 0.030000 0.280000 0.350000 0.420000" ]
    [ "$(probe out.mp4 v stream=duration)" = 1.320000 ]
    [ "$(ff -i out.mp4 -frames:v 1 -vf crop=2:2:30:30,format=gray -f rawvideo - | od -An -N1 -tu1)" -gt 250 ]

    "$SEAMCARVE" -q -w 32 in.png out.y4m
    [ "$(probe out.y4m v format=duration)" = 1.320000 ]
}

@test "video too fast for GIF keeps its length, and each loss is told once" {
    ff -f lavfi -i testsrc2=s=48x32:r=60:d=1 -f lavfi -i sine=d=1 in.mp4
    run -0 "$SEAMCARVE" -w 32 in.mp4 out.gif
    [[ ${#lines[@]} -eq 2 && ${lines[0]} = *sound* && ${lines[1]} = *"frames a second"* ]]
    [ "$(pillow describe out.gif)" = "32x32 plays=0$(printf ' 20%.0s' {1..50})" ]
}

@test "a GIF of a photo looks like it, and stays still where the picture does" {
    ff -loop 1 -i "$SAMPLES/rocket.jpg" -f lavfi -i testsrc2=s=160x40:r=25 -frames:v 8 \
        -filter_complex '[0]scale=160:80,setsar=1,format=rgb24[top];[top][1]vstack,format=bgr0' -c:v ffv1 in.mkv
    "$SEAMCARVE" -w 100% in.mkv out.gif
    pillow still_above out.gif 80
    ff -i in.mkv -frames:v 1 first.png
    look_alike first.png 'out.gif[0]' 0.025
}

@test "an animation that is cut short is refused, or salvaged with a warning" {
    for format in gif png webp; do
        pillow sprite "whole.$format"
        head -c -20 "whole.$format" >"in.$format"
        run "$SEAMCARVE" -w 32 "in.$format" "out.$format"
        failed_with 1 "in.$format: is cut short*"
        [ ! -e "out.$format" ]
        run "$SEAMCARVE" --salvage -w 32 "in.$format" "out.$format"
        failed_with 0 "*warning: is cut short*"
        [ "$(pillow describe "out.$format")" = "32x32 plays=3 30 250 70 70" ]
    done
}

@test "a GIF that lacks only its last byte is carved, with a warning" {
    pillow sprite whole.gif
    head -c -1 whole.gif >in.gif
    run "$SEAMCARVE" -w 100% in.gif out.gif
    failed_with 0 "*no end marker*"
    pillow same whole.gif out.gif
}

@test "an animation's size is checked against the limit" {
    for format in gif png webp; do
        pillow sprite "in.$format"
        run "$SEAMCARVE" --max-pixels 1000 -w 8 "in.$format" "out.$format"
        failed_with 1 "in.$format: *48x32*"
    done
}

@test "a format that is not animated gets the first frame of --time, with a warning" {
    "$CONVERT" -delay 100 -size 48x32 xc:red xc:lime xc:blue in.gif
    ff -i in.gif -pix_fmt yuv420p10le -c:v ffv1 in.mkv
    for input in in.gif in.mkv; do
        for choice in "0 red jpg" "1.5 lime bmp"; do
            read -r start colour extension <<<"$choice"
            run "$SEAMCARVE" -f --time "$start+" --crop 41x32+1+0 -w 31 $input "out.$extension"
            [[ $status = 0 && ${lines[0]} == *"warning: "*"only the first frame is carved" ]]
            "$CONVERT" -size 31x32 "xc:$colour" wanted.png
            look_alike wanted.png "out.$extension" 0.03
        done
    done
    "$SEAMCARVE" -q -s 24x24 --max-bytes 1k -o 'cards/{name}.jpg' in.gif
    [ "$(size_of cards/in.jpg)" = 24x24 ]
}

@test "a video's first frame keeps its shape and its copyright" {
    ff -f lavfi -i testsrc2=s=48x32:d=0.1 -vf setsar=2 -metadata copyright=Ann -c:v ffv1 in.mkv
    "$SEAMCARVE" -q -a 1:1 in.mkv out.jpg
    [ "$(size_of out.jpg) $(exiftool -s3 -Rights out.jpg)" = "32x32 Ann" ]
}

@test "a dithered GIF has the same bytes on any number of threads" {
    ff -f lavfi -i mandelbrot=s=96x64:r=10 -frames:v 5 -c:v ffv1 in.mkv
    "$SEAMCARVE" -w 66% -j 1 in.mkv one.gif
    "$SEAMCARVE" -w 66% -j 4 in.mkv four.gif
    cmp one.gif four.gif
}
