#include "core/passes/removal.h"

#include "core/analyse/masks.h"
#include "core/passes/whole_seams.h"
#include "core/picture_pool.h"

/* The mask is lowered by this much along the previous frame's seams, so that seams stay there. */
#define OLD_SEAM_BONUS 96
/* Held seams are sought again once they take this much of the obstacles, and move only if that
 * leaves no more than this share of the loss. */
#define NOTICED_LOSS 0.03f
#define WORTHWHILE_LOSS 0.6f

static bool is_same_mask(const sc_picture *a, const sc_picture *b)
{
    for (int y = 0; y < a->height; y++)
        if (memcmp(sc_picture_row(a, 0, y), sc_picture_row(b, 0, y), (size_t)a->width) != 0)
            return false;
    return true;
}

static void favour_old_seams(const struct sc_plane *mask, enum sc_axis axis,
                             const struct sc_selection *old)
{
    for (int y = 0; y < old->height; y++)
        for (int x = 0; x < old->source_width; x++) {
            uint8_t *value = sc_pixel_along(mask, axis, x, y);
            if (!sc_selection_keeps(sc_selection_row(old, y), x) && *value != SC_MASK_REMOVE &&
                *value != SC_MASK_PROTECT)
                *value = (uint8_t)sc_max(*value - OLD_SEAM_BONUS, SC_MASK_REMOVE + 1);
        }
}

static void soften_protection(const struct sc_plane *mask)
{
    for (int y = 0; y < mask->height; y++)
        for (uint8_t *value = sc_plane_row(mask, y), *end = value + mask->width; value < end;
             value++)
            *value = (uint8_t)sc_min(*value, SC_MASK_PROTECT - 1);
}

/* Which obstacles a search treats as protected. The rest only cost more. */
enum walls { ALL_OBSTACLES, FACES_AND_WRITING, FACES, NO_OBSTACLES };
static const enum walls last_walls[] = {
    [SC_OBJECT_FACE] = FACES, [SC_OBJECT_TEXT] = FACES_AND_WRITING};

static void paint_area(const struct sc_plane *mask, struct sc_area area, int level)
{
    area = sc_overlap(area, SC_WHOLE_AREA);
    const int left = (int)(area.at[0][0] * (float)mask->width),
              right = (int)(area.at[1][0] * (float)mask->width);
    for (int y = (int)(area.at[0][1] * (float)mask->height);
         y < (int)(area.at[1][1] * (float)mask->height); y++)
        for (uint8_t *row = sc_plane_row(mask, y), *at = row + left; at < row + right; at++)
            *at = (uint8_t)(*at == SC_MASK_REMOVE ? *at : sc_max(*at, level));
}

/* The largest share that a selection takes from any row of an area. */
static float loss_of(struct sc_area area, enum sc_axis axis, const struct sc_selection *selection)
{
    const float length = (float)selection->source_width, rows = (float)selection->height;
    const int first = (int)(area.at[0][axis] * length), end = (int)(area.at[1][axis] * length);
    int most = 0;
    for (int y = (int)(area.at[0][!axis] * rows); y < (int)(area.at[1][!axis] * rows); y += 4) {
        int lost = 0;
        for (int x = first; x < end; x++)
            lost += !sc_selection_keeps(sc_selection_row(selection, y), x);
        most = sc_max(most, lost);
    }
    return (float)most / (float)sc_max(end - first, 1);
}

/* Fills in the loss of each obstacle, and returns the sum. */
static float find_losses(float *losses, const struct sc_obstacles *all, enum sc_axis axis,
                         const struct sc_selection *selection)
{
    float sum = 0;
    for (int i = 0; i < all->count; i++)
        sum += losses[i] = loss_of(sc_area_of(all->at[i].found.edges), axis, selection);
    return sum;
}

/* The nearest pixel that was removed without being marked, or -1. There is no protected pixel on
 * the way to it. */
