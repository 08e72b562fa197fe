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

/* A tile loads a whole band and the row below it, so those planes have spare rows at the bottom. */
static inline int sc_padded_height(int height)
{
    return sc_band_count(height) * SC_BAND_ROWS + 1;
}

/* The planes of a search, which are transposed for SC_AXIS_HEIGHT. */
struct sc_luma_job {
    struct sc_byte_source source;
    struct sc_plane target;
    enum sc_axis axis;
    /* Unless NULL, a plane like the target gets `cells` as sc_weight_at() stretches them, or if
     * they have no data, zeros. */
    uint8_t *weights;
    struct sc_plane cells;
};
cudaError_t sc_launch_luma(const struct sc_luma_job *job, cudaStream_t stream);

struct sc_reduce_part {
    struct sc_byte_source source;
    struct sc_plane target;
};

struct sc_reduce_job {
    struct sc_reduce_part parts[SC_MAX_REDUCTIONS];
    int count;
    int width, height; /* the most that any target has */
};
cudaError_t sc_launch_reduce(const struct sc_reduce_job *job, cudaStream_t stream);

/* The gradient of the whole luma, summed into the table that the CPU's search starts from. */
struct sc_costs_job {
    struct sc_plane luma;
    uint8_t *weights; /* laid out like the luma; only if the rules have them */
    struct sc_seam_rules rules;
    int split;       /* the first band whose costs run up from the bottom */
    uint16_t *costs; /* luma.stride of them for each band */
    int32_t *biases; /* one for each band */
};
cudaError_t sc_launch_costs(const struct sc_costs_job *job, cudaStream_t stream);

/* Finds a frame's seams, consuming its planes. */
struct sc_search_job {
    struct sc_plane luma;
    uint8_t *weights; /* laid out like the luma; only if the rules have them */
    struct sc_seam_rules rules;
    int32_t *costs; /* luma.stride of them for each band */
    struct sc_order order;
    /* These start at 0, and each launch brings them up to date. */
    int found; /* seams */
    int left;  /* the column of the planes in which the picture now starts */
};
/* Gives each of `count` jobs a block and a time slice of a few milliseconds, in which it finds at
 * least one more seam. The jobs themselves are in pinned memory. */
cudaError_t sc_launch_searches(struct sc_search_job *jobs, int count, cudaStream_t stream);

/* A selection with an index, so that any thread can find the nth pixel that stays. */
struct sc_indexed_selection {
    struct sc_selection bits;
    int32_t *ranks; /* for each row, how many stay before each word, and then a spare */
};

SC_ANYWHERE int32_t *sc_selection_ranks(const struct sc_indexed_selection *selection, int y)
{
    return selection->ranks +
           (ptrdiff_t)y * (sc_selection_row_words(selection->bits.source_width) + 1);
}

struct sc_replay_job {
    struct sc_order order;
    struct sc_indexed_selection selection;
};
cudaError_t sc_launch_replay(const struct sc_replay_job *job, cudaStream_t stream);

/* The channels of a pass. The planes are upright, and none is larger than the first. */
struct sc_channels {
    struct sc_plane source[4], target[4];
    int count;
    enum sc_axis axis;
    int depth;
};

struct sc_select_job {
    struct sc_channels channels;
    struct sc_indexed_selection selection;
};
cudaError_t sc_launch_select(const struct sc_select_job *job, cudaStream_t stream);

struct sc_blend_job {
    struct sc_channels channels;
    struct sc_tap_table full, chroma;
};
cudaError_t sc_launch_blend(const struct sc_blend_job *job, cudaStream_t stream);

struct sc_filter_job {
    struct sc_channels channels;
    struct sc_mesh mesh;
};
cudaError_t sc_launch_filter(const struct sc_filter_job *job, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
