/* Plans the frames of a video so that the carving holds still. The plans depend only on the frames
 * and their times, never on when threads finish. */
#ifndef SC_CORE_PLAN_TEMPORAL_H
#define SC_CORE_PLAN_TEMPORAL_H

#include "core/analyse/analysis.h"
#include "core/render/warp.h"

#define SC_MAX_FRAMES_AHEAD 240

struct sc_temporal_state;

/* How many frames of this shape it may look at to plan one, if so many copies of each are held. */
int sc_temporal_depth(const sc_picture *shape, int copies);

/* At most `capacity` frames will have been added and not finished with. NULL if out of memory. */
struct sc_temporal_state *sc_temporal_create(const struct sc_context *context, int capacity);
void sc_temporal_destroy(struct sc_temporal_state *temporal);

/* Adds the next frame. Returns its analysis, with has_constraints set, for the caller to complete.
 */
struct sc_analysis *sc_temporal_add(struct sc_temporal_state *temporal, int64_t time_us);

/* Planning frame `number` needs the analyses of all frames before the one returned. If that is
 * more than have been added, it needs more frames unless there are none. */
int64_t sc_temporal_horizon(const struct sc_temporal_state *temporal, int64_t number);

/* Plans the next frame in turn, for each size. */
int sc_temporal_plan(struct sc_temporal_state *temporal, struct sc_worker *worker,
                     struct sc_plan *plans);

#endif
