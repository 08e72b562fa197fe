#!/usr/bin/env bats
# Video that is cut short, damaged or refers to other files.

load helpers
load video_helpers

@test "a file that is cut short is refused, and --salvage carves what is there" {
    for case in "in.mp4 -movflags +faststart" "fragmented.mp4 -g 8 -movflags frag_keyframe" in.mkv \
        "live.mkv -g 8 -live 1" "in.webm -deadline realtime" in.avi "in.y4m -frames:v 29" \
        "raw.nut -c:v rawvideo" in.nut in.flv; do
        echo "$case"
        read -ra words <<<"$case"
        make_clip "${words[@]}" -an
        cut_in_half "${words[0]}" half
        run "$SEAMCARVE" -w 64 half out.nut
        failed_with 1 "half: is cut short*"
        [ ! -e out.nut ]
        run -0 "$SEAMCARVE" -w 64 --salvage half out.nut
        [ "$output" = "seamcarve: half: warning: is cut short; carved what is there" ]
        near "$(frame_count out.nut)" 13 10
        rm out.nut
    done
}

@test "a pipe that ends early is refused too" {
    for case in in.mkv "in.y4m -frames:v 29" "in.nut -c:v rawvideo"; do
        read -ra words <<<"$case"
        make_clip "${words[@]}" -an
        cut_in_half "${words[0]}" half
        run "$SEAMCARVE" -w 64 - out.nut < <(cat half)
        failed_with 1 "*is cut short*"
        [ ! -e out.nut ]
    done
}

@test "an MP4 that has lost its index is beyond salvage" {
    make_clip in.mp4
    cut_in_half in.mp4 half.mp4
    run "$SEAMCARVE" -w 64 --salvage half.mp4 out.mp4
    failed_with 1 "half.mp4: is cut short, and its header or index is lost"
}

@test "what promises no length, or has a trailer, is whole" {
    make_clip in.mp4
    for format in matroska avi "nut -write_index 0" "mp4 -movflags frag_keyframe+empty_moov"; do
        # shellcheck disable=SC2086 # a format and its options
        ff -i in.mp4 -an -c:v mpeg4 -f $format - | cat >piped
        run -0 "$SEAMCARVE" -f -w 64 piped out.nut
        [ "$output$(frame_count out.nut)" = 30 ]
    done
    echo "a maker's trailer" >>in.mp4
    run -0 "$SEAMCARVE" -f -w 64 in.mp4 out.nut
    [ "$output$(frame_count out.nut)" = 30 ]
}

# spoil_packets FILE FIRST LAST
spoil_packets() {
    local offset
    for offset in $(probe "$1" v packet=pos | cut -d' ' -f"$2-$3"); do
        printf '\177\377\377\377' | dd of="$1" bs=1 seek="$offset" conv=notrunc status=none
    done
}

@test "a few bad packets are a warning, and many are a failure" {
    make_clip in.mp4 -an -g 1
    spoil_packets in.mp4 10 11
    run -0 "$SEAMCARVE" -w 64 in.mp4 few.nut
    [ "$output" = "seamcarve: in.mp4: warning: damaged frames in the video: 2" ]
    [ "$(frame_count few.nut)" = 28 ]
    spoil_packets in.mp4 12 29
    run "$SEAMCARVE" -w 64 in.mp4 many.nut
    failed_with 1 "in.mp4: is damaged: 20 of 30 frames do not decode*"
    run -0 "$SEAMCARVE" -w 64 --salvage in.mp4 many.nut
    [ "$(frame_count many.nut)" = 10 ]
}

@test "a hole in a Matroska file is skipped, with a warning" {
    make_clip in.mkv -an -c:v ffv1 -g 1 -cluster_time_limit 100
    dd if=/dev/zero of=in.mkv bs=1000 seek=20 count=5 conv=notrunc status=none
    run -0 "$SEAMCARVE" -w 64 in.mkv out.nut
    [[ $output == *"warning: is damaged; skipped what cannot be read"* ]]
    near "$(frame_count out.nut)" 25 4
}

@test "a capture may start between key frames and stop anywhere" {
    ff -f lavfi -i testsrc2=s=96x64:d=4 -f lavfi -i sine=d=4 -c:v libx264 -g 25 whole.ts
    local size
    size=$(wc -c <whole.ts)
    head -c $((size * 9 / 10)) whole.ts | tail -c +$((size / 8)) >capture.ts
    run -0 "$SEAMCARVE" -w 64 capture.ts out.mp4
    [[ $output == *"warning: starts between key frames"* ]]
    [ "$(frame_count out.mp4)" = "$(frame_count capture.ts)" ]
}

@test "a size past the limit is refused from the header" {
    printf 'YUV4MPEG2 W12000 H12000 F25:1\nFRAME\n' >huge.y4m
    run "$SEAMCARVE" -w 64 --max-pixels 1000000 huge.y4m out.mp4
    failed_with 1 "huge.y4m: 12000x12000 is more than 1000000 pixels*"
}

@test "playlists and lists do not lead to other files" {
    make_clip part.ts
    printf '#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n%s\n#EXT-X-ENDLIST\n' "$PWD/part.ts" >list.m3u8
    printf 'ffconcat version 1.0\nfile part.ts\n' >list.ffconcat
    for list in list.m3u8 list.ffconcat; do
        [ "$(frame_count $list)" = 30 ]
        run "$SEAMCARVE" -w 64 $list out.mp4
        failed_with 1 "$list: is not a photo or video*"
    done
}

@test "a QuickTime file's reference to another file is not followed" {
    make_clip media.mov -an
    python3 - <<'PYTHON'
import struct

movie = bytearray(open("media.mov", "rb").read())
name, path = b"media.mov", b"/media.mov"
alias = bytes(10) + bytes(28) + bytes(12) + bytes([len(name)]) + name.ljust(63, b"\0") + bytes(16)
alias += struct.pack(">hh", 1, 1) + bytes(16) + struct.pack(">hh", 2, len(path)) + path
alias += struct.pack(">hh", -1, 0)
entry = struct.pack(">I4sI", 12 + len(alias), b"alis", 0) + alias
index = movie.rindex(b"moov")
for box in b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref":
    at = movie.index(box, index) - 4
    struct.pack_into(">I", movie, at, struct.unpack_from(">I", movie, at)[0] + len(alias))
movie[at + 16 : at + 28] = entry
data = movie.index(b"mdat") + 4
movie[data : index - 4] = bytes(index - 4 - data)
open("reference.mov", "wb").write(movie)
PYTHON
    ff -enable_drefs 1 -i "$PWD/reference.mov" followed.y4m
    [ "$(frame_count followed.y4m)" = 30 ]
    run "$SEAMCARVE" -w 64 "$PWD/reference.mov" out.mp4
    failed_with 1 "*reference.mov: *no frame can be decoded"
}
