/* Chooses a shot's layout. Each one that shows every main object costs its margins, and a little
 * for each further layer. */
#include "core/plan/layout.h"

#define LEAST_SPLIT_HEIGHT 16 /* pixels */

/* What a layout is chosen from: a scene for each survey, and the space to fill. */
struct shot {
    const struct sc_context *context;
    const struct sc_cast *cast;
    float source[2]; /* lengths in pixels */
    /* The part of the result, and of the source, that is left for the panes to come. */
    sc_size size;
    struct sc_area picture;
    bool has_strip;
    int count;
    struct sc_scene scenes[SC_MAX_SURVEYS];
};

static int even(float length)
{
    return 2 * sc_max((int)(length / 2 + 0.5f), 1);
}

/* ---- Panes ---- */

/* A pane as wide as the result, whose window is `width` pixels wide. */
static struct sc_pane make_pane(const struct shot *shot, enum sc_pane_use use,
                                struct sc_area bounds, float width, int height)
{
    struct sc_pane pane = {use, bounds, .view.length = {shot->size.scaled_width, height}};
    const float lengths[2] = {width, width * (float)height / (float)shot->size.scaled_width};
    for (int axis = 0; axis < 2; axis++) {
        const int pixels = sc_clamp((int)(lengths[axis] + 0.5f), 1, (int)shot->source[axis]);
        pane.view.goals[axis] = (struct sc_goal){.carved = pixels, .length = pixels};
    }
    return pane;
}

/* A pane as wide as the result that shows just `area`. */
static struct sc_pane show_whole(const struct shot *shot, enum sc_pane_use use, struct sc_area area)
{
    const float width = sc_extent(area, 0) * shot->source[0];
    const float height =
        sc_extent(area, 1) * shot->source[1] * (float)shot->size.scaled_width / width;
    return make_pane(shot, use, area, width, even(height + (use == SC_SHOWS_CAPTIONS ? 1 : 0)));
}

/* Stacks two panes in the middle of the result. */
static struct sc_layout_plan stack(const struct shot *shot, struct sc_pane upper,
                                   struct sc_pane lower)
{
    const int spare = shot->size.scaled_height - upper.view.length[1] - lower.view.length[1];
    upper.view.first[1] = spare / 4 * 2;
    lower.view.first[1] = upper.view.first[1] + upper.view.length[1];
    const bool is_swapped = lower.use == SC_SHOWS_SCREEN;
    return (struct sc_layout_plan){
        SC_PANES, SC_LAYOUT.split + (float)spare / (float)shot->size.scaled_height, .count = 2,
        .panes = {is_swapped ? lower : upper, is_swapped ? upper : lower}};
}

/* The index of the largest value, ignoring the top SC_LAYOUT.fleeting of them as outliers. */
static int nearly_largest(const float *values, int count)
{
    int best = 0;
    for (int i = 0, most = -1; i < count; i++) {
        int larger = 0;
        for (int j = 0; j < count; j++)
            larger += values[j] > values[i];
        if (larger > most && (float)larger <= SC_LAYOUT.fleeting * (float)count) {
            most = larger;
            best = i;
        }
    }
    return best;
}

/* The width in pixels of a window as tall as an area, for a pane of that `height`. */
static float width_as_tall(const struct shot *shot, struct sc_area area, int height)
{
    return sc_extent(area, 1) * shot->source[1] * (float)shot->size.scaled_width / (float)height;
}

static float width_to_hold(const struct shot *shot, struct sc_area area, int height)
{
    return sc_maxf(sc_extent(area, 0) * shot->source[0], width_as_tall(shot, area, height));
}

static float width_within(const struct shot *shot, struct sc_area area, int height)
{
    return sc_minf(sc_extent(area, 0) * shot->source[0], width_as_tall(shot, area, height));
}

/* ---- One layer ---- */

/* Whether the shot has no main object or protected area, apart from the subject map's guesses. */
static bool has_only_guesses(const struct shot *shot)
{
    for (const struct sc_scene *scene = shot->scenes; scene < shot->scenes + shot->count; scene++) {
        if (sc_size_of(scene->protected_area) > 0)
            return false;
        SC_FOR_EACH_OBJECT (own, &scene->objects)
            if (own->is_main && !sc_is_guess(own))
                return false;
    }
    return true;
}

/* Gives the scene that a window must hold, and returns its width. `filling` is the width of the
 * widest window that leaves no margin. */
