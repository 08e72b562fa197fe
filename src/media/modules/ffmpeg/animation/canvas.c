#include "media/modules/ffmpeg/animation/canvas.h"

#include <string.h>

#include <libavutil/intreadwrite.h>

#include "media/modules/ffmpeg/animation/apng_chunk.h"
#include "media/modules/ffmpeg/frame.h"

enum { DISPOSE_NONE, DISPOSE_BACKGROUND };

void canvas_disable_blending(uint8_t control[APNG_CONTROL_BYTES])
{
    control[CONTROL_DISPOSAL] = DISPOSE_NONE;
    control[CONTROL_BLENDS] = 0;
    AV_WB32(control + CONTROL_CHECKSUM,
            extend_checksum(0, control + CHUNK_TAG, CONTROL_CHECKSUM - CHUNK_TAG));
}

static uint64_t read_sample(const uint8_t *sample, int sample_bytes)
{
    return sample_bytes == 2 ? AV_RB16(sample) : *sample;
}

static void write_sample(uint8_t *sample, int sample_bytes, uint64_t value)
{
    if (sample_bytes == 2)
        AV_WB16(sample, value);
    else
        *sample = (uint8_t)value;
}

/* Alpha is the last of the big-endian samples. */
static void blend_pixel(uint8_t *over, const uint8_t *under, int pixel_bytes, int sample_bytes)
{
    const int alpha_at = pixel_bytes - sample_bytes;
    const uint64_t opaque = sample_bytes == 2 ? UINT16_MAX : UINT8_MAX;
    const uint64_t over_alpha = read_sample(over + alpha_at, sample_bytes);
    const uint64_t over_weight = over_alpha * opaque;
    const uint64_t under_weight =
        (opaque - over_alpha) * read_sample(under + alpha_at, sample_bytes);
    const uint64_t total = over_weight + under_weight;
    if (!over_alpha) {
        memcpy(over, under, (size_t)pixel_bytes);
        return;
    }
    for (int at = 0; at < alpha_at; at += sample_bytes) {
        const uint64_t sum = read_sample(over + at, sample_bytes) * over_weight +
                             read_sample(under + at, sample_bytes) * under_weight;
        write_sample(over + at, sample_bytes, (sum + total / 2) / total);
    }
    write_sample(over + alpha_at, sample_bytes, (total + opaque / 2) / opaque);
}

static int start_canvas(AVFrame **canvas, const AVFrame *picture)
{
    AVFrame *blank = *canvas = av_frame_clone(picture);
    const int status = blank ? av_frame_make_writable(blank) : AVERROR(ENOMEM);
    if (status >= 0)
        memset(blank->data[0], 0, (size_t)blank->linesize[0] * (size_t)blank->height);
    return status;
}

int canvas_compose(AVFrame **canvas, AVFrame *picture, const uint8_t control[APNG_CONTROL_BYTES])
{
    int status = av_frame_make_writable(picture);
    if (status >= 0 && !*canvas)
        status = start_canvas(canvas, picture);
    if (status < 0)
        return status;
    if (picture->format != (*canvas)->format || picture->width != (*canvas)->width ||
        picture->height != (*canvas)->height)
        return AVERROR_INVALIDDATA;

    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(picture->format);
    const int pixel_bytes = format->comp[0].step, sample_bytes = format->comp[0].depth / 8;
    const bool blends = control[CONTROL_BLENDS] && format->flags & AV_PIX_FMT_FLAG_ALPHA;
    const int64_t left = AV_RB32(control + CONTROL_LEFT),
                  right = left + AV_RB32(control + CONTROL_WIDTH);
    const int64_t top = AV_RB32(control + CONTROL_TOP),
                  bottom = top + AV_RB32(control + CONTROL_HEIGHT);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *shown = frame_row(picture, 0, y);
        uint8_t *kept = frame_row(*canvas, 0, y);
        for (int x = 0; x < picture->width; x++, shown += pixel_bytes, kept += pixel_bytes) {
            if (x < left || x >= right || y < top || y >= bottom) {
                memcpy(shown, kept, (size_t)pixel_bytes);
                continue;
            }
            if (blends)
                blend_pixel(shown, kept, pixel_bytes, sample_bytes);
            if (control[CONTROL_DISPOSAL] == DISPOSE_NONE)
                memcpy(kept, shown, (size_t)pixel_bytes);
            else if (control[CONTROL_DISPOSAL] == DISPOSE_BACKGROUND)
                memset(kept, 0, (size_t)pixel_bytes);
        }
    }
    return 0;
}
