/* One size of one frame, on its way to full-size pixels. The passes in this folder stand above the
 * three stages: a search at full size needs the picture as the steps so far have left it. */
#ifndef SC_CORE_PASSES_DRAFT_H
#define SC_CORE_PASSES_DRAFT_H

#include "core/analyse/saved_analysis.h"
#include "core/plan/planner.h"
#include "core/render/render.h"

struct sc_draft {
    struct sc_worker *worker;
    struct sc_saved_analysis *saved;
    int size_index;
    int ramp;             /* 0 to SC_RAMP_FULL */
    bool leaves_plan;     /* the steps differ from the carving that the planner judged */
    bool harms_protected; /* there was no room to spare a protected region */
    struct sc_geometry geometry;
    /* Only a search at full size needs pixels; see sc_draft_catch_up(). A mask that is absent, or
     * no longer needed, has no width. */
    struct sc_canvas picture, mask;
};

static inline const sc_size *sc_draft_size(const struct sc_draft *draft)
{
    return &draft->worker->context->sizes[draft->size_index];
}

static inline const sc_picture *sc_draft_mask(const struct sc_draft *draft)
{
    return draft->mask.picture.width ? &draft->mask.picture : NULL;
}

/* Fails, with a message, if giving an axis this length would exceed max_pixels. */
static inline int sc_check_growth(const struct sc_draft *draft, enum sc_axis axis, int length)
{
    struct sc_context *context = draft->worker->context;
    const int rows = sc_rows_along(&draft->geometry.shape, axis);
    const int64_t most = context->params.max_pixels;
    if (most <= 0 || (int64_t)length * rows <= most)
        return SC_OK;
    return sc_fail(context, SC_EINVAL,
                   "on the way to its size it would be %dx%d, over the limit of %lld pixels",
                   axis == SC_AXIS_WIDTH ? length : rows, axis == SC_AXIS_WIDTH ? rows : length,
                   (long long)most);
}

/* Returns the buffer for the next step's selection, mesh or weights. */
static inline struct sc_buffer *sc_step_memory(struct sc_draft *draft)
{
    return &draft->worker->steps[draft->geometry.step_count];
}

/* Adds a step that keeps `width` pixels of each row. The caller sets the bits of the selection that
 * this returns, which is NULL if out of memory. */
static inline const struct sc_selection *sc_draft_select(struct sc_draft *draft, enum sc_axis axis,
                                                         int width)
{
    struct sc_geometry *geometry = &draft->geometry;
    const int source = sc_length_along(&geometry->shape, axis),
              rows = sc_rows_along(&geometry->shape, axis);
    uint64_t *kept = sc_buffer_reserve(sc_step_memory(draft), sc_selection_size(source, rows));
    sc_add_step(geometry,
                (struct sc_step){SC_STEP_SELECT, axis, .selection = {source, width, rows, kept}});
    return kept ? &geometry->steps[geometry->step_count - 1].selection : NULL;
}

/* Renders the steps so far, so that draft->picture and draft->mask can be searched. */
static inline int sc_draft_catch_up(struct sc_draft *draft)
{
    int status = sc_render(draft->worker, &draft->picture, &draft->geometry);
    return status || !sc_draft_mask(draft)
               ? status
               : sc_render(draft->worker, &draft->mask, &draft->geometry);
}

/* Each of these completes draft->geometry. The first searches whole seams at full size. The second
 * follows a layer, and corrects the layer's shares if a protected region forces a change. */
int sc_carve_classically(struct sc_draft *draft);
int sc_follow_layer(struct sc_draft *draft, struct sc_layer *layer);

/* Judges a one-layer plan again, from the draft's steps. */
void sc_rejudge(struct sc_plan *plan, const struct sc_draft *draft);

#endif
