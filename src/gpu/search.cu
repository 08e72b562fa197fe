/* The search of a frame, in one block. It is the CPU engine's method: costs are kept for the last
 * row of each band, and after a removal only what can have changed is redone. The planes and the
 * costs live in global memory, so no width is too large, and a later launch can carry on. */
#include "gpu/search_gaps.cuh"
#include "gpu/search_tile.cuh"

/* A launch takes no further seam after this many cycles, which are 4 to 8 ms. */
constexpr long long SLICE_CYCLES = 1 << 23;

struct block_memory {
    /* Three spans take turns: one is read, one written and one cleared, with a barrier a band. */
    span changes[3];
    int least_cost, cheapest_column, crowding;
    long long deadline; /* by the clock of this multiprocessor */
    bool is_slice_over;
    /* Two sets take turns, so that one barrier does for both the writing and the reading. */
    quad steps[2][WARPS][WARP];
};

__device__ __forceinline__ static span no_columns()
{
    return {SC_MAX_SIDE, 0};
}

__device__ __forceinline__ static void prefetch(const void *address)
{
#ifdef __CUDACC__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
    (void)address;
#endif
}

/* One warp starts fetching a band's pixels and costs: two lanes for each row. The frames in flight
 * are far larger than the cache, so nothing is left there from the last seam. */
__device__ __forceinline__ static void prefetch_band(const search_frame &frame, int band,
                                                     span columns)
{
    constexpr int LINE = 128, COSTS_IN_LINE = LINE / sizeof(int32_t);
    int first = sc_max(columns.first, frame.columns.first) & -LINE;
    int end = sc_min(columns.end, frame.columns.end), lane = (int)threadIdx.x % WARP;
    const uint8_t *row = frame.luma + row_offset(frame, band * SC_BAND_ROWS + lane / 2);
    for (int x = first + lane % 2 * LINE; x < end; x += 2 * LINE)
        prefetch(row + x);
    for (int x = first + lane * COSTS_IN_LINE; x < end; x += WARP * COSTS_IN_LINE)
        prefetch(costs_of(frame, band) + x);
}

__device__ __forceinline__ static quad costs_above(const search_frame &frame, int band, int x)
{
    return band ? *(const quad *)(costs_of(frame, band - 1) + x) : quad{};
}

struct tile_update {
    span changed; /* of the thread's columns */
    bool is_done; /* false if 16 bits would not do */
};

/* One warp recomputes TILE_STEP costs from column `first`, a multiple of PER_THREAD. Inlined into
 * its loop, this keeps nvcc 13 busy for over ten minutes. */
template <class Part, int BITS>
__device__ __attribute__((noinline)) static tile_update update_tile(search_frame frame, int band,
                                                                    int first, bool is_fresh)
{
    Part part(frame, band, first - HALO);
    quad above = costs_above(frame, band, part.source);
    int typical = band ? costs_of(frame, band - 1)[sc_max(first, frame.columns.first)] : 0;
    quad *kept = (quad *)(costs_of(frame, band) + part.source);
    bool is_kept = part.x >= first && part.x < first + TILE_STEP;
    quad before = is_kept && !is_fresh ? *kept : quad{};
    /* Keeps ptxas from spreading the loads among the rows, where each would be waited for. */
    __syncwarp();
    quad costs;
    if (BITS == 32)
        costs = sweep_wide(part, above).costs;
    else if (!sweep_narrow(part, above, typical, &costs))
        return {no_columns(), false};

    span changed = no_columns();
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        if (is_kept && part.is_inside(i) && (is_fresh || before.at[i] != costs.at[i]))
            changed = {sc_min(changed.first, part.x + i), part.x + i + 1};
    if (changed.end)
        *kept = costs;
    return {changed, true};
}

/* Brings the costs up to date after the removal of `seam`, or without one computes them all. */
template <class Part>
__device__ __forceinline__ static void update_costs(const search_frame &frame, const sc_piece *seam,
                                                    span *changes)
{
    int gap = seam ? in_global_memory(seam)[0].column : 0, bands = sc_band_count(frame.height);
    for (int band = 0; band < bands; band++) {
        span stale = frame.columns;
        if (seam) {
            span above = band ? changes[(band + 2) % 3] : no_columns();
            int x = frame.columns.first + gap, beside = band ? 1 : SC_BAND_ROWS + 1;
            stale = {sc_max(sc_min(above.first, x - beside) - SC_BAND_ROWS, stale.first),
                     sc_min(sc_max(above.end, x + beside) + SC_BAND_ROWS, stale.end)};
            /* For the next band, which then need not wait for it. */
            gap = in_global_memory(seam)[band].column;
        }
        if (threadIdx.x == 0)
            changes[(band + 1) % 3] = no_columns();
        /* The last warp seldom has a tile. */
        if (threadIdx.x >= BLOCK - WARP && band + 1 < bands)
            prefetch_band(frame, band + 1, {stale.first - 2 * HALO, stale.end + 2 * HALO});
        int first = (stale.first & -PER_THREAD) + (int)threadIdx.x / WARP * TILE_STEP;
        for (; first < stale.end; first += WARPS * TILE_STEP) {
            tile_update update = update_tile<Part, 16>(frame, band, first, !seam);
            if (!update.is_done)
                update = update_tile<Part, 32>(frame, band, first, !seam);
            if (update.changed.end) {
                atomicMin(&changes[band % 3].first, update.changed.first);
                atomicMax(&changes[band % 3].end, update.changed.end);
            }
        }
        __syncthreads();
    }
}

