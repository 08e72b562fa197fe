/* Takes the marked region out of a frame before it is analysed: by a fill, a pinch or seams. */
#include <string.h>

#include "core/analyse/masks.h"
#include "core/frame.h"
#include "core/passes/hole.h"
#include "core/passes/pinch.h"
#include "core/render/join.h"

static int blend_joins(struct sc_worker *worker, struct sc_frame_state *state)
{
    struct sc_context *context = worker->context;
    int status = state->mask ? sc_find_locks(worker, &state->saved, state->mask) : SC_OK;
    const struct sc_record *record =
        sc_saved_locks(&state->saved, state->remains, context->removed_axis);
    const struct sc_lock *locks = record ? record->data : NULL;
    size_t length = (size_t)sc_length_along(state->remains, context->removed_axis);
    uint8_t *is_locked = sc_buffer_reserve(&worker->scratch, length);
    if (status || !is_locked)
        return status ? status : sc_no_memory(context);
    memset(is_locked, 0, length);
    for (int i = 0; record && i < record->count; i++)
        memset(is_locked + locks[i].first, 1, (size_t)(locks[i].end - locks[i].first));
    struct sc_step removal = sc_removal_step(context, &state->saved);
    return sc_blend_joins(state->remains, &removal, is_locked, &worker->planning)
               ? SC_OK
               : sc_no_memory(context);
}

/* A fill that differed from frame to frame would flicker, so only a photo gets one. */
static int plan_in_place(struct sc_worker *worker, struct sc_frame_state *state,
                         struct sc_removal_memory *memory)
{
    if (worker->context->params.frames == 1)
        return sc_plan_fill(worker, &state->saved, &state->source, state->mask);
    struct sc_obstacles own = {0}, *obstacles = memory ? &memory->obstacles : &own;
    const int status =
        sc_follow_obstacles(worker, obstacles, &state->source, state->mask, state->time_us);
    return status ? status
                  : sc_plan_pinch(worker, &state->saved, &state->source, state->mask, obstacles);
}

static int remove_seams(struct sc_worker *worker, struct sc_frame_state *state,
                        struct sc_removal_memory *memory)
{
    /* The CPU finds these seams and blends their joins, so only what is left goes to a device. */
    struct sc_draft draft = {
        .worker = worker,
        .saved = &state->saved,
        .ramp = state->ramp,
        .geometry = sc_geometry_of(&state->source),
        .picture = {state->source, .on_cpu = true},
        .mask = {state->mask ? *state->mask : (sc_picture){0}, .on_cpu = true}};
    sc_picture *mask = NULL;
    int status = sc_draft_removal(&draft, memory, state->time_us);
    if (!status)
        status = sc_render_result(worker, &draft.picture, &draft.geometry, &state->remains);
    if (!status && state->mask)
        status = sc_render_result(worker, &draft.mask, &draft.geometry, &mask);
    if (!status && state->importance) {
        struct sc_canvas canvas = {*state->importance, .on_cpu = true};
        status = sc_render_result(worker, &canvas, &draft.geometry, &state->importance_left);
        sc_canvas_clear(&canvas);
    }
    sc_canvas_clear(&draft.picture);
    sc_canvas_clear(&draft.mask);
    sc_picture_free(state->mask);
    state->mask = mask;
    return status || !sc_seeks_subject(worker->context) ? status : blend_joins(worker, state);
}

int sc_frame_prepare(struct sc_worker *worker, struct sc_frame_state *state,
                     struct sc_removal_memory *memory)
{
    struct sc_context *context = worker->context;
    int status = SC_OK;
    if (state->protect || state->remove)
        status = sc_make_mask(context, &state->mask, state->protect, state->remove);
    if (!status && context->fills_holes)
        status = plan_in_place(worker, state, memory);
    if (!status)
        status = sc_apply_pinch(worker, &state->remains, &state->saved, &state->source);
    if (!status)
        status = context->removed_seams
                     ? remove_seams(worker, state, memory)
                     : sc_apply_fill(context, &state->remains, &state->saved, &state->source);
    state->resident.picture = state->remains ? *state->remains : state->source;
    return status;
}

/* Maps a position in a source row to the same row after a removal. Both are from 0 to 1. */
static double share_after(const struct sc_selection *selection, int y, double share)
{
    const int end = (int)(share * selection->source_width + 0.5);
    int kept = 0;
    for (int x = 0; x < end; x++)
        kept += sc_selection_keeps(sc_selection_row(selection, y), x);
    return (double)kept / selection->width;
}

/* The box moves as its middle row does. */
sc_box sc_box_after_removal(const struct sc_frame_state *state, const struct sc_context *context,
                            sc_box box)
{
    const struct sc_step removal = sc_removal_step(context, &state->saved);
    const struct sc_selection *selection = &removal.selection;
    if (!selection->kept)
        return box;
    const bool across = removal.axis == SC_AXIS_WIDTH;
    const double middle = (across ? box.top + box.bottom : box.left + box.right) / 2;
    const int y = sc_min((int)(middle * selection->height), selection->height - 1);
    double *first = across ? &box.left : &box.top, *last = across ? &box.right : &box.bottom;
    *first = share_after(selection, y, *first);
    *last = share_after(selection, y, *last);
    return box;
}

void sc_add_removal_faults(struct sc_verdict *verdict, const struct sc_frame_state *state,
                           const struct sc_context *context)
{
    const struct sc_record *harm = sc_record_at(&state->saved, sc_harm_key(&context->shape));
    const struct sc_step removal = sc_removal_step(context, &state->saved);
    for (int i = 0; harm && i < harm->count && verdict->count < SC_MAX_OBJECTS; i++) {
        struct sc_found object = ((const struct sc_found *)harm->data)[i];
        const int y = (int)(sc_middle(sc_area_of(object.edges), !removal.axis) *
                            (float)(removal.selection.height - 1));
        for (int end = 0; end < 2 && removal.selection.kept; end++) {
            uint16_t *edge = &object.edges.at[end][removal.axis];
            *edge = (uint16_t)(SC_LINE_UNIT *
                               share_after(&removal.selection, y, (double)*edge / SC_LINE_UNIT));
        }
        verdict->faults[verdict->count++] =
            (struct sc_harm){removal.selection.kept ? SC_FAULT_DEFORMED : SC_FAULT_CUT, object};
    }
}
