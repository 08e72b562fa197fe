/* Averages a picture down to small planes. */
#ifndef SC_CPU_REDUCE_H
#define SC_CPU_REDUCE_H

#include "cpu/strips.h"

/* Returns SC_OK or SC_ENOMEM. */
int sc_reduce(struct sc_cpu_scratch *scratch, const sc_picture *source,
              const struct sc_reduction *reduction);

#endif
