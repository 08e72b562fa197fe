#include "media/modules/ffmpeg/animation/format.h"

#include "media/modules/ffmpeg/frame.h"

static size_t pixel_bytes(const AVFrame *frame)
{
    return (size_t)av_pix_fmt_desc_get(frame->format)->comp[0].step;
}

struct area animation_changed_area(const struct animation_step *step)
{
    const AVFrame *frame = step->frame, *previous = step->previous;
    if (!previous)
        return (struct area){0, 0, frame->width, frame->height};
    const size_t pixel_size = pixel_bytes(frame), row_size = pixel_size * (size_t)frame->width;
    struct area changed = {0};
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *now = frame_row(frame, 0, y);
        const uint8_t *before = frame_row(previous, 0, y);
        if (!memcmp(now, before, row_size))
            continue;
        size_t first = 0, last = row_size - 1;
        while (now[first] == before[first])
            first++;
        while (now[last] == before[last])
            last--;
        area_include(&changed, (int)(first / pixel_size), y);
        area_include(&changed, (int)(last / pixel_size), y);
    }
    return changed.right ? changed : (struct area){0, 0, 1, 1};
}

AVFrame *animation_crop(const AVFrame *frame, struct area area)
{
    AVFrame *part = av_frame_clone(frame);
    if (!part)
        return NULL;
    part->data[0] += (ptrdiff_t)area.top * part->linesize[0] + area.left * pixel_bytes(part);
    part->width = area.right - area.left;
    part->height = area.bottom - area.top;
    return part;
}

AVPacket *animation_compress(struct reporter *reporter, enum AVCodecID id, const char *options,
                             const AVFrame *picture)
{
    AVPacket *packet;
    const int status = frame_compress(&packet, picture, id, options);
    if (status < 0)
        fail_output(reporter, "%s failed: %s", avcodec_get_name(id), av_err2str(status));
    return packet;
}

AVFrame *animation_blank_frame(int width, int height, enum AVPixelFormat format)
{
    AVFrame *frame;
    if (frame_new(&frame, width, height, format) >= 0)
        memset(frame->data[0], 0, (size_t)frame->linesize[0] * (size_t)height);
    return frame;
}
