/* How threads are laid over work. */
#ifndef SC_GPU_LAUNCH_CUH
#define SC_GPU_LAUNCH_CUH

#include <cuda_runtime.h>

#include "gpu/kernels.h"

constexpr int WARP = 32;
constexpr int BLOCK = 256;
constexpr int WARPS = BLOCK / WARP;
constexpr unsigned WHOLE_WARP = 0xffffffff;

template <class Job>
static cudaError_t launch(void (*kernel)(Job), int64_t blocks, Job job, cudaStream_t stream,
                          unsigned threads = BLOCK)
{
    void *arguments[] = {&job};
    return cudaLaunchKernel(kernel, dim3((unsigned)blocks), dim3(threads), arguments, 0, stream);
}

/* A block covers WARP columns of `tile_rows` rows. The grid has one dimension, because the others
 * stop at 65535. */
static inline int64_t tile_count(int width, int height, int tile_rows = WARPS)
{
    return (int64_t)sc_div_up(width, WARP) * sc_div_up(height, tile_rows);
}

struct point {
    int x, y;
};

__device__ __forceinline__ point tile_corner(int width, int tile_rows = WARPS)
{
    unsigned across = (unsigned)sc_div_up(width, WARP);
    return {(int)(blockIdx.x % across) * WARP, (int)(blockIdx.x / across) * tile_rows};
}

/* This thread's cell of a plane. Returns false if it lies outside. */
__device__ __forceinline__ bool own_cell(point *cell, int width, int height)
{
    point corner = tile_corner(width);
    *cell = {corner.x + (int)threadIdx.x % WARP, corner.y + (int)threadIdx.x / WARP};
    return cell->x < width && cell->y < height;
}

__device__ __forceinline__ uint8_t *address_of(const sc_plane &plane, int x, int y)
{
    return sc_plane_row(&plane, y) + (ptrdiff_t)x * plane.pixel_size;
}

#endif
