/* The geometry of an sc_picture's planes. */
#ifndef MEDIA_PLANES_H
#define MEDIA_PLANES_H

#include "seamcarve.h"

static inline int picture_channels(const sc_picture *picture)
{
    return (picture->colour == SC_GREY ? 1 : 3) + !!(picture->flags & SC_ALPHA);
}

static inline int picture_planes(const sc_picture *picture)
{
    return picture->flags & SC_PACKED ? 1 : picture_channels(picture);
}

/* Bytes from a pixel to the next within one plane. */
static inline int picture_pixel_bytes(const sc_picture *picture)
{
    return (picture->flags & SC_PACKED ? picture_channels(picture) : 1) *
           (picture->depth > 8 ? 2 : 1);
}

static inline int picture_plane_width(const sc_picture *picture, int plane)
{
    const int shift = plane == 1 || plane == 2 ? picture->chroma_shift_x : 0;
    return (picture->width + (1 << shift) - 1) >> shift;
}

static inline int picture_plane_height(const sc_picture *picture, int plane)
{
    const int shift = plane == 1 || plane == 2 ? picture->chroma_shift_y : 0;
    return (picture->height + (1 << shift) - 1) >> shift;
}

static inline uint8_t *picture_row(const sc_picture *picture, int plane, int y)
{
    return (uint8_t *)picture->plane[plane] + y * picture->stride[plane];
}

#endif
