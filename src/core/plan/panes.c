/* Says which pane of a layout shows which object, and whether the layout still suits a scene. */
#include "core/plan/layout.h"

int sc_pane_of(const struct sc_layout_plan *layout, const struct sc_cast *cast,
               const struct sc_found *object)
{
    const enum sc_pane_use use = sc_is_caption(cast, object) ? SC_SHOWS_CAPTIONS
                                 : sc_is_main_person(object) ? SC_SHOWS_PERSON
                                                             : SC_SHOWS_SCREEN;
    const float middle = sc_middle(sc_area_of(object->edges), 0);
    int best = 0;
    for (int i = 1; i < layout->count; i++)
        if (layout->panes[i].use == use &&
            (layout->panes[best].use != use ||
             fabsf(layout->panes[i].anchor - middle) < fabsf(layout->panes[best].anchor - middle)))
            best = i;
    return best;
}

void sc_find_needs(struct sc_area needs[SC_MAX_LAYERS], const struct sc_layout_plan *layout,
                   const struct sc_cast *cast, const struct sc_scene *scene, float room)
{
    needs[0] = scene->protected_area;
    needs[1] = needs[2] = (struct sc_area){0};
    SC_FOR_EACH_OBJECT (own, &scene->objects)
        if (own->is_main && !sc_is_guess(own)) {
            struct sc_area *need = &needs[sc_pane_of(layout, cast, own)];
            *need = sc_hull(*need, sc_overlap(sc_with_room(own, room), SC_WHOLE_AREA));
        }
}

void sc_update_layout(struct sc_layout_plan *layout, const struct sc_cast *cast, int64_t now)
{
    struct sc_scene scene;
    struct sc_area needs[SC_MAX_LAYERS];
    sc_scene_at(&scene, cast, now);
    sc_find_needs(needs, layout, cast, &scene, 0);
    for (int i = 0; i < layout->count; i++)
        if (sc_size_of(needs[i]) > 0)
            layout->panes[i].anchor = sc_middle(needs[i], 0);
    if (sc_size_of(cast->captions) > 0)
        layout->caption_time = now;
    layout->is_strip_idle =
        layout->has_strip && now - layout->caption_time >= SC_LAYOUT.between_captions;
}

bool sc_layout_holds(const struct sc_layout_plan *layout, const struct sc_context *context,
                     const struct sc_cast *cast, const struct sc_scene *scene)
{
    const struct sc_area picture = sc_area_of(scene->borders.picture);
    struct sc_area needs[SC_MAX_LAYERS];
    /* Without margins there is no other layout, and only a zoom could be wrong. */
    if (!context->method.may_leave_margins && !context->method.zooms)
        return true;
    sc_find_needs(needs, layout, cast, scene, 0);
    for (int i = 0; i < layout->count; i++) {
        const struct sc_pane *pane = &layout->panes[i];
        const struct sc_area need =
            pane->use == SC_SHOWS_CAPTIONS ? needs[i] : sc_overlap(needs[i], picture);
        const bool is_empty = sc_size_of(need) == 0;
        if (is_empty ? pane->use == SC_SHOWS_PERSON
                     : sc_share_in(need, pane->bounds) < SC_LAYOUT.held)
            return false;
        if (pane->use == SC_SHOWS_CAPTIONS && !is_empty &&
            need.at[0][1] < layout->caption_top - SC_LAYOUT.caption_slack)
            return false;
        for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT && !is_empty; axis++)
            if (sc_extent(need, axis) * (float)sc_length_along(&context->remains, axis) *
                    SC_LAYOUT.held >
                (float)pane->view.goals[axis].carved)
                return false;
    }
    return true;
}
