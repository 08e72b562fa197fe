/* The result of a search: which seam takes each pixel. Its first n seams narrow a picture by n. */
#ifndef SC_CORE_ORDER_H
#define SC_CORE_ORDER_H

#include "core/common.h"
#include "seamcarve.h"

/* Rows are searched and recorded in bands. A seam moves at most this many columns in a band, so
 * all that can reach one of its pixels fits in 32 lanes. */
#define SC_BAND_ROWS 15

/* What a seam pays for. */
struct sc_seam_rules {
    enum sc_energy energy;
    bool weighted;    /* each pixel has an extra cost, from 0 to 255 */
    int step_penalty; /* for each diagonal step, up to 255; only if weighted */
};

/* A seam's way through one band, in the columns of the picture that earlier seams left. */
struct sc_piece {
    int32_t column; /* in the band's last row */
    /* Two bits a row, the last row's lowest: 1 + the step from that row to the one above. */
    uint32_t steps;
};

struct sc_order {
    int width, height, seams;
    struct sc_piece *pieces; /* borrowed; seam after seam, each from the top band down */
};

static inline int sc_band_count(int height)
{
    return sc_div_up(height, SC_BAND_ROWS);
}

static inline int sc_band_rows(int height, int band)
{
    return sc_min(SC_BAND_ROWS, height - band * SC_BAND_ROWS);
}

static inline size_t sc_order_size(int height, int seams)
{
    return (size_t)sc_band_count(height) * (size_t)seams * sizeof(struct sc_piece);
}

static inline struct sc_piece *sc_order_seam(const struct sc_order *order, int seam)
{
    return order->pieces + (size_t)seam * (size_t)sc_band_count(order->height);
}

/* Moves a piece up one row. */
static inline void sc_piece_climb(struct sc_piece *piece)
{
    piece->column += (int)(piece->steps & 3) - 1;
    piece->steps >>= 2;
}

/* Fills `columns` with the source column of each seam's pixel in row y, and then with those that
 * stay: order->width in all. It is plain and slow, for small grids and for views. */
void sc_order_row(const struct sc_order *order, int y, int32_t *columns);

#endif
