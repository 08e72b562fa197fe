#!/usr/bin/env bats
# Video in and out, made with ffmpeg and checked with ffprobe.

load helpers
load video_helpers

setup_file() {
    export CLIP=$BATS_FILE_TMPDIR/clip.mp4
    make_clip "$CLIP"
}

@test "an MP4 keeps every frame, time stamp and packet of sound, silently" {
    run -0 "$SEAMCARVE" -w 66% "$CLIP" out.mp4
    [ -z "$output" ]
    [ "$(summary out.mp4)" = "h264 64x64 30 aac" ]
    [ "$(frame_times out.mp4)" = "$(frame_times "$CLIP")" ]
    [ "$(probe out.mp4 v stream=duration)" = "$(probe "$CLIP" v stream=duration)" ]
    [ "$(probe out.mp4 a packet=pts_time)" = "$(probe "$CLIP" a packet=pts_time)" ]
    [ "$(sound_packets out.mp4)" = "$(sound_packets "$CLIP")" ]
    [ "$(grep -aoE 'moov|mdat' out.mp4 | head -n 1)" = moov ]
}

@test "each container gets a codec and sound that it can hold" {
    for case in "mkv h264 64x48 30 aac" "mov h264 64x48 30 aac" "webm vp9 64x48 30 opus" \
        "y4m rawvideo 64x48 30"; do
        read -r format wanted <<<"$case"
        "$SEAMCARVE" -w 64 -h 48 "$CLIP" "out.$format"
        [ "$(summary "out.$format")" = "$wanted" ]
        near "$(probe "out.$format" v format=duration)" 1.001 0.04
    done
}

@test "--codec takes codecs and encoders, which print nothing and are kept by a second pass" {
    for case in "hevc hevc" "vp9 vp9" "av1 av1" "prores prores" "ffv1 ffv1" "libx264 h264"; do
        read -r name codec <<<"$case"
        run -0 "$SEAMCARVE" -f -w 80 --codec "$name" "$CLIP" once.mkv
        [ -z "$output" ]
        "$SEAMCARVE" -f -w 64 --no-audio once.mkv twice.mkv
        [ "$(summary twice.mkv)" = "$codec 64x64 30" ]
    done
}

@test "other codecs become H.264 4:2:0, and sound that MP4 refuses becomes AAC" {
    make_clip in.avi -c:v mjpeg -pix_fmt yuvj422p -c:a pcm_mulaw -ar 22050
    "$SEAMCARVE" -w 64 in.avi out.mp4
    [ "$(summary out.mp4)" = "h264 64x64 30 aac" ]
    [[ $(probe out.mp4 v stream=pix_fmt,color_range) == yuv*420p\ pc ]]
    near "$(probe out.mp4 a stream=duration)" 1 0.03
}

@test "--crf and --preset reach the encoder" {
    "$SEAMCARVE" -w 64 --crf 33 --preset ultrafast "$CLIP" out.mp4
    grep -aq 'subme=0 .* crf=33\.0' out.mp4
    "$SEAMCARVE" -w 64 "$CLIP" default.mp4
    grep -aq 'crf=20\.0' default.mp4
}

@test "--crf 0 is AV1's best quality, though SVT-AV1 takes 0 for no value" {
    make_clip in.mkv -an -frames:v 3
    for crf in 0 10; do
        "$SEAMCARVE" -w 64 --codec libsvtav1 --preset ultrafast --crf $crf in.mkv $crf.mkv
    done
    [ "$(wc -c <0.mkv)" -gt "$(wc -c <10.mkv)" ]
}

@test "a bad codec, preset or CRF is one line and no file" {
    run "$SEAMCARVE" -w 64 --codec nonesuch "$CLIP" out.mp4
    failed_with 1 "out.mp4: unknown codec 'nonesuch'*"
    run "$SEAMCARVE" -w 64 --codec h264 "$CLIP" out.webm
    failed_with 1 "out.webm: webm cannot hold h264 video"
    run "$SEAMCARVE" -w 64 --preset nonesuch "$CLIP" out.mp4
    failed_with 1 "out.mp4: unknown preset 'nonesuch'*"
    run "$SEAMCARVE" -w 64 --crf 60 "$CLIP" out.mp4
    failed_with 1 "out.mp4: --crf 60 is out of range*"
    [ -z "$(ls -A)" ]
}

@test "lossless video keeps its pixels at 100% in every layout" {
    for layout in yuv420p yuv422p10le yuva420p gray gbrp10le bgr0; do
        echo $layout
        make_clip in.mkv -an -frames:v 3 -c:v ffv1 -pix_fmt $layout
        "$SEAMCARVE" -f -w 100% in.mkv out.mkv
        [ "$(probe out.mkv v stream=pix_fmt)" = $layout ]
        [ "$(pixels out.mkv)" = "$(pixels in.mkv)" ]
    done
}

