/* Turns an order into a selection, and a selection into pixels. Both return SC_OK or SC_ENOMEM. */
#ifndef SC_CPU_APPLY_H
#define SC_CPU_APPLY_H

#include "cpu/strips.h"

/* Sets the bits of the selection that removes all the seams of `order`. */
int sc_replay_order(struct sc_cpu_scratch *scratch, const struct sc_order *order,
                    const struct sc_selection *selection);

int sc_apply_selection(struct sc_cpu_scratch *scratch, const struct sc_pass *pass,
                       const struct sc_selection *selection);

#endif
