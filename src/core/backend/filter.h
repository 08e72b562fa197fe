/* The resampling filter, which defines the pixels of a mesh for every backend: Catmull-Rom,
 * widened where the picture is squeezed. A pixel that maps onto exactly one pixel is a copy. */
#ifndef SC_CORE_BACKEND_FILTER_H
#define SC_CORE_BACKEND_FILTER_H

#include "core/backend/mesh.h"
#include "core/picture.h"

/* The source pixels that one pixel of the result is made of. */
struct sc_footprint {
    int first, count;
    int centre;    /* twice its sub-pixel position */
    int64_t scale; /* from such distances to 256ths of the filter's unit, times 2^32 */
};

/* For pixel x of a row of `target`, whose samples may each cover several of the mesh's. */
SC_ANYWHERE struct sc_footprint sc_footprint_of(const struct sc_mesh *mesh, struct sc_between rows,
                                                int x, int shift)
{
    int length = sc_div_up(mesh->source_width, 1 << shift), next = (x + 1) << shift;
    int start = sc_mesh_edge(mesh, rows, x << shift) >> shift;
    int end = sc_mesh_edge(mesh, rows, sc_min(next, mesh->width)) >> shift;
    /* The last sample may reach past the picture. */
    if (next > mesh->width)
        end = sc_min(sc_max(end, start + SC_SUBPIXEL), length * SC_SUBPIXEL);
    int span = sc_max(end - start, SC_SUBPIXEL), middle = (start + end) / 2 - SC_SUBPIXEL / 2;
    struct sc_footprint footprint;
    footprint.centre = start + end;
    if ((end - start == SC_SUBPIXEL && start % SC_SUBPIXEL == 0) || length == 1) {
        footprint.first = sc_min(start / SC_SUBPIXEL, length - 1);
        footprint.count = 1;
        footprint.scale = 0;
        return footprint;
    }
    footprint.scale = ((int64_t)(SC_SUBPIXEL / 2) << 32) / span;
    footprint.first = sc_max(middle - 2 * span + SC_SUBPIXEL, 0) / SC_SUBPIXEL;
    footprint.count = sc_min((middle + 2 * span) / SC_SUBPIXEL + 1, length) - footprint.first;
    return footprint;
}

/* The weight of a footprint's pixel `index`; 4096 at its centre. */
SC_ANYWHERE int sc_filter_weight(struct sc_footprint footprint, int index)
{
    int distance = (2 * (footprint.first + index) + 1) * SC_SUBPIXEL - footprint.centre;
    int t = (int)((distance < 0 ? -distance : distance) * footprint.scale >> 32);
    if (t < 256)
        return 4096 + ((3 * t - 1280) * t * t >> 13);
    return t < 512 ? (256 - t) * (512 - t) * (512 - t) >> 13 : 0;
}

/* An opaque picture's rows share a straight mesh's weights, which add up to 1 << SC_TAP_BITS. */
#define SC_TAP_BITS 14

struct sc_taps {
    int32_t first, count;
    int32_t offset; /* of the first weight */
};

static inline bool sc_shares_taps(const struct sc_mesh *mesh)
{
    return mesh->rows == 1 && !mesh->weighs_alpha;
}

/* The taps of a row whose samples each cover 1 << shift pixels. */
struct sc_tap_table {
    struct sc_taps *taps;
    int16_t *weights;
};

/* The most weights that the footprints of one row can have in all. */
size_t sc_most_weights(const struct sc_mesh *mesh, int shift);

size_t sc_tap_table_size(const struct sc_mesh *mesh, int shift);
struct sc_tap_table sc_tap_table_fill(void *memory, const struct sc_mesh *mesh, int shift);

/* Filters a sample that has no shared taps. `samples` and `alpha` are source rows, with `step` and
 * `alpha_step` bytes between samples. Colour is weighted by any alpha, so that hidden colour stays
 * hidden. `weights` are from sc_filter_weight(), or NULL. */
SC_ANYWHERE unsigned sc_filter_sample(struct sc_footprint footprint, const int16_t *weights,
                                      const uint8_t *samples, ptrdiff_t step, const uint8_t *alpha,
                                      ptrdiff_t alpha_step, int depth)
{
    if (footprint.count == 1)
        return sc_sample_at(samples + footprint.first * step, depth > 8);
    int64_t sum = 0, total = 0, seen_sum = 0, seen_total = 0;
    for (int i = 0; i < footprint.count; i++) {
        int64_t weight = weights ? weights[i] : sc_filter_weight(footprint, i);
        int value = (int)sc_sample_at(samples + (footprint.first + i) * step, depth > 8);
        sum += weight * value;
        total += weight;
        if (alpha) {
            weight *= sc_sample_at(alpha + (footprint.first + i) * alpha_step, depth > 8);
            seen_sum += weight * value;
            seen_total += weight;
        }
    }
    if (seen_total > 0) {
        sum = seen_sum;
        total = seen_total;
    }
    SC_ASSUME(total > 0);
    int64_t value = (sum + total / 2) / total, most = (1 << depth) - 1;
    return (unsigned)(value < 0 ? 0 : value > most ? most : value);
}

#endif
