#!/usr/bin/env bats
# What travels beside the picture, in files and through pipes.

load helpers
load video_helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    export CLIP=$PWD/clip.mp4 FULL=$PWD/full.mkv COVER=$PWD/cover.png
    # The clock is hidden, or the verdict would warn of writing that is deformed.
    make_clip "$CLIP" -vf drawbox=0:0:96:20:gray:fill
    printf '1\n00:00:00,200 --> 00:00:00,500\nHello\n\n2\n00:00:00,600 --> 00:00:00,900\nWorld\n' >words.srt
    printf '%s\n' ';FFMETADATA1' title=Film '[CHAPTER]' TIMEBASE=1/1000 START=0 END=500 title=One \
        '[CHAPTER]' TIMEBASE=1/1000 START=500 END=1000 title=Two >tags.txt
    ff -i "$CLIP" -frames:v 1 "$COVER"
    ff -i "$CLIP" -i words.srt -i tags.txt -map 0:v -map 0:a -map 0:a -map 1 -map_metadata 2 \
        -c:v copy -c:a:0 flac -c:a:1 pcm_s16le -c:s ass -disposition:a:0 0 -disposition:a:1 default \
        -metadata:s:a:0 language=deu -metadata:s:a:1 language=fin -metadata:s:a:1 title=Talk \
        -metadata:s:s language=ita -attach words.srt -metadata:s:t:0 mimetype=font/ttf \
        -attach "$COVER" -metadata:s:t:1 mimetype=image/png "$FULL"
}

chapters() {
    probe "$1" v chapter=start_time:chapter_tags=title
}

words() {
    ff -i "$1" -map 0:s -c:s text -f srt - | tr -d '\r' | xargs
}

cover() {
    frame_sums "$1" -map 0:v:1
}

@test "Matroska keeps every track, file, chapter and tag, silently" {
    run -0 "$SEAMCARVE" --method seams -w 64 "$FULL" out.mkv
    [ -z "$output" ]
    local entries=stream=codec_name,extradata_size:stream_disposition:stream_tags=language,title,filename
    for kind in a s t v:1; do
        [ "$(probe out.mkv $kind $entries)" = "$(probe "$FULL" $kind $entries)" ]
    done
    [ "$(probe out.mkv v format_tags=title)" = Film ]
    [ "$(chapters out.mkv)" = "0.000000 One 0.500000 Two" ]
    [ "$(words out.mkv)" = "$(words "$FULL")" ]
    [ "$(cover out.mkv)" = "$(frame_sums "$COVER")" ]
}

@test "other containers convert what they can, and warn once of the rest" {
    for case in "mp4|h264 aac aac mov_text bin_data png|1 attachment" \
        "webm|vp9 opus opus webvtt|1 cover picture, 1 attachment" \
        "nut|rawvideo flac pcm_s16le ass|1 cover picture, 1 attachment"; do
        IFS='|' read -r format kept lost <<<"$case"
        run -0 "$SEAMCARVE" --method seams -w 64 "$FULL" "out.$format"
        [ "$output" = "seamcarve: $FULL: warning: left out of the $format: $lost" ]
        [ "$(codecs "out.$format")" = "$kept" ]
        [ "$(probe "out.$format" a stream_tags=language)" = "deu fin" ]
        [ "$(probe "out.$format" a stream_disposition=default)" = "0 1" ]
        [ "$(chapters "out.$format")" = "0.000000 One 0.500000 Two" ]
        [[ $(words "out.$format") == *Hello*World ]]
    done
    [ "$(words out.mp4)" = "$(words "$FULL")" ]

    run -0 "$SEAMCARVE" --method seams -w 60 out.mp4 back.mkv
    [ -z "$output" ]
    [ "$(probe back.mkv s stream=codec_name:stream_tags=language)" = "subrip ita" ]
    [ "$(cover back.mkv)" = "$(frame_sums "$COVER")" ]
    run -0 "$SEAMCARVE" -w 64 "$FULL" out.y4m
    [[ $output == *": 2 sound tracks, 1 subtitle track, 1 cover picture, 1 attachment, 2 chapters, 1 tag" ]]
}

