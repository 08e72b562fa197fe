#include "media/modules/ffmpeg/input/geometry.h"

#include <math.h>

#include <libavutil/imgutils.h>

#include "media/convert.h"
#include "media/modules/ffmpeg/frame.h"

/* The sizes of one adaptive stream differ in shape by this much, and a hairline bar would show. */
static const double unseen_stretch = 1.025;

/* Takes `picture`, which is NULL if there was no memory for it. */
static int replace_frame(AVFrame **frame, sc_picture *picture, enum AVPixelFormat format)
{
    av_frame_free(frame);
    *frame = picture ? frame_of_picture(picture, format) : NULL;
    return *frame ? 0 : AVERROR(ENOMEM);
}

/* Interpolates between two samples that are 1 << shift pixels apart, at the position of `pixel`
 * within the first. The result is scaled by that distance. */
static unsigned blend(unsigned near, unsigned far, int pixel, int shift)
{
    const unsigned width = 1u << shift, fraction = (unsigned)pixel & (width - 1);
    return near * (width - fraction) + far * fraction;
}

/* Inlined for each depth. */
static inline void shift_chroma(struct sc_plane to, struct sc_plane from, struct pixel_rect rect,
                                int depth)
{
    const int shift = from.shift_x + from.shift_y;
    for (int y = 0; y < to.height; y++) {
        const int top = (rect.y >> from.shift_y) + y;
        const uint8_t *upper = sc_plane_row(&from, top);
        const uint8_t *lower = sc_plane_row(&from, FFMIN(top + 1, from.height - 1));
        for (int x = 0; x < to.width; x++) {
            const int left = (rect.x >> from.shift_x) + x, right = FFMIN(left + 1, from.width - 1);
            const unsigned above = blend(sample_get(upper, depth, left),
                                         sample_get(upper, depth, right), rect.x, from.shift_x);
            const unsigned below = blend(sample_get(lower, depth, left),
                                         sample_get(lower, depth, right), rect.x, from.shift_x);
            const unsigned sum = blend(above, below, rect.y, from.shift_y);
            sample_set(sc_plane_row(&to, y), depth, x, (sum + (1u << shift) / 2) >> shift);
        }
    }
}

/* Pixels are copied only where the rectangle begins inside a sample of chroma, which is then
 * interpolated so as to stay with its luma. */
int frame_crop(AVFrame **frame, struct frame_layout *layout, struct pixel_rect rect)
{
    const sc_picture whole = picture_of_frame(*frame, layout), part = picture_part(&whole, rect);
    layout->width = (*frame)->width = rect.width;
    layout->height = (*frame)->height = rect.height;
    if (rect.x % (1 << whole.chroma_shift_x) == 0 && rect.y % (1 << whole.chroma_shift_y) == 0) {
        const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(layout->format);
        for (int channel = 0; channel < format->nb_components; channel++)
            (*frame)->data[format->comp[channel].plane] = part.plane[channel];
        return 0;
    }
    sc_picture *copy;
    if (sc_picture_alloc(&copy, &part) != SC_OK)
        return AVERROR(ENOMEM);
    for (int plane = 0; plane < sc_plane_count(copy); plane++) {
        const struct sc_plane to = sc_picture_plane(copy, plane);
        if (plane != 1 && plane != 2)
            av_image_copy_plane(to.data, (int)to.stride, part.plane[plane], (int)part.stride[plane],
                                to.width * to.pixel_size, to.height);
        else if (copy->depth > 8)
            shift_chroma(to, sc_picture_plane(&whole, plane), rect, 16);
        else
            shift_chroma(to, sc_picture_plane(&whole, plane), rect, 8);
    }
    return replace_frame(frame, copy, layout->format);
}

/* The pixels are turned, not the tag kept, because some containers have no such tag. */
int frame_turn(AVFrame **frame, struct frame_layout *layout, struct orientation orientation)
{
    if (orientation_is_upright(orientation))
        return 0;
    const sc_picture stored = picture_of_frame(*frame, layout);
    if (orientation.transpose)
        FFSWAP(int, layout->width, layout->height);
    return replace_frame(frame, orientation_apply(&stored, orientation), layout->format);
}

/* Centres a span within `whole`, on whole chroma samples. */
static void place_along(int *start, int *length, double wanted, int whole, int chroma_shift)
{
    const int step = 1 << chroma_shift;
    const bool fills = wanted * unseen_stretch >= whole;
    *length = fills ? whole : FFMIN(FFMAX((int)lround(wanted / step), 1) * step, whole);
    *start = (whole - *length) / 2 / step * step;
}

struct pixel_rect letterbox_place(const struct frame_layout *canvas, double shape)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(canvas->format);
    struct pixel_rect place;
    place_along(&place.x, &place.width, canvas->height * shape, canvas->width,
                format->log2_chroma_w);
    place_along(&place.y, &place.height, canvas->width / shape, canvas->height,
                format->log2_chroma_h);
    return place;
}

int letterbox_fit(struct scaler *scaler, AVFrame **frame, const struct frame_layout *from,
                  const struct frame_layout *canvas, struct pixel_rect place)
{
    struct frame_layout inner = *canvas;
    inner.width = place.width;
    inner.height = place.height;
    int status = scaler_conform(scaler, frame, from, &inner);
    if (status < 0 || (place.width == canvas->width && place.height == canvas->height))
        return status;

    AVFrame *boxed;
    if ((status = frame_new(&boxed, canvas->width, canvas->height, canvas->format)) < 0)
        return status;
    const sc_picture whole = picture_of_frame(boxed, canvas), target = picture_part(&whole, place);
    const sc_picture source = picture_of_frame(*frame, &inner);
    const int *strides = boxed->linesize;
    av_image_fill_black(boxed->data,
                        (const ptrdiff_t[]){strides[0], strides[1], strides[2], strides[3]},
                        canvas->format, canvas->full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG,
                        canvas->width, canvas->height);
    sc_picture_copy(&target, &source);
    av_frame_free(frame);
    *frame = boxed;
    return 0;
}
