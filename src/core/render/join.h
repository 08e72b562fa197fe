/* Hides the step in colour that is left where a wide region was removed. */
#ifndef SC_CORE_RENDER_JOIN_H
#define SC_CORE_RENDER_JOIN_H

#include "core/render/geometry.h"

/* `picture` is what `removal` left. `is_locked` has a byte for each position along its axis, set
 * where it must stay as it is. Returns false if out of memory. */
bool sc_blend_joins(const sc_picture *picture, const struct sc_step *removal,
                    const uint8_t *is_locked, struct sc_buffer *memory);

#endif
