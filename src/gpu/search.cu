/* The whole search of a frame, in one block. It is the CPU engine's method: costs are kept for the
 * last row of each band, a warp carries a tile of them through a band in registers, and after a
 * removal only what can have changed is redone. Costs have 32 bits, so nothing overflows, and they
 * live in global memory, so no width is too large. */
#include "gpu/launch.cuh"

constexpr int OUTSIDE = 1 << 30; /* above any true cost, and safe to add a step to */
constexpr int PER_THREAD = 4;    /* columns: one word of luma */
constexpr int HALO = 16;         /* a tile's ends go wrong by one column a row */
constexpr int TILE = WARP * PER_THREAD - 2 * HALO;

struct span {
    int first, end;
};

/* A pixel's luma and that of its neighbours. */
struct surround {
    int west, east, north, south, weight;
};

struct choice {
    int cost, step; /* step is 1 + the move up */
};

__device__ __forceinline__ static int distance(int a, int b)
{
    return sc_max(a - b, b - a);
}

template <bool GRADIENT>
__device__ __forceinline__ static choice choose(int left, int straight, int right, surround pixel,
                                                int step_penalty)
{
    int own = distance(pixel.west, pixel.east);
    left += step_penalty + (GRADIENT ? 0 : distance(pixel.north, pixel.west));
    right += step_penalty + (GRADIENT ? 0 : distance(pixel.north, pixel.east));
    if (GRADIENT)
        own = (own + distance(pixel.north, pixel.south) + 1) >> 1;
    int best = sc_min(straight, sc_min(left, right));
    return {best + own + pixel.weight, best == straight ? 1 : best == left ? 0 : 2};
}

__device__ __forceinline__ static int32_t *costs_of(const sc_search_job &job, int band)
{
    return job.costs + band * job.luma.stride;
}

/* A thread's part of a band, loaded before the chain of rows starts so that the loads overlap.
 * luma[i] is from the band's row i - 1. */
template <class Unit, bool WEIGHTED> struct column {
    uint32_t luma[SC_BAND_ROWS + 2], weights[SC_BAND_ROWS];

    __device__ __forceinline__ column(const sc_search_job &job, int band, int x)
    {
#pragma unroll
        for (int i = 0; i < SC_BAND_ROWS + 2; i++) {
            int y = sc_clamp(band * SC_BAND_ROWS + i - 1, 0, job.luma.height - 1);
            ptrdiff_t offset = y * job.luma.stride + x;
            luma[i] = *(const Unit *)(job.luma.data + offset);
            if (i >= 1 && i <= SC_BAND_ROWS)
                weights[i - 1] = WEIGHTED ? *(const Unit *)(job.weights + offset) : 0;
        }
    }
};

__device__ __forceinline__ static int byte_of(uint32_t word, int index)
{
    return (int)(word >> 8 * index & 0xff);
}

/* One warp recomputes TILE costs from column `first`, a multiple of PER_THREAD. */
template <bool GRADIENT, bool WEIGHTED>
__device__ __forceinline__ static void update_tile(const sc_search_job &job, int band, int first,
                                                   int width, bool is_fresh, span *changed)
{
    int x = first - HALO + (int)threadIdx.x % WARP * PER_THREAD;
    int rows = sc_band_rows(job.luma.height, band);
    column<uint32_t, WEIGHTED> own(job, band, x >= 0 && x < width ? x : 0);
    int costs[PER_THREAD];
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        costs[i] = x < 0 || x + i >= width ? OUTSIDE : band ? costs_of(job, band - 1)[x + i] : 0;

#pragma unroll
    for (int row = 0; row < SC_BAND_ROWS; row++) {
        if (row >= rows)
            break;
        uint32_t luma = own.luma[row + 1];
        int west = byte_of(__shfl_up_sync(WHOLE_WARP, luma, 1), PER_THREAD - 1);
        int far_east = byte_of(__shfl_down_sync(WHOLE_WARP, luma, 1), 0);
        int left = __shfl_up_sync(WHOLE_WARP, costs[PER_THREAD - 1], 1);
        int far_right = __shfl_down_sync(WHOLE_WARP, costs[0], 1);
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++) {
            bool is_last = i == PER_THREAD - 1;
            int here = byte_of(luma, i), straight = costs[i];
            int east = is_last ? far_east : byte_of(luma, (i + 1) % PER_THREAD);
            surround pixel = {x + i == 0 ? here : west, x + i == width - 1 ? here : east,
                              byte_of(own.luma[row], i), byte_of(own.luma[row + 2], i),
                              byte_of(own.weights[row], i)};
            int right = is_last ? far_right : costs[(i + 1) % PER_THREAD];
            int cost = choose<GRADIENT>(left, straight, right, pixel, job.rules.step_penalty).cost;
            costs[i] = x < 0 || x + i >= width ? OUTSIDE : cost;
            left = straight;
            west = here;
        }
    }

    span differs = {width, 0};
    int32_t *kept = costs_of(job, band);
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        if (x >= first && x < first + TILE && x + i < width &&
            (is_fresh || kept[x + i] != costs[i])) {
            kept[x + i] = costs[i];
            differs = {sc_min(differs.first, x + i), x + i + 1};
        }
    if (differs.end) {
        atomicMin(&changed->first, differs.first);
        atomicMax(&changed->end, differs.end);
    }
}