static float find_widest_scene(struct sc_scene *scene, const struct shot *shot, float filling)
{
    float widths[SC_MAX_SURVEYS] = {0};
    int widest = 0;
    for (int i = 0; i < shot->count; i++) {
        widths[i] =
            width_to_hold(shot, sc_needed_area(&shot->scenes[i], 1), shot->size.scaled_height);
        widest = widths[i] > widths[widest] ? i : widest;
    }
    const int usual = nearly_largest(widths, shot->count);
    const bool is_wide_guess = has_only_guesses(shot) && widths[usual] > filling;
    /* If a subject needs a margin, it also gets room for a head or a tail that the model missed. */
    *scene = shot->scenes[is_wide_guess ? widest : usual];
    int people = 0;
    SC_FOR_EACH_OBJECT (own, &scene->objects)
        people += sc_is_main_person(own);
    const bool is_group =
        people > 1 && !shot->cast->has_players && widths[usual] * SC_LAYOUT.held > filling;
    /* A portrait source in a wide frame keeps the shoulders, or the head would look cut off. */
    const bool is_upright = filling >= sc_extent(shot->picture, 0) * shot->source[0];
    for (struct sc_found *own = scene->objects.at; own < scene->objects.at + scene->objects.count;
         own++) {
        struct sc_area area = sc_area_of(own->edges);
        if (is_upright && own->kind == SC_OBJECT_FACE && !shot->context->method.zooms)
            area.at[1][1] += sc_weights.view.shoulders * sc_extent(area, 1);
        const float room = is_wide_guess ? SC_LAYOUT.missed * sc_extent(area, 0)
                           : sc_is_main_person(own) && is_group ? SC_LAYOUT.elbow_room
                                                                : 0;
        own->edges = sc_edges_of(sc_grown(area, room, 0));
    }
    return widths[usual];
}

/* One window that holds every main object, zoomed out if it must be. */
static struct sc_layout_plan show_together(const struct shot *shot)
{
    const struct sc_context *context = shot->context;
    const float filling = width_within(shot, shot->picture, shot->size.scaled_height);
    const float whole = width_to_hold(shot, shot->picture, shot->size.scaled_height);
    struct sc_scene scene;
    const float width = find_widest_scene(&scene, shot, filling);
    struct sc_area picture = shot->picture;
    if (!shot->has_strip && context->method.may_leave_margins)
        picture = sc_hull(picture, shot->cast->captions);
    /* A window that shows nearly everything has no reason to move. */
    if (width > sc_maxf(filling, SC_LAYOUT.nearly_whole * whole) ||
        (sc_size_of(shot->cast->inset) > 0 && !shot->cast->has_page))
        scene.protected_area = context->method.may_leave_margins ? picture : scene.protected_area;
    scene.borders.picture = sc_edges_of(picture);

    struct sc_layout_plan layout = {SC_PANES, .count = 1};
    struct sc_view_goal *view = &layout.panes[0].view;
    *view = sc_even_view(context, &shot->size, &scene);
    layout.panes[0].bounds = sc_hull(picture, scene.protected_area);
    layout.cost = 1 - (float)view->length[0] / (float)shot->size.scaled_width *
                          (float)view->length[1] / (float)shot->size.scaled_height;
    const bool is_plain_crop = !shot->has_strip && sc_size_of(picture) == 1 &&
                               context->method.named != SC_METHOD_FIT && !context->method.zooms;
    layout.may_be_carved = is_plain_crop && view->length[0] == shot->size.scaled_width &&
                           !shot->cast->has_page && layout.cost > 0 &&
                           layout.cost <= SC_LAYOUT.most_carved;
    const bool grows =
        shot->size.width > context->shape.width || shot->size.height > context->shape.height;
    if (is_plain_crop && has_only_guesses(shot) && !shot->cast->has_people &&
        (layout.cost == 0 || (grows && width == 0)))
        return (struct sc_layout_plan){SC_TRACKED_CARVING, .count = 1, .panes = {layout.panes[0]}};
    return layout;
}

/* ---- Two layers ---- */

/* What one pane of a split has to show through the shot. */
struct group {
    struct sc_area mean, hull;
    float width; /* in pixels, of the window that it nearly always fits in */
    float head;  /* its mean height in pixels */
    int count;   /* of the scenes that it is in */
};

