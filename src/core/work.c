#include "core/work.h"

#include <stdlib.h>
#include <string.h>

#include "core/regions.h"
#include "core/saved_map.h"

static int take_masks(struct sc_work *work, struct sc_context *context, const sc_frame *frame)
{
    const sc_picture *protect = frame->protect ? frame->protect : context->params.protect;
    const sc_picture *remove = frame->remove ? frame->remove : context->params.remove;
    const char *fault = sc_mask_fault(protect, context->shape.width, context->shape.height);
    if (fault || (fault = sc_mask_fault(remove, context->shape.width, context->shape.height)))
        return sc_fail(context, SC_EINVAL, "%s", fault);
    if (!remove && context->removed_seams)
        return sc_fail(context, SC_EINVAL, "a frame has no mask of what to remove");
    if (remove && !context->params.removal)
        return sc_fail(context, SC_EINVAL, "a frame's removal was not measured");
    if (protect)
        work->protect = *protect;
    if (remove)
        work->remove = *remove;
    return SC_OK;
}

static int take_map(struct sc_work *work, struct sc_context *context, const sc_frame *frame)
{
    const sc_params *params = &context->params;
    struct sc_map_heading heading = {0};
    int status =
        sc_read_map(context, &heading, &work->findings, frame->map ? frame->map : params->map,
                    frame->map ? frame->map_size : params->map_size);
    /* Steady plans depend on time, and a second layer's clock may differ. */
    work->time_us = heading.time_us;
    return status;
}

int sc_work_init(struct sc_work *work, struct sc_context *context, const sc_frame *frame)
{
    *work = (struct sc_work){.time_us = frame->time_us,
                             .ramp = frame->ramp ? sc_max((int)frame->ramp, 0) : SC_RAMP_FULL};
    const char *fault =
        frame->picture ? sc_frame_fault(frame->picture, &context->shape) : "a frame has no picture";
    if (frame->ramp < SC_ZERO || frame->ramp > SC_RAMP_FULL)
        fault = "a frame's ramp is out of range";
    if (frame->map && !context->params.map)
        fault = "a frame has a seam map, but the stream was opened without one";
    if (fault)
        return sc_fail(context, SC_EINVAL, "%s", fault);
    work->source = *frame->picture;
    return context->params.map ? take_map(work, context, frame) : take_masks(work, context, frame);
}

int sc_work_prepare(struct sc_worker *worker, struct sc_work *work,
                    struct sc_removal_memory *memory)
{
    const sc_picture *protect = work->protect.width ? &work->protect : NULL;
    const sc_picture *remove = work->remove.width ? &work->remove : NULL;
    int status =
        protect || remove ? sc_make_guide(worker->context, &work->guide, protect, remove) : SC_OK;
    if (status || !worker->context->removed_seams)
        return status;
    struct sc_chain chain = {worker, &work->findings, &work->source, work->guide,
                             .owned_guide = work->guide};
    status = sc_remove_marked(&chain, memory);
    work->remains = chain.owned_picture;
    work->guide = chain.owned_guide;
    return status;
}

static int recall_sketch(struct sc_context *context, const struct sc_work *work,
                         struct sc_sketch *sketch)
{
    const sc_picture *shape = &context->remains;
    const struct sc_finding *known =
        sc_finding_at(&work->findings, sc_key_for(SC_FINDING_SKETCH, shape, SC_AXIS_WIDTH));
    if (!known)
        return sc_fail(context, SC_EINVAL, "the seam map has frames of different looks");
    sketch->grid = sc_grid_for(shape->width, shape->height);
    sketch->has_claims = known->flags & SC_FINDING_HAS_CLAIMS;
    sketch->has_regions = known->flags & SC_FINDING_HAS_REGIONS;
    uint8_t *planes[] = {sketch->luma, sketch->importance, sketch->claim};
    for (size_t i = 0, count = (size_t)known->count; i < 3; i++)
        memcpy(planes[i], (const uint8_t *)known->data + i * count, count);
    return SC_OK;
}