static int nearest_spare(const struct sc_step *step, const struct sc_plane *mask, int from, int y)
{
    const uint64_t *kept = sc_selection_row(&step->selection, y);
    bool open[2] = {true, true};
    for (int distance = 1; open[0] || open[1]; distance++)
        for (int side = 0; side < 2; side++) {
            const int x = side ? from + distance : from - distance;
            const bool is_inside = open[side] && x >= 0 && x < step->selection.source_width;
            const int value = is_inside ? *sc_pixel_along(mask, step->axis, x, y) : SC_MASK_PROTECT;
            open[side] = value != SC_MASK_PROTECT;
            if (open[side] && !sc_selection_keeps(kept, x) && value != SC_MASK_REMOVE)
                return x;
        }
    return -1;
}

/* Seams are found one at a time, so a few marked pixels may be left. Each is removed in place of a
 * nearby unmarked pixel. Returns false if one cannot be, or if there are over `most`. */
static bool remove_leftovers(const struct sc_step *step, const struct sc_plane *mask, int64_t most)
{
    const bool across = step->axis == SC_AXIS_WIDTH;
    for (int line = 0; line < mask->height; line++)
        for (struct sc_run run = {.y = line}; sc_next_run(&run, mask, SC_MASK_REMOVE);)
            for (int at = run.first; at < run.end; at++) {
                const int x = across ? at : line, y = across ? line : at;
                uint64_t *kept = sc_selection_row(&step->selection, y);
                if (!sc_selection_keeps(kept, x))
                    continue;
                const int spare = nearest_spare(step, mask, x, y);
                if (spare < 0 || !most--)
                    return false;
                kept[x / 64] ^= (uint64_t)1 << x % 64;
                kept[spare / 64] ^= (uint64_t)1 << spare % 64;
            }
    return true;
}

/* Returns a negative status, or whether the step now takes every marked pixel. */
static int try_seams(struct sc_draft *draft, const struct sc_step *step, struct sc_order order,
                     int64_t most_leftovers)
{
    const int wanted = order.seams;
    int status = sc_search_order(draft, (struct sc_seam_goal){.axis = step->axis}, &order);
    if (status || order.seams < wanted ||
        (status = sc_worker_replay(draft->worker, &order, &step->selection)))
        return status;
    const struct sc_plane mask = sc_picture_plane(sc_draft_mask(draft), 0);
    return remove_leftovers(step, &mask, most_leftovers);
}

/* `old` is the selection of the frame before, if it has bits. Sets *is_blocked if the seams had to
 * cut protected pixels. */
static int search(const struct sc_draft *draft, const struct sc_step *step, struct sc_selection old,
                  const struct sc_obstacles *all, bool *is_blocked)
{
    struct sc_context *context = draft->worker->context;
    struct sc_draft searching = *draft;
    struct sc_order order = {step->selection.source_width, step->selection.height,
                             context->removed_seams, NULL};
    order.pieces =
        sc_buffer_reserve(sc_step_memory(&searching), sc_order_size(order.height, order.seams));
    sc_picture *copy;
    if (!order.pieces || sc_picture_pool_take(context->pictures, &copy, sc_draft_mask(draft)))
        return sc_no_memory(context);
    searching.mask.picture = *copy;
    struct sc_plane mask = sc_picture_plane(copy, 0);
    int found = false; /* or a negative status */
    for (enum walls walls = ALL_OBSTACLES; walls <= NO_OBSTACLES && !found; walls++) {
        bool is_new = walls == NO_OBSTACLES;
        for (int i = 0; i < all->count; i++)
            is_new |= last_walls[all->at[i].found.kind] == walls;
        if (!is_new)
            continue;
        sc_picture_copy(copy, sc_draft_mask(draft));
        if (old.kept)
            favour_old_seams(&mask, step->axis, &old);
        for (const struct sc_obstacle *own = all->at; own < all->at + all->count; own++) {
            paint_area(&mask, own->goal, (SC_MASK_NEUTRAL + SC_MASK_PROTECT) / 2);
            paint_area(&mask, sc_area_of(own->found.edges),
                       SC_MASK_PROTECT - (walls > last_walls[own->found.kind]));
        }
        /* Many leftovers mean that an obstacle blocked the seams, so the next round allows more. */
        found = try_seams(&searching, step, order, walls < NO_OBSTACLES ? order.seams : INT64_MAX);
    }
    *is_blocked = !found;
    if (!found) {
        /* Cutting into the edge of what is protected shows less than shifting its rows apart. */
        sc_warn_of_no_room(context);
        soften_protection(&mask);
        found = try_seams(&searching, step, order, INT64_MAX);
    }
    sc_picture_free(copy);
    return found ? sc_min(found, SC_OK)
                 : sc_fail(context, SC_EINVAL, "a mask needs more seams than were measured");
}

