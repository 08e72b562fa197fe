/* One warp carries a tile of costs through a band, in registers.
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
/* The columns of a tile that come out right. */
constexpr int TILE_STEP = TILE_COLUMNS - 2 * HALO;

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

/* A thread's pixels of a tile. All are loaded before the chain of rows starts, so that the loads
 * overlap. */
template <bool GRADIENT, bool WEIGHTED> struct tile_part {
    static constexpr bool HAS_STEP_TERMS = !GRADIENT, HAS_WEIGHTS = WEIGHTED;
    int x, step_penalty;
    int last_row; /* the picture's, counted from the band's first; what is loaded below it is junk
                   */
    span inside;  /* the picture's columns, counted from x */
    int source;   /* x, or if the thread has no pixel, a column that is safe to load */
    uint32_t luma[SC_BAND_ROWS + 2]; /* from the row above the band */
    uint32_t weights[SC_BAND_ROWS];

    /* `first` is the tile's first column, a multiple of PER_THREAD. */
    __device__ __forceinline__ tile_part(const search_frame &frame, int band, int first)
    {
        x = first + (int)threadIdx.x % WARP * PER_THREAD;
        step_penalty = WEIGHTED ? frame.step_penalty : 0;
        inside = {frame.columns.first - x, frame.columns.end - x};
        source = sc_clamp(x, frame.columns.first, frame.columns.end - 1) & -PER_THREAD;
        last_row = frame.height - 1 - band * SC_BAND_ROWS;
        ptrdiff_t top = row_offset(frame, band * SC_BAND_ROWS) + source;
        const uint8_t *own_luma = in_global_memory(frame.luma) + top;
        const uint8_t *own_weights = WEIGHTED ? in_global_memory(frame.weights) + top : nullptr;
        luma[0] = *(const uint32_t *)(own_luma - (band ? frame.stride : 0));
#pragma unroll
        for (int row = 0; row <= SC_BAND_ROWS; row++, own_luma += frame.stride)
            luma[row + 1] = *(const uint32_t *)own_luma;
#pragma unroll
        for (int row = 0; WEIGHTED && row < SC_BAND_ROWS; row++, own_weights += frame.stride)
            weights[row] = *(const uint32_t *)own_weights;
    }

    __device__ __forceinline__ bool is_inside(int column) const
    {
        return column >= inside.first && column < inside.end;
    }

    __device__ __forceinline__ row_terms terms(int row) const
    {
        /* A pixel at an edge is its own neighbour. */
        auto nibble = [](int column) {
            return (unsigned)column < PER_THREAD ? 1 << 4 * column : 0;
        };
        uint32_t to_west = 0x6543 + nibble(inside.first), to_east = 0x4321 - nibble(inside.end - 1);
        uint32_t north = luma[row], here = luma[row + 1],
                 south = row < last_row ? luma[row + 2] : here;
        uint32_t west = __byte_perm(__shfl_up_sync(WHOLE_WARP, here, 1), here, to_west);
        uint32_t east = __byte_perm(here, __shfl_down_sync(WHOLE_WARP, here, 1), to_east);
        uint32_t across = __vabsdiffu4(west, east);
        uint32_t weight = WEIGHTED ? weights[row] : 0;
        if (GRADIENT)
            return {__vavgu4(across, __vabsdiffu4(north, south)), weight, 0, 0};
        return {across, weight, __vabsdiffu4(north, west), __vabsdiffu4(north, east)};
    }
};

template <bool GRADIENT, bool WEIGHTED> struct tile_kind {
    using part = tile_part<GRADIENT, WEIGHTED>;
};

/* Calls `work` with the tile_kind that suits the rules. */
template <class Work>
__device__ __forceinline__ static void with_tile_kind(const sc_seam_rules &rules, Work work)
{
    bool gradient = rules.energy == SC_ENERGY_GRADIENT;
    if (rules.weighted)
        gradient ? work(tile_kind<true, true>{}) : work(tile_kind<false, true>{});
    else
        gradient ? work(tile_kind<true, false>{}) : work(tile_kind<false, false>{});
}

/* One instruction, or none if the word is known to be zero. */
template <bool IS_USED = true>
__device__ __forceinline__ static int add_byte(int sum, uint32_t word, int index)
{
    return IS_USED ? (int)__dp4a(word, 1u << 8 * index, (unsigned)sum) : sum;
}

struct swept {
    quad costs; /* in the band's last row */
    quad steps; /* of the cheapest way to each, as in sc_piece */
};