static int record_sketch(struct sc_context *context, struct sc_work *work,
                         const struct sc_sketch *sketch)
{
    struct sc_finding *record = sc_add_finding(
        &work->findings, sc_key_for(SC_FINDING_SKETCH, &context->remains, SC_AXIS_WIDTH),
        sc_cell_count(sketch->grid));
    if (!record)
        return sc_no_memory(context);
    record->flags = (sketch->has_claims ? SC_FINDING_HAS_CLAIMS : 0) |
                    (sketch->has_regions ? SC_FINDING_HAS_REGIONS : 0);
    const uint8_t *planes[] = {sketch->luma, sketch->importance, sketch->claim};
    for (size_t i = 0, count = (size_t)record->count; i < 3; i++)
        memcpy((uint8_t *)record->data + i * count, planes[i], count);
    return SC_OK;
}

const struct sc_finding *sc_work_locks(const struct sc_work *work, const sc_picture *shape,
                                       enum sc_axis axis)
{
    const struct sc_finding *locks =
        sc_finding_at(&work->findings, sc_key_for(SC_FINDING_LOCKS, shape, axis));
    return locks && locks->count ? locks : NULL;
}

static bool every_size_has_room(const struct sc_context *context, const struct sc_work *work)
{
    const struct sc_finding *across = sc_work_locks(work, &context->remains, SC_AXIS_WIDTH);
    const struct sc_finding *down = sc_work_locks(work, &context->remains, SC_AXIS_HEIGHT);
    for (int i = 0; across && down && i < context->size_count; i++)
        if (!sc_locks_have_room(across, context->sizes[i].width) ||
            !sc_locks_have_room(down, context->sizes[i].height))
            return false;
    return true;
}

int sc_work_sketch(struct sc_worker *worker, struct sc_work *work, struct sc_sketch *sketch)
{
    struct sc_context *context = worker->context;
    if (work->findings.from_map)
        return recall_sketch(context, work, sketch);
    worker->stats->searches++;
    int status = sc_sketch_picture(worker, sketch, sc_work_picture(work));
    if (!status && work->guide) {
        sc_mark_regions(sketch, work->guide);
        status = sc_find_locks(worker, &work->findings, work->guide);
        /* The frame may now be held for seconds, and only whole seams would need its guide. */
        if (!status && every_size_has_room(context, work)) {
            sc_picture_free(work->guide);
            work->guide = NULL;
        }
    }
    return status || !context->params.saves_maps ? status : record_sketch(context, work, sketch);
}

static void release_materials(struct sc_work *work)
{
    sc_findings_clear(&work->findings);
    sc_picture_free(work->remains);
    sc_picture_free(work->guide);
    work->remains = work->guide = NULL;
}

int sc_work_conclude(struct sc_context *context, struct sc_work *work)
{
    const sc_params *params = &context->params;
    /* The default look carves a photo alike in both modes. Without steadying, its map then carves
     * each frame of a video exactly so. */
    bool is_photo = work->is_only_frame && params->look == SC_LOOK_DEFAULT;
    struct sc_map_heading heading = {.width = context->shape.width,
                                     .height = context->shape.height,
                                     .time_us = work->time_us,
                                     .frames_ahead = context->frames_ahead,
                                     .look = params->look,
                                     .energy = params->energy,
                                     .faces = params->faces,
                                     .temporal = is_photo ? SC_TEMPORAL_OFF : params->temporal,
                                     .rigidity = params->rigidity,
                                     .amount = params->amount};
    if (params->saves_maps &&
        !(work->map = sc_write_map(&work->map_size, &heading, &work->findings)))
        return sc_no_memory(context);
    release_materials(work);
    return SC_OK;
}

void sc_work_clear(struct sc_work *work)
{
    release_materials(work);
    for (int i = 0; i < SC_MOST_SIZES; i++)
        sc_picture_free(work->pictures[i]);
    sc_picture_free(work->energy_view);
    sc_picture_free(work->seams_view);
    free(work->map);
    *work = (struct sc_work){0};
}
