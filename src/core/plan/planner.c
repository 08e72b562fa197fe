#include "core/plan/planner.h"

extern const struct sc_planner sc_planner_classic, sc_planner_steady_classic, sc_planner_warp;

/* The first row that suits the parameters is taken, and fills in those that are 0. */
static const struct row {
    enum sc_look look;
    bool only_if_steady;
    const struct sc_planner *planner;
    enum sc_faces faces;
    enum sc_temporal temporal;
    int rigidity;
} rows[] = {
    {SC_LOOK_CLASSIC, true, &sc_planner_steady_classic, SC_FACES_IGNORE, SC_TEMPORAL_STEADY, 0},
    {SC_LOOK_CLASSIC, false, &sc_planner_classic, SC_FACES_IGNORE, SC_TEMPORAL_OFF, 0},
    {SC_LOOK_DEFAULT, false, &sc_planner_warp, SC_FACES_FAVOUR, SC_TEMPORAL_STEADY, 100},
};

static bool suits(const struct row *row, const sc_params *params)
{
    return row->look == params->look &&
           (!row->only_if_steady || params->temporal == SC_TEMPORAL_STEADY);
}

static int percentage_or(int value, int usual)
{
    return value ? sc_max(value, 0) : usual;
}

void sc_choose_planner(struct sc_context *context)
{
    sc_params *params = &context->params;
    const struct row *row = rows;
    while (!suits(row, params))
        row++;
    context->planner = row->planner;
    context->detectors = row->planner->detectors;
    params->energy = params->energy ? params->energy : SC_ENERGY_FORWARD;
    params->faces = params->faces ? params->faces : row->faces;
    params->temporal = params->temporal ? params->temporal : row->temporal;
    params->rigidity = percentage_or(params->rigidity, row->rigidity);
    params->amount = percentage_or(params->amount, 100);
}
