/* Reads and writes a frame's records in the map format of docs/maps.md. */
#ifndef SC_CORE_SAVED_MAP_H
#define SC_CORE_SAVED_MAP_H

#include "core/analyse/saved_analysis.h"
#include "core/context.h"

/* As in a map's header. The bytes hold the enums and percentages of sc_params. */
struct sc_map_settings {
    int32_t width, height;
    int64_t time_us;
    uint8_t look, energy, faces, temporal, rigidity, amount, frames_ahead, method;
};

/* Returns bytes for the caller to free(), or NULL if out of memory. */
void *sc_write_map(size_t *size, const struct sc_context *context,
                   const struct sc_saved_analysis *saved, int64_t time_us, bool is_only_frame);

/* Checks a map, and that it is for the stream's frames. A failure is logged.
 * sc_saved_analysis_clear() is due whatever this returns. */
int sc_read_map(struct sc_context *context, struct sc_map_settings *settings,
                struct sc_saved_analysis *saved, const void *bytes, size_t size);

/* How many of a fill, a pinch and a removal by seams the records hold. A valid map has 0 or 1. */
int sc_count_removals(const struct sc_saved_analysis *saved, const sc_picture *shape);

/* Writes the size and the checksum into a map's header. */
void sc_seal_map(void *bytes, size_t size);

#endif
