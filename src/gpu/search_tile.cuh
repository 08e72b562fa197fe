/* One warp carries a tile of costs down through a band, in registers.
 *
 * Costs are stored in 32 bits. A warp subtracts a bias and works on pairs of 16 bits. That is exact
 * if the costs that enter the tile leave room for the most that a band can add; if they do not, the
 * tile is done again in 32 bits. */
#ifndef SC_GPU_SEARCH_TILE_CUH
#define SC_GPU_SEARCH_TILE_CUH

#include "gpu/search_frame.cuh"

constexpr int PER_THREAD = 4; /* columns: one word of luma */
constexpr int TILE_COLUMNS = WARP * PER_THREAD;
constexpr int HALO = 16; /* a tile's ends go wrong by one column a row */

/* Two differences of luma, a weight and a step penalty. */
constexpr int MAX_ROW_COST = 4 * UINT8_MAX;
/* Columns beyond the picture cost more than any in it, and a row's cost can be added to them. */
constexpr int OUTSIDE = 1 << 30;
constexpr int NARROW_OUTSIDE = UINT16_MAX - MAX_ROW_COST;
constexpr int NARROW_RANGE = NARROW_OUTSIDE - SC_BAND_ROWS * MAX_ROW_COST;

struct alignas(16) quad {
    int32_t at[PER_THREAD];
};

/* What a thread's pixels of one row cost, a byte for each. */
struct row_terms {
    uint32_t own, weight, to_left, to_right;
};

/* A thread's columns of a tile. All is loaded before the chain of rows starts, so that the loads
 * overlap. */
template <bool GRADIENT, bool WEIGHTED> struct tile_part {
    int x, rows, step_penalty;
    int inside; /* how many of the columns are in the picture, if below PER_THREAD */
    uint32_t luma[SC_BAND_ROWS + 2]; /* from the row above the band */
    uint32_t weights[SC_BAND_ROWS];
    quad above;

    /* `first` is the tile's first column, a multiple of PER_THREAD. */
    __device__ __forceinline__ tile_part(const search_frame &frame, int band, int first)
    {
        x = first + (int)threadIdx.x % WARP * PER_THREAD;
        rows = sc_band_rows(frame.height, band);
        step_penalty = WEIGHTED ? frame.step_penalty : 0;
        inside = x < 0 ? 0 : sc_max(frame.width - x, 0);
        int source = inside ? x : 0, top = band * SC_BAND_ROWS;
        const uint8_t *band_luma = in_global_memory(frame.luma) + row_offset(frame, top);
        const uint8_t *band_weights =
            WEIGHTED ? in_global_memory(frame.weights) + row_offset(frame, top) : nullptr;
        /* A running offset, since nvcc would keep a register for each row's own, and spill. */
        int offset = source;
        int last = source + sc_min(frame.height - 1 - top, SC_BAND_ROWS) * frame.stride;
        luma[0] = *(const uint32_t *)(band_luma + (band ? offset - frame.stride : offset));
#pragma unroll
        for (int row = 0; row <= SC_BAND_ROWS; row++) {
            luma[row + 1] = *(const uint32_t *)(band_luma + offset);
            if (row < SC_BAND_ROWS)
                weights[row] = WEIGHTED ? *(const uint32_t *)(band_weights + offset) : 0;
            offset = sc_min(offset + frame.stride, last);
        }
        above = band ? *(const quad *)(costs_of(frame, band - 1) + source) : quad{};
    }

    __device__ __forceinline__ row_terms terms(int row) const
    {
        /* A pixel at an edge is its own neighbour. */
        uint32_t to_west = x == 0 ? 0x6544 : 0x6543;
        uint32_t to_east = 0x4321 - (inside && inside <= PER_THREAD ? 1 << 4 * (inside - 1) : 0);
        uint32_t north = luma[row], here = luma[row + 1], south = luma[row + 2];
        uint32_t west = __byte_perm(__shfl_up_sync(WHOLE_WARP, here, 1), here, to_west);
        uint32_t east = __byte_perm(here, __shfl_down_sync(WHOLE_WARP, here, 1), to_east);
        uint32_t across = __vabsdiffu4(west, east);
        if (GRADIENT)
            return {__vavgu4(across, __vabsdiffu4(north, south)), weights[row], 0, 0};
        return {across, weights[row], __vabsdiffu4(north, west), __vabsdiffu4(north, east)};
    }
};

__device__ __forceinline__ static int byte_of(uint32_t word, int index)
{
    return (int)(word >> 8 * index & 0xff);
}

