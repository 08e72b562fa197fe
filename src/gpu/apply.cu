/* From an order to a selection, and from a selection or a mesh to pixels. Threads are laid over the
 * upright result, so height needs no transposition. */
#include "gpu/launch.cuh"

__global__ static void replay_kernel(sc_replay_job job)
{
    const sc_selection &bits = job.selection.bits;
    int y = (int)(blockIdx.x * WARP + threadIdx.x);
    if (y >= bits.height)
        return;
    uint64_t *kept = sc_selection_row(&bits, y);
    int32_t *ranks = sc_selection_ranks(&job.selection, y);
    sc_selection_keep_row(&bits, y);
    sc_replay_row(kept, &job.order, y, ranks);
    for (int i = 0, rank = 0; i < sc_selection_row_words(bits.source_width); i++) {
        ranks[i] = rank;
        rank += __popcll(kept[i]);
    }
}

cudaError_t sc_launch_replay(const sc_replay_job *job, cudaStream_t stream)
{
    /* Each lane reads a row of its own, so warps that shared a cache would wait for each other. */
    return launch(replay_kernel, sc_div_up(job->selection.bits.height, WARP), *job, stream, WARP);
}

/* The position in the source of pixel x of a row of the result. */
__device__ __forceinline__ static int position_of(const sc_indexed_selection &selection, int x,
                                                  int row)
{
    const int32_t *ranks = sc_selection_ranks(&selection, row);
    int word = x / 64, end = sc_selection_row_words(selection.bits.source_width);
    while (word + 1 < end) {
        int middle = (word + end) / 2;
        if (ranks[middle] <= x)
            word = middle;
        else
            end = middle;
    }
    int position =
        word * 64 + sc_nth_set_bit(sc_selection_row(&selection.bits, row)[word], x - ranks[word]);
    /* The bound keeps a faulty search from reading outside the source. */
    return sc_min(position, selection.bits.source_width - 1);
}

/* A thread's sample of one channel, in terms of the axis. */
struct sample {
    uint8_t *target;
    int x, row;
    int shift_along, shift_across;
    const uint8_t *source_row;
    ptrdiff_t step;
};

__device__ __forceinline__ static bool own_sample(sample *own, const sc_channels &job, int channel)
{
    const sc_plane &source = job.source[channel], &plane = job.target[channel];
    point cell;
    if (!own_cell(&cell, job.target[0].width, plane.height) || cell.x >= plane.width)
        return false;
    uint8_t *target = address_of(plane, cell.x, cell.y);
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
static cudaError_t launch_on_channels(void (*kernel)(Job), const Job *job, cudaStream_t stream)
{
    const sc_plane &target = job->channels.target[0];
    return launch(kernel, tile_count(target.width, target.height), *job, stream);
}

/* A subsampled sample is the mean of those that its luma pixels bring along. */
__global__ static void select_kernel(sc_select_job job)
{
    const sc_selection &bits = job.selection.bits;
    bool deep = job.channels.depth > 8;
    for (int channel = 0; channel < job.channels.count; channel++) {
        sample own;
        if (!own_sample(&own, job.channels, channel))
            continue;
        int shift = own.shift_along + own.shift_across;
        unsigned sum = 1u << shift >> 1;
        for (int i = 0; i < 1 << shift; i++) {
            int x = (own.x << own.shift_along) + (i & ((1 << own.shift_along) - 1));
            int row = (own.row << own.shift_across) + (i >> own.shift_along);
            int from =
                position_of(job.selection, sc_min(x, bits.width - 1), sc_min(row, bits.height - 1));
            sum += sc_sample_at(own.source_row + (from >> own.shift_along) * own.step, deep);
        }
        sc_set_sample_at(own.target, sum >> shift, deep);
    }
}

cudaError_t sc_launch_select(const sc_select_job *job, cudaStream_t stream)
{
    return launch_on_channels(select_kernel, job, stream);
}

__global__ static void blend_kernel(sc_blend_job job)
{
    int depth = job.channels.depth;
    for (int channel = 0; channel < job.channels.count; channel++) {
        sample own;
        if (!own_sample(&own, job.channels, channel))
            continue;
        sc_tap_table table = own.shift_along ? job.chroma : job.full;
        sc_taps taps = table.taps[own.x];
        const uint8_t *first = own.source_row + taps.first * own.step;
        int sum = 1 << (SC_TAP_BITS - 1);
        for (int i = 0; i < taps.count; i++)
            sum +=
                table.weights[taps.offset + i] * (int)sc_sample_at(first + i * own.step, depth > 8);
        /* A copy is not clipped, whatever it holds above its depth. */
        int most = taps.count == 1 ? UINT16_MAX : (1 << depth) - 1;
        sc_set_sample_at(own.target, (unsigned)sc_clamp(sum >> SC_TAP_BITS, 0, most), depth > 8);
    }
}

cudaError_t sc_launch_blend(const sc_blend_job *job, cudaStream_t stream)
{
    return launch_on_channels(blend_kernel, job, stream);
}

__global__ static void filter_kernel(sc_filter_job job)
{
    int last = job.channels.count - 1, depth = job.channels.depth;
    const sc_plane &alphas = job.channels.source[last];
    bool across = job.channels.axis == SC_AXIS_WIDTH;
    for (int channel = 0; channel <= last; channel++) {
        sample own;
        if (!own_sample(&own, job.channels, channel))
            continue;
        int full_row = own.row << own.shift_across;
        const uint8_t *alpha =
            job.mesh.weighs_alpha && channel != last
                ? address_of(alphas, across ? 0 : full_row, across ? full_row : 0)
                : nullptr;
        ptrdiff_t alpha_step = (across ? alphas.pixel_size : alphas.stride) << own.shift_along;
        sc_footprint footprint = sc_footprint_of(
            &job.mesh, sc_locate(full_row, job.mesh.height, job.mesh.rows), own.x, own.shift_along);
        unsigned value =
            sc_filter_sample(footprint, NULL, own.source_row, own.step, alpha, alpha_step, depth);
        sc_set_sample_at(own.target, value, depth > 8);
    }
}

cudaError_t sc_launch_filter(const sc_filter_job *job, cudaStream_t stream)
{
    return launch_on_channels(filter_kernel, job, stream);
}
