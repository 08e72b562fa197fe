/* Two threads on one search: the leader has the upper half and the follower the lower. They wait
 * for each other a few times a seam, and each core's cache holds only its half of the picture. */
#ifndef SC_CPU_PAIRED_SEARCH_H
#define SC_CPU_PAIRED_SEARCH_H

#include <stdatomic.h>

#include "cpu/search.h"

struct sc_pair {
    /* The leader writes this cache line, and the follower the next. */
    _Alignas(SC_ALIGN) _Atomic int64_t leader_at;
    struct sc_piece *seam; /* NULL sends the follower away */
    struct sc_span middle;
    bool is_sure; /* neither half's trace can fail */
    bool is_traced;

    _Alignas(SC_ALIGN) _Atomic int64_t follower_at;
    _Atomic int64_t followers;      /* 0 or 1 */
    atomic_bool is_lower_unclaimed; /* its first pass goes to whoever is free first */

    _Alignas(SC_ALIGN) struct sc_search *search;

    /* The leader's own. */
    _Alignas(SC_ALIGN) int64_t seam_start;
    int64_t paired_at_ns, stalled_ns;
    int wins; /* in how many more seams it has finished before the follower than after */
    bool needs_first_pass, is_dismissed;
};

/* The search's planes must be filled. */
void sc_pair_init(struct sc_pair *pair, struct sc_search *search);

/* As sc_search_take_seam(). It works alone until a follower comes, and again if it stalls. */
bool sc_pair_take_seam(struct sc_pair *pair, struct sc_piece *seam);

/* Helps until it is dismissed. */
void sc_pair_follow(struct sc_pair *pair);

/* The leader calls this when it has taken its last seam. */
void sc_pair_dismiss(struct sc_pair *pair);

#endif