@test "--classic pixels are the same at every thread count and SIMD level" {
    "$SEAMCARVE" --classic -w 60 -h 50 --simd scalar -j 1 "$CLIP" wanted.y4m
    for options in "-j 2" "-j 7" "--simd avx2" "--simd avx512"; do
        # shellcheck disable=SC2086 # an option and its value
        run "$SEAMCARVE" -f --classic -w 60 -h 50 $options "$CLIP" out.y4m
        [[ $status -ne 0 && $options == --simd* && $output == *CPU* ]] && continue
        [ "$status" -eq 0 ]
        cmp wanted.y4m out.y4m
    done
}

@test "a variable frame rate is kept" {
    make_clip in.mp4 -an -vf 'select=lt(n\,5)+not(mod(n\,7))' -fps_mode passthrough
    "$SEAMCARVE" -w 64 in.mp4 out.mp4
    [ "$(frame_times out.mp4)" = "$(frame_times in.mp4)" ]
}

@test "frames without time stamps are paced by the frame rate" {
    make_clip in.h264 -an
    "$SEAMCARVE" -w 64 in.h264 out.mp4
    [ "$(summary out.mp4)" = "h264 64x64 30" ]
    near "$(probe out.mp4 v stream=duration)" 1.001 0.005
}

@test "sound that far outlasts the picture is all kept" {
    ff -f lavfi -i testsrc2=s=96x64:d=0.4 -f lavfi -i sine=d=30:r=8000 -c:a flac -frame_size 128 in.mkv
    run -0 "$SEAMCARVE" -w 64 in.mkv out.mkv
    [ -z "$output" ]
    [ "$(summary out.mkv)" = "h264 64x64 10 flac" ]
    [ "$(sound_packets out.mkv)" = "$(sound_packets in.mkv)" ]
}

@test "colour tags and the shape of a pixel are kept" {
    local tags=stream=sample_aspect_ratio,color_range,color_space,color_transfer,color_primaries
    make_clip in.mp4 -an -vf setsar=4/3 -color_range tv -colorspace bt709 -color_trc bt709 \
        -color_primaries bt470bg
    "$SEAMCARVE" -w 64 in.mp4 out.mkv
    [ "$(probe out.mkv v $tags)" = "4:3 tv bt709 bt709 bt470bg" ]
}

@test "a rotated video is carved as a viewer shows it" {
    for angle in 90 180 270; do
        ff -display_rotation $angle -i "$CLIP" -c copy in.mp4 2>/dev/null ||
            ff -i "$CLIP" -c copy -metadata:s:v rotate=$angle in.mp4
        "$SEAMCARVE" -f -w 100% in.mp4 out.y4m
        [ "$(pixels out.y4m)" = "$(pixels in.mp4)" ]
    done
    "$SEAMCARVE" -w 40 in.mp4 out.mp4
    [ "$(summary out.mp4)" = "h264 40x96 30 aac" ]
}

@test "a mirrored video is carved as a viewer shows it" {
    # The track's matrix becomes diag(-1, 1, 1).
    ff -i "$CLIP" -an -c copy in.mp4
    local header
    header=$(grep -aob tkhd in.mp4 | cut -d: -f1)
    printf '\377\377' | dd of=in.mp4 bs=1 seek=$((header + 44)) conv=notrunc status=none
    "$SEAMCARVE" -w 100% in.mp4 out.y4m
    [ "$(pixels out.y4m)" = "$(pixels "$CLIP" -vf hflip)" ]
}

@test "an edit list hides its frames, and ends the last one early" {
    ff -ss 0.31 -i "$CLIP" -an -c copy in.mp4
    local list
    list=$(grep -aob elst in.mp4 | cut -d: -f1)
    printf '\0\0\1\042' | dd of=in.mp4 bs=1 seek=$((list + 12)) conv=notrunc status=none
    "$SEAMCARVE" -w 64 in.mp4 out.mp4
    [ "$(frame_times out.mp4)" = "$(frame_times in.mp4)" ]
    near "$(probe out.mp4 v format=duration)" 0.290 0.001
}

@test "a clock that wraps or leaps leaves picture and sound unbroken" {
    ff -i "$CLIP" -c copy -output_ts_offset 95441.8 wraps.ts -c copy first.ts \
        -c copy -output_ts_offset 500 second.ts
    "$SEAMCARVE" -w 64 wraps.ts wraps.mp4
    near "$(probe wraps.mp4 v format=duration)" 1.02 0.03
    cat first.ts second.ts first.ts >joined.ts
    "$SEAMCARVE" -w 64 joined.ts joined.mp4
    [ "$(frame_count joined.mp4)" = 90 ]
    near "$(probe joined.mp4 v stream=duration)" 3.1 0.2
    near "$(probe joined.mp4 a stream=duration)" 3.1 0.2
}

