#include "media/modules/ffmpeg/input/fields.h"

#include <string.h>

#include <libavutil/imgutils.h>

#include "media/modules/ffmpeg/frame.h"

typedef void row_mixer(void *restrict row, const void *above, const void *below, size_t bytes);

static void average_bytes(void *restrict row, const void *above, const void *below, size_t bytes)
{
    uint8_t *out = row;
    const uint8_t *a = above, *b = below;
    for (size_t x = 0; x < bytes; x++)
        out[x] = (uint8_t)((a[x] + b[x] + 1) >> 1);
}

static void average_words(void *restrict row, const void *above, const void *below, size_t bytes)
{
    uint16_t *out = row;
    const uint16_t *a = above, *b = below;
    for (size_t x = 0; x < bytes / 2; x++)
        out[x] = (uint16_t)((a[x] + b[x] + 1) >> 1);
}

static void repeat_above(void *restrict row, const void *above, const void *below, size_t bytes)
{
    (void)below;
    memcpy(row, above, bytes);
}

static row_mixer *mixer_for(const AVPixFmtDescriptor *format)
{
    const int depth = format->comp[0].depth;
    const bool native = !!(format->flags & AV_PIX_FMT_FLAG_BE) == AV_HAVE_BIGENDIAN;
    if (depth == 8 && !(format->flags & AV_PIX_FMT_FLAG_PAL))
        return average_bytes;
    if (depth > 8 && native && format->comp[0].step == 2 &&
        !(format->flags & AV_PIX_FMT_FLAG_FLOAT))
        return average_words;
    return repeat_above;
}

static int plane_rows(const AVFrame *frame, int plane)
{
    const int shift = av_pix_fmt_desc_get(frame->format)->log2_chroma_h;
    return plane == 1 || plane == 2 ? AV_CEIL_RSHIFT(frame->height, shift) : frame->height;
}

static size_t row_bytes(const AVFrame *frame, int plane)
{
    return (size_t)av_image_get_linesize(frame->format, frame->width, plane);
}

AVFrame *field_expand(const AVFrame *frame, enum field field, bool is_woven)
{
    AVFrame *whole;
    if (frame_new(&whole, frame->width, frame->height, frame->format) < 0 ||
        av_frame_copy(whole, frame) < 0) {
        av_frame_free(&whole);
        return NULL;
    }
    /* Rows of subsampled chroma alternate between the fields just as those of luma do. */
    for (int plane = 0; plane < av_pix_fmt_count_planes(frame->format); plane++) {
        const int rows = plane_rows(frame, plane);
        const size_t bytes = row_bytes(frame, plane);
        row_mixer *mix = is_woven && rows == frame->height
                             ? repeat_above
                             : mixer_for(av_pix_fmt_desc_get(frame->format));
        for (int y = (int)other_field(field); y < rows && rows > 1; y += 2)
            mix(frame_row(whole, plane, y), frame_row(frame, plane, y ? y - 1 : 1),
                frame_row(frame, plane, y + 1 < rows ? y + 1 : y - 1), bytes);
    }
    return whole;
}

void field_weave(AVFrame *target, const AVFrame *source, enum field field)
{
    for (int plane = 0; plane < av_pix_fmt_count_planes(target->format); plane++) {
        const int rows = plane_rows(target, plane);
        const size_t bytes = row_bytes(target, plane);
        for (int y = (int)field; y < rows; y += 2)
            memcpy(frame_row(target, plane, y), frame_row(source, plane, y), bytes);
    }
}
