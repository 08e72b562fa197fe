#include "core/plan/planner.h"

extern const struct sc_planner sc_planner_classic, sc_planner_steady_classic, sc_planner_auto,
    sc_planner_seams, sc_planner_warp, sc_planner_crop;

/* Free enough to pass round a subject, and stiff enough not to fray straight edges. */
#define SEAMS_RIGIDITY 15

/* The first row that suits the parameters is taken, and fills in those that are 0. */
static const struct row {
    enum sc_look look;
    enum sc_method method; /* the default suits any */
    bool only_if_steady;
    const struct sc_planner *planner;
    enum sc_faces faces;
    enum sc_temporal temporal;
    int rigidity;
} rows[] = {
    {SC_LOOK_CLASSIC, SC_METHOD_DEFAULT, true, &sc_planner_steady_classic, SC_FACES_IGNORE,
     SC_TEMPORAL_STEADY, 0},
    {SC_LOOK_CLASSIC, SC_METHOD_DEFAULT, false, &sc_planner_classic, SC_FACES_IGNORE,
     SC_TEMPORAL_OFF, 0},
    {SC_LOOK_DEFAULT, SC_METHOD_SEAMS, false, &sc_planner_seams, SC_FACES_FAVOUR,
     SC_TEMPORAL_STEADY, SEAMS_RIGIDITY},
    {SC_LOOK_DEFAULT, SC_METHOD_WARP, false, &sc_planner_warp, SC_FACES_FAVOUR, SC_TEMPORAL_STEADY,
     100},
    {SC_LOOK_DEFAULT, SC_METHOD_CROP, false, &sc_planner_crop, SC_FACES_FAVOUR, SC_TEMPORAL_STEADY,
     100},
    {SC_LOOK_DEFAULT, SC_METHOD_DEFAULT, false, &sc_planner_auto, SC_FACES_FAVOUR,
     SC_TEMPORAL_STEADY, SEAMS_RIGIDITY},
};

static bool suits(const struct row *row, const sc_params *params)
{
    return row->look == params->look && (!row->method || row->method == params->method) &&
           (!row->only_if_steady || params->temporal == SC_TEMPORAL_STEADY);
}

static int percentage_or(int value, int usual)
{
    return value ? sc_max(value, 0) : usual;
}

static bool scales_back(const struct sc_context *context)
{
    const sc_picture *shape = &context->shape;
    for (const sc_size *size = context->sizes; size < context->sizes + context->size_count; size++)
        if (size->scaled_width == shape->width && size->scaled_height == shape->height &&
            (size->width != shape->width || size->height != shape->height))
            return true;
    return false;
}

void sc_choose_planner(struct sc_context *context)
{
    sc_params *params = &context->params;
    params->method = context->asked.method;
    params->rigidity = context->asked.rigidity;
    params->amount = context->asked.amount;
    context->deforms_on_purpose = context->is_ramped || scales_back(context);
    /* These never trimmed in the first release. */
    if (!params->method && params->look == SC_LOOK_DEFAULT &&
        (context->deforms_on_purpose || params->amount || params->rigidity))
        params->method = SC_METHOD_WARP;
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
