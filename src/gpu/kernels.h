/* The kernels, as C sees them. Each takes one job, whose pointers are all to device memory. */
#ifndef SC_GPU_KERNELS_H
#define SC_GPU_KERNELS_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "core/backend/filter.h"
#include "core/backend/order.h"
#include "core/backend/reduction.h"

/* One 8-bit value for each pixel: the luma of three channels, or the top bits of the first. */
struct sc_byte_source {
    struct sc_plane channels[3];
    int depth;
    bool is_rgb;
};

/* The search's planes have rows of a multiple of this many bytes. */
#define SC_GPU_CHUNK 16

struct sc_luma_job {
    struct sc_byte_source source;
    struct sc_plane target; /* transposed for SC_AXIS_HEIGHT */
    enum sc_axis axis;
};
cudaError_t sc_launch_luma(const struct sc_luma_job *job, cudaStream_t stream);

struct sc_reduce_job {
    struct sc_byte_source source;
    struct sc_plane target;
    int ink_contrast; /* 0 unless it is ink that is averaged */
};
cudaError_t sc_launch_reduce(const struct sc_reduce_job *job, cudaStream_t stream);

/* Stretches `source` as sc_weight_at() does, or without one writes zeros. */
struct sc_weights_job {
    struct sc_plane source, target;
    enum sc_axis axis;
};
cudaError_t sc_launch_weights(const struct sc_weights_job *job, cudaStream_t stream);

/* Finds all of a frame's seams, consuming its planes. */
struct sc_search_job {
    struct sc_plane luma;
    uint8_t *weights; /* laid out like the luma; only if the rules have them */
    struct sc_seam_rules rules;
    int32_t *costs; /* luma.stride of them for each band */
    struct sc_order order;
};
/* One block for each of `count` jobs, which are themselves in device memory. */
cudaError_t sc_launch_searches(const struct sc_search_job *jobs, int count, cudaStream_t stream);

struct sc_replay_job {
    struct sc_order order;
    struct sc_selection selection;
    int32_t *trees; /* for each row, one more than the words of a row of the selection */
};
cudaError_t sc_launch_replay(const struct sc_replay_job *job, cudaStream_t stream);

/* The position in the source, along the axis, of each pixel of the upright result. */
struct sc_positions {
    int32_t *data;
    ptrdiff_t step_along, step_across;
    int length, rows;
};

struct sc_expand_job {
    struct sc_selection selection;
    struct sc_positions positions;
};
cudaError_t sc_launch_expand(const struct sc_expand_job *job, cudaStream_t stream);

/* One channel of a pass. The planes are upright. */
struct sc_channel_job {
    struct sc_plane source, target;
    enum sc_axis axis;
    int depth;
};

struct sc_select_job {
    struct sc_channel_job channel;
    struct sc_positions positions;
};
cudaError_t sc_launch_select(const struct sc_select_job *job, cudaStream_t stream);

struct sc_blend_job {
    struct sc_channel_job channel;
    struct sc_tap_table table;
};
cudaError_t sc_launch_blend(const struct sc_blend_job *job, cudaStream_t stream);

struct sc_filter_job {
    struct sc_channel_job channel;
    struct sc_mesh mesh;
    struct sc_plane alpha; /* without data if the channel is not weighed by it */
};
cudaError_t sc_launch_filter(const struct sc_filter_job *job, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
