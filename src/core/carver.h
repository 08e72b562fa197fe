/* Takes whole frames through a backend's stages, from any number of threads. */
#ifndef SC_CORE_CARVER_H
#define SC_CORE_CARVER_H

#include "core/backend.h"

struct sc_carver;

int sc_carver_open(struct sc_carver **out, struct sc_context *context,
                   const struct sc_backend *backend);
void sc_carver_close(struct sc_carver *carver);

/* On success the caller owns *out. Times are added to `stats`. */
int sc_carver_run(struct sc_carver *carver, sc_picture **out, const sc_picture *source,
                  sc_stats *stats);

#endif
