# A page's examples, pasted one after another into a folder that has only the inputs they name.

load ../cli/helpers

# As small as the examples' rectangles allow.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir -p photos/2026
    "$CONVERT" -size 300x124 gradient:navy-white in.jpg
    "$CONVERT" in.jpg -resize 64x photos/2026/a.jpg
    "$CONVERT" in.jpg -colorspace gray depth.png
    "$CONVERT" -size 300x124 xc:black -fill white -draw 'rectangle 200,20 210,123' mask.png
    "$SEAMCARVE" -w 100% photos/2026/a.jpg in.heic
    ff -f lavfi -i testsrc2=s=96x64:r=1:d=2 -f lavfi -i sine=d=2:r=8000 in.mp4
    ff -f lavfi -i color=black:s=96x64:r=1:d=2 -vf drawbox=40:20:8:8:white:fill mask.mp4
}

# Runs the lines of its input that carve.
paste_examples() {
    grep -E '^ *(seamcarve |find .* \| seamcarve |ffmpeg .*\|$)' >../pasted
    cp -r "$BATS_FILE_TMPDIR"/{photos,in.*,mask.*,depth.png} .
    PATH=$(dirname "$SEAMCARVE"):$PATH bash -ex -o pipefail ../pasted </dev/null
}

@test "the README's examples run in order" {
    paste_examples <"$ROOT/README.md"
    [ "$(size_of post.jpg)" = 1080x1350 ]
}

@test "the recipes run in order" {
    paste_examples <"$ROOT/docs/recipes.md"
    [ "$(size_of thumbs/2026/a.webp)" = 400x400 ]
}

@test "the examples of batches run in order, and the dry run has something to list" {
    paste_examples <"$ROOT/docs/batch.md" >../listed
    [ "$(<../listed)" = "photos/2026/a.jpg -> small/2026/a.jpg" ]
}

@test "the man page's examples run in order" {
    sed -n "/^\.EX/,/^\.EE/{s/\\\\-/-/g; s/\\\\(aq/'/g; p}" "$ROOT/man/seamcarve.1" | paste_examples
    [ "$(summary piped.mp4)" = "h264 64x64 2 aac" ]
}
