#include "core/report.h"

#include <stdio.h>
#include <string.h>

static sc_box box_of(struct sc_area area)
{
    return (sc_box){area.at[0][0], area.at[0][1], area.at[1][0], area.at[1][1]};
}

static sc_object object_of(const struct sc_found *found)
{
    return (sc_object){found->kind, found->is_main != 0, found->confidence / 255.0,
                       box_of(sc_area_of(found->edges))};
}

struct sc_report *sc_start_report(const struct sc_context *context,
                                  const struct sc_analysis *analysis, void *tag)
{
    struct sc_report *report =
        malloc(sizeof *report + (size_t)context->size_count * sizeof *report->sizes);
    if (!report)
        return NULL;
    *report = (struct sc_report){
        .result = {.tag = tag,
                   .pictures = report->pictures,
                   .layouts = context->params.analyses_only ? NULL : report->layouts,
                   .objects = report->objects,
                   .object_count = analysis ? analysis->objects.count : 0}};
    for (int i = 0; i < report->result.object_count; i++)
        report->objects[i] = object_of(&analysis->objects.at[i]);
    return report;
}

static sc_outcome outcome_of(const struct sc_context *context, int size_index,
                             const struct sc_plan *plan)
{
    const struct sc_layer *layer = plan ? plan->layers : NULL;
    const sc_size *size = &context->sizes[size_index];
    const struct sc_view_goal view = layer ? layer->view : sc_full_view(context, size_index);
    sc_outcome outcome = {.window = 1,
                          .distortion = layer ? layer->distortion : 0,
                          .margin = plan ? sc_margin_of(plan, size) : 0,
                          .scale = sqrt((double)view.length[0] / view.goals[0].length *
                                        view.length[1] / view.goals[1].length)};
    const bool is_fitted = outcome.margin > 0 || (plan && plan->layer_count > 1);
    double change = 0;
    bool stretches = false;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        const struct sc_goal *goal = &context->method.goals[size_index][axis];
        const double source = sc_length_along(&context->remains, axis);
        const double removed = 1 - source / sc_length_along(&context->shape, axis);
        change += removed + fabs(goal->length - source) / source;
        outcome.seams +=
            removed + (layer ? layer->seamed[axis] : fabs(goal->carved - source) / source);
        stretches |= layer && layer->carvings[axis].seams.set.count && goal->length > source;
        outcome.trim += layer ? 1 - layer->shown[axis] : 0;
        outcome.window *= layer ? layer->shown[axis] : 1;
    }
    for (int i = 1; plan && i < plan->layer_count; i++)
        outcome.window = fmin(outcome.window + sc_size_of(plan->layers[i].from), 1);
    /* A zoom can trim more than the change of shape requires. */
    change = fmax(change, outcome.trim);
    if (change > 0) {
        outcome.seams = fmin(outcome.seams / change, 1);
        outcome.trim = fmin(outcome.trim / change, 1 - outcome.seams);
        outcome.squeeze = is_fitted ? 0 : 1 - outcome.seams - outcome.trim;
    }
    const double fitted = is_fitted ? 1 - outcome.seams - outcome.trim : 0;
    const enum sc_method largest = fitted > fmax(outcome.seams, outcome.trim) ? SC_METHOD_FIT
                                   : outcome.seams > fmax(outcome.squeeze, outcome.trim)
                                       ? SC_METHOD_SEAMS
                                   : outcome.trim > outcome.squeeze ? SC_METHOD_CROP
                                                                    : SC_METHOD_WARP;
    /* The method that the caller named is reported if nothing changed, or if seams stretched. */
    const enum sc_method named = context->method.named;
    const bool is_as_named =
        change ? stretches && named == SC_METHOD_SEAMS : named > SC_METHOD_AUTO;
    outcome.method =
        !sc_seeks_subject(context) ? "classic" : sc_method_name(is_as_named ? named : largest);
    return outcome;
}

