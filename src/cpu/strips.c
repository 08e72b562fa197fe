#include "cpu/strips.h"

#include "core/pool.h"

/* A multiple of every subsampling, and a whole cache line of a transposed chroma row. */
#define STRIP_ROWS 128
/* Less than this is done before another thread has started. */
#define PIXELS_PER_SHARE (1 << 19)

struct walk {
    const struct sc_strip_job *job;
    const struct sc_kernels *kernels;
    uint8_t *scratch;
    size_t source_size, target_size, share_size;
};

int sc_shares_for(const struct sc_context *context, int width, int height)
{
    /* In a video, the other threads have frames of their own. */
    if (context->params.frames != 1)
        return 1;
    int64_t worthwhile = (int64_t)width * height / PIXELS_PER_SHARE;
    int most = sc_min(context->params.threads, SC_MOST_SHARES);
    return worthwhile < most ? sc_max((int)worthwhile, 1) : most;
}

static size_t lay_out_transposed(sc_picture *strip, const sc_picture *picture, int rows,
                                 void *memory)
{
    *strip = sc_shape_transposed(picture);
    strip->height = rows;
    return sc_picture_lay_out(strip, memory);
}

static void transpose(const struct sc_kernels *kernels, const sc_picture *target,
                      const sc_picture *source)
{
    for (int i = 0; i < sc_plane_count(source); i++) {
        struct sc_plane from = sc_picture_plane(source, i), to = sc_picture_plane(target, i);
        kernels->transpose[from.pixel_size](&to, &from);
    }
}

static void do_strip(void *argument, int index, int share)
{
    const struct walk *walk = argument;
    const struct sc_strip_job *job = walk->job;
    const sc_picture *source = job->source, *target = job->target;
    uint8_t *memory = walk->scratch + share * walk->share_size;
    int first = index * STRIP_ROWS;
    int rows = sc_min(STRIP_ROWS, sc_rows_along(source, job->axis) - first);
    struct sc_strip strip = {.kernels = walk->kernels,
                             .first_row = first,
                             .scratch = memory + walk->source_size + walk->target_size};

    if (job->axis == SC_AXIS_WIDTH) {
        strip.source = sc_picture_part(source, 0, first, source->width, rows);
        if (target)
            strip.target = sc_picture_part(target, 0, first, target->width, rows);
        job->work(&strip, job->argument);
        return;
    }
    sc_picture columns = sc_picture_part(source, first, 0, rows, source->height);
    lay_out_transposed(&strip.source, source, rows, memory);
    transpose(walk->kernels, &strip.source, &columns);
    if (target)
        lay_out_transposed(&strip.target, target, rows, memory + walk->source_size);
    job->work(&strip, job->argument);
    if (target) {
        columns = sc_picture_part(target, first, 0, rows, target->height);
        transpose(walk->kernels, &columns, &strip.target);
    }
}

int sc_for_each_strip(struct sc_workshop *workshop, const struct sc_strip_job *job)
{
    struct walk walk = {.job = job, .kernels = &workshop->kernels};
    int rows = sc_rows_along(job->source, job->axis);
    if (job->axis == SC_AXIS_HEIGHT) {
        sc_picture strip;
        walk.source_size = lay_out_transposed(&strip, job->source, sc_min(rows, STRIP_ROWS), NULL);
        if (job->target)
            walk.target_size = lay_out_transposed(&strip, job->target, strip.height, NULL);
    }
    walk.share_size =
        walk.source_size + walk.target_size + sc_round_up(job->scratch_size, SC_ALIGN);
    int shares = sc_shares_for(workshop->context, job->source->width, job->source->height);
    if (!(walk.scratch = sc_buffer_reserve(&workshop->scratch, shares * walk.share_size)))
        return SC_ENOMEM;
    sc_pool_for_each(workshop->context->pool, sc_div_up(rows, STRIP_ROWS), shares, do_strip, &walk);
    return SC_OK;
}
