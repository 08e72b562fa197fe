/* From a picture to what is searched and judged: luma, its transposition, and means. */
#include "gpu/launch.cuh"

__device__ __forceinline__ static uint8_t top_bits(const sc_plane &channel, int depth, int x, int y)
{
    return (uint8_t)(sc_sample_at(address_of(channel, x, y), depth > 8) >> (depth - 8));
}

__device__ __forceinline__ static int byte_at(const sc_byte_source &source, int x, int y)
{
    uint8_t first = top_bits(source.channels[0], source.depth, x, y);
    if (!source.is_rgb)
        return first;
    return sc_luma_of(first, top_bits(source.channels[1], source.depth, x, y),
                      top_bits(source.channels[2], source.depth, x, y));
}

__device__ __forceinline__ static void store(const sc_luma_job &job, int x, int y, int luma)
{
    ptrdiff_t offset = y * job.target.stride + x;
    job.target.data[offset] = (uint8_t)luma;
    if (job.weights)
        job.weights[offset] = job.cells.data ? sc_weight_at(&job.cells, job.axis, x, y,
                                                            job.target.width, job.target.height)
                                             : 0;
}

__global__ static void luma_kernel(sc_luma_job job)
{
    point cell;
    if (own_cell(&cell, job.target.width, job.target.height))
        store(job, cell.x, cell.y, byte_at(job.source, cell.x, cell.y));
}

/* Through a square in shared memory, so that both the reads and the writes run along rows. */
__global__ static void transposed_luma_kernel(sc_luma_job job)
{
    __shared__ int square[WARP][WARP + 1]; /* the odd length spreads a column over all banks */
    int width = job.target.height, height = job.target.width, lane = (int)threadIdx.x % WARP;
    point corner = tile_corner(width, WARP);
    for (int i = (int)threadIdx.x / WARP; i < WARP; i += WARPS)
        if (corner.x + lane < width && corner.y + i < height)
            square[i][lane] = byte_at(job.source, corner.x + lane, corner.y + i);
    __syncthreads();
    for (int i = (int)threadIdx.x / WARP; i < WARP; i += WARPS)
        if (corner.x + i < width && corner.y + lane < height)
            store(job, corner.y + lane, corner.x + i, square[lane][i]);
}

cudaError_t sc_launch_luma(const sc_luma_job *job, cudaStream_t stream)
{
    const sc_plane &upright = job->source.channels[0];
    if (job->axis == SC_AXIS_WIDTH)
        return launch(luma_kernel, tile_count(upright.width, upright.height), *job, stream);
    return launch(transposed_luma_kernel, tile_count(upright.width, upright.height, WARP), *job,
                  stream);
}

__device__ __forceinline__ static void reduce_cell(const sc_reduce_part &job, point cell)
{
    int width = job.source.channels[0].width, height = job.source.channels[0].height;
    int left = sc_part_start(cell.x, job.target.width, width);
    int right = sc_max(sc_part_start(cell.x + 1, job.target.width, width), left + 1);
    int top = sc_part_start(cell.y, job.target.height, height);
    int bottom = sc_max(sc_part_start(cell.y + 1, job.target.height, height), top + 1);
    uint32_t sum = 0, count = (uint32_t)(right - left) * (uint32_t)(bottom - top);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            sum += (uint32_t)byte_at(job.source, x, y);
    *address_of(job.target, cell.x, cell.y) = (uint8_t)((sum + count / 2) / count);
}

__global__ static void reduce_kernel(sc_reduce_job job)
{
    point cell;
    if (!own_cell(&cell, job.width, job.height))
        return;
    for (int i = 0; i < job.count; i++)
        if (cell.x < job.parts[i].target.width && cell.y < job.parts[i].target.height)
            reduce_cell(job.parts[i], cell);
}

cudaError_t sc_launch_reduce(const sc_reduce_job *job, cudaStream_t stream)
{
    return launch(reduce_kernel, tile_count(job->width, job->height), *job, stream);
}
