/* het's pass over the whole luma: each pixel's gradient, summed into the first table of costs. The
 * sums are those of the CPU's search (src/cpu/search.c), saturation and biases included. Each row
 * needs the one above, so a frame gets one block. */
#include "gpu/launch.cuh"

constexpr int BEYOND_THE_EDGE = 1 << 20; /* dearer than any 16-bit cost */

/* `above` is null for the first row. */
__device__ __forceinline__ static int cost_at(const sc_costs_job &job, const uint16_t *above, int x,
                                              int y)
{
    const sc_plane &luma = job.luma;
    const uint8_t *row = sc_plane_row(&luma, y);
    int west = row[sc_max(x - 1, 0)], east = row[sc_min(x + 1, luma.width - 1)];
    int north = sc_plane_row(&luma, sc_max(y - 1, 0))[x];
    int left = x == 0 ? BEYOND_THE_EDGE : above ? above[x - 1] : 0;
    int right = x == luma.width - 1 ? BEYOND_THE_EDGE : above ? above[x + 1] : 0;
    int own = abs(east - west);
    if (job.rules.energy == SC_ENERGY_GRADIENT) {
        int south = sc_plane_row(&luma, sc_min(y + 1, luma.height - 1))[x];
        own = (own + abs(south - north) + 1) >> 1;
    } else {
        left += abs(north - west);
        right += abs(north - east);
    }
    if (job.rules.weighted)
        own += job.weights[y * luma.stride + x];
    int best = sc_min(above ? above[x] : 0, sc_min(left, right) + job.rules.step_penalty);
    return sc_min(best + own, UINT16_MAX);
}

__global__ static void costs_kernel(sc_costs_job job)
{
    /* Bands take turns, so that one is cleared while the other is in use. */
    __shared__ int cheapest[2];
    if (threadIdx.x == 0)
        cheapest[0] = UINT16_MAX;
    __syncthreads();

    int width = job.luma.width;
    const uint16_t *above = nullptr;
    for (int y = 0; y < job.luma.height; y++) {
        int band = y / SC_BAND_ROWS, least = UINT16_MAX;
        bool ends_band = y % SC_BAND_ROWS == sc_band_rows(job.luma.height, band) - 1;
        uint16_t *costs =
            ends_band ? job.costs + (ptrdiff_t)band * width : job.rows + y % 2 * width;
        for (int x = (int)threadIdx.x; x < width; x += BLOCK) {
            int cost = cost_at(job, above, x, y);
            costs[x] = (uint16_t)cost;
            least = sc_min(least, cost);
        }
        above = costs;
        if (ends_band) {
            atomicMin(&cheapest[band % 2], least);
            __syncthreads();
            int bias = sc_max(cheapest[band % 2] - SC_COST_HEADROOM, 0);
            for (int x = (int)threadIdx.x; bias && x < width; x += BLOCK)
                costs[x] = (uint16_t)(costs[x] - bias);
            if (threadIdx.x == 0) {
                job.biases[band] = bias;
                cheapest[(band + 1) % 2] = UINT16_MAX;
            }
        }
        __syncthreads();
    }
}

cudaError_t sc_launch_costs(const sc_costs_job *job, cudaStream_t stream)
{
    return launch(costs_kernel, 1, *job, stream);
}
