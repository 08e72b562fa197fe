/* Lays out one axis of a video: a carving that is held, in a window that moves over the source. */
#ifndef SC_CORE_PLAN_SHOT_H
#define SC_CORE_PLAN_SHOT_H

#include "core/plan/camera_path.h"
#include "core/plan/framing.h"

/* Those of the look-ahead, and a second or so before it. */
#define SC_MAX_KEY_FRAMES 40

/* Starts zeroed. */
struct sc_shot {
    bool has_plan, is_fresh; /* the latter until the shot has a plan of its own */
    int key_count;
    struct sc_key_frame {
        int64_t time;
        struct sc_columns columns;
    } keys[SC_MAX_KEY_FRAMES];
    bool text[SC_MAX_CELLS],
        captions[SC_MAX_CELLS]; /* in the last frame with constraints; in the last two */
    int64_t review_due, glide_start;
    bool is_whole; /* as in struct sc_lookahead */
    bool is_live, is_camera_fixed;
    bool is_final; /* the carving stays for as long as the camera does */
    struct sc_verdict verdict;

    struct sc_carving from, goal;
    int origin;        /* the pixel of the path's position 0 */
    int64_t knot_time; /* of the second knot */
    int knots[4];      /* positions */
    struct sc_path_problem path;

    struct sc_seam_layout seams;
};

/* For each frame in turn. `problem` need not have any frames. */
int sc_follow_shot(struct sc_worker *worker, struct sc_layout *layout, struct sc_shot *shot,
                   struct sc_problem problem, const struct sc_lookahead *ahead,
                   struct sc_framing *framing);

#endif
