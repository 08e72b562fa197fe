/* The inner loops of the CPU backend. The C versions define the results; the others match them. */
#ifndef SC_CPU_KERNELS_H
#define SC_CPU_KERNELS_H

#include "core/backend/backend.h"
#include "core/backend/order.h"
#include "core/picture.h"

/* Every 64-bit ARM has NEON, but the kernels take lanes to be little-endian. */
#if defined(__AARCH64EL__) && defined(__ARM_NEON)
#define SC_HAVE_NEON
#endif

/* Rows that the search owns may be read and overwritten this many bytes past either end, and so
 * may the end of any row marked "padded" below. */
#define SC_ROW_PADDING 128

#define SC_SATURATED UINT16_MAX
/* Where 32-bit sums stop. Two of them and a step's cost still fit. */
#define SC_IMPASSABLE (INT32_MAX / 2 - 1024)

/* In a masked search, these weights stand for pixels that no seam may take, and that seams should.
 */
#define SC_WEIGHT_WALL 255
#define SC_WEIGHT_MARKED 254

/* As much as the sums have room for, beside two differences, a weight and a step in each row. */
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
    const uint8_t *luma; /* its first row */
    ptrdiff_t stride;
    const uint8_t *above, *below; /* the rows beside the band, clamped to the picture */
    int rows, width;
    /* For the weighted kernels: an extra cost for each pixel, in a plane this many bytes after the
     * luma, and one for each diagonal step. */
    ptrdiff_t weights_offset;
    int step_penalty;
    int unmarked_cost;       /* for the masked kernels: what any pixel that is not marked adds */
    const void *costs_above; /* the cheapest seam to each pixel of the row above */
    void *costs;             /* the same for the band's last row, less `bias` */
    int bias;                /* the subtraction stops at 0 */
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

/* For one variant and one size of cost. 16-bit sums stop at SC_SATURATED. */
struct sc_search_kernels {
    /* Recomputes band->costs in at least `columns`, and returns a span around all that changed.
     * Costs outside `columns` must be right already. */
    struct sc_span (*update)(const struct sc_band *band, struct sc_span columns);
    /* Follows the cheapest seam up from piece->column: fills in the steps, and returns its
     * column in the row above the band. */
    int (*trace)(const struct sc_band *band, struct sc_piece *piece);
};

struct sc_kernels {
    struct sc_search_kernels search[SC_SEARCH_VARIANTS]; /* with 16-bit costs */
    struct sc_search_kernels wide_search[SC_WIDE_VARIANTS];
    /* The leftmost minimum. */
    int (*cheapest)(const uint16_t *costs, int width);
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

    /* One row of the 8-bit luma that the search sees. */
    void (*luma)(uint8_t *luma, const sc_picture *picture, int y);
    /* The top 8 bits of one row of a channel. */
    void (*top_bits)(uint8_t *bytes, const sc_picture *picture, int channel, int y);
    /* One row of SC_REDUCE_INK. */
    void (*ink)(uint8_t *ink, const uint8_t *luma, int width, uint8_t contrast);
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

sc_cascade_match sc_cascade_match_c, sc_cascade_match_avx2, sc_cascade_match_neon;
sc_convolve sc_convolve_c, sc_convolve_avx2, sc_convolve_neon;

/* What the vector kernels fall back on for pictures that are too narrow or too wide for them. */
extern const struct sc_search_kernels sc_search_kernels_c[SC_SEARCH_VARIANTS];
void sc_replay_c(uint64_t *kept, const struct sc_order *order, int band, void *scratch);

/* A replay lists the pixels that are left in each run of 64 columns, with room to shift them, and
 * counts them. */
#define SC_REPLAY_LIST_SIZE 128

static inline size_t sc_replay_scratch_size(int width)
{
    size_t runs = sc_round_up((size_t)sc_div_up(width, 64) + 1, 32);
    return SC_BAND_ROWS * runs * (SC_REPLAY_LIST_SIZE + sizeof(int32_t));
}

#endif
