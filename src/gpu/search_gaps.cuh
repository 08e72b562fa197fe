/* One warp closes the gaps that a seam leaves in a band. It copies a slab of all the band's rows to
 * shared memory at once, and so waits for global memory once a slab rather than once a load. */
#ifndef SC_GPU_SEARCH_GAPS_CUH
#define SC_GPU_SEARCH_GAPS_CUH

#include <cuda_pipeline_primitives.h>

#include "gpu/search_frame.cuh"

constexpr int SLAB_CHUNKS = SC_BAND_ROWS * 16;
constexpr int SECTOR = 32; /* bytes that global memory moves together */

/* Each row has one more chunk, whose first bytes move into the slab. */
struct slab {
    uint4 chunks[SLAB_CHUNKS + SC_BAND_ROWS];
};

/* The word at byte `at` of a row that has lost the `size` bytes at `gap`. */
__device__ __forceinline__ static uint32_t slide_word(uint32_t word, uint32_t next, int at, int gap,
                                                      int size)
{
    uint32_t moved = __funnelshift_rc(word, next, 8 * (unsigned)size);
    uint32_t moving = ~__funnelshift_rc(~0u, 0, 8 * (unsigned)sc_max(at + 4 - gap, 0));
    return (word & ~moving) | (moved & moving);
}

/* Closes the gaps of `piece` in `rows` rows from `data`, at most MAX_ROWS. Slabs go from left to
 * right, so none reads what another has stored. */
template <int MAX_ROWS, class Cell>
__device__ __forceinline__ static void close_gaps(const search_frame &frame, Cell *data, int rows,
                                                  sc_piece piece, slab *staged)
{
    constexpr int ACROSS = SLAB_CHUNKS / MAX_ROWS, SIZE = sizeof(Cell);
    int lane = (int)threadIdx.x % WARP, end = frame.width * SIZE;
    int start = sc_max(piece.column - (rows - 1), 0) * SIZE / SECTOR * SECTOR;
    auto chunk_at = [&](int row, int at) {
        return (uint4 *)((uint8_t *)(in_global_memory(data) + row_offset(frame, row)) + at);
    };
    for (; start < end; start += ACROSS * SC_GPU_CHUNK) {
        for (int i = lane; i < rows * (ACROSS + 1); i += WARP) {
            int row = i / (ACROSS + 1), at = start + i % (ACROSS + 1) * SC_GPU_CHUNK;
            if (at < end)
                __pipeline_memcpy_async(&staged->chunks[i], chunk_at(row, at), SC_GPU_CHUNK);
        }
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncwarp();

        for (int i = lane; i < rows * ACROSS; i += WARP) {
            int row = i / ACROSS, at = start + i % ACROSS * SC_GPU_CHUNK;
            if (at >= end)
                continue;
            int gap = column_above(piece, rows - 1 - row) * SIZE;
            uint4 chunk = staged->chunks[i + row];
            /* At the row's end this is stale, and lands beyond the new width. */
            uint32_t next = staged->chunks[i + row + 1].x;
            *chunk_at(row, at) = {slide_word(chunk.x, chunk.y, at, gap, SIZE),
                                  slide_word(chunk.y, chunk.z, at + 4, gap, SIZE),
                                  slide_word(chunk.z, chunk.w, at + 8, gap, SIZE),
                                  slide_word(chunk.w, next, at + 12, gap, SIZE)};
        }
        __syncwarp();
    }
}

/* Inlined, this would keep its indices in registers through the whole search, and they would spill.
 */
template <bool WEIGHTED>
__device__ __attribute__((noinline)) static void close_band(search_frame frame, int band,
                                                            sc_piece piece, slab *staged)
{
    int rows = sc_band_rows(frame.height, band);
    ptrdiff_t offset = row_offset(frame, band * SC_BAND_ROWS);
    close_gaps<SC_BAND_ROWS>(frame, frame.luma + offset, rows, piece, staged);
    if (WEIGHTED)
        close_gaps<SC_BAND_ROWS>(frame, frame.weights + offset, rows, piece, staged);
    close_gaps<1>(frame, costs_of(frame, band), 1, piece, staged);
}

#endif