/* The leftmost minimum of the last row. */
__device__ __forceinline__ static int cheapest_end(const search_frame &frame, block_memory *shared)
{
    const int32_t *costs = costs_of(frame, sc_band_count(frame.height) - 1);
    int least = OUTSIDE, column = 0;
    for (int x = (frame.columns.first & -PER_THREAD) + (int)threadIdx.x * PER_THREAD;
         x < frame.columns.end; x += BLOCK * PER_THREAD) {
        quad own = *(const quad *)(costs + x);
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++)
            if (x + i >= frame.columns.first && x + i < frame.columns.end && own.at[i] < least) {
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

/* The cheapest way through a band to each of a tile's columns. Inlined, this would spill. */
template <class Part>
__device__ __attribute__((noinline)) static quad find_steps(search_frame frame, int band, int first)
{
    Part part(frame, band, first);
    return sweep_wide(part, costs_above(frame, band, part.source)).steps;
}

/* Follows the seam up from column x, and returns the side of it that has fewer pixels. The costs
 * above every band are known, so each warp finds all the ways through a tile of one band, and the
 * seam picks its own from them for as long as it stays clear of the tiles' halos. */
template <class Part>
__device__ __forceinline__ static side trace(const search_frame &frame, int x, sc_piece *seam,
                                             block_memory *shared)
{
    int warp = (int)threadIdx.x / WARP, band = sc_band_count(frame.height) - 1;
    int64_t off_centre = 0;
    for (int turn = 0; band >= 0; turn ^= 1) {
        int first = (x - TILE_COLUMNS / 2) & -PER_THREAD;
        auto &steps = shared->steps[turn];
        if (warp <= band)
            steps[warp][threadIdx.x % WARP] = find_steps<Part>(frame, band - warp, first);
        __syncthreads();
        for (int i = 0; i < WARPS && band >= 0 && (unsigned)(x - first - HALO) < TILE_STEP;
             i++, band--) {
            unsigned at = (unsigned)(x - first);
            sc_piece piece = {x - frame.columns.first,
                              (uint32_t)steps[i][at / PER_THREAD].at[at % PER_THREAD]};
            if (threadIdx.x == 0)
                seam[band] = piece;
            off_centre += 2 * x - frame.columns.first - frame.columns.end;
            x = frame.columns.first + sc_column_above(piece, sc_band_rows(frame.height, band));
        }
    }
    return off_centre < 0 ? LEFT_SIDE : RIGHT_SIDE;
}

/* Makes the pixels on both sides of a seam dearer, before its gaps are closed. */
__device__ __attribute__((noinline)) static void crowd_neighbours(search_frame frame,
                                                                  sc_piece *seam, int crowding)
{
    const sc_order order = {0, frame.height, 1, in_global_memory(seam)};
    for (int y = (int)threadIdx.x; y < frame.height; y += BLOCK) {
        uint8_t *row = in_global_memory(frame.weights) + row_offset(frame, y);
        int x = frame.columns.first + sc_order_column(&order, 0, y);
        if (x > frame.columns.first)
            sc_crowd(row + x - 1, crowding);
        if (x + 1 < frame.columns.end)
            sc_crowd(row + x + 1, crowding);
    }
}

template <class Part>
__device__ __forceinline__ static void search(sc_search_job *job, block_memory *shared)
{
    int found = job->found, seams = job->order.seams;
    search_frame frame = {job->luma.data,
                          job->weights,
                          job->costs,
                          (int)job->luma.stride,
                          job->luma.height,
                          job->rules.step_penalty,
                          {job->left, job->left + job->order.width - found}};
    int bands = sc_band_count(frame.height);
    sc_piece *seam = in_global_memory(sc_order_seam(&job->order, found));
    if (threadIdx.x == 0) {
        shared->deadline = clock64() + SLICE_CYCLES;
        shared->crowding = job->rules.crowding;
    }
    do {
        if (threadIdx.x == 0) {
            shared->changes[0] = no_columns();
            shared->least_cost = OUTSIDE;
            shared->cheapest_column = frame.columns.end;
        }
        /* The last removal is complete too. */
        __syncthreads();
        update_costs<Part>(frame, found ? seam - bands : nullptr, shared->changes);
        side nearer = trace<Part>(frame, cheapest_end(frame, shared), seam, shared);
        if (threadIdx.x == 0)
            shared->is_slice_over = clock64() >= shared->deadline;
        /* The seam is written. */
        __syncthreads();
        if (Part::HAS_WEIGHTS && shared->crowding) {
            crowd_neighbours(frame, seam, shared->crowding);
            __syncthreads();
        }
        if (nearer == LEFT_SIDE) {
            close_gaps<LEFT_SIDE>(frame, seam);
            frame.columns.first++;
        } else {
            close_gaps<RIGHT_SIDE>(frame, seam);
            frame.columns.end--;
        }
        seam += bands;
    } while (++found < seams && !shared->is_slice_over);
    if (threadIdx.x == 0) {
        job->found = found;
        job->left = frame.columns.first;
    }
}

/* The search waits on latency more than on arithmetic, so two frames share a multiprocessor. The
 * bound is a quarter more than the block, which leaves registers for the short kernels beside it.
 */
__global__ static void __launch_bounds__(BLOCK + BLOCK / 4, 2) search_kernel(sc_search_job *jobs)
{
    __shared__ block_memory shared;
    sc_search_job *job = &jobs[blockIdx.x];
    with_tile_kind(job->rules,
                   [&](auto kind) { search<typename decltype(kind)::part>(job, &shared); });
}

cudaError_t sc_launch_searches(sc_search_job *jobs, int count, cudaStream_t stream)
{
    return launch(search_kernel, count, jobs, stream);
}