static struct group measure_group(const struct shot *shot, const struct sc_layout_plan *layout,
                                  int pane, int height)
{
    struct group group = {0};
    float widths[SC_MAX_SURVEYS] = {0};
    for (int i = 0; i < shot->count; i++) {
        struct sc_area needs[SC_MAX_LAYERS];
        sc_find_needs(needs, layout, shot->cast, &shot->scenes[i], 1);
        const struct sc_area need = sc_overlap(needs[pane], shot->picture);
        widths[i] = width_to_hold(shot, need, height);
        if (sc_size_of(need) > 0)
            group.mean = sc_blend_areas(group.mean, need, 1 / (float)++group.count);
        group.hull = sc_hull(need, group.hull);
    }
    group.width = widths[nearly_largest(widths, shot->count)];
    group.head = sc_extent(group.mean, 1) * shot->source[1];
    return group;
}

/* Returns whether most scenes have two people and nothing else, and anchors a pane to each. */
static bool find_couple(struct sc_layout_plan *layout, const struct shot *shot)
{
    int couples = 0, crowds = 0;
    for (const struct sc_scene *scene = shot->scenes; scene < shot->scenes + shot->count; scene++) {
        float left = 1, right = 0;
        int people = 0;
        SC_FOR_EACH_OBJECT (own, &scene->objects) {
            if (!own->is_main || sc_is_guess(own))
                continue;
            people += sc_is_main_person(own) ? 1 : 3; /* anything else rules a couple out */
            left = sc_minf(left, sc_middle(sc_area_of(own->edges), 0));
            right = sc_maxf(right, sc_middle(sc_area_of(own->edges), 0));
        }
        crowds += people > 2;
        if (people == 2) {
            couples++;
            layout->panes[0].anchor += (left - layout->panes[0].anchor) / (float)couples;
            layout->panes[1].anchor += (right - layout->panes[1].anchor) / (float)couples;
        }
    }
    return 2 * couples > shot->count && 3 * crowds < shot->count;
}

/* Stacks two people. A window that reaches into the other person's side costs extra. */
static struct sc_layout_plan stack_people(const struct shot *shot)
{
    struct sc_layout_plan layout = {.cost = INFINITY,
                                    .count = 2,
                                    .panes = {{.use = SC_SHOWS_PERSON}, {.use = SC_SHOWS_PERSON}}};
    if (!find_couple(&layout, shot))
        return layout;
    const int upper = even((float)shot->size.scaled_height / 2);
    const int heights[2] = {upper, shot->size.scaled_height - upper};
    const struct group groups[2] = {measure_group(shot, &layout, 0, heights[0]),
                                    measure_group(shot, &layout, 1, heights[1])};
    const float middle = (groups[0].mean.at[1][0] + groups[1].mean.at[0][0]) / 2;
    const float widest = width_within(shot, shot->picture, heights[0]);
    const float to_width = (float)shot->size.scaled_width / (float)heights[0];
    struct sc_area halves[2] = {shot->picture, shot->picture};
    halves[0].at[1][0] = halves[1].at[0][0] = middle;
    /* Both panes are the same number of head heights tall, so that the heads match in size. */
    float heads = SC_LAYOUT.most_heads, overlap = 0;
    for (int i = 0; i < 2; i++)
        heads =
            sc_minf(heads, width_within(shot, halves[i], heights[i]) / to_width / groups[i].head);
    struct sc_pane panes[2];
    for (int i = 0; i < 2; i++) {
        const float least =
            sc_maxf(groups[i].width * SC_LAYOUT.pane_room, SC_LAYOUT.closest * widest);
        if (groups[i].width > widest)
            return layout;
        const float width = sc_minf(sc_maxf(heads * groups[i].head * to_width, least), widest);
        const float beyond = width / shot->source[0] - sc_extent(halves[i], 0);
        overlap += sc_maxf(beyond, 0) * shot->source[0] / width;
        panes[i] = make_pane(shot, SC_SHOWS_PERSON, shot->picture, width, heights[i]);
        panes[i].anchor = layout.panes[i].anchor;
    }
    layout = stack(shot, panes[0], panes[1]);
    layout.cost += SC_LAYOUT.shown_twice * overlap;
    return layout;
}

