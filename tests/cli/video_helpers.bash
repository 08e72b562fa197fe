# shellcheck shell=bash
# Shared by the tests of video.

pixels() {
    checksum_of ff -i "$1" -map 0:v:0 -fps_mode passthrough "${@:2}" -f rawvideo -
}

sound_packets() {
    checksum_of ff -i "$1" -map 0:a -c copy -f data -
}

# near A B TOLERANCE
near() {
    awk -v a="$1" -v b="$2" -v limit="$3" \
        'BEGIN { print a, b; exit !(a ~ /[0-9]/ && a - b <= limit && b - a <= limit) }'
}

frame_count() {
    ffprobe -v error -select_streams v:0 -count_frames -show_entries stream=nb_read_frames \
        -of default=nw=1:nk=1 "file:$1" 2>/dev/null | head -n 1
}

# The codec of every stream, in order.
codecs() {
    ffprobe -v error -show_entries stream=codec_name -of default=nw=1:nk=1 "file:$1" | xargs
}
