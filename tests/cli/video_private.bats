#!/usr/bin/env bats
# What a copy of a video must not tell or show, and the credit that it must keep.

load helpers
load video_helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export CLIP=$PWD/clip.mp4
    # The clock is hidden, or the verdict would warn of writing that is deformed.
    make_clip "$CLIP" -preset ultrafast -vf drawbox=0:0:96:20:gray:fill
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

# Prints SubRip with a cue for each argument.
cues() {
    local count=0 words
    for words; do
        printf '%s\n00:00:00,%03d --> 00:00:00,%03d\n%s\n\n' $((count + 1)) $((count * 90)) $((count * 90 + 80)) "$words"
        count=$((count + 1))
    done
}

@test "a track of subtitles that is mostly figures goes whole, and dialogue stays whole" {
    local inputs=(-i "$CLIP" -i 0.srt) maps=(-map 0:v -map 1) count=1
    cues 'Pi is 3.14159 and e is 2.71828.' 'The serial: a story' 1939-1945 >0.srt
    while read -r words; do
        cues Secret "$words" "$words" >$count.srt
        inputs+=(-i "$count.srt")
        maps+=(-map $((++count)))
    done <<'END'
F/2.8, ISO 100, GPS (2.29, 48.85, 19)
<font size="28">[iso : 100] [color_md : default] [latitude: 48.858] [longtitude: 2.294]</font>
HOME(149.0251,-20.2532)
$GPRMC,123519,A,4851.504,N,00217.670,E
N48.858 E2.294 54km/h
48°51′30″N 2°17′40″E
48,858400 2,294500
N48 51 30.2 E2 17 40.1
48.858, 2.294
Lat 48.858 Lon 2.294 Speed 54 km/h
SN 1581F5FHD229L00B
END
    for pair in mp4:mov_text mkv:ass mkv:srt; do
        ff "${inputs[@]}" "${maps[@]}" -c copy -c:s "${pair#*:}" "in.${pair%:*}"
        run -0 carve -w 64 "in.${pair%:*}" out.mp4
        [[ -z $output && $(codecs out.mp4) == "h264 mov_text" ]]
        [ "$(grep -aoE '2.71828|a story|1939-|Secret' out.mp4 | xargs)" = "2.71828 a story 1939-" ]
    done
    carve -w 64 - out.mkv < <(cat in.mkv)
    [ "$(codecs out.mkv) $(frame_count out.mkv)" = "h264 subrip 30" ]
    carve -w 64 --keep-private in.mp4 out.mp4
    [ "$(grep -ao Secret out.mp4 | wc -l)" = 11 ]
}

@test "telemetry that begins late in a pipe goes too" {
    cues '48.858, 2.294' >late.srt
    ff -f lavfi -i testsrc2=s=32x32:r=2:d=9 -itsoffset 8 -i late.srt -c:v ffv1 -c:s copy in.mkv
    grep -aq 48.858 in.mkv
    carve -w 30 - out.mkv < <(cat in.mkv)
    run -1 grep -aqF 48.858 out.mkv
}

@test "neither credit, titles, markup nor writing without spaces is taken for telemetry" {
    cues Kept >words.srt
    ff -i words.srt words.ass
    sed -i 's/Kept/{\\pos(10.12345,20.12345)}&/' words.ass
    cues 1945年8月15日に長い戦争がようやく終わった >japanese.srt
    ff -i "$CLIP" -i words.ass -i japanese.srt -map 0:v -map 1 -map 2 -c copy \
        -metadata copyright='(c) 03.2019-12.2024 Agency' -metadata title='GPS 2.0 is here' in.mkv
    carve -w 64 in.mkv out.mkv
    [ "$(codecs out.mkv)" = "h264 ass subrip" ]
    [ "$(probe out.mkv v format_tags=title,copyright)" = 'GPS 2.0 is here (c) 03.2019-12.2024 Agency' ]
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
        run -0 carve --method warp -w 64 in.mkv out.mkv
        [ -z "$output" ]
        [ "$(grep -aoE 'Glyphs|Secret' out.mkv)" = Glyphs ]
        carve --method warp -w 64 in.mkv out.mp4
        run -1 grep -aq Secret out.mp4
        for format in mkv mp4; do
            ff -i out.$format -map 0:v:1 -c copy -f image2 "kept.${name#*.}"
            look_alike $name "kept.${name#*.}" 0.01
        done
    done
    carve --method warp -w 64 --keep-private in.mkv out.mkv
    [ "$(probe out.mkv t stream_tags=filename)" = "route.gpx face.otf" ]
    ff -i out.mkv -map 0:v:1 -c copy -f image2pipe - | cmp - cover.png
}

@test "no cover or attachment still shows what was removed or cropped" {
    attach_files cover.png
    for options in '--remove 8x8+40+20' '--crop 64x64+0+0 -w 100%' '--method crop -w 64' '-a 1:3' '--method auto -w 64' \
        '--time 0.5+ -w 100%'; do
        # shellcheck disable=SC2086 # several words
        run carve --keep-private $options in.mkv out.mkv
        failed_with 0 "*left out of the mkv: 1 cover picture, 1 attachment"
        [ "$(codecs out.mkv)" = "h264 aac unknown" ]
    done
    for options in '--method '{seams,warp,fit}' -a 1:1' '--classic -w 64' '-w 120' '--max-size 48x48'; do
        # shellcheck disable=SC2086 # several words
        carve $options in.mkv out.mkv
        [ "$(codecs out.mkv)" = "h264 aac unknown png" ]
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

@test "a video's XMP names no camera or lens" {
    cp "$CLIP" in.mp4
    exiftool -q -overwrite_original -XMP:Rights=Agency -XMP-{tiff:{Make,Model},aux:Lens,exifEX:LensModel}=Secret in.mp4
    for format in mp4 mkv gif jpg; do
        carve -q -w 64 --time 0.1 in.mp4 out.$format
        [ "$(grep -aoE 'Agency|Secret' out.$format | sort -u)" = Agency ]
    done
    carve -w 64 --keep-private in.mp4 out.mp4
    [ "$(grep -ao Secret out.mp4 | wc -l)" = 4 ]
}
