/* The inner loops of the CPU backend. The C versions define the results; the others match them. */
#ifndef SC_CPU_KERNELS_H
#define SC_CPU_KERNELS_H

#include "core/backend/convolution.h"
#include "core/backend/mesh.h"
#include "core/backend/pass.h"
#include "core/backend/reduction.h"
#include "core/util/buffer.h"

/* Every 64-bit ARM has NEON, but the kernels take lanes to be little-endian. */
#if defined(__AARCH64EL__) && defined(__ARM_NEON)
#define SC_HAVE_NEON
#endif

/* Rows that the search owns may be read and overwritten this many bytes past either end, and so
 * may the end of any row marked "padded" below. */
#define SC_ROW_PADDING 128

#define SC_SATURATED UINT16_MAX
/* 32-bit sums saturate here, so that two of them and a step's cost still fit. */
#define SC_IMPASSABLE (INT32_MAX / 2 - 1024)

/* In a masked search, these weights mark pixels that no seam may take, and that seams should. */
#define SC_WEIGHT_WALL 255
#define SC_WEIGHT_MARKED 254

/* An unmarked pixel's penalty is the most that cannot overflow beside a row's other costs. */
static inline int sc_unmarked_cost(int height)
{
    return SC_IMPASSABLE / height - 1024;
}

/* Columns first <= x < end. */
struct sc_span {
    int first, end;
};

/* One band of the search. Luma rows repeat their edge pixel at -1 and at `width`. */
struct sc_band {
    uint8_t *luma; /* its first row, which moves right as gaps are closed from the left */
    ptrdiff_t stride;
    const uint8_t *above, *below; /* the rows beside the band, clamped to the picture */
    int rows, width;
    /* For the weighted kernels: an extra cost for each pixel, in a plane this many bytes after the
     * luma, and one for each diagonal step. */
    ptrdiff_t weights_offset;
    int step_penalty;
    int unmarked_cost; /* for the masked kernels: what any pixel that is not marked adds */
    /* Going down, a cost is that of the cheapest way from the top to a pixel, and a band leads from
     * the row above it to its last. Going up, it is that of the way from below a pixel to the
     * bottom, and a band leads from its last row to the one above it. */
    const void *start_costs;
    void *costs; /* less `bias` */
    int bias;    /* the subtraction stops at 0 */
    /* Pixels to fetch meanwhile, or NULL: SC_FETCHES in each row, `ahead_step` apart. */
    const uint8_t *ahead;
    ptrdiff_t ahead_step;
};

#define SC_FETCHES 8
#define SC_WAY_MARGIN 96

/* The columns that a seam can reach from `columns` within one band. */
static inline struct sc_span sc_reach_of(const struct sc_band *band, struct sc_span columns)
{
    return (struct sc_span){sc_max(columns.first - band->rows, 0),
                            sc_min(columns.end + band->rows, band->width)};
}

/* The least of some sums, and a span from the first to the last that are equal to it. */
struct sc_minimum {
    int cost;
    struct sc_span columns;
};

/* What one row of a band's costs is made from, each from the same column. */
struct sc_rows {
    const uint8_t *up, *luma, *down, *weights;
};

/* The flags whose sum is the index of a variant of the search. */
enum { SC_SEARCH_GRADIENT = 1, SC_SEARCH_WEIGHTED = 2, SC_SEARCH_VARIANTS = 4 };
#define SC_FOR_EACH_SEARCH_VARIANT(DO) DO(0) DO(1) DO(2) DO(3)
/* A weighted search in 32 bits may also be masked. */
enum { SC_SEARCH_MASKED = 4, SC_WIDE_VARIANTS = 8 };
#define SC_FOR_EACH_WIDE_VARIANT(DO) SC_FOR_EACH_SEARCH_VARIANT(DO) DO(6) DO(7)

/* The step up that the cheapest seam takes from each pixel of a tile: -1, 0 or 1. */
struct sc_moves {
    _Alignas(SC_ALIGN) int8_t steps[SC_BAND_ROWS * 64];
    int first, count; /* the tile's columns */
};

/* Traces a seam up through a band from its recorded moves, as the `trace` kernel would. */
SC_INLINE int sc_follow_moves(const struct sc_moves *moves, int rows, struct sc_piece *piece)
{
    ptrdiff_t lane = piece->column - moves->first;
    const int8_t *row = moves->steps + (ptrdiff_t)rows * moves->count;
    uint32_t steps = 0;
#pragma GCC unroll 15
    for (int i = 0; i < SC_BAND_ROWS && i < rows; i++) {
        row -= moves->count;
        steps += (uint32_t)(row[lane] + 1) << 2 * i;
        lane += row[lane];
    }
    piece->steps = steps;
    return moves->first + (int)lane;
}

enum sc_direction { SC_DOWN, SC_UP };

