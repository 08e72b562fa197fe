/* Boosted cascades over multi-block local binary patterns (Liao et al., 2007). The tables are made
 * at build time by scripts/embed_cascades.py, which checks that every sum fits an int16_t. */
#ifndef SC_CORE_ANALYSE_CASCADE_H
#define SC_CORE_ANALYSE_CASCADE_H

#include "core/util/common.h"

/* A grid of 3x3 cells. Its code has a bit for each outer cell that is darker than the middle one,
 * clockwise from the top left in bit 7. */
struct sc_feature {
    uint8_t codes[32]; /* a bit for each code that earns the weight */
    uint8_t x, y, cell_width, cell_height;
    int16_t weight;
};

/* A window passes if it earns at least `threshold` from the next `feature_count` features. */
struct sc_stage {
    int16_t feature_count, threshold;
};

struct sc_cascade {
    int width, height; /* of a window */
    int stage_count;
    const struct sc_stage *stages;
    const struct sc_feature *features;
};

extern const struct sc_cascade sc_cascade_frontal, sc_cascade_frontal_strict;
extern const struct sc_cascade sc_cascade_profile, sc_cascade_profile_mirrored;

#define SC_CASCADE_BATCH 16
/* Taken off every sample, so that cells of up to 255 pixels compare as signed 16-bit numbers. */
#define SC_CASCADE_MID_GREY 128

/* Returns a bit for each of `count` windows, a pixel apart in a row, that passes every stage.
 * `sums` is the first one's top left corner in a summed-area table modulo 2^16. `count` is 1 to
 * SC_CASCADE_BATCH, but the table must be readable for a whole batch. */
typedef unsigned sc_cascade_match(const struct sc_cascade *cascade, const uint16_t *sums,
                                  ptrdiff_t stride, int count);

#endif
