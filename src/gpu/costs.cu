/* het's pass over the whole luma: each pixel's gradient, summed into the first table of costs. The
 * sums are those of the CPU's search (src/cpu/search.c), saturation and biases included. One block
 * works down from the top, and another up from the bottom. */
#include "gpu/search_tile.cuh"

struct alignas(8) narrow_quad {
    uint16_t at[PER_THREAD];
};

/* Carries costs up from the band's last row to the row above the band. */
template <class Part> __device__ __forceinline__ static quad sweep_up(const Part &part, quad costs)
{
#pragma unroll
    for (int row = SC_BAND_ROWS - 1; row >= 0; row--) {
        if (row > part.last_row)
            continue;
        row_terms terms = part.terms(row);
        /* What each pixel offers to those on its upper left and right, by the column offered to. */
        int from_right[PER_THREAD + 2], from_left[PER_THREAD + 2];
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++) {
            int total = add_byte(add_byte(costs.at[i], terms.own, i), terms.weight, i);
            costs.at[i] = part.is_inside(i) ? total : OUTSIDE;
            from_right[i] = add_byte(costs.at[i] + part.step_penalty, terms.to_left, i);
            from_left[i + 2] = add_byte(costs.at[i] + part.step_penalty, terms.to_right, i);
        }
        from_right[PER_THREAD] = __shfl_down_sync(WHOLE_WARP, from_right[0], 1);
        from_left[1] = __shfl_up_sync(WHOLE_WARP, from_left[PER_THREAD + 1], 1);
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++)
            costs.at[i] = sc_min(costs.at[i], sc_min(from_left[i + 1], from_right[i + 1]));
    }
    return costs;
}

/* One warp computes TILE_STEP costs from column `first`. `start` is null for a half's first band.
 * Returns the least of the thread's. Saturating once gives what saturating in every row would. */
template <class Part>
__device__ __attribute__((noinline)) static int compute_tile(search_frame frame, int band,
                                                             int first, bool runs_up,
                                                             const uint16_t *start, uint16_t *costs)
{
    Part part(frame, band, first - HALO);
    narrow_quad narrow = start ? *(const narrow_quad *)(start + part.source) : narrow_quad{};
    quad wide = {{narrow.at[0], narrow.at[1], narrow.at[2], narrow.at[3]}};
    wide = runs_up ? sweep_up(part, wide) : sweep_wide(part, wide).costs;
    int least = UINT16_MAX;
    if (part.x < first || part.x >= first + TILE_STEP || !part.is_inside(0))
        return least;
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        narrow.at[i] = (uint16_t)sc_min(wide.at[i], UINT16_MAX);
        least = part.is_inside(i) ? sc_min(least, narrow.at[i]) : least;
    }
    *(narrow_quad *)(costs + part.x) = narrow;
    return least;
}

/* Bands take turns with the two of `cheapest`, so that one is cleared while the other is in use. */
template <class Part>
__device__ __forceinline__ static void compute_half(const sc_costs_job &job, bool runs_up,
                                                    int *cheapest)
{
    const int width = job.luma.width, bands = sc_band_count(job.luma.height);
    const search_frame frame = {
        job.luma.data,          job.weights, nullptr, (int)job.luma.stride, job.luma.height,
        job.rules.step_penalty, {0, width}};
    const uint16_t *start = nullptr;
    for (int n = 0; n < (runs_up ? bands - job.split : job.split); n++) {
        int band = runs_up ? bands - 1 - n : n, least = UINT16_MAX;
        uint16_t *costs = job.costs + row_offset(frame, band);
        for (int first = (int)threadIdx.x / WARP * TILE_STEP; first < width;
             first += WARPS * TILE_STEP)
            least = sc_min(least, compute_tile<Part>(frame, band, first, runs_up, start, costs));
        atomicMin(&cheapest[n % 2], least);
        __syncthreads();
        int bias = sc_max(cheapest[n % 2] - SC_COST_HEADROOM, 0);
        for (int x = (int)threadIdx.x; bias && x < width; x += BLOCK)
            costs[x] = (uint16_t)(costs[x] - bias);
        if (threadIdx.x == 0) {
            job.biases[band] = bias;
            cheapest[(n + 1) % 2] = UINT16_MAX;
        }
        start = costs;
        __syncthreads();
    }
}

__global__ static void __launch_bounds__(BLOCK, 1) costs_kernel(sc_costs_job job)
{
    __shared__ int least_costs[2];
    int *cheapest = least_costs;
    if (threadIdx.x == 0)
        cheapest[0] = UINT16_MAX;
    __syncthreads();
    with_tile_kind(job.rules, [&](auto kind) {
        compute_half<typename decltype(kind)::part>(job, blockIdx.x == 1, cheapest);
    });
}

cudaError_t sc_launch_costs(const sc_costs_job *job, cudaStream_t stream)
{
    return launch(costs_kernel, 2, *job, stream);
}
