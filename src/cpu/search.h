/* Finds seam after seam in a luma plane, redoing only what each removal can have changed. */
#ifndef SC_CPU_SEARCH_H
#define SC_CPU_SEARCH_H

#include "core/util/buffer.h"
#include "cpu/kernels.h"

/* Zero it before the first use; it keeps its memory from one plane to the next. */
struct sc_search {
    /* For the caller to fill, the weights only if it asked for them. The search consumes them. */
    struct sc_plane luma, weights;

    const struct sc_kernels *kernels;
    const struct sc_search_kernels *active;
    struct sc_buffer memory;
    int variant;
    int width, band_count;
    struct sc_search_band *bands;
    uint8_t *zero_costs; /* a row of them above the picture makes row 0 like any other */
    size_t costs_stride;
    int cost_size;
    bool stale;      /* the costs must be computed from nothing */
    int full_passes; /* how often they have been */
};

/* Prepares for a new plane. Returns SC_OK or SC_ENOMEM. */
int sc_search_begin(struct sc_search *search, const struct sc_kernels *kernels, int width,
                    int height, struct sc_seam_rules rules);

/* Spares a search that is not masked its first pass, once its planes are filled. `costs` has each
 * band's last row, one after the other. They are saturating sums that go on from the band above,
 * less the band's bias: whatever its cheapest has above SC_COST_HEADROOM. */
void sc_search_set_costs(struct sc_search *search, const uint16_t *costs, const int32_t *biases);

/* Finds the cheapest seam, writes its piece for each band to `seam`, and removes it. At least two
 * columns must be left. Returns false if walls leave no way through. */
bool sc_search_take_seam(struct sc_search *search, struct sc_piece *seam);

void sc_search_free(struct sc_search *search);

/* The steps of sc_search_take_seam(), for threads that share them. While the costs are not stale:
 * trace from the last band to the first, lower the width, and then close the gap in each band and
 * update it, from the first to the last. The gradient needs the next band's gap closed too. */

#define SC_NO_COLUMN (-1)

/* Follows the seam up through some bands, from `x` unless they are the last. Returns the column to
 * go on from, or SC_NO_COLUMN if the costs cannot tell. */
int sc_search_trace(const struct sc_search *search, struct sc_piece *seam, struct sc_span bands,
                    int x);
void sc_search_close_gap(const struct sc_search *search, int band, struct sc_piece piece);
/* `changed` carries, from each band to the next, the columns whose costs have changed. */
void sc_search_update(struct sc_search *search, const struct sc_piece *seam, int band,
                      struct sc_span *changed);
void sc_search_prefetch(const struct sc_search *search, int band, struct sc_span columns);

#endif
