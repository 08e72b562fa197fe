/* Applies a mesh. */
#ifndef SC_CPU_RESAMPLE_H
#define SC_CPU_RESAMPLE_H

#include "cpu/strips.h"

/* `memory` is for the filter's weights. Returns SC_OK or SC_ENOMEM. */
int sc_apply_mesh(struct sc_cpu_scratch *scratch, struct sc_buffer *memory,
                  const struct sc_pass *pass, const struct sc_mesh *mesh);

#endif
