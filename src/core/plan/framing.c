#include "core/plan/framing.h"

#include <string.h>

#include "core/plan/seam_search.h"

/* Seams can break what the analysis did not see, so they must win clearly. */
#define SEAM_HANDICAP 1.15f
#define SEAM_MARGIN 0.03f
/* A carving that costs less than this is taken without searching further. */
#define WORTH_MORE 0.15f
/* With about a pixel to a bin, seams have no room to pass between things. */
#define LEAST_FOR_SEAMS (3 * SC_BINS / 2)

static bool only_seams(const struct sc_context *context)
{
    return context->planner->candidates == SC_CANDIDATE_SEAMS;
}

bool sc_needs_seams(const struct sc_context *context)
{
    return only_seams(context) ||
           (context->planner->candidates == SC_CANDIDATE_WARP && context->params.rigidity < 100);
}

int sc_find_needed_seams(struct sc_worker *worker, struct sc_seam_layout *seams,
                         const struct sc_problem *problem, const struct sc_cost_map *map)
{
    return only_seams(worker->context) && map->length < 1
               ? sc_find_seams(worker, seams, problem, map, 0, problem->source_width, true)
               : sc_find_smooth_seams(worker, seams, problem, map);
}

/* In the carving's own window, and then in a wider one if they did well there. */
static int try_seams(struct sc_worker *worker, struct sc_seam_layout *best,
                     const struct sc_warp *warp, float least, const struct sc_problem *problem,
                     struct sc_framing *framing)
{
    int first = warp->first / SC_SUBPIXEL, end = first + warp->span / SC_SUBPIXEL,
        source = problem->source_width;
    for (int round = 0; round < 2; round++) {
        /* On whole chroma samples of any format. */
        first = first / 4 * 4;
        if (20 * (int64_t)(end - first) > 21 * (int64_t)problem->carved) {
            int status = sc_find_seams(worker, &framing->seams, problem, &framing->map, first,
                                       end - first, false);
            if (status || !framing->seams.span)
                return status;
            sc_land_seams(&framing->trial, &framing->seams, problem);
            float cost =
                SEAM_HANDICAP * sc_price_of(&framing->map, &framing->trial).total + SEAM_MARGIN;
            if (cost > 1.2f * least)
                break;
            if (cost < least) {
                least = cost;
                *best = framing->seams;
            }
        }
        if (end - first == source)
            break;
        int reach = problem->carved / 5;
        first = sc_max(first - reach, 0);
        end = sc_min(end + reach, source);
    }
    return SC_OK;
}

/* A carving is searched for as if lines cost more the more they bend. If that costs subjects dear,
 * it may be better to bend some after all. */
static int find_straight(struct sc_worker *worker, struct sc_carving *best, struct sc_price *price,
                         unsigned candidates, struct sc_framing *framing)
{
    const struct sc_cost_map *map = &framing->map;
    struct sc_columns columns = map->columns;
    for (int round = 0; round < 2; round++) {
        struct sc_carving carving;
        if (sc_find_carving(&carving, &columns, map->length, candidates, &worker->planning))
            return sc_no_memory(worker->context);
        sc_land_carving(&framing->trial, &carving, map->length);
        struct sc_price own = sc_price_of(map, &framing->trial);
        if (!round || own.total < price->total) {
            *best = carving;
            *price = own;
        }
        if (!map->line_count)
            break;
        memcpy(columns.kink, map->plain_kink, sizeof columns.kink);
    }
    return SC_OK;
}

int sc_frame_axis(struct sc_worker *worker, struct sc_layout *layout, struct sc_verdict *verdict,
                  const struct sc_problem *problem, struct sc_framing *framing)
{
    struct sc_context *context = worker->context;
    struct sc_cost_map *map = &framing->map;
    struct sc_warp *warp = &layout->warps[problem->axis];
    struct sc_seam_layout *seams = &layout->seams[problem->axis];
    struct sc_landing *landing = &framing->landings[problem->axis];
    struct sc_carving carving;
    unsigned candidates = problem->candidates;
    sc_make_cost_map(map, problem);
    struct sc_price price = {0};
    int status = find_straight(worker, &carving, &price, candidates, framing);
    if (status)
        return status;
    sc_warp_of_carving(warp, &carving, problem);
    sc_land_carving(landing, &carving, map->length);

    /* Seams cannot be pinned to a region's pixels, as a warp can. */
    if (sc_needs_seams(context))
        status = sc_find_needed_seams(worker, seams, problem, map);
    else if (candidates & SC_CANDIDATE_SEAMS && map->length < 1 &&
             !problem->frames[0]->has_regions && price.total > WORTH_MORE &&
             problem->source_width >= LEAST_FOR_SEAMS)
        status = try_seams(worker, seams, warp, price.total, problem, framing);
    if (status)
        return status;

    enum sc_method method =
        warp->span == problem->carved * SC_SUBPIXEL ? SC_METHOD_CROP : SC_METHOD_WARP;
    float window = (float)warp->span / SC_SUBPIXEL;
    if (seams->span) {
        sc_land_seams(landing, seams, problem);
        price = sc_price_of(map, landing);
        method = candidates & SC_CANDIDATE_SEAMS ? SC_METHOD_SEAMS : SC_METHOD_WARP;
        window = (float)seams->span;
    }
    *verdict = (struct sc_verdict){method, window / (float)problem->source_width, price.severed,
                                   price.distortion};
    return SC_OK;
}
