#include "core/analyse/timeline.h"

#include "core/analyse/motion.h"

#define LOOKAHEAD (4 * SC_SECOND)
#define MIN_FRAMES_AHEAD 4
/* Frames that are held cost memory, and the time to fault it in. The larger sum is spent only if
 * the smaller would hold too few to follow a subject. */
#define USUAL_BYTES_AHEAD ((size_t)192 << 20)
#define MAX_BYTES_AHEAD ((size_t)400 << 20)
#define ENOUGH_FRAMES_AHEAD 32
#define BETWEEN_CONSTRAINTS (SC_SECOND / 2)
/* For times that stand still or run backwards. */
#define USUAL_FRAME (SC_SECOND / 30)

struct sc_timeline {
    const struct sc_context *context;
    int capacity;
    int64_t added, followed; /* counts of frames */
    int64_t given_time, constraints_due;
    struct sc_analysis frames[];
};

static struct sc_analysis *frame_at(const struct sc_timeline *timeline, int64_t number)
{
    return (struct sc_analysis *)&timeline->frames[number % timeline->capacity];
}

int sc_frames_ahead(const sc_picture *shape, int copies)
{
    sc_picture frame = *shape;
    size_t size = sc_picture_lay_out(&frame, NULL) * (size_t)copies;
    int scarce = sc_clamp((int)(MAX_BYTES_AHEAD / size), MIN_FRAMES_AHEAD, ENOUGH_FRAMES_AHEAD);
    return sc_clamp((int)(USUAL_BYTES_AHEAD / size), scarce, SC_MAX_FRAMES_AHEAD);
}

struct sc_timeline *sc_timeline_create(const struct sc_context *context, int capacity)
{
    /* One more, for the frame before. Pages that a photo does not reach are never touched. */
    capacity++;
    struct sc_timeline *timeline =
        malloc(sizeof *timeline + (size_t)capacity * sizeof *timeline->frames);
    if (timeline)
        *timeline = (struct sc_timeline){.context = context, .capacity = capacity};
    return timeline;
}

struct sc_analysis *sc_timeline_add(struct sc_timeline *timeline, int64_t time_us)
{
    struct sc_analysis *frame = frame_at(timeline, timeline->added);
    frame->time = 0;
    if (timeline->added) {
        uint64_t step = time_us > timeline->given_time
                            ? (uint64_t)time_us - (uint64_t)timeline->given_time
                            : USUAL_FRAME;
        frame->time = frame_at(timeline, timeline->added - 1)->time +
                      (step < SC_SECOND ? (int64_t)step : SC_SECOND);
    }
    timeline->given_time = time_us;
    timeline->added++;
    frame->has_constraints = frame->time >= timeline->constraints_due;
    if (frame->has_constraints)
        timeline->constraints_due = frame->time + BETWEEN_CONSTRAINTS;
    return frame;
}

int64_t sc_timeline_horizon(const struct sc_timeline *timeline, int64_t number)
{
    int64_t last_time = frame_at(timeline, number)->time + LOOKAHEAD;
    for (int64_t i = number; i < timeline->added; i++)
        if (frame_at(timeline, i)->time >= last_time ||
            i - number + 1 == timeline->context->frames_ahead)
            return i + 1;
    return timeline->added + 1;
}

void sc_timeline_look_ahead(struct sc_timeline *timeline, int64_t number,
                            struct sc_lookahead *ahead)
{
    int64_t horizon = sc_timeline_horizon(timeline, number), end = number;
    for (; timeline->followed < horizon && timeline->followed < timeline->added;
         timeline->followed++) {
        struct sc_analysis *frame = frame_at(timeline, timeline->followed);
        frame->change = timeline->followed
                            ? sc_follow_frame(frame, frame_at(timeline, timeline->followed - 1),
                                              timeline->context->detectors & SC_DETECT_SUBJECT)
                            : (struct sc_change){.is_cut = true};
    }
    ahead->count = 0;
    do
        ahead->frames[ahead->count++] = frame_at(timeline, end++);
    while (end < timeline->followed && !frame_at(timeline, end)->change.is_cut);
    ahead->is_whole = end < horizon;
    ahead->elapsed =
        number ? (int)(ahead->frames[0]->time - frame_at(timeline, number - 1)->time) : 0;
}
