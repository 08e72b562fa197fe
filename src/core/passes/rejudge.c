/* Smoothing a bent warp, or sparing a protected region, gives steps that differ from the plan. The
 * verdict on such a layer is taken again from the steps themselves. */
#include "core/passes/draft.h"

/* Maps rising positions in a row of a step's source to its result, in pixels. One that is trimmed
 * off lands outside the result. */
static void land_row(float edges[SC_BINS + 1], const struct sc_step *step, int y)
{
    const struct sc_mesh *mesh = &step->mesh;
    for (int i = 0, x = 0, kept = 0; i <= SC_BINS; i++) {
        if (step->kind == SC_STEP_TRIM) {
            edges[i] -= (float)step->window.first;
        } else if (step->kind == SC_STEP_SELECT) {
            const uint64_t *row = sc_selection_row(&step->selection, y);
            for (; x < step->selection.source_width && (float)x + 1 <= edges[i]; x++)
                kept += sc_selection_keeps(row, x);
            edges[i] += (float)(kept - x);
        } else {
            const struct sc_between rows = sc_locate(y, mesh->height, mesh->rows);
            const float at = edges[i] * SC_SUBPIXEL;
            for (int beyond = mesh->width; beyond - x > 1;) {
                const int middle = (x + beyond) / 2;
                *((float)sc_mesh_edge(mesh, rows, middle) <= at ? &x : &beyond) = middle;
            }
            const int first = sc_mesh_edge(mesh, rows, x), end = sc_mesh_edge(mesh, rows, x + 1);
            edges[i] = (float)x + (at - (float)first) / (float)sc_max(end - first, 1);
        }
    }
}

/* The landing leaves out the even scale that follows the carving, as the planner's do. */
static void land_axis(struct sc_landing *landing, const struct sc_draft *draft, enum sc_axis axis,
                      int carved)
{
    const struct sc_geometry *geometry = &draft->geometry;
    sc_picture shape = draft->worker->context->remains;
    const float source = (float)sc_length_along(&shape, axis);
    landing->length = (float)carved / source;
    for (int row = 0; row < SC_BINS; row++)
        for (int i = 0; i <= SC_BINS; i++)
            landing->edges[row][i] = source * (float)i / SC_BINS;
    for (const struct sc_step *step = geometry->steps;
         step < geometry->steps + geometry->step_count; sc_resize_shape(&shape, step++))
        for (int row = 0; row < SC_BINS && step->axis == axis; row++)
            land_row(landing->edges[row], step,
                     sc_part_start(2 * row + 1, 2 * SC_BINS, sc_rows_along(&shape, axis) - 1));
    for (int row = 0; row < SC_BINS; row++)
        for (int i = 0; i <= SC_BINS; i++)
            landing->edges[row][i] *= landing->length / (float)sc_length_along(&shape, axis);
}

void sc_rejudge(struct sc_plan *plan, const struct sc_draft *draft)
{
    /* Seams that are left to the backend are not known here. */
    for (int i = 0; i < draft->geometry.step_count; i++)
        if (draft->geometry.steps[i].kind == SC_STEP_CARVE)
            return;
    struct sc_landing landings[2];
    struct sc_mapping mapping = {{&landings[0], &landings[1]},
                                 .is_in_turn = draft->geometry.steps[0].axis == SC_AXIS_WIDTH};
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        const struct sc_goal *goal = &plan->layers[0].view.goals[axis];
        land_axis(&landings[axis], draft, axis, goal->carved);
        mapping.scales[axis] = (float)goal->length / (float)goal->carved;
    }
    sc_judge(&plan->verdict, &plan->judged.objects, &plan->judged, &mapping, plan->leniency);
}
