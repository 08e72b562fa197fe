/* The CPU's search, from a pass's luma to its selection, for every backend that searches on the
 * CPU. Failures are logged. */
#ifndef SC_CPU_FINDER_H
#define SC_CPU_FINDER_H

#include "cpu/search.h"
#include "cpu/strips.h"

struct sc_finder {
    struct sc_cpu_scratch scratch;
    struct sc_search search;
    struct sc_order order;
    struct sc_buffer order_memory, selection_memory;
    sc_stats times; /* the search and the selection add theirs */
};

/* `finder` is zeroed, or has served another stream. */
void sc_finder_init(struct sc_finder *finder, struct sc_context *context);
void sc_finder_free(struct sc_finder *finder);

/* Call these in order. After sc_finder_begin(), the caller fills finder->search.luma, and either
 * fills the weights too or calls sc_finder_weigh(). */
int sc_finder_begin(struct sc_finder *finder, const struct sc_pass *pass);
int sc_finder_weigh(struct sc_finder *finder, const struct sc_pass *pass);
int sc_finder_search(struct sc_finder *finder, const struct sc_pass *pass);
int sc_finder_selection(struct sc_finder *finder, const struct sc_pass *pass,
                        struct sc_selection *selection);

int sc_finder_no_memory(struct sc_finder *finder, const sc_picture *source);

#endif
