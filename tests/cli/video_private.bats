#!/usr/bin/env bats
# What a copy of a video must not tell or show, and the credit that it must keep.

load helpers
load video_helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export CLIP=$PWD/clip.mp4
    make_clip "$CLIP" -preset ultrafast
}

carve() {
    "$SEAMCARVE" -f --preset ultrafast "$@"
}

@test "only tags that are known to be safe stay, in the file, its tracks and its chapters" {
    printf '%s\n' ';FFMETADATA1' '[CHAPTER]' TIMEBASE=1/1000 START=0 END=500 title=Kept1 venue=Secret >tags.txt
    ff -i "$CLIP" -i tags.txt -map 0 -c copy -metadata COPYRIGHT-eng=Kept2 -metadata ARTIST/URL=Kept3 \
        -metadata com.apple.quicktime.creationdate=Kept4 -metadata com.vendor.unheard.of=Secret \
        -metadata CITY-eng=Secret -metadata ARTIST/ADDRESS=Secret -metadata comment='Secret +48.8584+002.2945/' \
        -metadata:s:a title=Kept5 -metadata:s:a microphone=Secret -metadata:s:v handler_name=Secret in.mkv
    run -0 carve -w 64 in.mkv out.mkv
    [ -z "$output" ]
    [ "$(grep -aoE 'Kept.|Secret' out.mkv | sort -u | xargs)" = "Kept1 Kept2 Kept3 Kept4 Kept5" ]
    run -0 carve -v -w 64 in.mkv out.mkv
    [[ $output == *"as private (see --keep-private): "*" tags"* ]]
    carve -w 64 --keep-private in.mkv out.mkv
    [ "$(grep -ao Secret out.mkv | wc -l)" = 7 ]
}

@test "subtitles that tell a position go, and ordinary ones stay" {
    local count=0
    while read -r words; do
        printf '%s\n00:00:00,%03d --> 00:00:00,%03d\n%s\n\n' $((count + 1)) $((count * 90)) $((count * 90 + 80)) "$words"
        count=$((count + 1))
    done >words.srt <<'END'
Kept1: the GPS says that it is 10.5 km
Secret F/2.8, ISO 100, GPS (2.29, 48.85, 19)
Secret [latitude: 48.858] [longtitude: 2.294]
Secret HOME(149.0251,-20.2532)
Secret $GPRMC,123519,A,4851.504,N,00217.670,E
Secret 48°51'30"N 2°17'40"E
Secret SN: 1581F4
Kept2: pi is 3.14159, and the flat 10.000 or 20.000
END
    ff -i "$CLIP" -i words.srt -c copy -c:s mov_text in.mp4
    for format in mp4 mkv; do
        run -0 carve -w 64 in.mp4 out.$format
        [ -z "$output" ]
        [ "$(grep -aoE 'Kept.|Secret' out.$format | xargs)" = "Kept1 Kept2" ]
    done
    carve -w 64 --keep-private in.mp4 out.mp4
    [ "$(grep -ao Secret out.mp4 | wc -l)" = 6 ]

    ff -i words.srt -frames:s 1 words.ass
    sed -i 's/Kept1/{\\pos(10.12345,20.12345)}&/' words.ass
    ff -i "$CLIP" -i words.ass -c copy in.mkv
    carve -w 64 in.mkv out.mkv
    grep -aq 'pos(10.12345,20.12345)}Kept1' out.mkv
}

# Gives in.mkv, with a cover that has EXIF, a font and a further file.
attach_files() {
    ff -i "$CLIP" -frames:v 1 -q:v 2 "$1"
    exiftool -q -overwrite_original -SerialNumber=Secret -XMP:City=Secret "$1"
    echo Secret >route.gpx
    echo Glyphs >face.otf
    ff -i "$CLIP" -c copy -attach route.gpx -attach face.otf -attach "$1" \
        -metadata:s:t mimetype=application/octet-stream -metadata:s:t:2 "mimetype=image/${1#*.}" in.mkv
}

