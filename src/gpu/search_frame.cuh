/* What the parts of the search share. */
#ifndef SC_GPU_SEARCH_FRAME_CUH
#define SC_GPU_SEARCH_FRAME_CUH

#include "gpu/launch.cuh"

/* Columns first <= x < end. */
struct span {
    int first, end;
};

/* A job, small enough for each thread to hold in registers. The kernels count columns from the
 * start of the planes' rows, and pieces count them from the picture's edge. */
struct search_frame {
    uint8_t *luma, *weights;
    int32_t *costs;
    int stride, height, step_penalty;
    span columns; /* that the picture fills; each seam takes one from either end */
};

/* Unless told, nvcc must take a pointer that it has loaded for one that may lead to shared memory,
 * and keep loads through it behind stores there. */
template <class T> __device__ __forceinline__ static T *in_global_memory(T *pointer)
{
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

__device__ __forceinline__ static ptrdiff_t row_offset(const search_frame &frame, int y)
{
    return (ptrdiff_t)y * frame.stride;
}

/* The costs of the band's last row. */
__device__ __forceinline__ static int32_t *costs_of(const search_frame &frame, int band)
{
    return in_global_memory(frame.costs) + row_offset(frame, band);
}

#endif
