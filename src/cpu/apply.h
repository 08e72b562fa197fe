/* From an order to a map, and from a map to pixels. Both return SC_OK or SC_ENOMEM. */
#ifndef SC_CPU_APPLY_H
#define SC_CPU_APPLY_H

#include "core/map.h"
#include "cpu/strips.h"

/* Sets the bits of the map that removes all the seams of `order`. */
int sc_replay_order(struct sc_workshop *workshop, const struct sc_order *order,
                    const struct sc_map *map);

int sc_apply_map(struct sc_workshop *workshop, const sc_picture *target, const sc_picture *source,
                 enum sc_axis axis, const struct sc_map *map);

#endif