# with_languages FILE CODE...: the clip, with its sound once in each language.
with_languages() {
    local options=() index=0 code
    for code in "${@:2}"; do
        options+=(-map 0:a "-metadata:s:a:$((index++))" "language=$code")
    done
    ff -i "$CLIP" -t 0.2 -map 0:v "${options[@]}" -c copy "$1"
}

@test "MOV keeps a language under either of its codes, and names those that it cannot hold" {
    with_languages in.mkv deu ger fre fra zho swe hrv srp gle fao pan fin
    run -0 "$SEAMCARVE" --method seams -w 64 in.mkv out.mov
    [ -z "$output" ]
    [ "$(exiftool -a -s3 -MediaLanguageCode out.mov | tail -n +2 | xargs)" = \
        "de de fr fr zh-TW sv hr sr ga fo pa fi" ]
    "$SEAMCARVE" -q -w 60 out.mov back.mkv
    [ "$(probe back.mkv a stream_tags=language)" = "ger ger fra fra chi swe hrv srp gle fao pan fin" ]
    with_languages rare.mkv zul eng haw
    run -0 "$SEAMCARVE" --method seams -w 64 rare.mkv rare.mov
    [[ $output == *"warning: left out of the mov: 2 track languages" ]]
}

@test "a track's role is kept, or else named in the warning" {
    for role in forced hearing_impaired visual_impaired comment; do
        ff -y -i "$CLIP" -t 0.2 -c copy -disposition:a $role in.mkv
        for format in mp4 mov mkv webm nut; do
            run -0 "$SEAMCARVE" -f --method seams -w 64 in.mkv out.$format
            if [ "$(probe out.$format a stream_disposition=$role)" = 1 ]; then
                [ -z "$output" ]
            else
                [[ $output == *"left out of the $format: 1 track role" ]]
            fi
        done
    done
}

@test "MP4 and MOV get sound that ordinary players play" {
    while read -r encoder in_mp4 in_mov; do
        make_clip in.mkv -t 0.2 -c:v ffv1 -c:a "$encoder" -strict -2
        for format in mp4 mov; do
            "$SEAMCARVE" -f -w 64 --preset ultrafast in.mkv out.$format
        done
        [ "$(codecs out.mp4), $(codecs out.mov)" = "h264 $in_mp4, $(probe out.mov v stream=codec_name) $in_mov" ]
    done <<'END'
mp2 aac aac
libmp3lame aac aac
dca aac aac
flac aac aac
libopus aac aac
pcm_s24le aac pcm_s24le
eac3 eac3 eac3
END
}

# make_tones FILE COUNT [LAYOUT]: channel N, from 0, has a tone of 500 + 100 N Hz.
make_tones() {
    local tones
    tones=$(seq -f '0.2*sin(2*PI*%g*t)' -s '|' 500 100 $((400 + 100 * $2)))
    ff -f lavfi -i color=s=32x32:d=0.3 -f lavfi -i "aevalsrc=$tones:d=0.3:s=48000${3:+:c=$3}" \
        -c:a pcm_s16le "$1"
}

# The number of the tone in each channel, or - for silence, with / after each track.
tones() {
    local track=0 channels
    for channels in $(probe "$1" a stream=channels); do
        ff -i "$1" -map "0:a:$track" -ss 0.1 -t 0.1 -f s16le - | od -An -v -td2 -w$((2 * channels)) |
            awk '{ for (c = 1; c <= NF; c++) { rises[c] += low[c] && $c > 2000; if ($c * $c > 4e6) low[c] = $c < 0 } }
                END { for (c = 1; c in rises; c++) print rises[c] ? int(rises[c] / 10 - 4.5) : "-"; print "/" }'
        track=$((track + 1))
    done | xargs
}

