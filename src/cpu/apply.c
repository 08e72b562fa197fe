#include "cpu/apply.h"

#include <string.h>

#include "core/util/thread_pool.h"

#define MAX_ROWS_UNDER_CHROMA 4

struct replay {
    const struct sc_kernels *kernels;
    const struct sc_order *order;
    const struct sc_selection *selection;
    uint8_t *scratch;
};

static void replay_band(void *argument, int band, int share)
{
    const struct replay *replay = argument;
    const struct sc_selection *selection = replay->selection;
    int top = band * SC_BAND_ROWS;
    for (int y = top; y < top + sc_band_rows(selection->height, band); y++)
        sc_selection_keep_row(selection, y);
    replay->kernels->replay(sc_selection_row(selection, top), replay->order, band,
                            replay->scratch +
                                share * sc_replay_scratch_size(selection->source_width));
}

int sc_replay_order(struct sc_cpu_scratch *scratch, const struct sc_order *order,
                    const struct sc_selection *selection)
{
    int shares = sc_shares_for(scratch->context, order->width, order->height);
    struct replay replay = {
        &scratch->kernels, order, selection,
        sc_buffer_reserve(&scratch->memory, shares * sc_replay_scratch_size(order->width))};
    if (!replay.scratch)
        return SC_ENOMEM;
    sc_parallel_for(scratch->context->pool, sc_band_count(order->height), shares, replay_band,
                    &replay);
    return SC_OK;
}

static size_t scratch_row_size(const struct sc_selection *selection, int pixel_size)
{
    return sc_round_up((size_t)selection->source_width * pixel_size + SC_ROW_PADDING, SC_ALIGN);
}

static void select_plane(const struct sc_strip *strip, const struct sc_plane *target,
                         const struct sc_plane *source, const struct sc_selection *selection)
{
    for (int y = 0; y < source->height; y++) {
        strip->kernels->select[source->pixel_size](
            strip->scratch, sc_plane_row(source, y),
            sc_selection_row(selection, strip->first_row + y), source->width);
        memcpy(sc_plane_row(target, y), strip->scratch, (size_t)target->width * target->pixel_size);
    }
}

/* Every luma pixel takes its chroma along, and those that end up sharing a sample are averaged.
 * Colour therefore stays with its luma, wherever the seams run. */
static void select_chroma(const struct sc_strip *strip, const struct sc_plane *target,
                          const struct sc_plane *source, const struct sc_selection *selection)
{
    const struct sc_kernels *kernels = strip->kernels;
    int size = source->pixel_size, deep = size > 1;
    size_t row_size = scratch_row_size(selection, size);
    for (int y = 0; y < source->height; y++) {
        const void *rows[MAX_ROWS_UNDER_CHROMA];
        kernels->spread[deep](strip->scratch, sc_plane_row(source, y), source->width,
                              source->shift_x);
        for (int i = 0; i < 1 << source->shift_y; i++) {
            int luma_y =
                sc_min(strip->first_row + (y << source->shift_y) + i, selection->height - 1);
            uint8_t *row = strip->scratch + (i + 1) * row_size;
            kernels->select[size](row, strip->scratch, sc_selection_row(selection, luma_y),
                                  selection->source_width);
            for (ptrdiff_t x = selection->width; x < target->width << target->shift_x; x++)
                memcpy(row + x * size, row + (x - 1) * size, (size_t)size);
            rows[i] = row;
        }
        kernels->gather[deep](sc_plane_row(target, y), rows, target->width, source->shift_x,
                              source->shift_y);
    }
}

static void apply_strip(const struct sc_strip *strip, const void *selection)
{
    for (int i = 0; i < sc_plane_count(&strip->source); i++) {
        struct sc_plane source = sc_picture_plane(&strip->source, i);
        struct sc_plane target = sc_picture_plane(&strip->target, i);
        if (source.shift_x || source.shift_y)
            select_chroma(strip, &target, &source, selection);
        else
            select_plane(strip, &target, &source, selection);
    }
}

int sc_apply_selection(struct sc_cpu_scratch *scratch, const struct sc_pass *pass,
                       const struct sc_selection *selection)
{
    size_t row_size = scratch_row_size(selection, sc_pixel_size(pass->source));
    struct sc_strip_job job = {.source = pass->source,
                               .target = pass->target,
                               .axis = pass->axis,
                               .scratch_size = (1 + MAX_ROWS_UNDER_CHROMA) * row_size,
                               .work = apply_strip,
                               .argument = selection};
    return sc_for_each_strip(scratch, &job);
}
