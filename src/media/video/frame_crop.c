#include "media/video/frame_crop.h"

#include "media/convert.h"

/* Where a rectangle begins along one axis of a plane. */
struct offset {
    int whole;
    unsigned fraction, shift; /* of a sample, in units of 1 >> shift */
};

static struct offset offset_of(int pixels, int shift)
{
    return (struct offset){pixels >> shift, (unsigned)pixels % (1u << shift), (unsigned)shift};
}

static unsigned blend(unsigned near, unsigned far, struct offset offset)
{
    return near * ((1u << offset.shift) - offset.fraction) + far * offset.fraction;
}

/* Inlined for each depth. */
static inline void shift_chroma(const sc_picture *target, const sc_picture *source, int plane,
                                struct pixel_rect rect, int depth)
{
    const struct offset across = offset_of(rect.x, source->chroma_shift_x);
    const struct offset down = offset_of(rect.y, source->chroma_shift_y);
    const unsigned shift = across.shift + down.shift;
    const int last_x = sc_picture_plane(source, plane).width - 1;
    const int last_y = sc_picture_plane(source, plane).height - 1;
    const int width = sc_picture_plane(target, plane).width;
    for (int y = 0; y < sc_picture_plane(target, plane).height; y++) {
        const uint8_t *upper = sc_picture_row(source, plane, down.whole + y);
        const uint8_t *lower = sc_picture_row(source, plane, FFMIN(down.whole + y + 1, last_y));
        uint8_t *row = sc_picture_row(target, plane, y);
        for (int x = 0; x < width; x++) {
            const int left = across.whole + x, right = FFMIN(left + 1, last_x);
            const unsigned sum = blend(
                blend(sample_get(upper, depth, left), sample_get(upper, depth, right), across),
                blend(sample_get(lower, depth, left), sample_get(lower, depth, right), across),
                down);
            sample_set(row, depth, x, (sum + (1u << shift) / 2) >> shift);
        }
    }
}

static sc_picture *copy_with_shifted_chroma(const sc_picture *whole, struct pixel_rect rect)
{
    const sc_picture part = picture_part(whole, rect);
    sc_picture *copy;
    if (sc_picture_alloc(&copy, &part) != SC_OK)
        return NULL;
    for (int plane = 0; plane < sc_plane_count(copy); plane++) {
        if (plane != 1 && plane != 2)
            for (int y = 0; y < rect.height; y++)
                memcpy(sc_picture_row(copy, plane, y), sc_picture_row(&part, plane, y),
                       (size_t)rect.width * (size_t)sc_pixel_size(copy));
        else if (copy->depth > 8)
            shift_chroma(copy, whole, plane, rect, 16);
        else
            shift_chroma(copy, whole, plane, rect, 8);
    }
    return copy;
}

AVFrame *frame_crop(AVFrame *frame, const struct frame_layout *layout, struct pixel_rect rect)
{
    const sc_picture whole = picture_of_frame(frame, layout);
    if (offset_of(rect.x, whole.chroma_shift_x).fraction ||
        offset_of(rect.y, whole.chroma_shift_y).fraction) {
        sc_picture *copy = copy_with_shifted_chroma(&whole, rect);
        av_frame_free(&frame);
        return copy ? frame_of_picture(copy, layout->format) : NULL;
    }
    const sc_picture part = picture_part(&whole, rect);
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(layout->format);
    for (int channel = 0; channel < description->nb_components; channel++)
        frame->data[description->comp[channel].plane] = part.plane[channel];
    frame->width = rect.width;
    frame->height = rect.height;
    return frame;
}
