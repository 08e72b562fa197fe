/* Averaging a picture down to a small plane of bytes. */
#ifndef SC_CORE_BACKEND_REDUCTION_H
#define SC_CORE_BACKEND_REDUCTION_H

#include "core/picture.h"

/* What can be averaged down, apart from a channel, which goes by its number. */
enum { SC_REDUCE_LUMA = -1, SC_REDUCE_INK = -2 };

/* Ink is 255 where the luma's gradient across, the difference between a pixel's left and right
 * neighbours, is more than this. It is 0 elsewhere, and in the first and last column. */
static inline int sc_ink_contrast(const sc_picture *source)
{
    return source->flags & SC_LIMITED_RANGE && source->colour != SC_RGB ? 82 : 96;
}

#define SC_MAX_REDUCTIONS 6

/* Each byte of `target` becomes the rounded mean of the top 8 bits of its part of the source. Parts
 * start at sc_part_start(), and have at least one pixel. The target's rows have no padding. */
struct sc_reduction {
    int what;
    struct sc_plane target;
};

#endif
