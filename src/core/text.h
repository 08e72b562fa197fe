/* Finds lines of writing, which an uneven squeeze makes unreadable. */
#ifndef SC_CORE_TEXT_H
#define SC_CORE_TEXT_H

#include "core/sketch.h"

/* `ink` is a reduction of SC_REDUCE_INK with SC_CELL_PIXELS rows to a cell. */
void sc_claim_text(struct sc_sketch *sketch, const struct sc_plane *ink);

#endif
