/* Plans the frames of a video so that the carving holds still. The plans depend only on the frames
 * and their times, never on when threads finish. */
#ifndef SC_CORE_STEADY_H
#define SC_CORE_STEADY_H

#include "core/sketch.h"
#include "core/warp.h"

#define SC_MOST_FRAMES_AHEAD 240

struct sc_steady;

/* How many frames of this shape it may look at to plan one, if so many copies of each are held. */
int sc_steady_depth(const sc_picture *shape, int copies);

/* At most `capacity` frames will have been added and not finished with. NULL if out of memory. */
struct sc_steady *sc_steady_create(const struct sc_context *context, int capacity);
void sc_steady_destroy(struct sc_steady *steady);

/* Adds the next frame. Returns its sketch, with has_claims set, for the caller to complete. */
struct sc_sketch *sc_steady_add(struct sc_steady *steady, int64_t time_us);

/* Planning frame `number` needs the sketches of all frames before the one returned. If that is
 * more than have been added, it needs more frames unless there are none. */
int64_t sc_steady_horizon(const struct sc_steady *steady, int64_t number);

/* Plans the next frame in turn, for each size. */
int sc_steady_plan(struct sc_steady *steady, struct sc_worker *worker, struct sc_plan *plans);

#endif