struct swept {
    quad costs; /* in the band's last row */
    quad steps; /* of the cheapest way to each, as in sc_piece */
};

/* Here and in sweep_narrow(), the rows that a short band lacks are computed and dropped. Given a
 * branch, nvcc moves each row's loads behind it, where they wait for one another. Inlined, this
 * would share its terms with sweep_narrow(), and keeping them all would make the registers spill.
 */
template <class Part>
__device__ __attribute__((noinline)) static swept sweep_wide(search_frame frame, int band,
                                                             int first)
{
    Part part(frame, band, first);
    swept now = {};
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        now.costs.at[i] = i < part.inside ? part.above.at[i] : OUTSIDE;

#pragma unroll
    for (int row = 0; row < SC_BAND_ROWS; row++) {
        row_terms terms = part.terms(row);
        int taken = row < part.rows ? part.inside : 0;
        const int32_t *cost = now.costs.at, *step = now.steps.at;
        int costs[] = {__shfl_up_sync(WHOLE_WARP, cost[3], 1),  cost[0], cost[1], cost[2], cost[3],
                       __shfl_down_sync(WHOLE_WARP, cost[0], 1)};
        int steps[] = {__shfl_up_sync(WHOLE_WARP, step[3], 1),  step[0], step[1], step[2], step[3],
                       __shfl_down_sync(WHOLE_WARP, step[0], 1)};
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++) {
            int left = costs[i] + part.step_penalty + byte_of(terms.to_left, i);
            int right = costs[i + 2] + part.step_penalty + byte_of(terms.to_right, i);
            int straight = costs[i + 1], best = sc_min(straight, sc_min(left, right));
            int from_left = steps[i] * 4, from_above = steps[i + 1] * 4 + 1;
            int from_right = steps[i + 2] * 4 + 2;
            int diagonal = best == left ? from_left : from_right;
            int total = best + byte_of(terms.own, i) + byte_of(terms.weight, i);
            int way = best == straight ? from_above : diagonal;
            now.costs.at[i] = i < taken ? total : straight;
            now.steps.at[i] = row < part.rows ? way : steps[i + 1];
        }
    }
    return now;
}

/* A thread's columns 0 and 2 are one pair, and 1 and 3 the other, so that each pair is the other's
 * neighbour on one side. */
__device__ __forceinline__ static uint32_t pair_of(uint32_t bytes, int pair)
{
    return __byte_perm(bytes, 0, pair ? 0x4341 : 0x4240);
}

/* Returns false, to the whole warp, if the costs above are too far apart. Otherwise no half carries
 * into the other, so a plain addition serves for both. The first column after the halo must be in
 * the picture. */
template <class Part>
__device__ __forceinline__ static bool sweep_narrow(const Part &part, quad *result)
{
    int bias = __shfl_sync(WHOLE_WARP, part.above.at[0], HALO / PER_THREAD) - NARROW_RANGE / 2;
    bool too_far = false;
    uint32_t pairs[2] = {}, inside[2] = {}, step_penalty = (uint32_t)part.step_penalty * 0x10001;
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        uint32_t cost = i < part.inside ? part.above.at[i] - bias : NARROW_OUTSIDE;
        too_far |= i < part.inside && cost >= NARROW_RANGE;
        pairs[i % 2] |= cost << i / 2 * 16;
        inside[i % 2] |= (i < part.inside ? 0xffffu : 0) << i / 2 * 16;
    }

#pragma unroll
    for (int row = 0; row < SC_BAND_ROWS; row++) {
        row_terms terms = part.terms(row);
        uint32_t costs[] = {
            __funnelshift_rc(__shfl_up_sync(WHOLE_WARP, pairs[1], 1), pairs[1], 16), pairs[0],
            pairs[1], __funnelshift_rc(pairs[0], __shfl_down_sync(WHOLE_WARP, pairs[0], 1), 16)};
#pragma unroll
        for (int i = 0; i < 2; i++) {
            uint32_t left = costs[i] + step_penalty + pair_of(terms.to_left, i);
            uint32_t right = costs[i + 2] + step_penalty + pair_of(terms.to_right, i);
            uint32_t cost = __vminu2(costs[i + 1], __vminu2(left, right)) + pair_of(terms.own, i) +
                            pair_of(terms.weight, i);
            uint32_t taken = row < part.rows ? inside[i] : 0;
            pairs[i] = (cost & taken) | (pairs[i] & ~taken);
        }
    }

#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        result->at[i] = (int)(pairs[i % 2] >> i / 2 * 16 & 0xffff) + bias;
    return !__ballot_sync(WHOLE_WARP, too_far);
}

#endif
