/* Keeps a video's analyses in order, and finds cuts and motion in them. The results depend only on
 * the frames and their times, never on when threads finish. */
#ifndef SC_CORE_ANALYSE_TIMELINE_H
#define SC_CORE_ANALYSE_TIMELINE_H

#include "core/analyse/analysis.h"
#include "core/analyse/cast.h"

#define SC_MAX_FRAMES_AHEAD 240

/* One frame, and as much of the rest of its shot as is in view. */
struct sc_lookahead {
    const struct sc_analysis *frames[SC_MAX_FRAMES_AHEAD];
    int count;
    bool is_whole;              /* the shot ends with these */
    bool is_alone;              /* there is no other frame, as for a photo */
    int elapsed;                /* microseconds since the frame before */
    const struct sc_cast *cast; /* of the shot; a frame that is alone needs none */
};

static inline bool sc_ends_within(const struct sc_lookahead *ahead, int64_t time)
{
    return ahead->is_whole && ahead->frames[ahead->count - 1]->time - ahead->frames[0]->time < time;
}

struct sc_timeline;

/* How many frames a stream may hold in order to look ahead. */
int sc_frames_ahead(const struct sc_context *context);

/* At most `capacity` frames will have been added and not finished with. Release it with free(). */
struct sc_timeline *sc_timeline_create(const struct sc_context *context, int capacity);

/* Adds the next frame. Returns its analysis, with has_subject and has_constraints set, for the
 * caller to complete. */
struct sc_analysis *sc_timeline_add(struct sc_timeline *timeline, int64_t time_us);

/* Looking ahead from frame `number` needs the analyses of all frames before the one returned. If
 * that is more than have been added, it needs more frames unless there are none. */
int64_t sc_timeline_horizon(const struct sc_timeline *timeline, int64_t number);

/* Call this for each frame in turn. A dissolve or a wipe is found only once it is in view, so
 * frames that were ahead may turn out to be blank, or to belong to the next shot. */
void sc_timeline_look_ahead(struct sc_timeline *timeline, int64_t number, bool is_alone,
                            struct sc_lookahead *ahead);

#endif
