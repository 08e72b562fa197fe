/* Chooses the carving of one axis for a photo or a run of frames: seams while they are cheap, and
 * then the best squeeze and trim for the rest of the change. */
#ifndef SC_CORE_PLAN_CHOICE_H
#define SC_CORE_PLAN_CHOICE_H

#include "core/plan/camera_path.h"
#include "core/plan/profile.h"
#include "core/plan/seam_search.h"

struct sc_choice {
    struct sc_seam_set seams;
    struct sc_profile profile; /* of the picture that the seams leave */
    struct sc_price price;
    float seamed; /* the share of the source that seams take from within the window */
};

/* Scratch memory that is too large for a thread's stack. Nothing in it outlasts a frame. */
struct sc_workspace {
    struct sc_bins bins, moved_bins;
    struct sc_cost_map map, moved_map;
    struct sc_seam_ground ground;
    struct sc_landing landing, seams_landing;
    struct sc_choice choice, trial;
    struct sc_straight_window windows[SC_MAX_POSITIONS]; /* one for each position on a path */
};

/* Fills in space->bins and space->map. */
void sc_study_problem(struct sc_workspace *space, const struct sc_problem *problem);

/* Fills in space->choice, after sc_study_problem(). New seams stay near any `held` ones. */
int sc_choose_carving(struct sc_worker *worker, struct sc_workspace *space,
                      const struct sc_problem *problem, const struct sc_seam_set *held);

/* Returns the cost map of the picture with its seams removed, after sc_study_problem(). */
const struct sc_cost_map *sc_map_after_seams(struct sc_workspace *space,
                                             const struct sc_problem *problem,
                                             const struct sc_seam_set *seams);

/* Where the source's bins land under seams and then a profile. */
void sc_land_carving(struct sc_landing *landing, const struct sc_seam_set *seams,
                     const struct sc_profile *profile, const struct sc_problem *problem);

#endif
