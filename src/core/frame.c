#include "core/frame.h"

#include <stdlib.h>
#include <string.h>

#include "core/analyse/detectors.h"
#include "core/analyse/main_objects.h"
#include "core/analyse/masks.h"
#include "core/passes/warp_mesh.h"
#include "core/picture_pool.h"
#include "core/render/margins.h"
#include "core/saved_map.h"
#include "core/views.h"

static int take_masks(struct sc_frame_state *state, struct sc_context *context,
                      const sc_frame *frame)
{
    const sc_params *params = &context->params;
    const sc_picture *given[] = {frame->protect ? frame->protect : params->protect,
                                 frame->remove ? frame->remove : params->remove,
                                 frame->importance ? frame->importance : params->importance};
    const sc_picture **kept[] = {&state->protect, &state->remove, &state->importance};
    for (int i = 0; i < 3; i++) {
        const char *fault = sc_mask_fault(given[i], context->shape.width, context->shape.height);
        if (fault)
            return sc_fail(context, SC_EINVAL, "%s", fault);
        *kept[i] = given[i] ? memcpy(&state->masks[i], given[i], sizeof *given[i]) : NULL;
    }
    if (state->importance && !sc_seeks_subject(context))
        return sc_fail(context, SC_EINVAL, "the classic look takes no importance");
    if (!state->remove && (context->removed_seams || context->fills_holes))
        return sc_fail(context, SC_EINVAL, "a frame has no mask of what to remove");
    if (state->remove && !params->removal)
        return sc_fail(context, SC_EINVAL, "a frame's removal was not measured");
    return SC_OK;
}

static sc_picture result_shape(const struct sc_context *context, int index)
{
    const sc_size *size = &context->sizes[index];
    return sc_shape_resized(&context->shape, size->scaled_width, size->scaled_height);
}

static int take_targets(struct sc_frame_state *state, struct sc_context *context,
                        const sc_picture *targets)
{
    for (int i = 0; i < context->size_count; i++) {
        const sc_picture shape = result_shape(context, i);
        if (targets[i].width != shape.width || targets[i].height != shape.height)
            return sc_fail(context, SC_EINVAL, "a target is %dx%d, but its result is %dx%d",
                           targets[i].width, targets[i].height, shape.width, shape.height);
        const char *fault = sc_frame_fault(&targets[i], &shape);
        if (fault)
            return sc_fail(context, SC_EINVAL, "in a target, %s", fault);
    }
    const size_t size = (size_t)context->size_count * sizeof *targets;
    if (!(state->targets = malloc(size)))
        return sc_no_memory(context);
    memcpy(state->targets, targets, size);
    return SC_OK;
}

int sc_frame_read_map(struct sc_frame_state *state, struct sc_context *context, const void *map,
                      size_t size)
{
    struct sc_map_settings settings;
    int status = sc_read_map(context, &settings, &state->saved, map, size);
    /* Steady plans depend on time, and a second layer's clock may differ. */
    state->time_us = settings.time_us;
    if (context->misses_removal && sc_count_removals(&state->saved, &context->shape))
        context->misses_removal = false;
    return status;
}

int sc_frame_init(struct sc_frame_state *state, struct sc_context *context, const sc_frame *frame)
{
    const sc_params *params = &context->params;
    state->ramp = frame->ramp ? sc_max((int)frame->ramp, 0) : SC_RAMP_FULL;
    const char *fault =
        frame->picture ? sc_frame_fault(frame->picture, &context->shape) : "a frame has no picture";
    if (frame->ramp < SC_ZERO || frame->ramp > SC_RAMP_FULL)
        fault = "a frame's ramp is out of range";
    if (frame->map && !context->params.map)
        fault = "a frame has a seam map, but the stream was opened without one";
    if (fault)
        return sc_fail(context, SC_EINVAL, "%s", fault);
    const int status = frame->targets ? take_targets(state, context, frame->targets) : SC_OK;
    if (status)
        return status;
    state->source = *frame->picture;
    state->tag = frame->tag;
    if (state->saved.from_map)
        return SC_OK;
    state->time_us = frame->time_us;
    return frame->map    ? sc_frame_read_map(state, context, frame->map, frame->map_size)
           : params->map ? sc_frame_read_map(state, context, params->map, params->map_size)
                         : take_masks(state, context, frame);
}