@test "a cover keeps only its pixels, and of other attachments only fonts stay" {
    for name in cover.jpeg cover.png; do
        attach_files $name
        run -0 carve -w 64 in.mkv out.mkv
        [ -z "$output" ]
        [ "$(grep -aoE 'Glyphs|Secret' out.mkv)" = Glyphs ]
        carve -w 64 in.mkv out.mp4
        run -1 grep -aq Secret out.mp4
        for format in mkv mp4; do
            ff -i out.$format -map 0:v:1 -c copy -f image2 "kept.${name#*.}"
            look_alike $name "kept.${name#*.}" 0.01
        done
    done
    carve -w 64 --keep-private in.mkv out.mkv
    [ "$(probe out.mkv t stream_tags=filename)" = "route.gpx face.otf" ]
    ff -i out.mkv -map 0:v:1 -c copy -f image2pipe - | cmp - cover.png
}

@test "no cover or attachment still shows what was removed or cropped" {
    attach_files cover.png
    for options in '--remove 8x8+40+20' '--crop 64x64+0+0 -w 100%' '--method crop -w 64' '--time 0.5+ -w 100%'; do
        # shellcheck disable=SC2086 # several words
        run carve --keep-private $options in.mkv out.mkv
        failed_with 0 "*left out of the mkv: 1 cover picture, 1 attachment"
        [ "$(codecs out.mkv)" = "h264 aac unknown" ]
    done
}

@test "a track of telemetry goes in silence" {
    echo Secret >track.bin
    ff -i "$CLIP" -f data -i track.bin -map 0 -map 1 -c copy -tag:d gpmd in.nut
    run -0 carve -w 64 in.nut out.mkv
    [ -z "$output" ]
    run -1 grep -aq Secret out.mkv
    run carve -w 64 --keep-private in.nut out.mkv
    failed_with 0 "*left out of the mkv: 1 data stream"
}

@test "XMP keeps its copyright and loses its place, between any videos and animations" {
    for from in mp4 mov gif png webp; do
        if [ $from = png ]; then
            ff -i "$CLIP" -frames:v 3 -f apng in.png
        else
            ff -i "$CLIP" -an -frames:v 3 in.$from
        fi
    done
    exiftool -q -overwrite_original -XMP:Rights='© Agency' -XMP:City=Secret in.*
    for pair in mp4:{mp4,mov,gif,png,webp,jpg} {mov,gif,png,webp}:mp4 gif:jpg gif:gif png:png webp:webp; do
        run -0 carve -q -w 64 "in.${pair%:*}" "out.${pair#*:}"
        [ "$(exiftool -T -XMP:Rights "out.${pair#*:}")" = '© Agency' ]
        run -1 grep -aq Secret "out.${pair#*:}"
    done
    [ "$(probe out.mp4 v format_tags=copyright) $(frame_count out.mp4)" = '© Agency 3' ]
    carve -q -w 60 out.gif again.png
    [ "$(exiftool -T -XMP:Rights again.png)" = '© Agency' ]
    carve -w 64 --keep-private in.mp4 out.mkv
    carve -w 60 --keep-private --format mp4 out.mkv - | cat >piped.mp4
    [ "$(exiftool -T -XMP:City piped.mp4) $(frame_count piped.mp4)" = "Secret 3" ]
    carve -q -w 64 --strip in.mp4 out.mp4
    run -1 grep -aq Agency out.mp4
}

@test "a copyright that is a tag, EXIF or text reaches every moving format" {
    ff -i "$CLIP" -an -frames:v 3 -metadata copyright=Agency tag.mp4
    ff -i "$CLIP" -an -frames:v 3 -metadata:s:v COPYRIGHT=Agency track.mkv
    ff -i "$CLIP" -an -frames:v 3 exif.webp
    ff -i "$CLIP" -frames:v 3 -f apng text.png
    ff -i "$CLIP" -frames:v 1 photo.jpg
    exiftool -q -overwrite_original -EXIF:Copyright=Agency -SerialNumber=Secret exif.webp photo.jpg
    exiftool -q -overwrite_original -PNG:Copyright=Agency -EXIF:SerialNumber=Secret text.png
    for input in tag.mp4 track.mkv exif.webp text.png '--ramp --time 0.1 photo.jpg'; do
        for format in mp4 gif png webp; do
            # shellcheck disable=SC2086 # several words
            carve -q -w 64 $input out.$format
        done
        [ "$(exiftool -T -Rights -Copyright out.* | grep -c Agency)" = 4 ]
        run -1 grep -aq Secret out.*
    done
}
