#include "core/plan/choice.h"

/* With about a pixel to a bin, seams have no room to pass between things. */
#define LEAST_WIDTH_FOR_CHEAP_SEAMS (3 * SC_BINS / 2)

void sc_study_problem(struct sc_workspace *space, const struct sc_problem *problem)
{
    sc_gather_bins(&space->bins, problem);
    sc_make_cost_map(&space->map, &space->bins, problem);
}

const struct sc_cost_map *sc_map_after_seams(struct sc_workspace *space,
                                             const struct sc_problem *problem,
                                             const struct sc_seam_set *seams)
{
    if (!seams->taken)
        return &space->map;
    const struct sc_problem rest = sc_after_seams(*problem, seams->taken);
    sc_land_seams(&space->seams_landing, seams, problem);
    sc_move_bins(&space->moved_bins, &space->bins, &space->seams_landing);
    sc_make_cost_map(&space->moved_map, &space->moved_bins, &rest);
    return &space->moved_map;
}

void sc_land_carving(struct sc_landing *landing, const struct sc_seam_set *seams,
                     const struct sc_profile *profile, const struct sc_problem *problem)
{
    sc_land_seams(landing, seams, problem);
    if (!seams->count || seams->taken)
        sc_follow_profile(landing, profile, sc_problem_length(problem));
}

/* Finds the best profile for the trial's seams, and prices the two together. */
static int complete_trial(struct sc_worker *worker, struct sc_workspace *space,
                          const struct sc_problem *problem)
{
    struct sc_choice *trial = &space->trial;
    const struct sc_columns *columns = &sc_map_after_seams(space, problem, &trial->seams)->columns;
    const int status = sc_find_profile(worker, &trial->profile, columns, &problem->goal);
    if (status)
        return status;
    sc_land_carving(&space->landing, &trial->seams, &trial->profile, problem);
    trial->price = sc_price_of(&space->map, &space->landing);
    trial->price.total += sc_profile_kinks(&trial->profile, columns);
    const float left = 1 - (float)trial->seams.taken / (float)problem->source_width;
    trial->seamed = sc_landing_shown(&space->landing) - trial->profile.span * left;
    return SC_OK;
}

/* Smooth seams only say where a bent warp of the whole picture squeezes or stretches. */
static int choose_smooth_seams(struct sc_worker *worker, struct sc_workspace *space,
                               const struct sc_problem *problem, const struct sc_seam_set *held)
{
    struct sc_choice *choice = &space->choice;
    const float length = sc_problem_length(problem);
    const float share =
        length < 1 ? (1 - length) / sc_weights.seams.smooth_take : sc_minf(length - 1, 0.5f);
    const int columns = space->ground.size.columns;
    struct sc_order order;
    int status = sc_search_seams(
        worker, &order, &space->ground,
        (struct sc_seam_request){0, columns, (int)(share * (float)columns) + 1, false, held});
    if (status || (status = sc_take_first_seams(worker, &choice->seams, order, order.seams)))
        return status;
    sc_land_carving(&space->landing, &choice->seams, &choice->profile, problem);
    choice->price = sc_price_of(&space->map, &space->landing);
    return SC_OK;
}

/* Seams that will be trimmed off anyway are of no use, so `auto` searches only as far beyond the
 * plain window as its seams could widen it. */
static struct sc_seam_request request_for(const struct sc_workspace *space,
                                          const struct sc_problem *problem, int needed)
{
    const int columns = space->ground.size.columns;
    struct sc_seam_request request = {0, columns, needed, .minds_walls = space->bins.has_walls};
    if (problem->goal.seams == SC_MOSTLY_SEAMS)
        return request;
    const struct sc_profile *plain = &space->choice.profile;
    const float reach = sc_problem_length(problem) * sc_weights.seams.most;
    request.first = (int)(sc_maxf(plain->first - reach, 0) * (float)columns);
    request.end = sc_min((int)((plain->first + plain->span + reach) * (float)columns) + 1, columns);
    /* Seams fall unevenly on the two sides of a subject, so a quarter of the change is left to the
     * warp, which can move the subject back to the centre. */
    if (space->map.has_centred_subject)
        needed -= needed / 4 + 1;
    request.count =
        sc_min(needed, (int)((float)(request.end - request.first) * sc_weights.seams.most));
    return request;
}

