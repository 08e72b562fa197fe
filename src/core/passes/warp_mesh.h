/* Turns a warp into the mesh that a backend applies. */
#ifndef SC_CORE_PASSES_WARP_MESH_H
#define SC_CORE_PASSES_WARP_MESH_H

#include "core/passes/draft.h"

/* These are applied to a warp in this order, as it becomes a mesh. */
struct sc_finish {
    const struct sc_record *locks; /* moved by whole pixels and not resized; or NULL */
    int ramp;                      /* 0 to SC_RAMP_FULL; less is nearer to no change */
    int width;                     /* it is all scaled evenly to this */
};

static inline int sc_ramped(int from, int to, int ramp)
{
    return from + (int)((int64_t)(to - from) * ramp / SC_RAMP_FULL);
}

/* Whether the rest of a window, from pixel `first` to before `end`, can take up the whole change to
 * `width`. The window holds every lock. */
bool sc_locks_have_room_in(const struct sc_record *locks, int first, int end, int width);

static inline bool sc_locks_have_room(const struct sc_record *locks, int width)
{
    return sc_locks_have_room_in(locks, 0, locks->key.length, width);
}

/* Whether a warp already shows every lock at its own size, to within one of the planner's bins. */
bool sc_warp_spares_locks(const struct sc_warp *warp, const struct sc_record *locks);

/* Moves a warp's window onto whole pixels and over every lock, and widens it if need be. */
void sc_frame_locks(struct sc_warp *warp, const struct sc_record *locks);

/* Adds the steps for a warp, unless nothing would change. Locks must be framed, and have room. */
int sc_draft_warp(struct sc_draft *draft, enum sc_axis axis, const struct sc_warp *warp,
                  struct sc_finish finish);

/* Likewise, for an even warp from the axis's present length to `length`. */
int sc_draft_scale(struct sc_draft *draft, enum sc_axis axis, int length, struct sc_finish finish);

#endif
