/* The whole search of a frame, in one block. It is the CPU engine's method: costs are kept for the
 * last row of each band, and after a removal only what can have changed is redone. The planes and
 * the costs live in global memory, so no width is too large. */
#include "gpu/search_gaps.cuh"
#include "gpu/search_tile.cuh"

/* The columns of a tile that come out right. */
constexpr int TILE_STEP = TILE_COLUMNS - 2 * HALO;

/* From a known column, all that a seam can reach in this many bands fits in one tile. */
constexpr int TRACED_BANDS = 4;
constexpr int TRACE_REACH = TRACED_BANDS * SC_BAND_ROWS;
static_assert(2 * TRACE_REACH + PER_THREAD <= TILE_COLUMNS && TRACED_BANDS <= WARPS);

struct span {
    int first, end;
};

struct block_memory {
    /* Three spans take turns: one is read, one written and one cleared, with a barrier a band. */
    span changes[3];
    int least_cost, cheapest_column;
    union {
        /* Two sets take turns, so that one barrier does for both the writing and the reading. */
        quad steps[2][TRACED_BANDS][WARP];
        slab slabs[WARPS];
    };
};
static_assert(sizeof(block_memory) <= 32 << 10, "two blocks must fit in sm_75's 64 KiB");

/* One warp recomputes TILE_STEP costs from column `first`, a multiple of PER_THREAD. */
template <class Part>
__device__ __forceinline__ static void update_tile(const search_frame &frame, int band, int first,
                                                   bool is_fresh, span *changed)
{
    Part part(frame, band, first - HALO);
    bool is_kept = part.inside && part.x >= first && part.x < first + TILE_STEP;
    quad *kept = (quad *)(costs_of(frame, band) + (is_kept ? part.x : 0));
    quad before = is_kept && !is_fresh ? *kept : quad{};
    /* Keeps ptxas from spreading the loads among the rows, where each would be waited for. */
    __syncwarp();
    quad costs;
    if (!sweep_narrow(part, &costs))
        costs = sweep_wide<Part>(frame, band, first - HALO).costs;
    if (!is_kept)
        return;

    span differs = {frame.width, 0};
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        if (i < part.inside && (is_fresh || before.at[i] != costs.at[i]))
            differs = {sc_min(differs.first, part.x + i), part.x + i + 1};
    if (differs.end) {
        *kept = costs;
        atomicMin(&changed->first, differs.first);
        atomicMax(&changed->end, differs.end);
    }
}

/* Brings the costs up to date after the removal of `seam`, or without one computes them all. */
template <class Part>
__device__ __forceinline__ static void update_costs(const search_frame &frame, const sc_piece *seam,
                                                    span *changes)
{
    int width = frame.width, x = seam ? in_global_memory(seam)[0].column : 0;
    for (int band = 0; band < sc_band_count(frame.height); band++) {
        span columns = {0, width};
        if (seam) {
            span above = band ? changes[(band + 2) % 3] : span{width, 0};
            int beside = band ? 1 : SC_BAND_ROWS + 1;
            columns = {sc_max(sc_min(above.first, x - beside) - SC_BAND_ROWS, 0),
                       sc_min(sc_max(above.end, x + beside) + SC_BAND_ROWS, width)};
            /* For the next band, which then need not wait for it. */
            x = in_global_memory(seam)[band].column;
        }
        if (threadIdx.x == 0)
            changes[(band + 1) % 3] = {width, 0};
        int first = columns.first / PER_THREAD * PER_THREAD + (int)threadIdx.x / WARP * TILE_STEP;
        for (; first < columns.end; first += WARPS * TILE_STEP)
            update_tile<Part>(frame, band, first, !seam, &changes[band % 3]);
        __syncthreads();
    }
}

