#include "media/crop.h"

#define WHOLE_SIDE INT64_C(100000000) /* in millionths of a per cent */

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* In units of 1 / WHOLE_SIDE pixel. The bounds are far outside any picture, and keep the arithmetic
 * from overflowing. */
static int64_t fine_length(struct media_length length, int side)
{
    return length.is_percentage ? clamp(length.value, -1000 * WHOLE_SIDE, 1000 * WHOLE_SIDE) * side
                                : clamp(length.value, INT32_MIN, INT32_MAX) * WHOLE_SIDE;
}

static int nearest_pixel(int64_t fine, int side)
{
    return (int)((clamp(fine, 0, side * WHOLE_SIDE) + WHOLE_SIDE / 2) / WHOLE_SIDE);
}

/* The two edges are rounded, not the extent, so that 50%+0 and 50%+50% meet and fill the side. */
static bool span_in_pixels(int *start, int *extent, struct media_length offset,
                           struct media_length length, int side)
{
    const int64_t near = fine_length(offset, side), far = near + fine_length(length, side);
    if (far <= near || far <= 0 || near >= side * WHOLE_SIDE)
        return false;
    *start = sc_min(nearest_pixel(near, side), side - 1);
    *extent = sc_max(nearest_pixel(far, side) - *start, 1);
    return true;
}

bool rect_in_pixels(struct pixel_rect *out, const struct media_rect *rect, int width, int height)
{
    return span_in_pixels(&out->x, &out->width, rect->x, rect->width, width) &&
           span_in_pixels(&out->y, &out->height, rect->y, rect->height, height);
}

int crop_resolve(struct crop *crop, const struct media_reading *rules, int width, int height,
                 struct reporter *reporter)
{
    *crop = (struct crop){width, height, {0, 0, width, height}};
    if (rules->crop == MEDIA_CROP_RECT &&
        !rect_in_pixels(&crop->kept, &rules->crop_rect, width, height))
        return fail_input(reporter, "the rectangle to crop is outside the %dx%d picture", width,
                          height);
    return 0;
}
