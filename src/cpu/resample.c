#include "cpu/resample.h"

#include <string.h>

#include "core/filter.h"

struct shared_taps {
    struct sc_tap_table full, chroma;
};

/* The axis runs down the strip, so that a row of the result is a weighted sum of whole rows. */
static void blend_strip(const struct sc_strip *strip, const void *argument)
{
    const struct shared_taps *shared = argument;
    int depth = strip->source.depth;
    for (int i = 0; i < sc_plane_count(&strip->source); i++) {
        struct sc_plane source = sc_picture_plane(&strip->source, i);
        struct sc_plane target = sc_picture_plane(&strip->target, i);
        const struct sc_tap_table *table = source.shift_y ? &shared->chroma : &shared->full;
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

static void filter_channel(const struct sc_strip *strip, const struct sc_mesh *mesh, int channel)
{
    const sc_picture *picture = &strip->source;
    int last = sc_channel_count(picture) - 1;
    bool weighed = mesh->weighs_alpha && channel != last;
    struct sc_plane source = sc_picture_channel(picture, channel);
    struct sc_plane target = sc_picture_channel(&strip->target, channel);
    struct sc_plane alpha = sc_picture_channel(picture, last);
    struct sc_footprint *footprints = (struct sc_footprint *)strip->scratch;
    for (int y = 0; y < target.height; y++) {
        int full_y = y << target.shift_y;
        struct sc_between rows = sc_locate(strip->first_row + full_y, mesh->height, mesh->rows);
        /* A straight mesh has the same footprints in every row. */
        for (int x = 0; x < target.width && (!y || mesh->rows > 1); x++)
            footprints[x] = sc_footprint_of(mesh, rows, x, target.shift_x);
        for (int x = 0; x < target.width; x++) {
            unsigned value =
                sc_filter_sample(footprints[x], sc_plane_row(&source, y), source.pixel_size,
                                 weighed ? sc_plane_row(&alpha, full_y) : NULL,
                                 alpha.pixel_size << target.shift_x, picture->depth);
            sc_set_sample_at(sc_plane_row(&target, y) + x * target.pixel_size, value,
                             picture->depth > 8);
        }
    }
}

static void filter_strip(const struct sc_strip *strip, const void *mesh)
{
    for (int channel = 0; channel < sc_channel_count(&strip->source); channel++)
        filter_channel(strip, mesh, channel);
}

int sc_apply_mesh(struct sc_workshop *workshop, struct sc_buffer *memory, const sc_picture *target,
                  const sc_picture *source, enum sc_axis axis, const struct sc_mesh *mesh)
{
    struct sc_strip_job job = {.source = source,
                               .target = target,
                               .axis = axis,
                               .scratch_size = mesh->width * sizeof(struct sc_footprint),
                               .work = filter_strip,
                               .argument = mesh};
    struct shared_taps shared = {0};
    if (sc_shares_taps(mesh)) {
        int shift = axis == SC_AXIS_WIDTH ? source->chroma_shift_x : source->chroma_shift_y;
        size_t full_size = sc_tap_table_size(mesh, 0);
        uint8_t *tables = sc_buffer_reserve(memory, full_size + sc_tap_table_size(mesh, shift));
        if (!tables)
            return SC_ENOMEM;
        shared.full = sc_tap_table_fill(tables, mesh, 0);
        if (shift)
            shared.chroma = sc_tap_table_fill(tables + full_size, mesh, shift);
        job.axis_runs_down = true;
        job.work = blend_strip;
        job.argument = &shared;
    }
    return sc_for_each_strip(workshop, &job);
}