/* The screen is shown whole, and the face fills what is left, as far as a square. */
static struct sc_layout_plan stack_face_and_screen(const struct shot *shot)
{
    const struct sc_area inset = shot->cast->inset;
    const bool has_inset = sc_size_of(inset) > 0;
    struct sc_layout_plan layout = {.cost = INFINITY,
                                    .count = 2,
                                    .panes = {{.use = SC_SHOWS_SCREEN}, {.use = SC_SHOWS_PERSON}}};
    const int total = shot->size.scaled_height;
    const struct group page = measure_group(shot, &layout, 0, total);
    if (!has_inset && 2 * page.count <= shot->count)
        return layout;
    /* The columns of the face camera, or of the speaker, are left out if no writing is in them. */
    const struct sc_area face = has_inset ? inset : measure_group(shot, &layout, 1, total).hull;
    struct sc_area screen = shot->picture, beside = screen;
    const int end = sc_middle(face, 0) > 0.5f;
    beside.at[end][0] = face.at[!end][0];
    if (page.count && sc_share_in(page.hull, beside) > SC_LAYOUT.held)
        screen = sc_hull(beside, page.hull);
    if (page.count && !has_inset)
        screen = sc_overlap(sc_grown(page.hull, SC_LAYOUT.page_border, SC_LAYOUT.page_border),
                            shot->picture);
    const struct sc_pane lower = show_whole(shot, SC_SHOWS_SCREEN, screen);
    const int height = sc_min(total - lower.view.length[1], shot->size.scaled_width) / 2 * 2;
    if ((float)height < SC_LAYOUT.least_pane * (float)total || !height)
        return layout;
    const struct group person = measure_group(shot, &layout, 1, height);
    const struct sc_area bounds =
        has_inset ? sc_grown(inset, -SC_LAYOUT.inset_frame * sc_extent(inset, 0),
                             -SC_LAYOUT.inset_frame * sc_extent(inset, 1))
                  : shot->picture;
    const float widest = width_within(shot, bounds, height);
    const float bust =
        SC_LAYOUT.most_heads * person.head * (float)shot->size.scaled_width / (float)height;
    if (2 * person.count <= shot->count || person.width * SC_LAYOUT.held > widest)
        return layout;
    const float width =
        has_inset
            ? widest
            : sc_minf(sc_maxf(sc_maxf(bust, person.width), SC_LAYOUT.closest * widest), widest);
    return stack(shot, make_pane(shot, SC_SHOWS_PERSON, bounds, width, height), lower);
}

static struct sc_layout_plan choose_panes(const struct shot *shot, bool may_split)
{
    struct sc_layout_plan best = show_together(shot);
    if (!may_split || shot->cast->has_players || shot->size.scaled_height < LEAST_SPLIT_HEIGHT ||
        (float)shot->size.width > (float)shot->size.height * SC_LAYOUT.widest_split)
        return best;
    const struct sc_layout_plan splits[] = {stack_people(shot), stack_face_and_screen(shot)};
    const bool may_be_carved = best.may_be_carved && sc_size_of(shot->cast->inset) == 0;
    for (int i = 0; i < 2; i++)
        best = splits[i].cost < best.cost ? splits[i] : best;
    best.may_be_carved = may_be_carved;
    return best;
}

/* ---- Captions ---- */

/* Subtitles change, so their strip has room for a longer line and a second one. */
static struct sc_area strip_area(const struct shot *shot)
{
    const struct sc_area picture = sc_hull(shot->picture, shot->cast->captions);
    struct sc_area area =
        sc_grown(shot->cast->captions, 2 * SC_LAYOUT.caption_slack, SC_LAYOUT.caption_slack);
    const bool is_centred = fabsf(sc_middle(area, 0) - 0.5f) < SC_LAYOUT.off_centre;
    const float least =
        sc_maxf(is_centred ? SC_LAYOUT.subtitle_width * sc_extent(picture, 0) : 0,
                width_within(shot, picture, shot->size.scaled_height) / shot->source[0]);
    if (is_centred)
        area.at[0][1] = sc_minf(area.at[0][1], area.at[1][1] - SC_LAYOUT.subtitle_height);
    const float width = sc_minf(sc_maxf(sc_extent(area, 0), least), sc_extent(picture, 0));
    area.at[0][0] =
        sc_clampf(sc_middle(area, 0) - width / 2, picture.at[0][0], picture.at[1][0] - width);
    area.at[1][0] = area.at[0][0] + width;
    return sc_overlap(area, SC_WHOLE_AREA);
}