static bool every_size_has_room(const struct sc_context *context,
                                const struct sc_frame_state *state)
{
    const struct sc_record *across =
        sc_saved_locks(&state->saved, &context->remains, SC_AXIS_WIDTH);
    const struct sc_record *down = sc_saved_locks(&state->saved, &context->remains, SC_AXIS_HEIGHT);
    for (int i = 0; across && down && i < context->size_count; i++)
        if (!sc_locks_have_room(across, context->sizes[i].width) ||
            !sc_locks_have_room(down, context->sizes[i].height))
            return false;
    return true;
}

static void apply_focus(struct sc_analysis *analysis, const struct sc_frame_state *state,
                        const struct sc_context *context)
{
    sc_box boxes[SC_MOST_FOCUSES];
    int count = 0, changes = 0;
    for (int i = 0; i < context->params.focus_count; i++) {
        const sc_period period = context->focus_periods[i];
        const bool has_begun = state->time_us >= period.start_us,
                   has_ended = state->time_us >= period.end_us;
        changes += has_begun + has_ended;
        if (has_begun && !has_ended)
            boxes[count++] = sc_box_after_removal(state, context, context->focus[i]);
    }
    const int saved = state->saved.from_map ? analysis->focus : 0;
    analysis->focus = saved * (2 * SC_MOST_FOCUSES + 1) + (count ? changes : 0);
    sc_apply_focus(analysis, boxes, count);
}

int sc_frame_recall(struct sc_frame_state *state, struct sc_context *context,
                    struct sc_analysis *analysis)
{
    if (!sc_recall_analysis(analysis, &state->saved, &context->remains))
        return sc_fail(context, SC_EINVAL, "the seam map has frames of different looks");
    apply_focus(analysis, state, context);
    return SC_OK;
}

int sc_frame_analyse(struct sc_worker *worker, struct sc_frame_state *state,
                     struct sc_analysis *analysis)
{
    struct sc_context *context = worker->context;
    if (state->saved.from_map)
        return sc_frame_recall(state, context, analysis);
    worker->stats->searches++;
    analysis->miniature = NULL;
    if (analysis->has_constraints && sc_is_planned(context)) {
        int cells = sc_cell_count(sc_grid_for(context->remains.width, context->remains.height));
        const struct sc_record *record = sc_add_record(
            &state->saved, sc_key_for(SC_RECORD_MINIATURE, &context->remains, SC_AXIS_WIDTH),
            cells * SC_CELL_PIXELS * SC_CELL_PIXELS);
        if (!record)
            return sc_no_memory(context);
        analysis->miniature = record->data;
    }
    int status = sc_analyse(worker, analysis, &state->resident.picture,
                            (struct sc_place){.resident = &state->resident},
                            state->importance_left ? state->importance_left : state->importance);
    if (!status)
        apply_focus(analysis, state, context);
    if (!status && state->mask) {
        sc_mark_regions(analysis, state->mask);
        /* A filled hole only lowers the importance, so seams need not avoid it. */
        analysis->has_regions = !context->fills_holes || state->protect;
        if (!sc_record_at(&state->saved, sc_key_for(SC_RECORD_LOCKS, state->mask, SC_AXIS_WIDTH)))
            status = sc_find_locks(worker, &state->saved, state->mask);
        /* The frame may now be held for seconds, and only whole seams would need its mask. */
        if (!status && every_size_has_room(context, state)) {
            sc_picture_free(state->mask);
            state->mask = NULL;
        }
    }
    if (!status && context->params.saves_maps &&
        !sc_save_analysis(&state->saved, analysis, &context->remains))
        status = sc_no_memory(context);
    return status;
}

