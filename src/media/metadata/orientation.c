#include "media/metadata/orientation.h"

#include <string.h>

#include "core/picture.h"
#include "media/metadata/ifd.h"

enum { TIFF_TAG_ORIENTATION = 0x112 };

/* The source rows of one tile stay in the first-level cache while they are read down. */
enum { TILE_SIDE = 64 };

struct orientation orientation_from_tag(unsigned tag)
{
    static const struct orientation by_tag[] = {
        [2] = {.mirror_x = true},
        [3] = {.mirror_x = true, .mirror_y = true},
        [4] = {.mirror_y = true},
        [5] = {.transpose = true},
        [6] = {.transpose = true, .mirror_x = true},
        [7] = {.transpose = true, .mirror_x = true, .mirror_y = true},
        [8] = {.transpose = true, .mirror_y = true},
    };
    return by_tag[tag < sizeof by_tag / sizeof *by_tag ? tag : 0];
}

struct orientation orientation_from_exif(const uint8_t *exif, size_t size)
{
    const struct ifd ifd = ifd_first(span_of_memory(exif, size));
    return orientation_from_tag((unsigned)ifd_number_or(ifd, TIFF_TAG_ORIENTATION, 0));
}

static inline void gather_pixels(uint8_t *to, const uint8_t *from, ptrdiff_t step, int count,
                                 int pixel_bytes)
{
    for (int x = 0; x < count; x++)
        memcpy(to + x * pixel_bytes, from + x * step, (size_t)pixel_bytes);
}

/* Constant sizes turn the memcpy() into plain moves for the common layouts. */
static void gather_run(uint8_t *to, const uint8_t *from, ptrdiff_t step, int count, int pixel_bytes)
{
    if (pixel_bytes == 1)
        gather_pixels(to, from, step, count, 1);
    else if (pixel_bytes == 2)
        gather_pixels(to, from, step, count, 2);
    else if (pixel_bytes == 3)
        gather_pixels(to, from, step, count, 3);
    else
        gather_pixels(to, from, step, count, pixel_bytes);
}

static void turn_plane(const sc_picture *upright, const sc_picture *stored, int plane,
                       struct orientation orientation)
{
    const int width = sc_picture_plane(upright, plane).width;
    const int height = sc_picture_plane(upright, plane).height;
    const int pixel_bytes = sc_pixel_size(stored);
    const uint8_t *origin = stored->plane[plane];
    ptrdiff_t step_x = orientation.transpose ? stored->stride[plane] : pixel_bytes;
    ptrdiff_t step_y = orientation.transpose ? pixel_bytes : stored->stride[plane];
    if (orientation.mirror_x) {
        origin += (width - 1) * step_x;
        step_x = -step_x;
    }
    if (orientation.mirror_y) {
        origin += (height - 1) * step_y;
        step_y = -step_y;
    }

    for (int top = 0; top < height; top += TILE_SIDE)
        for (int x = 0; x < width; x += TILE_SIDE)
            for (int y = top; y < height && y < top + TILE_SIDE; y++)
                gather_run(sc_picture_row(upright, plane, y) + x * pixel_bytes,
                           origin + y * step_y + x * step_x, step_x, sc_min(width - x, TILE_SIDE),
                           pixel_bytes);
}

sc_picture *orientation_apply(const sc_picture *stored, struct orientation orientation)
{
    const sc_picture shape = orientation.transpose ? sc_shape_transposed(stored) : *stored;
    sc_picture *upright;
    if (sc_picture_alloc(&upright, &shape) != SC_OK)
        return NULL;
    for (int plane = 0; plane < sc_plane_count(stored); plane++)
        turn_plane(upright, stored, plane, orientation);
    return upright;
}