/* Brings the costs up to date after the removal of `seam`, or without one computes them all. */
template <bool GRADIENT, bool WEIGHTED>
__device__ __forceinline__ static void update_costs(const sc_search_job &job, const sc_piece *seam,
                                                    int width, span *changes)
{
    /* Three spans take turns: one is read, one written and one cleared, with a barrier a band. */
    for (int band = 0; band < sc_band_count(job.luma.height); band++) {
        span columns = {0, width};
        if (seam) {
            span above = band ? changes[(band + 2) % 3] : span{width, 0};
            int x = seam[band ? band - 1 : 0].column, beside = band ? 1 : SC_BAND_ROWS + 1;
            columns = {sc_max(sc_min(above.first, x - beside) - SC_BAND_ROWS, 0),
                       sc_min(sc_max(above.end, x + beside) + SC_BAND_ROWS, width)};
        }
        if (threadIdx.x == 0)
            changes[(band + 1) % 3] = {width, 0};
        int first = columns.first / PER_THREAD * PER_THREAD + (int)threadIdx.x / WARP * TILE;
        for (; first < columns.end; first += WARPS * TILE)
            update_tile<GRADIENT, WEIGHTED>(job, band, first, width, !seam, &changes[band % 3]);
        __syncthreads();
    }
}

/* One warp finds the leftmost minimum of the last row. */
__device__ __forceinline__ static int cheapest_end(const sc_search_job &job, int width)
{
    const int32_t *costs = costs_of(job, sc_band_count(job.luma.height) - 1);
    int least = OUTSIDE, at = 0, lane = (int)threadIdx.x;
    for (int x = lane; x < width; x += WARP)
        if (costs[x] < least) {
            least = costs[x];
            at = x;
        }
    for (int offset = WARP / 2; offset; offset /= 2) {
        int other = __shfl_sync(WHOLE_WARP, least, lane ^ offset);
        int other_at = __shfl_sync(WHOLE_WARP, at, lane ^ offset);
        if (other < least || (other == least && other_at < at)) {
            least = other;
            at = other_at;
        }
    }
    return at;
}

/* One warp, a column to a thread, follows the seam up through a band from column `end`. */
template <bool GRADIENT, bool WEIGHTED>
__device__ __forceinline__ static int trace_band(const sc_search_job &job, int band, int end,
                                                 int width, sc_piece *piece)
{
    int x = end - SC_BAND_ROWS + (int)threadIdx.x, rows = sc_band_rows(job.luma.height, band);
    bool inside = x >= 0 && x < width;
    /* Threads beyond an edge load the edge's pixels, as their neighbours expect. */
    column<uint8_t, WEIGHTED> own(job, band, sc_clamp(x, 0, width - 1));
    int cost = !inside ? OUTSIDE : band ? costs_of(job, band - 1)[x] : 0;
    uint32_t own_steps = 0;
#pragma unroll
    for (int row = 0; row < SC_BAND_ROWS; row++) {
        if (row >= rows)
            break;
        int luma = (int)own.luma[row + 1];
        surround pixel = {__shfl_up_sync(WHOLE_WARP, luma, 1),
                          __shfl_down_sync(WHOLE_WARP, luma, 1), (int)own.luma[row],
                          (int)own.luma[row + 2], (int)own.weights[row]};
        int left = __shfl_up_sync(WHOLE_WARP, cost, 1);
        int right = __shfl_down_sync(WHOLE_WARP, cost, 1);
        choice best = choose<GRADIENT>(left, cost, right, pixel, job.rules.step_penalty);
        cost = inside ? best.cost : OUTSIDE;
        own_steps = own_steps << 2 | (uint32_t)best.step;
    }

    int lane = SC_BAND_ROWS;
    uint32_t steps = 0;
    for (int shift = 0; shift < 2 * rows; shift += 2) {
        uint32_t step = __shfl_sync(WHOLE_WARP, own_steps, lane) >> shift & 3;
        steps |= step << shift;
        lane += (int)step - 1;
    }
    if (threadIdx.x == 0)
        *piece = {end, steps};
    return end - SC_BAND_ROWS + lane;
}

