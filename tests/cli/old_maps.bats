#!/usr/bin/env bats
# Maps that earlier releases saved. Never make these files again: they stand for what users have stored.

load helpers
load photo_helpers

DATA=$ROOT/tests/data

# has_part WHOLE PART: some rectangle of WHOLE has exactly PART's pixels.
has_part() {
    [[ $("$(dirname "$(command -v "$CONVERT")")/compare" -metric AE -subimage-search "$1" "$2" null: 2>&1) == '0 @ '* ]]
}

# The picture at half its brightness, with white where the maps' removal was marked.
mark_removal() {
    "$CONVERT" "$DATA/astronaut.pgm" -level 0,200% -fill white -draw 'rectangle 8,30 13,49' marked.pgm
}

pan_over_astronaut() {
    ff -loop 1 -framerate 4 -i "$DATA/astronaut.pgm" -vf crop=72:48:n:16 -frames:v 4 -strict -1 clip.y4m
}

@test "version 1: a classic map gives the pixels that it gave" {
    "$SEAMCARVE" -w 64 -h 80 --use-map "$DATA/v1-classic.map" "$DATA/astronaut.pgm" classic.pgm
    [ "$(tail -c 5120 classic.pgm | sha256sum | head -c 16)" = 530538d34d1c5e52 ]
}

# The default look may improve, so only what a map promises is checked.
@test "version 1: a default map still removes and protects" {
    mark_removal
    "$SEAMCARVE" -w 64 -h 80 --use-map "$DATA/v1-default.map" marked.pgm default.pgm
    [ "$(describe default.pgm '%wx%h %[fx:maxima<0.7]')" = '64x80 1' ]
    has_part default.pgm 'marked.pgm[20x20+40+20]'
}

@test "version 2: a photo's map serves any size and method without a search, and spares the face" {
    for size in '-w 64' '-h 70' '-w 130' '-w 70 --method seams' '-w 70 --method crop'; do
        read -ra options <<<"$size"
        "$SEAMCARVE" -fq --stats "${options[@]}" --use-map "$DATA/v2-photo.map" "$DATA/astronaut.pgm" out.pgm 2>stats
        jq -e '.searches == 0 and .distortion < 0.25' stats
    done
}

@test "version 2: a protected region is still copied" {
    "$SEAMCARVE" -q -w 40 -h 50 --use-map "$DATA/v2-regions.map" "$DATA/astronaut.pgm" out.pgm
    has_part out.pgm "$DATA/astronaut.pgm[20x20+40+20]"
}

@test "version 2: a removal takes the pixels that it took" {
    "$SEAMCARVE" -q -w 90 --use-map "$DATA/v2-removal.map" "$DATA/astronaut.pgm" out.pgm
    [ "$(tail -c 8640 out.pgm | sha256sum | head -c 16)" = be2ffd0adc302e1f ]
}

@test "version 2: a video's maps carve every frame, and hold a still picture still" {
    pan_over_astronaut
    ff -i clip.y4m -vf loop=3:1,trim=end_frame=4 -strict -1 still.y4m
    for case in video:auto steady-classic:classic; do
        "$SEAMCARVE" -fq --stats -w 48 --use-map "$DATA/v2-${case%:*}.map" clip.y4m out.y4m 2>stats
        [ "$(summary out.y4m)" = "rawvideo 48x48 4" ]
        jq -e --arg method "${case#*:}" '.searches == 0 and (.method == "classic") == ($method == "classic")' stats
        "$SEAMCARVE" -fq -w 48 --use-map "$DATA/v2-${case%:*}.map" still.y4m out.y4m
        [ "$(ff -i out.y4m -f framemd5 - | awk '!/^#/ { print $NF }' | sort -u | wc -l)" = 1 ]
    done
}
