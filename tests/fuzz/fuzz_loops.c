/* The loop counts, delays and frame boundaries of GIF, APNG and animated WebP. */
#include <stdlib.h>

#include "media/modules/ffmpeg/animation/layout.c"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static bool lies_within(struct byte_range range, size_t size)
{
    return range.start == range.end || (range.start < range.end && range.end <= size);
}

static void check_layout(enum format_id kind, const uint8_t *bytes, size_t size)
{
    const struct animation_layout layout = animation_layout_of(kind, bytes, size, NULL);
    require(layout.plays >= 0 && layout.width >= 0 && layout.height >= 0);
    require(lies_within(layout.header, size));
    if (!layout.frame_count)
        return;

    struct animation_frame *frames = calloc(layout.frame_count, sizeof *frames);
    require(frames);
    require(animation_layout_of(kind, bytes, size, frames).frame_count == layout.frame_count);
    size_t previous_end = 0;
    for (const struct animation_frame *frame = frames; frame < frames + layout.frame_count;
         frame++) {
        require(previous_end <= frame->bytes.start && frame->bytes.start < frame->bytes.end);
        require(frame->bytes.end <= size);
        require(frame->delay_num >= 0 && frame->delay_den > 0);
        previous_end = frame->bytes.end;
    }
    free(frames);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    check_layout(FORMAT_GIF, bytes, size);
    check_layout(FORMAT_PNG, bytes, size);
    check_layout(FORMAT_WEBP, bytes, size);
    return 0;
}