static void release_inputs(struct sc_frame_state *state)
{
    sc_saved_analysis_clear(&state->saved);
    sc_picture_free(state->remains);
    sc_picture_free(state->mask);
    sc_picture_free(state->importance_left);
    free(state->targets);
    state->remains = state->mask = state->importance_left = state->targets = NULL;
}

/* Renders a layer into its part of the result. Layer 0 also paints the margins. */
static int render_layer(struct sc_draft *draft, struct sc_frame_state *state,
                        const struct sc_plan *plan, int number)
{
    struct sc_worker *worker = draft->worker;
    const int index = draft->size_index;
    const bool has_margins = plan && sc_margin_of(plan, sc_draft_size(draft)) > 0;
    const bool is_whole = !plan || (plan->layer_count == 1 && !has_margins);
    sc_picture **own = &state->report->pictures[index];
    /* A target gets a copy, since its rows may lack the alignment and padding that kernels need. */
    if (is_whole && !state->targets)
        return sc_render_result(worker, &draft->picture, &draft->geometry, own);
    const sc_picture shape = result_shape(worker->context, index);
    if (!number && !state->targets && sc_picture_pool_take(worker->context->pictures, own, &shape))
        return sc_no_memory(worker->context);
    const int status = sc_render(worker, &draft->picture, &draft->geometry);
    if (status)
        return status;
    const sc_picture *result = state->targets ? &state->targets[index] : *own;
    const sc_picture *layer = &draft->picture.picture;
    const struct sc_view_goal view =
        is_whole ? (struct sc_view_goal){0} : plan->layers[number].view;
    if (!number && has_margins)
        return sc_paint_margins(worker, result, layer, view.first[0], view.first[1], view.is_plain);
    const sc_picture place =
        sc_picture_part(result, view.first[0], view.first[1], layer->width, layer->height);
    sc_picture_copy(&place, layer);
    return SC_OK;
}

/* A protected region that had no room is a deformed subject, with a box round all its parts. */
static void add_protection_fault(struct sc_verdict *verdict, const struct sc_frame_state *state,
                                 const struct sc_context *context)
{
    struct sc_area area = SC_WHOLE_AREA;
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        const struct sc_record *record = sc_saved_locks(&state->saved, &context->remains, axis);
        if (!record)
            continue;
        const struct sc_lock *locks = record->data;
        area.at[0][axis] = (float)locks[0].first / (float)record->key.length;
        area.at[1][axis] = (float)locks[record->count - 1].end / (float)record->key.length;
    }
    const struct sc_found region = {sc_edges_of(area), SC_OBJECT_SUBJECT, UINT8_MAX, true, true};
    verdict->count = sc_min(verdict->count + 1, SC_MAX_OBJECTS);
    verdict->faults[verdict->count - 1] = (struct sc_harm){SC_FAULT_DEFORMED, region};
}

static int make_layer(struct sc_worker *worker, struct sc_frame_state *state, int index,
                      const struct sc_analysis *analysis, struct sc_plan *plan, int number,
                      bool *harms_protected)
{
    const struct sc_context *context = worker->context;
    struct sc_draft draft = {
        .worker = worker,
        .saved = &state->saved,
        .size_index = index,
        .ramp = state->ramp,
        .geometry = sc_geometry_of(&state->resident.picture),
        .picture = {state->resident.picture, .place.resident = &state->resident},
        .mask = {state->mask ? *state->mask : (sc_picture){0}, .on_cpu = true}};
    int status =
        plan ? sc_follow_layer(&draft, &plan->layers[number]) : sc_carve_classically(&draft);
    *harms_protected |= draft.harms_protected;
    if (!status && plan && plan->layer_count == 1 && draft.leaves_plan && sc_has_verdict(context))
        sc_rejudge(plan, &draft);
    sc_canvas_clear(&draft.mask);
    if (!status)
        status = render_layer(&draft, state, plan, number);
    if (!status && !index && !number && context->params.views) {
        const struct sc_step removal = sc_removal_step(context, &state->saved);
        status = sc_draw_views(worker, &state->report->result, &state->source,
                               state->remains ? NULL : analysis,
                               context->removed_seams ? &removal : NULL, &draft.geometry);
    }
    sc_canvas_clear(&draft.picture);
    return status;
}

