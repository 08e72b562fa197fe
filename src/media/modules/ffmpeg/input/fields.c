#include "media/modules/ffmpeg/input/fields.h"

#include <libavutil/imgutils.h>

#include "media/convert.h"
#include "media/modules/ffmpeg/frame.h"

/* The size of the samples if rows of this format can be averaged, and otherwise 0. */
static int averaged_bytes(const AVPixFmtDescriptor *format)
{
    const int depth = format->comp[0].depth;
    const bool native = !!(format->flags & AV_PIX_FMT_FLAG_BE) == AV_HAVE_BIGENDIAN;
    if (format->flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_FLOAT))
        return 0;
    if (depth > 8)
        return native && format->comp[0].step == 2 ? 2 : 0;
    return depth == 8 ? 1 : 0;
}

/* Repeats the row above for samples of size 0. */
static void mix_rows(uint8_t *restrict row, const uint8_t *above, const uint8_t *below, int bytes,
                     int sample_bytes)
{
    if (sample_bytes == 1)
        for (int x = 0; x < bytes; x++)
            row[x] = (uint8_t)((above[x] + below[x] + 1) >> 1);
    else if (sample_bytes == 2)
        for (int x = 0; x < bytes / 2; x++)
            sample_set(row, 16, x, (sample_get(above, 16, x) + sample_get(below, 16, x) + 1) >> 1);
    else
        memcpy(row, above, (size_t)bytes);
}

static int plane_rows(const AVFrame *frame, int plane)
{
    const int shift = av_pix_fmt_desc_get(frame->format)->log2_chroma_h;
    return plane == 1 || plane == 2 ? AV_CEIL_RSHIFT(frame->height, shift) : frame->height;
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
        const int bytes = av_image_get_linesize(frame->format, frame->width, plane);
        const int sample_bytes = is_woven && rows == frame->height
                                     ? 0
                                     : averaged_bytes(av_pix_fmt_desc_get(frame->format));
        for (int y = (int)other_field(field); y < rows && rows > 1; y += 2)
            mix_rows(frame_row(whole, plane, y), frame_row(frame, plane, y ? y - 1 : 1),
                     frame_row(frame, plane, y + 1 < rows ? y + 1 : y - 1), bytes, sample_bytes);
    }
    return whole;
}

void field_weave(AVFrame *target, const AVFrame *source, enum field field)
{
    for (int plane = 0; plane < av_pix_fmt_count_planes(target->format); plane++) {
        const int rows = plane_rows(target, plane);
        const size_t bytes = (size_t)av_image_get_linesize(target->format, target->width, plane);
        for (int y = (int)field; y < rows; y += 2)
            memcpy(frame_row(target, plane, y), frame_row(source, plane, y), bytes);
    }
}
