#include "media/video/animation_canvas.h"

#include <string.h>

#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>

/* Offsets in an fcTL chunk. */
enum { TAG = 4, WIDTH = 12, HEIGHT = 16, LEFT = 20, TOP = 24, DISPOSAL = 32, BLENDS, CHECKSUM };
enum { DISPOSE_NONE, DISPOSE_BACKGROUND };

void canvas_ask_for_bare_frame(uint8_t control[APNG_CONTROL_BYTES])
{
    control[DISPOSAL] = DISPOSE_NONE;
    control[BLENDS] = 0;
    AV_WB32(control + CHECKSUM, ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX,
                                        control + TAG, CHECKSUM - TAG));
}

/* Alpha is the last of the big-endian samples. */
static void blend_pixel(uint8_t *over, const uint8_t *under, int pixel_bytes)
{
    const int alpha_at = pixel_bytes - 2;
    const uint64_t over_alpha = AV_RB16(over + alpha_at);
    const uint64_t over_weight = over_alpha * UINT16_MAX;
    const uint64_t under_weight = (UINT16_MAX - over_alpha) * AV_RB16(under + alpha_at);
    const uint64_t total = over_weight + under_weight;
    if (!over_alpha) {
        memcpy(over, under, (size_t)pixel_bytes);
        return;
    }
    for (int at = 0; at < alpha_at; at += 2)
        AV_WB16(over + at, (AV_RB16(over + at) * over_weight + AV_RB16(under + at) * under_weight +
                            total / 2) /
                               total);
    AV_WB16(over + alpha_at, (total + UINT16_MAX / 2) / UINT16_MAX);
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

    const int pixel_bytes = av_pix_fmt_desc_get(picture->format)->comp[0].step;
    const int64_t left = AV_RB32(control + LEFT), right = left + AV_RB32(control + WIDTH);
    const int64_t top = AV_RB32(control + TOP), bottom = top + AV_RB32(control + HEIGHT);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *shown = picture->data[0] + (ptrdiff_t)y * picture->linesize[0];
        uint8_t *kept = (*canvas)->data[0] + (ptrdiff_t)y * (*canvas)->linesize[0];
        for (int x = 0; x < picture->width; x++, shown += pixel_bytes, kept += pixel_bytes) {
            if (x < left || x >= right || y < top || y >= bottom) {
                memcpy(shown, kept, (size_t)pixel_bytes);
                continue;
            }
            if (control[BLENDS])
                blend_pixel(shown, kept, pixel_bytes);
            if (control[DISPOSAL] == DISPOSE_NONE)
                memcpy(kept, shown, (size_t)pixel_bytes);
            else if (control[DISPOSAL] == DISPOSE_BACKGROUND)
                memset(kept, 0, (size_t)pixel_bytes);
        }
    }
    return 0;
}
