#include "cpu/resample.h"

#include <string.h>

#include "core/backend/filter.h"

/* The axis runs down the strip, so that a row of the result is a weighted sum of whole rows.
 * The argument is two tables of taps, the second for subsampled chroma. */
static void blend_strip(const struct sc_strip *strip, const void *argument)
{
    const struct sc_tap_table *tables = argument;
    int depth = strip->source.depth;
    for (int i = 0; i < sc_plane_count(&strip->source); i++) {
        struct sc_plane source = sc_picture_plane(&strip->source, i);
        struct sc_plane target = sc_picture_plane(&strip->target, i);
        const struct sc_tap_table *table = &tables[source.shift_y > 0];
        int bytes = source.width * source.pixel_size;
        for (int y = 0; y < target.height; y++) {
            struct sc_taps taps = table->taps[y];
            const uint8_t *first = sc_plane_row(&source, taps.first);
            if (taps.count == 1)
                memcpy(sc_plane_row(&target, y), first, (size_t)bytes);
            else
                strip->kernels->blend[depth > 8](sc_plane_row(&target, y), first, source.stride,
                                                 table->weights + taps.offset, taps.count,
                                                 bytes >> (depth > 8), (1 << depth) - 1);
        }
    }
}

/* What one row of a mesh takes from the source, for all channels of one resolution. */
struct row_filter {
    struct sc_footprint *footprints;
    int16_t *weights; /* of one footprint after another, but for those of a single pixel */
};

static void make_filter(struct row_filter filter, const struct sc_mesh *mesh, int y,
                        const struct sc_plane *target)
{
    struct sc_between rows = sc_locate(y, mesh->height, mesh->rows);
    for (int x = 0; x < target->width; x++) {
        struct sc_footprint footprint = sc_footprint_of(mesh, rows, x, target->shift_x);
        filter.footprints[x] = footprint;
        for (int i = 0; footprint.count > 1 && i < footprint.count; i++)
            *filter.weights++ = (int16_t)sc_filter_weight(footprint, i);
    }
}

SC_INLINE void filter_row_as(struct row_filter filter, struct sc_plane target,
                             struct sc_plane source, int y, const uint8_t *alpha,
                             ptrdiff_t alpha_step, int depth)
{
    const uint8_t *from = sc_plane_row(&source, y);
    uint8_t *to = sc_plane_row(&target, y);
    for (int x = 0; x < target.width; x++, to += target.pixel_size) {
        struct sc_footprint footprint = filter.footprints[x];
        SC_ASSUME(filter.weights);
        sc_set_sample_at(to,
                         sc_filter_sample(footprint, filter.weights, from, source.pixel_size, alpha,
                                          alpha_step, depth),
                         depth > 8);
        filter.weights += footprint.count > 1 ? footprint.count : 0;
    }
}

static void filter_row(struct row_filter filter, const struct sc_strip *strip, int channel, int y,
                       bool weighs_alpha)
{
    const sc_picture *picture = &strip->source;
    int last = sc_channel_count(picture) - 1;
    struct sc_plane source = sc_picture_channel(picture, channel);
    struct sc_plane target = sc_picture_channel(&strip->target, channel);
    struct sc_plane alpha = sc_picture_channel(picture, last);
    const uint8_t *opacity =
        weighs_alpha && channel != last ? sc_plane_row(&alpha, y << target.shift_y) : NULL;
    ptrdiff_t step = alpha.pixel_size << target.shift_x;
    if (picture->depth > 8)
        filter_row_as(filter, target, source, y, opacity, step, picture->depth);
    else if (opacity)
        filter_row_as(filter, target, source, y, opacity, step, 8);
    else
        filter_row_as(filter, target, source, y, NULL, 0, 8);
}

static void filter_channels(const struct sc_strip *strip, const struct sc_mesh *mesh,
                            unsigned channels)
{
    struct row_filter filter = {(struct sc_footprint *)strip->scratch, NULL};
    filter.weights = (int16_t *)(filter.footprints + mesh->width);
    struct sc_plane target = sc_picture_channel(&strip->target, __builtin_ctz(channels));
    for (int y = 0; y < target.height; y++) {
        /* A straight mesh has the same filter in every row. */
        if (!y || mesh->rows > 1)
            make_filter(filter, mesh, strip->first_row + (y << target.shift_y), &target);
        for (unsigned rest = channels; rest; rest &= rest - 1)
            filter_row(filter, strip, __builtin_ctz(rest), y, mesh->weighs_alpha);
    }
}

static void filter_strip(const struct sc_strip *strip, const void *mesh)
{
    const sc_picture *picture = &strip->source;
    unsigned all = (1u << sc_channel_count(picture)) - 1;
    unsigned subsampled = picture->chroma_shift_x || picture->chroma_shift_y ? 1 << 1 | 1 << 2 : 0;
    filter_channels(strip, mesh, all & ~subsampled);
    if (subsampled)
        filter_channels(strip, mesh, subsampled);
}

int sc_apply_mesh(struct sc_cpu_scratch *scratch, struct sc_buffer *memory,
                  const struct sc_pass *pass, const struct sc_mesh *mesh)
{
    struct sc_strip_job job = {.source = pass->source,
                               .target = pass->target,
                               .axis = pass->axis,
                               .scratch_size = mesh->width * sizeof(struct sc_footprint) +
                                               sc_most_weights(mesh, 0) * sizeof(int16_t),
                               .work = filter_strip,
                               .argument = mesh};
    struct sc_tap_table tables[2] = {0};
    if (sc_shares_taps(mesh)) {
        int shift =
            job.axis == SC_AXIS_WIDTH ? job.source->chroma_shift_x : job.source->chroma_shift_y;
        size_t full_size = sc_tap_table_size(mesh, 0);
        uint8_t *room = sc_buffer_reserve(memory, full_size + sc_tap_table_size(mesh, shift));
        if (!room)
            return SC_ENOMEM;
        tables[0] = sc_tap_table_fill(room, mesh, 0);
        if (shift)
            tables[1] = sc_tap_table_fill(room + full_size, mesh, shift);
        job.axis_runs_down = true;
        job.work = blend_strip;
        job.argument = tables;
    }
    return sc_for_each_strip(scratch, &job);
}
