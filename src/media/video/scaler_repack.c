#include "media/video/scaler_repack.h"

#include <string.h>

#include <libavutil/intreadwrite.h>

#include "media/video/frame.h"

enum { ALPHA = 3 };

/* The size of its samples, or 0 unless they are all whole bytes or all whole words. */
static int sample_bytes(const AVPixFmtDescriptor *format)
{
    const int depth = format->comp[0].depth;
    if ((depth != 8 && depth != 16) ||
        format->flags & (AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT))
        return 0;
    for (int c = 0; c < format->nb_components; c++)
        if (format->comp[c].depth != depth || format->comp[c].shift)
            return 0;
    return depth / 8;
}

bool repack_is_possible(enum AVPixelFormat from, enum AVPixelFormat to)
{
    const AVPixFmtDescriptor *source = av_pix_fmt_desc_get(from), *target = av_pix_fmt_desc_get(to);
    return target->flags & AV_PIX_FMT_FLAG_RGB &&
           (source->flags & AV_PIX_FMT_FLAG_RGB || source->nb_components <= 2) &&
           sample_bytes(source) && sample_bytes(source) == sample_bytes(target);
}

static uint8_t *channel_row(const AVFrame *frame, const AVComponentDescriptor *channel, int y)
{
    return frame_row(frame, channel->plane, y) + channel->offset;
}

static void copy_bytes(uint8_t *to, int to_step, const uint8_t *from, int from_step, int count)
{
    for (ptrdiff_t x = 0; x < count; x++)
        to[x * to_step] = from[x * from_step];
}

static void look_up(uint8_t *to, int to_step, const uint8_t *indices, const uint8_t *palette,
                    int channel, int count)
{
    const int shift = channel == ALPHA ? 24 : 16 - 8 * channel;
    for (ptrdiff_t x = 0; x < count; x++)
        to[x * to_step] = (uint8_t)(AV_RN32(palette + 4 * indices[x]) >> shift);
}

/* NULL for alpha that it lacks. */
static const AVComponentDescriptor *source_channel(const AVPixFmtDescriptor *format, int channel)
{
    if (channel == ALPHA)
        return format->nb_components % 2 ? NULL : &format->comp[format->nb_components - 1];
    return &format->comp[format->nb_components <= 2 ? 0 : channel];
}

void repack(AVFrame *target, const AVFrame *source, enum AVPixelFormat source_format)
{
    static const uint8_t opaque[2] = {0xff, 0xff};
    const AVPixFmtDescriptor *from = av_pix_fmt_desc_get(source_format);
    const AVPixFmtDescriptor *to = av_pix_fmt_desc_get(target->format);
    const int bytes = sample_bytes(to);
    const bool swapped = bytes == 2 && (from->flags ^ to->flags) & AV_PIX_FMT_FLAG_BE;
    const bool padded = to->comp[0].step == 4 * bytes && to->nb_components == 3;
    for (int y = 0; y < target->height; y++) {
        if (padded)
            memset(frame_row(target, 0, y), 0xff, (size_t)target->width * (size_t)to->comp[0].step);
        for (int c = 0; c < to->nb_components; c++) {
            const AVComponentDescriptor *channel = source_channel(from, c);
            const uint8_t *samples = channel ? channel_row(source, channel, y) : opaque;
            uint8_t *row = channel_row(target, &to->comp[c], y);
            if (from->flags & AV_PIX_FMT_FLAG_PAL)
                look_up(row, to->comp[c].step, channel_row(source, from->comp, y), source->data[1],
                        c, target->width);
            else
                for (int byte = 0; byte < bytes; byte++)
                    copy_bytes(row + byte, to->comp[c].step, samples + (byte ^ swapped),
                               channel ? channel->step : 0, target->width);
        }
    }
}