/* Carries costs down from the row above the band. */
template <class Part>
__device__ __forceinline__ static swept sweep_wide(const Part &part, quad above)
{
    /* Keeps ptxas from spreading the loads among the rows, where each would be waited for. */
    __syncwarp();
    swept now = {};
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        now.costs.at[i] = part.is_inside(i) ? above.at[i] : OUTSIDE;

#pragma unroll
    for (int row = 0; row < SC_BAND_ROWS && row <= part.last_row; row++) {
        row_terms terms = part.terms(row);
        const int32_t *cost = now.costs.at, *step = now.steps.at;
        int costs[] = {__shfl_up_sync(WHOLE_WARP, cost[3], 1),  cost[0], cost[1], cost[2], cost[3],
                       __shfl_down_sync(WHOLE_WARP, cost[0], 1)};
        int steps[] = {__shfl_up_sync(WHOLE_WARP, step[3], 1),  step[0], step[1], step[2], step[3],
                       __shfl_down_sync(WHOLE_WARP, step[0], 1)};
#pragma unroll
        for (int i = 0; i < PER_THREAD; i++) {
            int left =
                add_byte<Part::HAS_STEP_TERMS>(costs[i] + part.step_penalty, terms.to_left, i);
            int right =
                add_byte<Part::HAS_STEP_TERMS>(costs[i + 2] + part.step_penalty, terms.to_right, i);
            int straight = costs[i + 1], best = sc_min(straight, sc_min(left, right));
            int from_left = steps[i] * 4, from_above = steps[i + 1] * 4 + 1;
            int from_right = steps[i + 2] * 4 + 2;
            int diagonal = best == left ? from_left : from_right;
            int total = add_byte<Part::HAS_WEIGHTS>(add_byte(best, terms.own, i), terms.weight, i);
            now.costs.at[i] = part.is_inside(i) ? total : OUTSIDE;
            now.steps.at[i] = best == straight ? from_above : diagonal;
        }
    }
    return now;
}

/* A thread's columns 0 and 2 are one pair, and 1 and 3 the other, so that each pair is the other's
 * neighbour on one side. */
template <bool IS_USED = true>
__device__ __forceinline__ static uint32_t pair_of(uint32_t bytes, int pair)
{
    return IS_USED ? __byte_perm(bytes, 0, pair ? 0x4341 : 0x4240) : 0;
}

/* As sweep_wide(), without the steps. `typical` is one of the tile's costs above. Returns false, to
 * the whole warp, if the band is short or the others lie too far from that one. Otherwise no half
 * carries into the other, so a plain addition serves for both. */
template <class Part>
__device__ __forceinline__ static bool sweep_narrow(const Part &part, quad above, int typical,
                                                    quad *result)
{
    int bias = typical - NARROW_RANGE / 2;
    bool is_unfit = part.last_row < SC_BAND_ROWS - 1;
    uint32_t pairs[2] = {}, inside[2] = {}, step_penalty = (uint32_t)part.step_penalty * 0x10001;
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) {
        uint32_t cost = part.is_inside(i) ? above.at[i] - bias : NARROW_OUTSIDE;
        is_unfit |= part.is_inside(i) && cost >= NARROW_RANGE;
        pairs[i % 2] |= cost << i / 2 * 16;
        inside[i % 2] |= (part.is_inside(i) ? 0xffffu : 0) << i / 2 * 16;
    }

#pragma unroll
    for (int row = 0; row < SC_BAND_ROWS; row++) {
        row_terms terms = part.terms(row);
        uint32_t costs[] = {
            __funnelshift_rc(__shfl_up_sync(WHOLE_WARP, pairs[1], 1), pairs[1], 16), pairs[0],
            pairs[1], __funnelshift_rc(pairs[0], __shfl_down_sync(WHOLE_WARP, pairs[0], 1), 16)};
#pragma unroll
        for (int i = 0; i < 2; i++) {
            uint32_t left =
                costs[i] + step_penalty + pair_of<Part::HAS_STEP_TERMS>(terms.to_left, i);
            uint32_t right =
                costs[i + 2] + step_penalty + pair_of<Part::HAS_STEP_TERMS>(terms.to_right, i);
            uint32_t best = __vminu2(costs[i + 1], __vminu2(left, right));
            uint32_t cost =
                best + pair_of(terms.own, i) + pair_of<Part::HAS_WEIGHTS>(terms.weight, i);
            pairs[i] = (cost & inside[i]) | (NARROW_OUTSIDE * 0x10001u & ~inside[i]);
        }
    }

#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        result->at[i] = (int)(pairs[i % 2] >> i / 2 * 16 & 0xffff) + bias;
    return !__ballot_sync(WHOLE_WARP, is_unfit);
}

#endif
