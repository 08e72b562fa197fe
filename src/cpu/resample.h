/* Applies a mesh. */
#ifndef SC_CPU_RESAMPLE_H
#define SC_CPU_RESAMPLE_H

#include "core/backend/mesh.h"
#include "cpu/strips.h"

/* `memory` is for the filter's weights. Returns SC_OK or SC_ENOMEM. */
int sc_apply_mesh(struct sc_cpu_scratch *scratch, struct sc_buffer *memory,
                  const sc_picture *target, const sc_picture *source, enum sc_axis axis,
                  const struct sc_mesh *mesh);

#endif