@test "every channel of converted sound survives, in further tracks if need be" {
    while IFS='|' read -r input count layout format wanted; do
        make_tones "in.$input" "$count" "$layout"
        run -0 "$SEAMCARVE" -f -w 16 "in.$input" "out.$format"
        [ -z "$output" ]
        diff <(tones "out.$format") - <<<"$wanted"
    done <<'END'
mkv|3||mp4|0 1 2 - - - /
mkv|8||mp4|0 1 2 - 4 5 6 7 / 3 /
mkv|6||mp4|0 1 2 - 4 5 / 3 /
mkv|11||webm|0 1 / 2 3 / 4 5 / 6 7 / 8 9 / 10 /
mov|6|5.1|mp4|0 1 2 - 4 5 /
mov|7|FL+FR+FC+BL+BR+TFL+TFR|mp4|0 1 2 - 3 4 / 5 6 /
END
    [ "$(probe out.mp4 a stream_disposition=default)" = "1 0" ]
}

@test "--strip removes tags, but not languages, chapters or colours" {
    ff -i "$FULL" -map 0:V -map 0:a -c:a copy -color_primaries bt2020 in.mkv
    "$SEAMCARVE" -w 64 --strip in.mkv out.mkv
    [ "$(grep -ac 'Film\|Talk' out.mkv)" = 0 ]
    [ "$(probe out.mkv a stream_tags=language)" = "deu fin" ]
    [ "$(chapters out.mkv)" = "0.000000 One 0.500000 Two" ]
    [ "$(probe out.mkv v stream=color_primaries)" = bt2020 ]
}

@test "a timecode and a phone's tags are kept" {
    ff -i "$CLIP" -c copy -timecode 01:02:03:04 -metadata com.apple.quicktime.make=Maker \
        -movflags use_metadata_tags in.mov
    run -0 "$SEAMCARVE" -w 64 --keep-private in.mov out.mov
    [ -z "$output" ]
    [ "$(probe out.mov d stream=codec_tag_string:stream_tags=timecode)" = "tmcd 01:02:03:04" ]
    [ "$(probe out.mov v format_tags=com.apple.quicktime.make)" = Maker ]
}

# box_of_subtitle FILE TIME SIZE: where it lies when its canvas is stretched to that size.
box_of_subtitle() {
    ff -canvas_size "$3" -i "$1" -f lavfi -i "color=s=$3:r=10:d=1" -filter_complex '[1][0:s]overlay' \
        -ss "$2" -frames:v 1 shown.png
    "$CONVERT" shown.png -threshold 50% -format %@ info: 2>/dev/null
}

@test "bitmap subtitles keep their pixels, on a canvas of the new shape" {
    /usr/bin/python3 "$ROOT/tests/cli/video_parts.py" pgs /dev/null words.sup
    ff -f lavfi -i color=s=64x36:r=10:d=1 -i words.sup -c:s copy pgs.mkv
    ff -fix_sub_duration -i pgs.mkv -c:v copy -c:s dvdsub dvdsub.mkv
    ff -i dvdsub.mkv -c:v copy -c:s dvbsub dvbsub.mkv # with few colours, as broadcasts have
    for encoder in pgs dvdsub dvbsub; do
        cp $encoder.mkv in.mkv
        run -0 "$SEAMCARVE" -f -w 18 in.mkv tall.mkv
        [ -z "$output" ]
        [ "$(codecs tall.mkv)" = "$(codecs in.mkv)" ]
        [ $encoder = dvbsub ] || [ "$(probe tall.mkv s stream=width,height)" = "640 1280" ]
        [ "$(box_of_subtitle tall.mkv 0.2 640x1280)" = 60x20+290+1220 ]
        [[ $(box_of_subtitle tall.mkv 0.8 640x1280) == 0x0* ]]
        "$SEAMCARVE" -f -h 18 in.mkv wide.mkv
        [ "$(box_of_subtitle wide.mkv 0.2 1280x360)" = 60x20+610+300 ]
    done
}

