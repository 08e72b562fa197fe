/* Finds the outlines of things that are in focus where most of the picture is smooth or blurred. */
#ifndef SC_CORE_OUTLINES_H
#define SC_CORE_OUTLINES_H

#include "core/sketch.h"

/* `miniature` has SC_CELL_PIXELS to a cell. The sketch's importance must be set. */
void sc_claim_outlines(struct sc_sketch *sketch, const struct sc_plane *miniature);

#endif
