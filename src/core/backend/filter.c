#include "core/backend/filter.h"

#include "core/util/buffer.h"

static int sample_count(const struct sc_mesh *mesh, int shift)
{
    return sc_div_up(mesh->width, 1 << shift);
}

size_t sc_most_weights(const struct sc_mesh *mesh, int shift)
{
    /* A footprint is four times as wide as its part of the source, or as a pixel, rounded out. */
    return 4 * ((size_t)(mesh->source_width >> shift) + 1) + 6 * (size_t)sample_count(mesh, shift);
}

size_t sc_tap_table_size(const struct sc_mesh *mesh, int shift)
{
    return sc_round_up((size_t)sample_count(mesh, shift) * sizeof(struct sc_taps) +
                           sc_most_weights(mesh, shift) * sizeof(int16_t),
                       SC_ALIGN);
}

struct sc_tap_table sc_tap_table_fill(void *memory, const struct sc_mesh *mesh, int shift)
{
    int count = sample_count(mesh, shift), used = 0;
    struct sc_tap_table table = {memory, (int16_t *)((struct sc_taps *)memory + count)};
    for (int x = 0; x < count; x++) {
        struct sc_footprint footprint = sc_footprint_of(mesh, (struct sc_between){0}, x, shift);
        table.taps[x] = (struct sc_taps){footprint.first, footprint.count, used};
        int64_t total = 0, sum = 0;
        for (int i = 0; i < footprint.count; i++)
            total += table.weights[used + i] = (int16_t)sc_filter_weight(footprint, i);
        SC_ASSUME(total > 0);
        /* Rounding the running sum, not each weight, makes them add up exactly. */
        for (int i = 0, before = 0; i < footprint.count; i++, used++) {
            sum += table.weights[used];
            int scaled = (int)(sum * (1 << SC_TAP_BITS) / total);
            table.weights[used] = (int16_t)(scaled - before);
            before = scaled;
        }
    }
    return table;
}