/* Puts a caption strip at the bottom, the old one if it fits, and lays out the rest above it. */
static struct sc_layout_plan add_strip(struct shot *shot, const struct sc_layout_plan *held,
                                       bool keeps_strip)
{
    const struct sc_area captions = shot->cast->captions;
    const bool has_captions = sc_size_of(captions) > 0;
    const struct sc_pane *old = &held->panes[sc_max(held->count - 1, 0)];
    keeps_strip &= !has_captions || sc_share_in(captions, old->bounds) >= SC_LAYOUT.held;
    struct sc_pane strip =
        keeps_strip ? *old : show_whole(shot, SC_SHOWS_CAPTIONS, strip_area(shot));
    const int total = shot->size.scaled_height, left = (total - strip.view.length[1]) / 2 * 2;
    const float top =
        sc_minf(keeps_strip ? held->caption_top : 1, has_captions ? captions.at[0][1] : 1);
    if ((float)strip.view.length[1] > SC_LAYOUT.tallest_strip * (float)total || !left ||
        top <= shot->picture.at[0][1])
        return (struct sc_layout_plan){.cost = INFINITY};
    strip.view.first[1] = left;
    strip.view.length[1] = total - left;

    shot->has_strip = true;
    shot->picture.at[1][1] = sc_minf(shot->picture.at[1][1], top);
    shot->size.height = sc_max(sc_part_start(left, total, shot->size.height), 1);
    shot->size.scaled_height = left;
    for (struct sc_scene *scene = shot->scenes; scene < shot->scenes + shot->count; scene++) {
        scene->borders.picture = sc_edges_of(shot->picture);
        for (int i = 0; i < scene->objects.count; i++)
            scene->objects.at[i].is_main &= !sc_is_caption(shot->cast, &scene->objects.at[i]);
    }
    struct sc_layout_plan layout = choose_panes(shot, true);
    layout.cost =
        layout.cost * (layout.count == 1 ? SC_LAYOUT.parted : 1) * (float)left / (float)total +
        (keeps_strip ? -SC_LAYOUT.strip : SC_LAYOUT.strip);
    /* A narrow margin is all put on top, so that the captions stay under their picture. */
    struct sc_view_goal *view = &layout.panes[0].view;
    if (layout.count == 1 && (float)view->length[1] >= SC_LAYOUT.docked * (float)left) {
        view->first[1] = (left - view->length[1]) / 2 * 2;
        view->length[1] = left - view->first[1];
    }
    layout.panes[layout.count++] = strip;
    layout.has_strip = true;
    layout.caption_top = top;
    layout.caption_time = held->caption_time;
    return layout;
}

struct sc_layout_plan sc_choose_layout(const struct sc_context *context, int size_index,
                                       const struct sc_cast *cast, int64_t from,
                                       const struct sc_layout_plan *held)
{
    struct shot shot = {context,
                        cast,
                        {(float)context->remains.width, (float)context->remains.height},
                        context->sizes[size_index],
                        .picture = context->method.fills_slot ? sc_area_of(cast->borders.picture)
                                                              : SC_WHOLE_AREA};
    bool may_split = context->method.may_leave_margins && !context->params.no_split &&
                     context->method.goals[size_index][SC_AXIS_WIDTH].may_trim;
    int survey = sc_nearest_survey(cast, from);
    do {
        struct sc_scene *scene = &shot.scenes[shot.count++];
        sc_scene_at(scene, cast, cast->surveys[survey].time);
        /* A protected region is copied as one piece. */
        may_split &= sc_size_of(scene->protected_area) == 0;
    } while (++survey < cast->survey_count);
    const bool has_captions = sc_size_of(cast->captions) > 0;
    struct sc_layout_plan plain = choose_panes(&shot, may_split && !has_captions);
    const bool keeps_strip = held->has_strip && !held->is_strip_idle;
    if (!may_split || !(keeps_strip || has_captions))
        return plain;
    /* In a narrow window captions would move with it, and the next might not fit. */
    if ((float)plain.panes[0].view.goals[0].carved <
        SC_LAYOUT.subtitle_width * sc_extent(shot.picture, 0) * shot.source[0])
        plain.cost += SC_LAYOUT.loose_captions;
    plain.may_be_carved = false;
    const struct sc_layout_plan stripped = add_strip(&shot, held, keeps_strip);
    return stripped.cost < plain.cost ? stripped : plain;
}
