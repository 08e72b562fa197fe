/* A frame's findings as bytes, in the format of docs/maps.md. */
#ifndef SC_CORE_SAVED_MAP_H
#define SC_CORE_SAVED_MAP_H

#include "core/context.h"
#include "core/findings.h"

/* What a map says beside its findings. */
struct sc_map_heading {
    int width, height;
    int64_t time_us;
    int frames_ahead;
    enum sc_look look;
    enum sc_energy energy;
    enum sc_faces faces;
    enum sc_temporal temporal;
    int rigidity, amount;
};

/* Returns bytes for the caller to free(), or NULL if out of memory. */
void *sc_write_map(size_t *size, const struct sc_map_heading *heading,
                   const struct sc_findings *findings);

/* Checks a map, and that it is for the stream's frames. A failure is logged. sc_findings_clear() is
 * due whatever this returns. */
int sc_read_map(struct sc_context *context, struct sc_map_heading *heading,
                struct sc_findings *findings, const void *bytes, size_t size);

/* Makes the size and the checksum in a map's header true. */
void sc_seal_map(void *bytes, size_t size);

#endif
