/* Runs a cascade on one window at a time. This defines the result. */
#include "cpu/kernels.h"

static inline int16_t cell_sum(const uint16_t *corner, ptrdiff_t across, ptrdiff_t down)
{
    return (int16_t)(corner[0] - corner[across] - corner[down] + corner[down + across]);
}

static inline int feature_score(const struct sc_feature *feature, const uint16_t *sums,
                                ptrdiff_t stride)
{
    ptrdiff_t across = feature->cell_width, down = feature->cell_height * stride;
    const uint16_t *top = sums + feature->y * stride + feature->x;
    const uint16_t *middle = top + down, *bottom = middle + down;
    int16_t centre = cell_sum(middle + across, across, down);
    int code = (cell_sum(top, across, down) < centre) << 7 |
               (cell_sum(top + across, across, down) < centre) << 6 |
               (cell_sum(top + 2 * across, across, down) < centre) << 5 |
               (cell_sum(middle + 2 * across, across, down) < centre) << 4 |
               (cell_sum(bottom + 2 * across, across, down) < centre) << 3 |
               (cell_sum(bottom + across, across, down) < centre) << 2 |
               (cell_sum(bottom, across, down) < centre) << 1 |
               (cell_sum(middle, across, down) < centre);
    return (feature->codes[code >> 3] >> (code & 7) & 1) * feature->weight;
}

static bool window_passes(const struct sc_cascade *cascade, const uint16_t *sums, ptrdiff_t stride)
{
    const struct sc_feature *feature = cascade->features;
    for (int stage = 0; stage < cascade->stage_count; stage++) {
        int score = 0;
        for (int i = 0; i < cascade->stages[stage].feature_count; i++)
            score += feature_score(feature++, sums, stride);
        if (score < cascade->stages[stage].threshold)
            return false;
    }
    return true;
}

unsigned sc_cascade_match_c(const struct sc_cascade *cascade, const uint16_t *sums,
                            ptrdiff_t stride, int count)
{
    unsigned passed = 0;
    for (int i = 0; i < count; i++)
        passed |= (unsigned)window_passes(cascade, sums + i, stride) << i;
    return passed;
}
