/* From a warp to the mesh that a backend applies. */
#ifndef SC_CORE_RENDER_WARP_MESH_H
#define SC_CORE_RENDER_WARP_MESH_H

#include "core/analyse/saved_analysis.h"
#include "core/render/warp.h"
#include "core/util/buffer.h"

/* What is done to a warp on the way, in this order. */
struct sc_finish {
    const struct sc_record *locks; /* moved by whole pixels and not resized; or NULL */
    int ramp;                      /* 0 to SC_RAMP_FULL; less is nearer to no change */
    int width;                     /* it is all scaled evenly to this */
};

static inline int sc_ramped(int from, int to, int ramp)
{
    return from + (int)((int64_t)(to - from) * ramp / SC_RAMP_FULL);
}

/* Whether the rest of the axis can take up the whole change to `width`. */
bool sc_locks_have_room(const struct sc_record *locks, int width);

/* Makes the mesh for a picture of `height` rows in `memory`. Any locks must have room. Returns
 * SC_OK or SC_ENOMEM. */
int sc_mesh_from_warp(struct sc_mesh *mesh, struct sc_buffer *memory, const struct sc_warp *warp,
                      int height, struct sc_finish finish);

#endif
