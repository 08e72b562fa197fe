/* Fills a hole with shifted views of the same picture, and blends away the steps between them. It
 * runs on the CPU, in integers, whatever the backend. */
#ifndef SC_CORE_RENDER_FILL_H
#define SC_CORE_RENDER_FILL_H

#include "core/backend/shifted_cell.h"
#include "core/picture.h"

/* `target` is a copy of `source`, and changes up to half a cell beyond the hole. Each of the hole's
 * `count` cells has `side` pixels a side. It, and where it is copied from, start inside the
 * picture. Returns false if out of memory. */
bool sc_fill_hole(const sc_picture *target, const sc_picture *source,
                  const struct sc_shifted_cell *hole, int count, int side);

#endif