static int remember(struct sc_context *context, struct sc_removal_memory *memory,
                    const sc_picture *mask, const struct sc_selection *selection)
{
    size_t size = sc_selection_size(selection->source_width, selection->height);
    if (!sc_buffer_reserve(&memory->kept, size) ||
        (!memory->mask && sc_picture_alloc(&memory->mask, mask)))
        return sc_no_memory(context);
    memcpy(memory->kept.data, selection->kept, size);
    sc_picture_copy(memory->mask, mask);
    return SC_OK;
}

/* Seams hold still until the masks change or an obstacle comes into them, and then stay near to
 * where they were. */
static int find_map(struct sc_draft *draft, const struct sc_step *step, struct sc_record *record,
                    struct sc_removal_memory *memory, int64_t time_us)
{
    struct sc_context *context = draft->worker->context;
    const sc_picture *source = &draft->picture.picture, *mask = sc_draft_mask(draft);
    struct sc_removal_memory own = {0}, *known = memory ? memory : &own;
    struct sc_obstacles *all = &known->obstacles;
    int status = sc_seeks_subject(context)
                     ? sc_follow_obstacles(draft->worker, all, source, mask, time_us)
                     : SC_OK;
    struct sc_selection old = step->selection;
    old.kept = known->mask ? known->kept.data : NULL;
    float losses[SC_MAX_OBJECTS];
    bool holds = old.kept && is_same_mask(known->mask, mask);
    const float loss = holds ? find_losses(losses, all, step->axis, &old) : 0;
    if (!status && (!holds || (loss > NOTICED_LOSS && all->surveyed_us == time_us &&
                               !known->surveys_to_wait--))) {
        status = search(draft, step, old, all, &known->is_blocked);
        holds = holds && !status &&
                find_losses(losses, all, step->axis, &step->selection) > loss * WORTHWHILE_LOSS;
        known->surveys_to_wait = holds;
    }
    if (status)
        return status;
    record->flags = known->is_blocked ? SC_RECORD_BLOCKED : 0;
    if (holds)
        memcpy(step->selection.kept, old.kept, sc_selection_size(old.source_width, old.height));
    find_losses(losses, all, step->axis, &step->selection);
    if (all->count && !sc_record_harm(draft->saved, source, all, losses))
        return sc_no_memory(context);
    return holds || !memory ? SC_OK : remember(context, memory, mask, &step->selection);
}

struct sc_step sc_removal_step(const struct sc_context *context,
                               const struct sc_saved_analysis *saved)
{
    struct sc_record_key key =
        sc_key_for(SC_RECORD_REMOVAL, &context->shape, context->removed_axis);
    const struct sc_record *removal = sc_record_at(saved, key);
    bool fits = removal && removal->count == context->removed_seams;
    return (struct sc_step){.kind = SC_STEP_SELECT,
                            .axis = key.axis,
                            .selection = {key.length, key.length - context->removed_seams, key.rows,
                                          fits ? removal->data : NULL}};
}

int sc_draft_removal(struct sc_draft *draft, struct sc_removal_memory *memory, int64_t time_us)
{
    struct sc_context *context = draft->worker->context;
    bool from_map = draft->saved->from_map;
    struct sc_record_key key =
        sc_key_for(SC_RECORD_REMOVAL, &context->shape, context->removed_axis);
    struct sc_record *record = NULL;
    if (!from_map && !(record = sc_add_record(draft->saved, key, context->removed_seams)))
        return sc_no_memory(context);
    struct sc_step step = sc_removal_step(context, draft->saved);
    if (!step.selection.kept)
        return sc_fail(context, SC_EINVAL,
                       "the seam map removes different amounts from its frames");
    int status = from_map ? SC_OK : find_map(draft, &step, record, memory, time_us);
    sc_add_step(&draft->geometry, step);
    return status;
}

void sc_removal_memory_free(struct sc_removal_memory *memory)
{
    sc_picture_free(memory->mask);
    sc_buffer_free(&memory->kept);
}
