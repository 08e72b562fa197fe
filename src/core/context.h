/* The state that all parts of a stream share: its settings, threads and callbacks. */
#ifndef SC_CORE_CONTEXT_H
#define SC_CORE_CONTEXT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "core/picture.h"

#define SC_FAULT_SIZE 200

enum sc_seam_use {
    SC_NO_SEAMS,
    SC_CHEAP_SEAMS,  /* taken while they cost less than a squeeze or a trim */
    SC_MOSTLY_SEAMS, /* taken for most of the change, whatever they cost */
    SC_SMOOTH_SEAMS, /* not removed; they only show a warp where to bend */
};

/* How one axis is to reach one size. */
struct sc_goal {
    int carved, length; /* the axis is carved to `carved`, then scaled to `length` */
    bool may_trim, may_squeeze;
    bool fills_slot; /* undistorted shapes matter more than showing the whole scene */
    enum sc_seam_use seams;
    float bounds[2]; /* shares of the source between which a plain window must lie */
};

struct sc_method_settings {
    enum sc_method named; /* by the caller or the map, or implied by their options; may be 0 */
    int rigidity, amount; /* from 0 to 100 */
    bool deforms_on_purpose;
    bool fills_slot; /* the result fills a given frame, and black bars are left out */
    bool may_leave_margins, zooms;
    struct sc_goal goals[SC_MOST_SIZES][2];
};

struct sc_context {
    sc_params params;             /* with defaults resolved, but for those in `method` */
    sc_picture shape;             /* of the frames, without planes */
    sc_size sizes[SC_MOST_SIZES]; /* with every default filled in */
    int size_count;
    sc_box focus[SC_MOST_FOCUSES];
    sc_period focus_periods[SC_MOST_FOCUSES];
    sc_removal removal;
    enum sc_axis removed_axis;
    int removed_seams;
    bool fills_holes;                 /* the region is filled in, and no seams are removed */
    bool misses_removal;              /* the caller has a region to remove, and no map so far has */
    sc_picture remains;               /* the frames' shape after the removal */
    struct sc_method_settings method; /* set when the first frame is pushed */
    int frames_ahead;                 /* how many frames a steady plan may look at */

    struct sc_thread_pool *pool;
    struct sc_picture_pool *pictures;
    pthread_mutex_t callback_lock;
    atomic_bool cancelled, warned_of_no_room, warned_of_subject;
    char fault[SC_FAULT_SIZE]; /* a device's first failure; guarded by callback_lock */
};

static inline bool sc_seeks_subject(const struct sc_context *context)
{
    return context->params.look == SC_LOOK_DEFAULT;
}

/* The classic look, a ramp and scaling back deform on purpose, so their results are not judged. */
static inline bool sc_has_verdict(const struct sc_context *context)
{
    return sc_seeks_subject(context) && !context->method.deforms_on_purpose;
}

/* Whether frames go through the planner. Only the classic look, frame by frame, does not. */
static inline bool sc_is_planned(const struct sc_context *context)
{
    return sc_seeks_subject(context) || context->params.temporal == SC_TEMPORAL_STEADY;
}

void sc_context_destroy(struct sc_context *context);

/* Inline, so that the CUDA module needs no symbol of the library. */
static inline void sc_note_fault(struct sc_context *context, const char *what, const char *why)
{
    pthread_mutex_lock(&context->callback_lock);
    if (!context->fault[0])
        snprintf(context->fault, sizeof context->fault, "%s%s%s", what, why ? ": " : "",
                 why ? why : "");
    pthread_mutex_unlock(&context->callback_lock);
}

void sc_log(struct sc_context *context, enum sc_log_level level, const char *format, ...)
    SC_PRINTF(3);

/* Logs a failure and returns its status. */
int sc_fail(struct sc_context *context, int status, const char *format, ...) SC_PRINTF(3);

static inline int sc_no_memory(struct sc_context *context)
{
    sc_fail(context, SC_ENOMEM, "out of memory");
    return SC_ENOMEM;
}

/* Warns, once per stream, that a protected region had to be squeezed. */
void sc_warn_of_no_room(struct sc_context *context);

/* Says that the CPU has taken over after `fault`. */
void sc_warn_of_fallback(struct sc_context *context);
/* Warns, once per stream, that a main object does not fit the shape. */
void sc_warn_of_misfit(struct sc_context *context, const char *message);

/* Reports work on a frame, and returns SC_ECANCELLED once it should stop. Inline for CUDA too. */
static inline int sc_progress(struct sc_context *context, int permille)
{
    if (context->params.progress) {
        pthread_mutex_lock(&context->callback_lock);
        if (!context->cancelled && context->params.progress(context->params.opaque, permille))
            context->cancelled = true;
        pthread_mutex_unlock(&context->callback_lock);
    }
    return context->cancelled ? SC_ECANCELLED : SC_OK;
}

/* Only a photo is shared between threads; in a video each thread has its own frame. */
static inline int sc_threads_for_a_frame(const struct sc_context *context)
{
    return context->params.frames == 1 ? context->params.threads : 1;
}

#endif