static int make_size(struct sc_worker *worker, struct sc_frame_state *state, int index,
                     const struct sc_analysis *analysis, struct sc_plan *plan)
{
    const struct sc_context *context = worker->context;
    const struct sc_record *removal = sc_record_at(
        &state->saved, sc_key_for(SC_RECORD_REMOVAL, &context->shape, context->removed_axis));
    bool harms_protected = removal && removal->flags & SC_RECORD_BLOCKED;
    int status = SC_OK;
    for (int i = 0; i < (plan ? plan->layer_count : 1) && !status; i++)
        status = make_layer(worker, state, index, analysis, plan, i, &harms_protected);
    if (plan)
        sc_add_removal_faults(&plan->verdict, state, context);
    if (plan && harms_protected && sc_has_verdict(context))
        add_protection_fault(&plan->verdict, state, context);
    sc_report_plan(state->report, context, index, plan);
    return status;
}

/* Memory for planning a frame on its own, which is too large for a thread's stack. */
struct scratch {
    struct sc_analysis analysis;
    struct sc_plan plan;
    _Alignas(SC_ALIGN) char track[];
};

static int plan_alone(struct sc_worker *worker, struct scratch *scratch, int size_index)
{
    struct sc_lookahead ahead = {
        .frames = {&scratch->analysis}, .count = 1, .is_whole = true, .is_alone = true};
    int64_t start = sc_clock_ns(), searched = worker->stats->search_ns;
    int status = sc_plan_frame(worker, &scratch->plan, size_index, &ahead,
                               (struct sc_track *)scratch->track);
    worker->stats->search_ns = searched + sc_clock_ns() - start;
    return status;
}

/* Analysis is skipped when a removal alone gives every size and nothing else reads it. */
static bool needs_analysis(const struct sc_context *context)
{
    for (int i = 0; i < context->size_count; i++)
        if (context->sizes[i].width != context->remains.width ||
            context->sizes[i].height != context->remains.height)
            return true;
    return context->params.saves_maps || context->params.views || context->method.zooms ||
           context->method.fills_slot;
}

int sc_frame_carve(struct sc_worker *worker, struct sc_frame_state *state,
                   const struct sc_analysis *analysis, struct sc_plan *plans)
{
    struct sc_context *context = worker->context;
    struct scratch *alone = NULL;
    int status = SC_OK;
    if (sc_is_planned(context) && !analysis) {
        if (!(alone = sc_buffer_reserve(&worker->frame, sizeof *alone + sc_track_size())))
            return sc_no_memory(context);
        alone->analysis = (struct sc_analysis){.grid = {1, 1},
                                               .borders.picture = sc_edges_of(SC_WHOLE_AREA),
                                               .change.is_cut = true,
                                               .has_subject = true,
                                               .has_constraints = true};
        analysis = &alone->analysis;
        if (needs_analysis(context))
            status = sc_frame_analyse(worker, state, &alone->analysis);
    }
    if (status)
        return status;
    struct sc_report *report = state->report = sc_start_report(context, analysis, state->tag);
    if (!report)
        return sc_no_memory(context);
    if (analysis)
        status = sc_progress(context, 500);
    for (int i = 0; i < context->size_count && !status && !context->params.analyses_only; i++) {
        struct sc_plan *plan = plans ? &plans[i] : NULL;
        if (alone) {
            plan = &alone->plan;
            status = plan_alone(worker, alone, i);
        }
        if (!status)
            status = make_size(worker, state, i, analysis, plan);
    }
    if (status)
        return status;
    if (context->params.saves_maps &&
        !(report->map = sc_write_map(&report->result.map_size, context, &state->saved,
                                     state->time_us, state->is_only_frame)))
        return sc_no_memory(context);
    report->result.map = report->map;
    report->result.picture = report->pictures[0];
    release_inputs(state);
    return sc_progress(context, 1000);
}

void sc_frame_clear(struct sc_frame_state *state)
{
    release_inputs(state);
    sc_report_free(state->report, false);
}