/* The leftmost minimum of the last row. */
__device__ __forceinline__ static int cheapest_end(const search_frame &frame, block_memory *shared)
{
    const int32_t *costs = costs_of(frame, sc_band_count(frame.height) - 1);
    int least = OUTSIDE, column = 0;
    for (int x = (int)threadIdx.x * PER_THREAD; x < frame.width; x += BLOCK * PER_THREAD) {
        quad own = *(const quad *)(costs + x);
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++)
            if (x + i < frame.width && own.at[i] < least) {
                least = own.at[i];
                column = x + i;
            }
    }
    atomicMin(&shared->least_cost, least);
    __syncthreads();
    if (least == shared->least_cost)
        atomicMin(&shared->cheapest_column, column);
    __syncthreads();
    return shared->cheapest_column;
}

/* Follows the seam up from column x. The costs above every band are known, so several warps each
 * find all the ways through one band at once, and the seam picks its own from them. */
template <class Part>
__device__ __forceinline__ static void trace(const search_frame &frame, int x, sc_piece *seam,
                                             block_memory *shared)
{
    int warp = (int)threadIdx.x / WARP, turn = 0;
    for (int last = sc_band_count(frame.height) - 1; last >= 0; last -= TRACED_BANDS, turn ^= 1) {
        int bands = sc_min(TRACED_BANDS, last + 1), left = (x - TRACE_REACH) & -PER_THREAD;
        auto &steps = shared->steps[turn];
        if (warp < bands)
            steps[warp][threadIdx.x % WARP] = sweep_wide<Part>(frame, last - warp, left).steps;
        __syncthreads();
        for (int i = 0; i < bands; i++) {
            unsigned at = (unsigned)(x - left);
            sc_piece piece = {x, (uint32_t)steps[i][at / PER_THREAD].at[at % PER_THREAD]};
            if (threadIdx.x == 0)
                seam[last - i] = piece;
            x = column_above(piece, sc_band_rows(frame.height, last - i));
        }
    }
}

template <bool GRADIENT, bool WEIGHTED>
__device__ __forceinline__ static void search(search_frame frame, sc_piece *seam, int seams,
                                              block_memory *shared)
{
    using Part = tile_part<GRADIENT, WEIGHTED>;
    int bands = sc_band_count(frame.height), warp = (int)threadIdx.x / WARP;
    for (int found = 0; found < seams; found++, frame.width--, seam += bands) {
        if (threadIdx.x == 0) {
            shared->changes[0] = {frame.width, 0};
            shared->least_cost = OUTSIDE;
            shared->cheapest_column = frame.width;
        }
        /* The last removal is complete too. */
        __syncthreads();
        update_costs<Part>(frame, found ? seam - bands : nullptr, shared->changes);
        trace<Part>(frame, cheapest_end(frame, shared), seam, shared);
        /* The seam is written, and the steps make way for the slabs. */
        __syncthreads();
        for (int band = warp; band < bands; band += WARPS)
            close_band<WEIGHTED>(frame, band, seam[band], &shared->slabs[warp]);
    }
}

struct search_batch {
    const sc_search_job *jobs;
};

/* The search waits on latency more than on arithmetic, so two frames share a multiprocessor. */
__global__ static void __launch_bounds__(BLOCK, 2) search_kernel(search_batch batch)
{
    __shared__ block_memory shared;
    const sc_search_job &job = batch.jobs[blockIdx.x];
    search_frame frame = {job.luma.data,        job.weights,     job.costs,
                          (int)job.luma.stride, job.luma.height, job.rules.step_penalty,
                          job.order.width};
    sc_piece *pieces = in_global_memory(job.order.pieces);
    int seams = job.order.seams;
    bool gradient = job.rules.energy == SC_ENERGY_GRADIENT;
    if (job.rules.weighted)
        gradient ? search<true, true>(frame, pieces, seams, &shared)
                 : search<false, true>(frame, pieces, seams, &shared);
    else
        gradient ? search<true, false>(frame, pieces, seams, &shared)
                 : search<false, false>(frame, pieces, seams, &shared);
}

cudaError_t sc_launch_searches(const sc_search_job *jobs, int count, cudaStream_t stream)
{
    return launch(search_kernel, count, search_batch{jobs}, stream);
}
