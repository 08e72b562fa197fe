#include "cpu/reduce.h"

#include <string.h>

#include "core/util/thread_pool.h"

/* So many rows of bytes can be summed in 16 bits. */
#define MAX_SHORT_SUMS 257

struct job {
    const struct sc_kernels *kernels;
    const sc_picture *source;
    const struct sc_reduction *reduction;
    struct sc_plane plane; /* of the source */
    bool in_place;         /* its rows are already the bytes to sum */
    const int *starts;     /* of the target's columns, and the end of the last */
    uint8_t *scratch;
    size_t row_size; /* of one row of bytes in the scratch */
};

enum { LUMA_ROW, SHORT_SUMS, SUMS = SHORT_SUMS + 2, SCRATCH_ROWS = SUMS + 4 };

static const uint8_t *bytes_of_row(const struct job *job, int y, uint8_t *scratch)
{
    int what = job->reduction->what;
    const uint8_t *row = job->in_place ? sc_plane_row(&job->plane, y) : scratch;
    if (!job->in_place && what < 0)
        job->kernels->luma(scratch, job->source, y);
    else if (!job->in_place)
        job->kernels->top_bits(scratch, job->source, what, y);
    return row;
}

static void reduce_row(void *argument, int y, int share)
{
    const struct job *job = argument;
    const struct sc_plane *target = &job->reduction->target;
    uint8_t *scratch = job->scratch + (size_t)share * SCRATCH_ROWS * job->row_size;
    uint16_t *short_sums = (uint16_t *)(scratch + SHORT_SUMS * job->row_size);
    uint32_t *sums = (uint32_t *)(scratch + SUMS * job->row_size);
    int top = sc_part_start(y, target->height, job->plane.height);
    int bottom = sc_max(sc_part_start(y + 1, target->height, job->plane.height), top + 1);

    memset(sums, 0, (size_t)target->width * sizeof *sums);
    for (int row = top; row < bottom;) {
        memset(short_sums, 0, (size_t)job->plane.width * sizeof *short_sums);
        for (int end = sc_min(row + MAX_SHORT_SUMS, bottom); row < end; row++)
            job->kernels->add_row(short_sums, bytes_of_row(job, row, scratch), job->plane.width);
        for (int x = 0; x < target->width; x++) {
            uint32_t sum = short_sums[job->starts[x]];
            for (int i = job->starts[x] + 1; i < job->starts[x + 1]; i++)
                sum += short_sums[i];
            sums[x] += sum;
        }
    }
    uint8_t *means = sc_plane_row(target, y);
    for (int x = 0; x < target->width; x++) {
        uint32_t count = (uint32_t)sc_max(job->starts[x + 1] - job->starts[x], 1) * (bottom - top);
        means[x] = (uint8_t)((sums[x] + count / 2) / count);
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
    size_t starts_size = job.row_size * sizeof *job.starts;
    int *starts =
        sc_buffer_reserve(&scratch->memory, starts_size + job.row_size * SCRATCH_ROWS * shares);
    if (!starts)
        return SC_ENOMEM;
    for (int x = 0; x <= target->width; x++)
        starts[x] = sc_part_start(x, target->width, job.plane.width);
    job.starts = starts;
    job.scratch = (uint8_t *)starts + starts_size;
    sc_parallel_for(scratch->context->pool, target->height, shares, reduce_row, &job);
    return SC_OK;
}
