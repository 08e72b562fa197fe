/* The key frames of a shot: the costs of its columns, sampled about six times a second. */
#ifndef SC_CORE_PLAN_KEYS_H
#define SC_CORE_PLAN_KEYS_H

#include "core/analyse/timeline.h"
#include "core/plan/choice.h"

/* The limit covers the look-ahead, and about a second before it. */
#define SC_MAX_KEY_FRAMES 40

struct sc_keys {
    int count;
    struct sc_key_frame {
        int64_t time;
        struct sc_columns columns; /* of the picture that the shot's seams leave */
        bool has_text[SC_BINS];
    } at[SC_MAX_KEY_FRAMES];
    /* Text in the last frame in which it was sought, and in both of the last two. */
    bool text[SC_MAX_CELLS], captions[SC_MAX_CELLS];
};

static inline bool sc_is_key_frame(const struct sc_analysis *frame)
{
    return (frame->has_subject || frame->has_constraints) && !frame->change.is_blank;
}

/* Forgets every key frame, as at a cut or when the seams change. */
void sc_restart_keys(struct sc_keys *keys, const struct sc_lookahead *ahead);

/* Adds the look-ahead's key frames that are not there yet. `problem` is for one frame. */
void sc_add_keys(struct sc_keys *keys, struct sc_workspace *space, struct sc_problem problem,
                 const struct sc_lookahead *ahead, const struct sc_seam_set *seams,
                 bool is_camera_fixed);

struct sc_key_range {
    int first, end;
};

/* Finds the key frames in (`from`, `to`]; failing any, the next one, or else the last. */
struct sc_key_range sc_keys_between(const struct sc_keys *keys, int64_t from, int64_t to);

/* Averages a range of key frames, each moved by its entry in `shifts`, in bins. */
void sc_merge_keys(struct sc_columns *merged, const struct sc_keys *keys, struct sc_key_range range,
                   const int *shifts, bool is_camera_fixed);

/* Whether the key frames show a subject that crosses much of the picture. */
bool sc_is_crossed(const struct sc_keys *keys);

/* How far the subject is expected to have moved, some time after the last key frame. */
float sc_expected_travel(const struct sc_keys *keys, int64_t time);

#endif
