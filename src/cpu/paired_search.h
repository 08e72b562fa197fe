/* Two threads on one search. Tracing and updating are chains that only one can work on, so they
 * take turns, each in its own stretches of bands. While one has the turn, the other closes gaps and
 * fetches what it will need, and each core's cache holds only half of the picture. */
#ifndef SC_CPU_PAIRED_SEARCH_H
#define SC_CPU_PAIRED_SEARCH_H

#include <stdatomic.h>

#include "cpu/search.h"

struct sc_pair {
    /* The shared state: one cache line, written by whoever has the turn. */
    _Alignas(SC_ALIGN) _Atomic int64_t turn;
    struct sc_piece *seam; /* NULL sends the follower away */
    int column;
    struct sc_span changed;

    _Alignas(SC_ALIGN) _Atomic int64_t closed; /* the latest turn whose first band has no gap */

    _Alignas(SC_ALIGN) struct sc_search *search;
    int stretches;
    atomic_bool has_follower;

    /* The leader's own. */
    _Alignas(SC_ALIGN) int64_t first_turn;
    int64_t paired_at_ns, stalled_ns;
    bool is_dismissed;
};

void sc_pair_init(struct sc_pair *pair, struct sc_search *search);

/* As sc_search_take_seam(). It works alone until a follower comes, and again if that holds it up.
 */
bool sc_pair_take_seam(struct sc_pair *pair, struct sc_piece *seam);

/* Helps until it is dismissed. */
void sc_pair_follow(struct sc_pair *pair);

/* The leader calls this when it has taken its last seam. */
void sc_pair_dismiss(struct sc_pair *pair);

#endif
