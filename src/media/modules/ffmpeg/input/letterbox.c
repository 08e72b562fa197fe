#include "media/modules/ffmpeg/input/letterbox.h"

#include <math.h>

#include "media/convert.h"
#include "media/modules/ffmpeg/frame.h"

/* The sizes of one adaptive stream differ in shape by this much, and a hairline bar would show. */
static const double unseen_stretch = 1.025;

/* Centres it, on whole samples of chroma. */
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

/* Opaque, where there is alpha. */
static unsigned black_of(const sc_picture *picture, int plane)
{
    if (plane == 3)
        return (1u << picture->depth) - 1;
    if (plane && picture->colour == SC_YCBCR)
        return 1u << (picture->depth - 1);
    return picture->flags & SC_LIMITED_RANGE ? 16u << (picture->depth - 8) : 0;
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
    for (int plane = 0; plane < sc_plane_count(&whole); plane++) {
        const struct sc_plane all = sc_picture_plane(&whole, plane);
        const unsigned black = black_of(&whole, plane);
        for (int y = 0; y < all.height; y++)
            for (int x = 0; x < all.width; x++)
                sample_set(sc_picture_row(&whole, plane, y), whole.depth, x, black);
        const struct sc_plane part = sc_picture_plane(&source, plane);
        for (int y = 0; y < part.height; y++)
            memcpy(sc_picture_row(&target, plane, y), sc_picture_row(&source, plane, y),
                   (size_t)part.width * (size_t)sc_pixel_size(&source));
    }
    av_frame_free(frame);
    *frame = boxed;
    return 0;
}
