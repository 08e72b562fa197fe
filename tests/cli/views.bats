# --show-energy and --show-seams.

load helpers

setup_file() {
    export DISC=$BATS_FILE_TMPDIR/disc.png CLIP=$BATS_FILE_TMPDIR/clip.mp4
    "$CONVERT" -size 160x120 xc:gray60 -fill gold -draw 'circle 80,60 80,40' "PNG24:$DISC"
    make_clip "$CLIP"
}

# holds FILE EXPRESSION: an ImageMagick -fx condition is true of the picture.
holds() {
    [ "$("$CONVERT" "$1" -format "%[fx:$2]" info:)" = 1 ]
}

@test "a photo's views have its size and their own formats, and leave the result as it was" {
    "$SEAMCARVE" -w 100 "$DISC" alone.png
    run -0 "$SEAMCARVE" -w 100 --show-energy energy.jpg --show-seams seams "$DISC" out.png
    [ -z "$output" ]
    cmp alone.png out.png
    [ "$("$CONVERT" energy.jpg seams -format '%m %wx%h;' info:)" = "JPEG 160x120;PNG 160x120;" ]
}

@test "the energy view is brighter on a subject than on the ground" {
    "$SEAMCARVE" -w 100 --show-energy energy.png "$DISC" out.png
    holds energy.png 'p{80,60}.intensity > p{10,10}.intensity + 0.1'
}

@test "the seams view is red for width and blue for height, with either look" {
    for look in --classic --temporal=steady; do
        "$SEAMCARVE" -f $look -w 100 --show-seams width.png "$DISC" out.png
        holds width.png 'mean.r > mean.b + 0.02'
        "$SEAMCARVE" -f $look -h 80 --show-seams height.png "$DISC" out.png
        holds height.png 'mean.b > mean.r + 0.02'
    done
}

@test "a video's views are silent, have its size and times, and leave the result as it was" {
    make_clip in.mp4 -vf 'select=lt(n\,5)+not(mod(n\,7))' -fps_mode passthrough
    "$SEAMCARVE" -w 64 in.mp4 alone.mp4 2>warned
    run -0 "$SEAMCARVE" -w 64 --show-energy energy.mov --show-seams seams.mp4 in.mp4 out.mp4
    [ "$output" = "$(sed s/alone/out/ warned)" ]
    cmp alone.mp4 out.mp4
    for view in energy.mov seams.mp4; do
        [ "$(summary $view)" = "h264 96x64 9" ]
        [ "$(frame_times $view)" = "$(frame_times in.mp4)" ]
    done
    ff -i seams.mp4 -frames:v 1 first.png
    holds first.png 'mean.r > mean.b + 0.02'
}

@test "a view follows neither the Output options nor an HDR source" {
    make_clip in.mp4 -an -pix_fmt yuv420p10le -color_trc smpte2084 -color_primaries bt2020
    "$SEAMCARVE" -w 64 --format mkv --codec ffv1 --show-seams seams.webm in.mp4 out
    [ "$(probe seams.webm v stream=codec_name,pix_fmt,color_transfer)" = "vp9 yuv420p bt709" ]
}

@test "with the null format, only the views are written" {
    "$SEAMCARVE" -w 64 --format null --show-energy energy.png "$DISC" energy.png
    "$SEAMCARVE" -w 64 --format null --show-seams seams.y4m "$CLIP" out
    [ "$(ls -A)" = $'energy.png\nseams.y4m' ]
    [ "$(summary seams.y4m)" = "rawvideo 96x64 30" ]
}

@test "an existing view is refused without -f" {
    echo precious >seams.png
    run "$SEAMCARVE" -w 100 --show-energy energy.png --show-seams seams.png "$DISC" out.png
    failed_with 1 "seams.png: already exists*"
    [ "$(ls -A) $(cat seams.png)" = "seams.png precious" ]
    "$SEAMCARVE" -f -w 100 --show-seams seams.png "$DISC" out.png
    [ "$(size_of seams.png)" = 160x120 ]
}

@test "a view that is the input or another output is refused, even with -f" {
    cp "$DISC" in.png
    ln -s . here
    run "$SEAMCARVE" -f -w 100 --show-seams here/in.png in.png out.png
    failed_with 1 "here/in.png: is the input"
    run "$SEAMCARVE" -f -w 100 --show-seams here/out.png in.png out.png
    failed_with 1 "here/out.png: is named as two outputs"
    run "$SEAMCARVE" -f -w 100 --show-energy view.png --show-seams ./view.png in.png out.png
    failed_with 1 "./view.png: is named as two outputs"
    cmp "$DISC" in.png
    [ "$(ls -A)" = $'here\nin.png' ]
}

@test "a view of the wrong kind or in a missing folder is blamed, and nothing is written" {
    run "$SEAMCARVE" -w 64 --show-seams seams.jpg "$CLIP" out.mp4
    failed_with 1 "seams.jpg: a video cannot be written as jpeg*"
    run "$SEAMCARVE" -w 64 --show-energy missing/energy.png "$DISC" out.png
    failed_with 1 "missing/energy.png: cannot create: *"
    [ -z "$(ls -A)" ]
}

@test "a view that cannot be written takes the other outputs with it" {
    run bash -c 'ulimit -f 64; exec "$SEAMCARVE" -w 64 --show-energy e.mp4 --show-seams s.y4m "$CLIP" out.mp4'
    failed_with 1 "s.y4m: cannot write: *"
    [ -z "$(ls -A)" ]
}