@test "frames of another size and format are brought to those of the first, within the limit" {
    ff -f lavfi -i color=red:s=96x64:d=0.4 first.h264
    ff -f lavfi -i color=blue:s=144x96:d=0.4 -pix_fmt yuv444p10le second.h264
    cat first.h264 second.h264 | ff -probesize 32 -i - -c copy in.avi
    run -0 "$SEAMCARVE" -w 64 in.avi out.mp4
    [[ ${#lines[@]} -eq 1 && $output == *"size changes to 144x96"* ]]
    [ "$(summary out.mp4)" = "h264 64x64 20" ]
    read -r red _ blue < <(ff -i out.mp4 -s 1x1 -pix_fmt rgb24 -f rawvideo - | tail -c 3 | od -An -tu1)
    ((red < 10 && blue > 245))
    run "$SEAMCARVE" -w 64 --max-pixels 10000 in.avi limited.mp4
    failed_with 1 "in.avi: 144x96 is more than 10000 pixels*"
}

@test "an AVIF sequence is a video" {
    ff -i "$CLIP" -an -frames:v 4 -cpu-used 8 in.avif
    "$SEAMCARVE" -w 64 in.avif out.mp4
    [ "$(size_of out.mp4) $(frame_count out.mp4)" = "64x64 4" ]
}

@test "an odd size loses a line, with a warning, only where the encoder needs that" {
    run -0 "$SEAMCARVE" -w 65 "$CLIP" out.mp4
    [[ ${#lines[@]} -eq 1 && $output == *"odd size 65x64"* ]]
    [ "$(size_of out.mp4)" = 64x64 ]
    "$SEAMCARVE" -w 65 --codec ffv1 "$CLIP" out.mkv
    [ "$(size_of out.mkv)" = 65x64 ]
}

@test "the null format carves every frame and writes nothing" {
    run -0 "$SEAMCARVE" -w 64 --format null --stats "$CLIP" out
    [[ $output =~ \"frames\":\ ?30[,}] ]]
    [ -z "$(ls -A)" ]
}

@test "names mean nothing to FFmpeg" {
    mkdir 'data:%d'
    cp "$CLIP" 'data:%d/in %03d.txt'
    "$SEAMCARVE" -w 64 'data:%d/in %03d.txt' 'data:%d/out %d.mp4'
    [ "$(summary 'data:%d/out %d.mp4')" = "h264 64x64 30 aac" ]
}

@test "what is not a whole video is refused, and leaves nothing" {
    cp "$CLIP" clip.mp4
    printf 'ffconcat version 1.0\nfile clip.mp4\n' >list.mp4
    echo "just some words" >notes.txt
    ff -i clip.mp4 -vn -c copy sound.m4a -vn sound.wav -c copy -movflags +faststart whole.mp4
    head -c $(($(wc -c <whole.mp4) / 2)) whole.mp4 >half.mp4
    mkdir out
    for case in "list.mp4 is not a photo or video" "notes.txt is not a photo or video" \
        "sound.m4a has no video" "sound.wav has no video" "half.mp4 is cut short"; do
        read -r name cause <<<"$case"
        run "$SEAMCARVE" -w 64 "$name" out/out.mp4
        failed_with 1 "$name: $cause*"
    done
    [ -z "$(ls -A out)" ]
}

@test "a write that fails midway stops every stage and leaves nothing" {
    ff -f lavfi -i testsrc2=s=96x64:d=8 -preset ultrafast in.mp4
    run bash -c 'trap "" XFSZ; ulimit -f 64; exec "$SEAMCARVE" -w 90 in.mp4 out.y4m'
    failed_with 1 "out.y4m: cannot write: *"
    [ "$(ls -A)" = in.mp4 ]
}

# The count of frames, their duration, the count of packets of sound, and how late that starts.
timing() {
    ffprobe -v error -count_packets -show_entries stream=codec_type,start_time,duration,nb_read_packets \
        -of csv=p=0 "$1" | awk -F, '
        $1 == "video" { start = $2; duration = $3; frames = $4 }
        $1 == "audio" { sound = $2; packets = $4 }
        END { print frames, duration, packets + 0, packets ? sound - start : 0 }'
}

# bats test_tags=unsanitized
@test "corpus: every clip keeps its frames, its duration and the timing of its sound" {
    need_corpus
    for clip in "$CORPUS"/video/*; do
        echo "$clip"
        "$SEAMCARVE" -f -w 98% --preset ultrafast "$clip" out.mp4
        read -r frames duration packets delay < <(timing "$clip")
        read -r out_frames out_duration out_packets out_delay < <(timing out.mp4)
        [ "$out_frames" = "$frames" ]
        # A broadcast's MP2 becomes AAC, whose packets are shorter.
        [[ $out_packets == "$packets" || $clip == *.ts ]]
        near "$out_duration" "$duration" 0.002
        near "$out_delay" "$delay" 0.002
    done
}