/* For one variant and one size of cost. 16-bit sums stop at SC_SATURATED. */
struct sc_search_kernels {
    /* Recomputes band->costs in at least `columns`, and returns a span around all that changed.
     * Costs outside `columns` must be right already. Indexed by direction. */
    struct sc_span (*update[2])(const struct sc_band *band, struct sc_span columns);
    /* Computes band->costs, going down, for the columns that some seams can `reach`, and records
     * the moves, which saves a trace. Only ways that stay in those columns need count. It may write
     * SC_WAY_MARGIN cells to either side. It is NULL, or returns false, where it cannot. */
    bool (*spread)(const struct sc_band *band, struct sc_span reach, struct sc_moves *moves);
    /* Follows the cheapest seam up from piece->column: fills in the steps, and returns its
     * column in the row above the band. The band's costs go down. */
    int (*trace)(const struct sc_band *band, struct sc_piece *piece);
    /* Finds the minimum of the sums of two rows of costs. */
    struct sc_minimum (*meet)(const void *down, const void *up, struct sc_span columns);
};

struct sc_kernels {
    struct sc_search_kernels search[SC_SEARCH_VARIANTS]; /* with 16-bit costs */
    struct sc_search_kernels wide_search[SC_WIDE_VARIANTS];
    /* Closes the gap that `piece` leaves in `rows` rows of `width` cells, by moving what is left
     * of it one cell right, or what is right of it one cell left. The cell past the end moves too.
     */
    void (*close_gap)(uint8_t *first_row, ptrdiff_t stride, int rows, int width, int cell_size,
                      struct sc_piece piece, bool from_left);
    /* Clears the bits of the pixels that the seams of `order` take from one band. `kept` is its
     * first row. `scratch` is aligned and has sc_replay_scratch_size() bytes. */
    void (*replay)(uint64_t *kept, const struct sc_order *order, int band, void *scratch);
    /* Copies the pixels whose bit is set to the padded `target`. Indexed by the size of a pixel. */
    void (*select[9])(uint8_t *target, const uint8_t *source, const uint64_t *kept, int width);
    /* Makes column x of `source` row x of `target`. Indexed by the size of a pixel. */
    void (*transpose[9])(const struct sc_plane *target, const struct sc_plane *source);

    /* One row of the top 8 bits of a channel, or with SC_REDUCE_LUMA of the luma. */
    void (*top_bits)(uint8_t *bytes, const sc_picture *picture, int channel, int y);
    void (*add_row)(uint16_t *sums, const uint8_t *bytes, int width);
    /* Sums `rows` rows of `count` samples by weights of SC_TAP_BITS, and clips the result to
     * `most`. Indexed by depth > 8. */
    void (*blend[2])(void *target, const uint8_t *first_row, ptrdiff_t stride,
                     const int16_t *weights, int rows, int count, int most);
    /* Repeats each of `count` chroma samples 1 << shift times. Indexed by depth > 8. */
    void (*spread[2])(void *target, const void *source, int count, int shift);
    /* Makes `count` chroma samples, each the mean of 1 << shift_x in each of 1 << shift_y rows. */
    void (*gather[2])(void *target, const void *const *rows, int count, int shift_x, int shift_y);

    struct sc_analysis_kernels analysis;
};

/* `level` must be supported, and not SC_SIMD_AUTO. */
void sc_kernels_init(struct sc_kernels *kernels, enum sc_simd level);

/* Each of these overrides the entries that it has better versions of. */
void sc_search_kernels_init_c(struct sc_kernels *kernels);
void sc_search_kernels_init_avx2(struct sc_kernels *kernels);
void sc_search_kernels_init_avx512(struct sc_kernels *kernels);
void sc_search_kernels_init_neon(struct sc_kernels *kernels);
void sc_wide_kernels_init_avx2(struct sc_kernels *kernels);
void sc_wide_kernels_init_avx512(struct sc_kernels *kernels);
void sc_pixel_kernels_init_c(struct sc_kernels *kernels);
void sc_pixel_kernels_init_avx2(struct sc_kernels *kernels);
void sc_pixel_kernels_init_avx512(struct sc_kernels *kernels);
void sc_pixel_kernels_init_neon(struct sc_kernels *kernels);

sc_convolve sc_convolve_c, sc_convolve_avx2, sc_convolve_avx512, sc_convolve_neon;

/* The vector kernels fall back on these for pictures that are too narrow or too wide. */
extern const struct sc_search_kernels sc_search_kernels_c[SC_SEARCH_VARIANTS];
void sc_replay_c(uint64_t *kept, const struct sc_order *order, int band, void *scratch);
/* This version needs a fast pdep instruction. */
void sc_replay_avx2(uint64_t *kept, const struct sc_order *order, int band, void *scratch);

/* A replay lists the pixels that are left in each run of 64 columns, with room to shift them, and
 * counts them. */
#define SC_REPLAY_LIST_SIZE 128

static inline size_t sc_replay_scratch_size(int width)
{
    size_t runs = sc_round_up((size_t)sc_div_up(width, 64) + 1, 32);
    return SC_BAND_ROWS * runs * (SC_REPLAY_LIST_SIZE + sizeof(int32_t));
}

#endif