void sc_report_plan(struct sc_report *report, const struct sc_context *context, int size_index,
                    const struct sc_plan *plan)
{
    struct sc_size_report *own = &report->sizes[size_index];
    own->outcome = outcome_of(context, size_index, plan);
    report->layouts[size_index] = &own->layout;
    own->placements[0] = (sc_placement){{0, 0, 1, 1}, {0, 0, 1, 1}};
    own->layout = (sc_layout){.layers = own->placements, .layer_count = 1, .faults = own->faults};
    if (!plan)
        return;
    const double width = context->sizes[size_index].scaled_width,
                 height = context->sizes[size_index].scaled_height;
    for (int i = 0; i < plan->layer_count; i++) {
        const struct sc_view_goal *view = &plan->layers[i].view;
        /* The caller gets the layers in order from the top down. */
        int above = 0;
        for (int j = 0; j < plan->layer_count; j++)
            above += plan->layers[j].view.first[1] < view->first[1];
        own->placements[above] = (sc_placement){box_of(plan->layers[i].from),
                                                {view->first[0] / width, view->first[1] / height,
                                                 (view->first[0] + view->length[0]) / width,
                                                 (view->first[1] + view->length[1]) / height}};
    }
    own->layout.layer_count = plan->layer_count;
    own->layout.is_new = plan->is_new;
    own->layout.fault_count = plan->verdict.count;
    for (int i = 0; i < plan->verdict.count; i++)
        own->faults[i] =
            (sc_fault){plan->verdict.faults[i].kind, object_of(&plan->verdict.faults[i].object)};
}

void sc_report_free(struct sc_report *report, bool was_pulled)
{
    if (!report)
        return;
    if (!was_pulled) {
        for (int i = 0; i < SC_MOST_SIZES; i++)
            sc_picture_free(report->pictures[i]);
        sc_picture_free(report->result.energy_view);
        sc_picture_free(report->result.seams_view);
        sc_picture_free(report->result.subject_view);
    }
    free(report->map);
    free(report);
}

void sc_tally_outcome(struct sc_outcome_tally *tally, sc_outcome outcome)
{
    sc_outcome *mean = &tally->mean;
    const double frames = (double)++tally->frames;
    mean->window += (outcome.window - mean->window) / frames;
    mean->distortion += (outcome.distortion - mean->distortion) / frames;
    mean->seams += (outcome.seams - mean->seams) / frames;
    mean->squeeze += (outcome.squeeze - mean->squeeze) / frames;
    mean->margin += (outcome.margin - mean->margin) / frames;
    mean->scale += (outcome.scale - mean->scale) / frames;
    mean->trim += (outcome.trim - mean->trim) / frames;
    /* Classic frames match no method's name, and are counted under SC_METHOD_DEFAULT. */
    enum sc_method own = SC_METHOD_FIT;
    while (own && strcmp(outcome.method, sc_method_name(own)) != 0)
        own--;
    bool is_commonest = true;
    tally->frames_by_method[own]++;
    for (enum sc_method other = SC_METHOD_DEFAULT; other <= SC_METHOD_FIT; other++)
        is_commonest &= tally->frames_by_method[other] <= tally->frames_by_method[own];
    mean->method = is_commonest ? outcome.method : mean->method;
}

void sc_warn_of_faults(struct sc_context *context, struct sc_outcome_tally *tally,
                       const sc_layout *layout, int elapsed_us)
{
    tally->faulty_us = layout->fault_count ? tally->faulty_us + elapsed_us : 0;
    if (!layout->fault_count || (elapsed_us >= 0 && tally->faulty_us < SC_VIDEO.lasting))
        return;
    char message[100];
    snprintf(message, sizeof message, "the %s does not fit this shape, so it is %s",
             sc_object_name(layout->faults->object.kind), sc_fault_name(layout->faults->kind));
    sc_warn_of_misfit(context, message);
}
