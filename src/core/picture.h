/* Geometry of pictures and their planes. */
#ifndef SC_CORE_PICTURE_H
#define SC_CORE_PICTURE_H

#include "core/util/common.h"
#include "seamcarve.h"

/* The axis whose length changes. Height is width on the transposed picture, so everything past
 * the first step speaks only of rows and columns. */
enum sc_axis { SC_AXIS_WIDTH, SC_AXIS_HEIGHT };

/* A borrowed rectangle of pixels. */
struct sc_plane {
    uint8_t *data;
    ptrdiff_t stride;
    int width, height;
    int pixel_size;       /* in bytes, all interleaved channels together */
    int shift_x, shift_y; /* log2 of the subsampling */
};

SC_ANYWHERE uint8_t *sc_plane_row(const struct sc_plane *plane, int y)
{
    return plane->data + y * plane->stride;
}

static inline int sc_sample_size(const sc_picture *picture)
{
    return picture->depth > 8 ? 2 : 1;
}

SC_ANYWHERE unsigned sc_sample_at(const uint8_t *address, bool deep)
{
    return deep ? *(const uint16_t *)address : *address;
}

enum { SC_RED_WEIGHT = 77, SC_GREEN_WEIGHT = 150, SC_BLUE_WEIGHT = 29 };

SC_ANYWHERE uint8_t sc_weigh_luma(uint8_t first, uint8_t first_weight, uint8_t green, uint8_t last,
                                  uint8_t last_weight)
{
    return (uint8_t)((uint16_t)(first_weight * first + SC_GREEN_WEIGHT * green +
                                last_weight * last + 128) >>
                     8);
}

SC_ANYWHERE uint8_t sc_luma_of(uint8_t red, uint8_t green, uint8_t blue)
{
    return sc_weigh_luma(red, SC_RED_WEIGHT, green, blue, SC_BLUE_WEIGHT);
}

SC_ANYWHERE void sc_set_sample_at(uint8_t *address, unsigned value, bool deep)
{
    if (deep)
        *(uint16_t *)address = (uint16_t)value;
    else
        *address = (uint8_t)value;
}

static inline int sc_channel_count(const sc_picture *picture)
{
    return (picture->colour == SC_GREY ? 1 : 3) + (picture->flags & SC_ALPHA ? 1 : 0);
}

static inline int sc_plane_count(const sc_picture *picture)
{
    return picture->flags & SC_PACKED ? 1 : sc_channel_count(picture);
}

/* Bytes from a pixel to the next within one plane. */
static inline int sc_pixel_size(const sc_picture *picture)
{
    return sc_sample_size(picture) * (picture->flags & SC_PACKED ? sc_channel_count(picture) : 1);
}

static inline uint8_t *sc_picture_row(const sc_picture *picture, int plane, int y)
{
    return (uint8_t *)picture->plane[plane] + y * picture->stride[plane];
}

static inline struct sc_plane sc_picture_plane(const sc_picture *picture, int index)
{
    bool chroma = picture->colour == SC_YCBCR && (index == 1 || index == 2);
    struct sc_plane plane;
    plane.data = (uint8_t *)picture->plane[index];
    plane.stride = picture->stride[index];
    plane.shift_x = chroma ? picture->chroma_shift_x : 0;
    plane.shift_y = chroma ? picture->chroma_shift_y : 0;
    plane.width = sc_div_up(picture->width, 1 << plane.shift_x);
    plane.height = sc_div_up(picture->height, 1 << plane.shift_y);
    plane.pixel_size = sc_pixel_size(picture);
    return plane;
}

/* Like a plane, but `data` is at the channel's first sample even where channels are packed. Red
 * is channel 0 in either order. */
static inline struct sc_plane sc_picture_channel(const sc_picture *picture, int channel)
{
    bool packed = picture->flags & SC_PACKED;
    if (picture->flags & SC_BGR && channel < 3)
        channel = 2 - channel;
    struct sc_plane plane = sc_picture_plane(picture, packed ? 0 : channel);
    plane.data += packed ? channel * sc_sample_size(picture) : 0;
    return plane;
}

static inline struct sc_plane sc_byte_plane(uint8_t *bytes, int width, int height)
{
    struct sc_plane plane = {bytes, width, width, height, 1, 0, 0};
    return plane;
}

static inline enum sc_axis sc_other_axis(enum sc_axis axis)
{
    return axis == SC_AXIS_WIDTH ? SC_AXIS_HEIGHT : SC_AXIS_WIDTH;
}

/* Addresses pixel x of row y, where rows run along `axis`. */
static inline uint8_t *sc_pixel_along(const struct sc_plane *plane, enum sc_axis axis, int x, int y)
{
    return axis == SC_AXIS_WIDTH ? sc_plane_row(plane, y) + (ptrdiff_t)x * plane->pixel_size
                                 : sc_plane_row(plane, x) + (ptrdiff_t)y * plane->pixel_size;
}

/* The length that changes, and the number of rows of that length. */
static inline int sc_length_along(const sc_picture *picture, enum sc_axis axis)
{
    return axis == SC_AXIS_WIDTH ? picture->width : picture->height;
}

static inline int sc_rows_along(const sc_picture *picture, enum sc_axis axis)
{
    return axis == SC_AXIS_WIDTH ? picture->height : picture->width;
}

/* Samples `weights`, stretched over the picture, at pixel x of row y along `axis`. */
SC_ANYWHERE uint8_t sc_weight_at(const struct sc_plane *weights, enum sc_axis axis, int x, int y,
                                 int length, int rows)
{
    if (axis == SC_AXIS_WIDTH)
        return sc_plane_row(
            weights,
            sc_part_start(y, rows, weights->height))[sc_part_start(x, length, weights->width)];
    return sc_plane_row(
        weights, sc_part_start(x, length, weights->height))[sc_part_start(y, rows, weights->width)];
}

/* Why the size and format make no sense, or NULL if they do. */
const char *sc_shape_fault(const sc_picture *shape);

/* Why `frame` cannot be read as a picture of `shape`, or NULL if it can. */
const char *sc_frame_fault(const sc_picture *frame, const sc_picture *shape);

sc_picture sc_shape_resized(const sc_picture *shape, int width, int height);
sc_picture sc_shape_transposed(const sc_picture *shape);

/* Sets the strides of `picture`, and its planes too unless `memory` is NULL. Returns the bytes
 * that they take. */
size_t sc_picture_lay_out(sc_picture *picture, void *memory);

/* A view of part of a picture. `x` and `y` are multiples of the subsampling. */
sc_picture sc_picture_part(const sc_picture *picture, int x, int y, int width, int height);

bool sc_picture_is_opaque(const sc_picture *picture);

void sc_picture_copy(const sc_picture *target, const sc_picture *source);

#endif