@test "DVD subtitles that last until the next can go into an MP4" {
    /usr/bin/python3 "$ROOT/tests/cli/video_parts.py" pgs /dev/null words.sup
    ff -f lavfi -i color=s=64x36:r=10:d=1 -i words.sup -c:s dvdsub in.mkv
    "$SEAMCARVE" -w 18 in.mkv out.mp4
    [ "$(codecs out.mp4)" = "h264 dvd_subtitle" ]
}

@test "a 360-degree video stays one while it is only scaled" {
    cp "$CLIP" in.mp4
    exiftool -q -overwrite_original -XMP-GSpherical:{Spherical=true,Stitched=true,StitchingSoftware=Glue} \
        -XMP-GSpherical:{ProjectionType=equirectangular,StereoMode=top-bottom} in.mp4
    for format in mp4 mkv; do
        run -0 "$SEAMCARVE" --max-size 48x48 in.mp4 out.$format
        [ -z "$output" ]
        [[ $(probe out.$format v stream_side_data) == *"top and bottom"*equirectangular* ||
            $(probe out.$format v stream_side_data) == *equirectangular*"top and bottom"* ]]
    done
    for options in -w64 '--crop 64x64+0+0 -w100%'; do
        # shellcheck disable=SC2086 # several words
        run "$SEAMCARVE" -f $options in.mp4 out.mp4
        failed_with 0 "*left out of the mp4: the 360-degree projection, the 3D layout"
        [[ $(probe out.mp4 v stream_side_data) != *equirectangular* ]]
    done
}

@test "a video with a second picture track is not replaced" {
    ff -i "$CLIP" -map 0:v -map 0:v -c copy in.mkv
    cp in.mkv before.mkv
    run "$SEAMCARVE" -f -w 64 in.mkv in.mkv
    failed_with 1 "in.mkv: is not replaced*other video tracks*"
    cmp in.mkv before.mkv
}

@test "NUT carries the sound through a pipeline" {
    set -o pipefail
    ff -i "$CLIP" -c:v rawvideo -c:a copy -f nut - | "$SEAMCARVE" -w 64 - - | ff -i - -c copy out.nut
    [ "$(summary out.nut)" = "rawvideo 64x64 30 aac" ]
    [ "$(sound_packets out.nut)" = "$(sound_packets "$CLIP")" ]
}

@test "every container can be written to a pipe, MP4 in fragments" {
    set -o pipefail
    make_clip in.mkv -c:a ac3
    for case in "mp4 h264 64x64 30 ac3" "mov h264 64x64 30 ac3" "mkv h264 64x64 30 ac3" \
        "y4m rawvideo 64x64 30"; do
        read -r format wanted <<<"$case"
        "$SEAMCARVE" -w 64 --format "$format" - - < <(cat in.mkv) | cat >"out.$format"
        [ "$(summary "out.$format")" = "$wanted" ]
    done
    grep -aq moof out.mp4
}

@test "a full device is one error, even while the input's pipe is idle" {
    ff -f lavfi -i testsrc2=s=96x64:d=1 in.y4m
    mkfifo idle
    exec {feeder}<>idle
    cat in.y4m >&"$feeder" 3>&- &
    local filler=$!
    run timeout 20 "$SEAMCARVE" -w 64 --temporal off -j 1 --format nut idle /dev/full
    kill "$filler" 2>/dev/null || true
    failed_with 1 "/dev/full: cannot write: No space left on device"
}

# bats test_tags=unsanitized
@test "corpus: a Dolby Vision record does not outlive its frames" {
    need_corpus
    ff -i "$CORPUS/video/graffiti_1080p60.mp4" -map 0:v -frames:v 3 -c copy -strict -2 in.mp4
    [[ $(probe in.mp4 v stream_side_data) == *DOVI* ]]
    "$SEAMCARVE" -w 98% --preset ultrafast in.mp4 out.mkv
    [[ $(probe out.mkv v stream_side_data) != *DOVI* ]]
}
