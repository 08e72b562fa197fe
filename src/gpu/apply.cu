/* From an order to a selection, and from a selection or a mesh to pixels. Threads are laid over the
 * upright result, so height needs no transposition. */
#include "gpu/launch.cuh"

__global__ static void replay_kernel(sc_replay_job job)
{
    int y = (int)(blockIdx.x * BLOCK + threadIdx.x);
    if (y >= job.selection.height)
        return;
    sc_selection_keep_row(&job.selection, y);
    sc_replay_row(sc_selection_row(&job.selection, y), &job.order, y,
                  job.trees +
                      (ptrdiff_t)y * (sc_selection_row_words(job.selection.source_width) + 1));
}

cudaError_t sc_launch_replay(const sc_replay_job *job, cudaStream_t stream)
{
    return launch(replay_kernel, sc_div_up(job->selection.height, BLOCK), *job, stream);
}

__device__ __forceinline__ static int32_t &position_at(const sc_positions &positions, int x,
                                                       int row)
{
    return positions.data[x * positions.step_along + row * positions.step_across];
}

/* A thread for each word of the selection. */
__global__ static void expand_kernel(sc_expand_job job)
{
    point word;
    if (!own_cell(&word, sc_selection_row_words(job.selection.source_width), job.selection.height))
        return;
    const uint64_t *kept = sc_selection_row(&job.selection, word.y);
    int x = 0;
    for (int i = 0; i < word.x; i++)
        x += __popcll(kept[i]);
    /* The bound keeps a faulty search from writing outside the result. */
    for (uint64_t bits = kept[word.x]; bits && x < job.positions.length; bits &= bits - 1)
        position_at(job.positions, x++, word.y) = word.x * 64 + __ffsll((long long)bits) - 1;
}

cudaError_t sc_launch_expand(const sc_expand_job *job, cudaStream_t stream)
{
    return launch(
        expand_kernel,
        tile_count(sc_selection_row_words(job->selection.source_width), job->selection.height),
        *job, stream);
}

/* A thread's sample, in terms of the axis. */
struct sample {
    uint8_t *target;
    int x, row;
    int shift_along, shift_across;
    const uint8_t *source_row;
    ptrdiff_t step;
};

__device__ __forceinline__ static bool own_sample(sample *own, const sc_channel_job &job)
{
    point cell;
    if (!own_cell(&cell, job.target.width, job.target.height))
        return false;
    const sc_plane &source = job.source;
    uint8_t *target = address_of(job.target, cell.x, cell.y);
    if (job.axis == SC_AXIS_WIDTH)
        *own = {target,           cell.x,         cell.y,
                source.shift_x,   source.shift_y, address_of(source, 0, cell.y),
                source.pixel_size};
    else
        *own = {target,         cell.y,         cell.x,
                source.shift_y, source.shift_x, address_of(source, cell.x, 0),
                source.stride};
    return true;
}

template <class Job>
static cudaError_t launch_on_channel(void (*kernel)(Job), const Job *job, cudaStream_t stream)
{
    const sc_plane &target = job->channel.target;
    return launch(kernel, tile_count(target.width, target.height), *job, stream);
}

/* A subsampled sample is the mean of those that its luma pixels bring along. */
__global__ static void select_kernel(sc_select_job job)
{
    sample own;
    if (!own_sample(&own, job.channel))
        return;
    bool deep = job.channel.depth > 8;
    int shift = own.shift_along + own.shift_across;
    unsigned sum = 1u << shift >> 1;
    for (int i = 0; i < 1 << shift; i++) {
        int x = (own.x << own.shift_along) + (i & ((1 << own.shift_along) - 1));
        int row = (own.row << own.shift_across) + (i >> own.shift_along);
        int from = position_at(job.positions, sc_min(x, job.positions.length - 1),
                               sc_min(row, job.positions.rows - 1));
        sum += sc_sample_at(own.source_row + (from >> own.shift_along) * own.step, deep);
    }
    sc_set_sample_at(own.target, sum >> shift, deep);
}

cudaError_t sc_launch_select(const sc_select_job *job, cudaStream_t stream)
{
    return launch_on_channel(select_kernel, job, stream);
}

__global__ static void blend_kernel(sc_blend_job job)
{
    sample own;
    if (!own_sample(&own, job.channel))
        return;
    int depth = job.channel.depth, sum = 1 << (SC_TAP_BITS - 1);
    sc_taps taps = job.table.taps[own.x];
    const uint8_t *first = own.source_row + taps.first * own.step;
    for (int i = 0; i < taps.count; i++)
        sum +=
            job.table.weights[taps.offset + i] * (int)sc_sample_at(first + i * own.step, depth > 8);
    /* A copy is not clipped, whatever it holds above its depth. */
    int most = taps.count == 1 ? UINT16_MAX : (1 << depth) - 1;
    sc_set_sample_at(own.target, (unsigned)sc_clamp(sum >> SC_TAP_BITS, 0, most), depth > 8);
}

cudaError_t sc_launch_blend(const sc_blend_job *job, cudaStream_t stream)
{
    return launch_on_channel(blend_kernel, job, stream);
}

__global__ static void filter_kernel(sc_filter_job job)
{
    sample own;
    if (!own_sample(&own, job.channel))
        return;
    int full_row = own.row << own.shift_across;
    bool across = job.channel.axis == SC_AXIS_WIDTH;
    const uint8_t *alpha = job.alpha.data
                               ? address_of(job.alpha, across ? 0 : full_row, across ? full_row : 0)
                               : nullptr;
    ptrdiff_t alpha_step = (across ? job.alpha.pixel_size : job.alpha.stride) << own.shift_along;
    sc_footprint footprint = sc_footprint_of(
        &job.mesh, sc_locate(full_row, job.mesh.height, job.mesh.rows), own.x, own.shift_along);
    unsigned value = sc_filter_sample(footprint, NULL, own.source_row, own.step, alpha, alpha_step,
                                      job.channel.depth);
    sc_set_sample_at(own.target, value, job.channel.depth > 8);
}

cudaError_t sc_launch_filter(const sc_filter_job *job, cudaStream_t stream)
{
    return launch_on_channel(filter_kernel, job, stream);
}