/* Finds the order of seams once, and prices a few seam counts (stops) to pick the cheapest. */
static int choose_stop(struct sc_worker *worker, struct sc_workspace *space,
                       const struct sc_problem *problem, const struct sc_seam_set *held)
{
    const bool insists = problem->goal.seams == SC_MOSTLY_SEAMS;
    const int source = problem->source_width, columns = space->ground.size.columns;
    const int change = source - problem->goal.carved;
    const int needed =
        sc_min((int)(((int64_t)change * columns + source - 1) / source), columns - 1);
    struct sc_seam_request request = request_for(space, problem, needed);
    request.held = held;
    /* A warp that is pinned to a protected region cannot follow seams, so seams make the whole
     * change or none. They make none if a scale follows, or the other axis came first. */
    const bool is_all_or_nothing = insists && request.minds_walls;
    if (is_all_or_nothing && (problem->goal.carved != problem->goal.length || problem->before))
        return SC_OK;
    struct sc_order order;
    int status = sc_search_seams(worker, &order, &space->ground, request);
    const int step = (int)((float)(request.end - request.first) * sc_weights.seams.stop_step) + 1;
    const int least = is_all_or_nothing ? needed
                      : insists         ? (int)((float)needed * sc_weights.seams.least_share) + 1
                                : sc_min(problem->objects ? sc_div_up(step, 2) : step, order.seams);
    const float credit = insists ? sc_weights.seams.insistence
                                 : sc_weights.seams.preference * sc_scene_share(problem);
    float best = insists ? INFINITY : space->choice.price.total;
    struct sc_choice *trial = &space->trial;
    for (int count = least; !status && count && count <= order.seams;) {
        trial->seams.minds_walls = request.minds_walls;
        trial->seams.taken = count == needed ? change : sc_part_start(count, columns, source);
        if ((status = sc_take_first_seams(worker, &trial->seams, order, count)) ||
            (status = complete_trial(worker, space, problem)))
            break;
        const float cost = trial->price.total + sc_seam_damage(&trial->seams, &space->ground) -
                           credit * trial->seamed;
        /* Seams that are mostly trimmed off again are not worth their time. */
        if (cost < best && 4 * trial->seamed * (float)columns > (float)count &&
            trial->seams.taken) {
            best = cost;
            space->choice = *trial;
        }
        /* A photo stops once the cost has clearly risen. A shot is worth pricing every stop. */
        if (count == order.seams ||
            (problem->count == 1 && count >= step && cost > best + sc_weights.seams.hopeless))
            break;
        /* The first stop in a photo is half a step in, since a busy one may have only a few
         * cheap seams. */
        count = count < step && !insists ? 0 : count;
        count = count + step + step / 2 > order.seams ? order.seams : count + step;
    }
    return status;
}

int sc_choose_carving(struct sc_worker *worker, struct sc_workspace *space,
                      const struct sc_problem *problem, const struct sc_seam_set *held)
{
    space->trial.seams.count = space->trial.seams.taken = 0;
    int status = complete_trial(worker, space, problem);
    space->choice = space->trial;
    /* Seams cannot be pinned to a region's pixels, as a warp can. */
    const enum sc_seam_use use = problem->goal.seams;
    if (status || use == SC_NO_SEAMS ||
        (use == SC_CHEAP_SEAMS &&
         (space->map.has_regions || problem->source_width < LEAST_WIDTH_FOR_CHEAP_SEAMS)))
        return status;
    sc_lay_seam_ground(&space->ground, &space->bins, problem);
    return use == SC_SMOOTH_SEAMS ? choose_smooth_seams(worker, space, problem, held)
                                  : choose_stop(worker, space, problem, held);
}
