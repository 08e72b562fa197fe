#include "core/analyse/timeline.h"

#include "core/analyse/continuity.h"
#include "core/analyse/motion.h"
#include "core/analyse/transitions.h"

#define LOOKAHEAD (3 * SC_SECOND)
#define MIN_FRAMES_AHEAD 4
/* Frames that are held cost memory, and the time to fault it in. */
#define MAX_BYTES_AHEAD ((size_t)400 << 20)
#define BETWEEN_SUBJECTS (SC_SECOND * 4 / 25)
#define LONGEST_FLASH (SC_SECOND / 3)
#define BETWEEN_CONSTRAINTS (SC_SECOND * 3 / 10)
/* This interval is used when timestamps stand still or run backwards. */
#define USUAL_FRAME (SC_SECOND / 30)

struct sc_timeline {
    const struct sc_context *context;
    int capacity;
    int64_t added, followed; /* counts of frames */
    int64_t given_time, subject_due, constraints_due;
    int recent_novelty;
    int64_t break_start;             /* the frame after `before_break`, or 0 */
    struct sc_analysis before_break; /* the last before a cut or a blank frame */
    struct sc_transitions transitions;
    struct sc_continuity continuity;
    struct sc_analysis frames[];
};

static struct sc_analysis *frame_at(const struct sc_timeline *timeline, int64_t number)
{
    return (struct sc_analysis *)&timeline->frames[number % timeline->capacity];
}

int sc_frames_ahead(const struct sc_context *context)
{
    sc_picture frame = context->shape;
    size_t size = sc_picture_lay_out(&frame, NULL) * (context->removed_seams ? 2 : 1);
    if (context->params.analyses_only || context->params.holds_lookahead)
        return SC_MAX_FRAMES_AHEAD;
    return sc_clamp((int)(MAX_BYTES_AHEAD / size), MIN_FRAMES_AHEAD, SC_MAX_FRAMES_AHEAD);
}

int sc_needs_foresight(const sc_picture *shape, int64_t interval_us)
{
    sc_picture frame = *shape;
    if (sc_shape_fault(shape))
        return false;
    int64_t held = (int64_t)(MAX_BYTES_AHEAD / sc_picture_lay_out(&frame, NULL));
    int seen = (int)(LOOKAHEAD / (interval_us > 0 ? interval_us : USUAL_FRAME)) + 2;
    seen = sc_min(seen, SC_MAX_FRAMES_AHEAD);
    return held < seen ? seen : 0;
}

struct sc_timeline *sc_timeline_create(const struct sc_context *context, int capacity)
{
    /* One extra slot keeps the previous frame. A photo never touches the pages of the others. */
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
    /* With no look-ahead, a cut needs its own subject at once. */
    frame->has_subject =
        frame->time >= timeline->subject_due || timeline->context->frames_ahead == 1;
    if (frame->has_subject)
        timeline->subject_due = frame->time + BETWEEN_SUBJECTS;
    frame->has_constraints = frame->time >= timeline->constraints_due && frame->has_subject;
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

/* A cut back to the picture of a moment ago was a flash. Frames before `oldest` are gone. */
static void ignore_flash(struct sc_timeline *timeline, int64_t oldest)
{
    int64_t number = timeline->followed;
    struct sc_analysis *frame = frame_at(timeline, number);
    if (!frame->change.is_cut && !frame->change.is_blank)
        return;
    if (!timeline->break_start || frame->time - timeline->before_break.time > LONGEST_FLASH) {
        timeline->before_break = *frame_at(timeline, number - 1);
        timeline->break_start = number;
    } else if (frame->change.is_cut && !sc_follow_frame(frame, &timeline->before_break).is_cut) {
        for (int64_t i = timeline->break_start > oldest ? timeline->break_start : oldest;
             i < number; i++)
            frame_at(timeline, i)->change = (struct sc_change){.is_blank = true};
        frame->change.is_cut = false;
        timeline->break_start = 0;
    }
}

/* Finds how the next frame differs from the one before it. */
static void follow_frame(struct sc_timeline *timeline, struct sc_analysis *frame, int64_t oldest)
{
    const struct sc_analysis *before = frame_at(timeline, timeline->followed - 1);
    struct sc_change *change = &frame->change;
    *change = sc_follow_frame(frame, before);
    /* A window jumps at a cut, so fast movement must not pass for one. */
    const int recent = timeline->followed > 1 ? timeline->recent_novelty : change->novelty;
    change->is_cut = sc_stands_out_as_cut(frame, before, recent);
    timeline->recent_novelty = sc_max(change->novelty / (change->is_cut ? 2 : 1), recent * 7 / 8);
    ignore_flash(timeline, oldest);
    /* What the user focuses on changes at once. */
    change->is_cut |= frame->focus != before->focus;
}

/* A dissolve or a wipe is a cut in its middle, or at frame `oldest` if the middle is gone. One
 * whose middle is frame `due` or earlier cannot wait for more frames. */
static void cut_at_transition(struct sc_timeline *timeline, int64_t oldest, int64_t due)
{
    struct sc_transition found;
    if (!sc_take_transition(&timeline->transitions, due, &found))
        return;
    for (int64_t i = found.before < oldest ? oldest : found.before + 1; i < found.after; i++)
        frame_at(timeline, i)->change = (struct sc_change){.is_blank = true};
    struct sc_change *middle =
        &frame_at(timeline, found.middle < oldest ? oldest : found.middle)->change;
    *middle = (struct sc_change){.is_cut = true, .is_blank = middle->is_blank};
}

void sc_timeline_look_ahead(struct sc_timeline *timeline, int64_t number, bool is_alone,
                            struct sc_lookahead *ahead)
{
    int64_t horizon = sc_timeline_horizon(timeline, number), end = number;
    for (; timeline->followed < horizon && timeline->followed < timeline->added;
         timeline->followed++) {
        struct sc_analysis *frame = frame_at(timeline, timeline->followed);
        if (timeline->followed)
            follow_frame(timeline, frame, number);
        else
            frame->change = (struct sc_change){.is_cut = true};
        sc_seek_transition(&timeline->transitions, frame, timeline->followed);
        cut_at_transition(timeline, number, number);
    }
    /* At the end of a video no frame comes to settle a transition. */
    cut_at_transition(timeline, number, timeline->followed < horizon ? INT64_MAX : number);
    ahead->count = 0;
    do
        ahead->frames[ahead->count++] = frame_at(timeline, end++);
    while (end < timeline->followed && !frame_at(timeline, end)->change.is_cut);
    ahead->is_whole = end < horizon;
    ahead->is_alone = is_alone;
    /* A photo has no overlays to wipe, and must be planned as it is in its saved map. */
    if (!is_alone)
        sc_keep_continuity(&timeline->continuity, (struct sc_analysis *const *)ahead->frames,
                           ahead->count);
    ahead->cast = &timeline->continuity.cast;
    ahead->elapsed =
        number ? (int)(ahead->frames[0]->time - frame_at(timeline, number - 1)->time) : 0;
}
