/* Every paint for margins is smooth, so for each channel it is prepared as a few lines of 16-bit
 * samples. The margin is a quadratic B-spline across those lines, dithered to its own depth. */
#ifndef SC_CORE_RENDER_PAINTER_H
#define SC_CORE_RENDER_PAINTER_H

#include "core/backend/worker.h"

#define SC_MOST_LINES 34
/* One 8-bit level, in the samples of a line. */
#define SC_LEVEL 256
/* Samples that are blended at once. */
#define SC_LONGEST_RUN 512

struct sc_range {
    int start, end;
};

/* A point on the spline: the weights of three lines in a row, which add up to 65536. */
struct sc_spline_point {
    uint16_t first, weights[3];
};

/* For one channel of a result at a time. */
struct sc_painter {
    struct sc_plane plane;
    struct sc_range covered[2]; /* by the layer, on each axis */
    int lowest, highest, black; /* as in a line; for chroma, `black` is neutral */

    /* sc_painter_init() sets the rest. */
    struct sc_context *context;
    int depth;
    uint16_t dither[4][SC_LONGEST_RUN + 3]; /* in 256ths of the picture's least step */
    uint16_t *lines;                        /* each has `pitch` samples */
    size_t pitch;
    struct sc_spline_point *points; /* for each row or column that lies along the lines */
    int64_t *work[2];               /* each has room for a line, and for SC_MOST_LINES values */
};

/* The point at numerator / denominator. Line i has most weight at i - 1/2. */
static inline struct sc_spline_point sc_spline_at(int numerator, int denominator)
{
    uint64_t position = ((uint64_t)numerator << 16) / (unsigned)denominator;
    uint32_t t = position & 65535, last = t * t >> 17, first = 32768 - t + last;
    return (struct sc_spline_point){
        (uint16_t)(position >> 16),
        {(uint16_t)first, (uint16_t)(65536 - first - last), (uint16_t)last}};
}

/* Reflects an index that is at most `count` outside its range. */
static inline int sc_mirror(int index, int count)
{
    return index < 0 ? -1 - index : index < count ? index : 2 * count - 1 - index;
}

/* Takes its memory from worker->scratch. Returns false if there is none. */
bool sc_painter_init(struct sc_painter *painter, struct sc_worker *worker,
                     const sc_picture *result);

/* One pass of the a trous filter: the kernel 1 2 1, with its taps `gap` apart. */
void sc_blur_line(int64_t *values, ptrdiff_t step, int count, int gap, int64_t *copy);

/* Paints a rectangle. With SC_AXIS_WIDTH the lines are rows, and otherwise columns. */
void sc_paint(const struct sc_painter *painter, enum sc_axis axis, struct sc_range along,
              struct sc_range across);
/* Paints all that is not covered, from lines that are rows. */
void sc_paint_all(const struct sc_painter *painter);

/* The paints. Each prepares its own lines. */
void sc_paint_flat(const struct sc_painter *painter, int value);
void sc_continue_borders(const struct sc_painter *painter);
void sc_paint_blurred(const struct sc_painter *painter, const sc_picture *result,
                      const sc_picture *layer, int channel, bool is_alpha);

#endif
