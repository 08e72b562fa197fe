/* The block closes the gaps that a seam leaves, by moving the pixels on one side of it. This is
 * most of the search's traffic to global memory, so each thread keeps several loads in flight. */
#ifndef SC_GPU_SEARCH_GAPS_CUH
#define SC_GPU_SEARCH_GAPS_CUH

#include "gpu/search_frame.cuh"

constexpr int ROW_LANES = 4;   /* threads that share a row */
constexpr int LANE_CHUNKS = 4; /* that each loads before it stores any */

/* The side of a seam that moves. As a number, it is the way from the gap to the picture's edge. */
enum side { LEFT_SIDE = -1, RIGHT_SIDE = 1 };

/* Moves a chunk SIZE bytes towards the gap. `outer` is the word beyond it, on the edge's side. */
template <side SIDE, int SIZE>
__device__ __forceinline__ static uint4 slide(uint4 chunk, uint32_t outer)
{
    constexpr unsigned SHIFT = SIDE == RIGHT_SIDE ? 8 * SIZE : 32 - 8 * SIZE;
    if (SIDE == RIGHT_SIDE)
        return {__funnelshift_rc(chunk.x, chunk.y, SHIFT),
                __funnelshift_rc(chunk.y, chunk.z, SHIFT),
                __funnelshift_rc(chunk.z, chunk.w, SHIFT), __funnelshift_rc(chunk.w, outer, SHIFT)};
    return {__funnelshift_rc(outer, chunk.x, SHIFT), __funnelshift_rc(chunk.x, chunk.y, SHIFT),
            __funnelshift_rc(chunk.y, chunk.z, SHIFT), __funnelshift_rc(chunk.z, chunk.w, SHIFT)};
}

/* The first `count` bytes of `low`, and the rest of `high`. The count may be out of range. */
__device__ __forceinline__ static uint4 splice(uint4 low, uint4 high, int count)
{
    auto word = [count](uint32_t from_low, uint32_t from_high, int at) {
        uint32_t is_low = __funnelshift_rc(~0u, 0, 8 * (unsigned)sc_max(at + 4 - count, 0));
        return (from_low & is_low) | (from_high & ~is_low);
    };
    return {word(low.x, high.x, 0), word(low.y, high.y, 4), word(low.z, high.z, 8),
            word(low.w, high.w, 12)};
}

/* ROW_LANES threads close the gap in a row, working from it to the edge so that none reads what
 * another has stored. `filled` and `gap` are in bytes. Threads with no row pass an empty span. */
template <side SIDE, int SIZE>
__device__ __forceinline__ static void close_row(uint8_t *row, span filled, int gap)
{
    constexpr int STEP = SIDE * ROW_LANES * SC_GPU_CHUNK;
    auto is_filled = [filled](int at) {
        return SIDE == RIGHT_SIDE ? at < filled.end : at + SC_GPU_CHUNK > filled.first;
    };
    int start = (gap & -SC_GPU_CHUNK) + SIDE * (int)(threadIdx.x % ROW_LANES) * SC_GPU_CHUNK;
    for (; __ballot_sync(WHOLE_WARP, is_filled(start)); start += LANE_CHUNKS * STEP) {
        uint4 chunks[LANE_CHUNKS] = {};
        uint32_t outer[LANE_CHUNKS] = {};
#pragma unroll
        for (int i = 0, at = start; i < LANE_CHUNKS; i++, at += STEP) {
            if (is_filled(at))
                chunks[i] = *(const uint4 *)(row + at);
            if (is_filled(at + SIDE * SC_GPU_CHUNK))
                outer[i] = *(const uint32_t *)(row + at + (SIDE == RIGHT_SIDE ? SC_GPU_CHUNK : -4));
        }
        __syncwarp();
#pragma unroll
        for (int i = 0, at = start; i < LANE_CHUNKS; i++, at += STEP) {
            uint4 moved = slide<SIDE, SIZE>(chunks[i], outer[i]);
            if (i == 0)
                moved = SIDE == RIGHT_SIDE ? splice(chunks[i], moved, gap - at)
                                           : splice(moved, chunks[i], gap + SIZE - at);
            if (is_filled(at))
                *(uint4 *)(row + at) = moved;
        }
    }
}

/* `gap_in` gives the seam's column in a row of the plane, counted from the picture's edge. */
template <side SIDE, class Cell, class Gap>
__device__ __forceinline__ static void close_plane(const search_frame &frame, Cell *plane, int rows,
                                                   Gap gap_in)
{
    constexpr int SIZE = sizeof(Cell);
    span filled = {frame.columns.first * SIZE, frame.columns.end * SIZE};
    for (int first = 0; first < rows; first += BLOCK / ROW_LANES) {
        int own = first + (int)threadIdx.x / ROW_LANES, y = sc_min(own, rows - 1);
        close_row<SIDE, SIZE>((uint8_t *)(in_global_memory(plane) + row_offset(frame, y)),
                              own < rows ? filled : span{INT32_MAX, 0},
                              filled.first + gap_in(y) * SIZE);
    }
}

/* Inlined, this would keep its indices in registers through the whole search, and they would spill.
 */
template <side SIDE>
__device__ __attribute__((noinline)) static void close_gaps(search_frame frame, sc_piece *seam)
{
    const sc_order order = {0, frame.height, 1, in_global_memory(seam)};
    auto in_row = [&order](int y) { return sc_order_column(&order, 0, y); };
    auto in_band = [&order](int band) { return order.pieces[band].column; };
    if (frame.weights)
        close_plane<SIDE>(frame, frame.weights, frame.height, in_row);
    close_plane<SIDE>(frame, frame.luma, frame.height, in_row);
    close_plane<SIDE>(frame, frame.costs, sc_band_count(frame.height), in_band);
}

#endif