__device__ __forceinline__ static uint32_t slide_word(uint32_t word, uint32_t next, int at, int gap,
                                                      int size)
{
    uint32_t moved = __funnelshift_rc(word, next, 8 * (unsigned)size);
    uint32_t staying = at + 4 <= gap ? ~0u : at < gap ? (1u << 8 * (gap - at)) - 1 : 0;
    return (word & staying) | (moved & ~staying);
}

/* One warp moves the bytes after the `size` at `gap` down over them. It goes left to right, and a
 * thread takes the word after its own before anyone stores. */
__device__ __forceinline__ static void close_gap(uint8_t *row, int gap, int size, int end)
{
    int lane = (int)threadIdx.x % WARP;
    for (int start = gap / SC_GPU_CHUNK * SC_GPU_CHUNK; start < end; start += WARP * SC_GPU_CHUNK) {
        int at = start + lane * SC_GPU_CHUNK;
        uint4 chunk = {0, 0, 0, 0};
        uint32_t beyond = 0;
        if (at < end)
            chunk = *(const uint4 *)(row + at);
        if (lane == WARP - 1 && at + SC_GPU_CHUNK < end)
            beyond = *(const uint32_t *)(row + at + SC_GPU_CHUNK);
        uint32_t next = __shfl_down_sync(WHOLE_WARP, chunk.x, 1);
        if (at < end)
            *(uint4 *)(row + at) = {
                slide_word(chunk.x, chunk.y, at, gap, size),
                slide_word(chunk.y, chunk.z, at + 4, gap, size),
                slide_word(chunk.z, chunk.w, at + 8, gap, size),
                slide_word(chunk.w, lane == WARP - 1 ? beyond : next, at + 12, gap, size)};
    }
}

template <bool WEIGHTED>
__device__ __forceinline__ static void remove_seam(const sc_search_job &job, int seam, int width)
{
    constexpr int COST = sizeof *job.costs;
    for (int y = (int)threadIdx.x / WARP; y < job.luma.height; y += WARPS) {
        int x = sc_order_column(&job.order, seam, y);
        close_gap(sc_plane_row(&job.luma, y), x, 1, width);
        if (WEIGHTED)
            close_gap(job.weights + y * job.luma.stride, x, 1, width);
        if (y % SC_BAND_ROWS == SC_BAND_ROWS - 1 || y == job.luma.height - 1)
            close_gap((uint8_t *)costs_of(job, y / SC_BAND_ROWS), x * COST, COST, width * COST);
    }
}

template <bool GRADIENT, bool WEIGHTED>
__device__ __forceinline__ static void search(const sc_search_job &job, span *changes)
{
    for (int seam = 0, width = job.order.width; seam < job.order.seams; seam++, width--) {
        if (threadIdx.x == 0)
            changes[0] = {width, 0};
        /* The last removal is complete, and the first band's span is clear. */
        __syncthreads();
        const sc_piece *removed = seam ? sc_order_seam(&job.order, seam - 1) : nullptr;
        update_costs<GRADIENT, WEIGHTED>(job, removed, width, changes);
        if (threadIdx.x < WARP) {
            sc_piece *pieces = sc_order_seam(&job.order, seam);
            int x = cheapest_end(job, width);
            for (int band = sc_band_count(job.luma.height) - 1; band >= 0; band--)
                x = trace_band<GRADIENT, WEIGHTED>(job, band, x, width, &pieces[band]);
        }
        __syncthreads();
        remove_seam<WEIGHTED>(job, seam, width);
    }
}

struct search_batch {
    const sc_search_job *jobs;
};

/* The search waits on latency more than on arithmetic, so two frames share a multiprocessor. */
__global__ static void __launch_bounds__(BLOCK, 2) search_kernel(search_batch batch)
{
    __shared__ span changes[3];
    /* A copy in each thread would make the registers spill. */
    __shared__ sc_search_job job;
    if (threadIdx.x == 0)
        job = batch.jobs[blockIdx.x];
    __syncthreads();
    bool gradient = job.rules.energy == SC_ENERGY_GRADIENT;
    if (job.rules.weighted)
        gradient ? search<true, true>(job, changes) : search<false, true>(job, changes);
    else
        gradient ? search<true, false>(job, changes) : search<false, false>(job, changes);
}

cudaError_t sc_launch_searches(const sc_search_job *jobs, int count, cudaStream_t stream)
{
    return launch(search_kernel, count, search_batch{jobs}, stream);
}
