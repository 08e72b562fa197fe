#include "cpu/reduce.h"

#include <string.h>

#include "core/util/thread_pool.h"

/* This many rows of bytes can be summed in 16 bits without overflow. */
#define MAX_SHORT_SUMS 257

struct job {
    const struct sc_kernels *kernels;
    const sc_picture *source;
    const struct sc_reduction *reduction;
    struct sc_plane plane;      /* of the source */
    bool in_place;              /* its rows are already the bytes to sum */
    const int *starts, *widths; /* of the target's columns */
    uint8_t *scratch;
    size_t row_size; /* of one row of bytes in the scratch */
};

enum { LUMA_ROW, SHORT_SUMS, SUMS = SHORT_SUMS + 2, TOTALS = SUMS + 4, SCRATCH_ROWS = TOTALS + 4 };

static const uint8_t *bytes_of_row(const struct job *job, int y, uint8_t *scratch)
{
    if (job->in_place)
        return sc_plane_row(&job->plane, y);
    job->kernels->top_bits(scratch, job->source, job->reduction->what, y);
    return scratch;
}

static void reduce_row(void *argument, int y, int share)
{
    const struct job *job = argument;
    const struct sc_plane *target = &job->reduction->target;
    uint8_t *scratch = job->scratch + (size_t)share * SCRATCH_ROWS * job->row_size;
    uint16_t *short_sums = (uint16_t *)(scratch + SHORT_SUMS * job->row_size);
    int32_t *restrict sums = (int32_t *)(scratch + SUMS * job->row_size);
    uint32_t *restrict totals = (uint32_t *)(scratch + TOTALS * job->row_size);
    int top = sc_part_start(y, target->height, job->plane.height);
    int bottom = sc_max(sc_part_start(y + 1, target->height, job->plane.height), top + 1);
    const int width = target->width, length = job->plane.width;
    const int *starts = job->starts, *widths = job->widths;

    /* Running totals along the row make every column one subtraction. They may wrap round. */
    for (int row = top; row < bottom;) {
        const bool is_first = row == top;
        memset(short_sums, 0, (size_t)length * sizeof *short_sums);
        for (int end = sc_min(row + MAX_SHORT_SUMS, bottom); row < end; row++)
            job->kernels->add_row(short_sums, bytes_of_row(job, row, scratch), length);
        uint32_t total = totals[0] = 0;
#pragma GCC unroll 4
        for (int x = 0; x < length; x++)
            totals[x + 1] = total += short_sums[x];
        for (int x = 0; x < width; x++)
            sums[x] = (is_first ? 0 : sums[x]) +
                      (int32_t)(totals[starts[x] + widths[x]] - totals[starts[x]]);
    }
    /* Doubles divide in vectors, and give the integer quotient exactly. */
    uint8_t *restrict means = sc_plane_row(target, y);
    for (int x = 0; x < width; x++) {
        const int count = widths[x] * (bottom - top);
        means[x] = (uint8_t)(int)((double)(sums[x] + (count >> 1)) / count);
    }
}

int sc_reduce(struct sc_cpu_scratch *scratch, const sc_picture *source,
              const struct sc_reduction *reduction)
{
    const struct sc_plane *target = &reduction->target;
    struct job job = {.kernels = &scratch->kernels,
                      .source = source,
                      .reduction = reduction,
                      .plane = sc_picture_channel(source, sc_max(reduction->what, 0))};
    job.in_place = job.plane.pixel_size == 1 && (reduction->what >= 0 || source->colour != SC_RGB);
    job.row_size = sc_round_up((size_t)sc_max(job.plane.width, target->width) + 1, SC_ALIGN);

    /* Summing is so quick that only a large picture is worth sharing. */
    int shares = sc_shares_for(scratch->context, job.plane.width / 4, job.plane.height);
    size_t starts_size = 2 * job.row_size * sizeof *job.starts;
    int *starts =
        sc_buffer_reserve(&scratch->memory, starts_size + job.row_size * SCRATCH_ROWS * shares);
    if (!starts)
        return SC_ENOMEM;
    int *widths = starts + job.row_size;
    for (int x = 0; x < target->width; x++) {
        starts[x] = sc_part_start(x, target->width, job.plane.width);
        widths[x] = sc_max(sc_part_start(x + 1, target->width, job.plane.width) - starts[x], 1);
    }
    job.widths = widths;
    job.starts = starts;
    job.scratch = (uint8_t *)starts + starts_size;
    sc_parallel_for(scratch->context->pool, target->height, shares, reduce_row, &job);
    return SC_OK;
}
