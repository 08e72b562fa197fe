#include "core/passes/removal.h"

#include <string.h>

#include "core/analyse/masks.h"
#include "core/passes/whole_seams.h"
#include "core/picture_pool.h"

/* Taken off the mask where the frame before lost its pixels, so that seams stay there. */
#define OLD_SEAM_BONUS 96

static bool is_same_mask(const sc_picture *a, const sc_picture *b)
{
    struct sc_plane first = sc_picture_plane(a, 0), second = sc_picture_plane(b, 0);
    for (int y = 0; y < first.height; y++)
        if (memcmp(sc_plane_row(&first, y), sc_plane_row(&second, y), (size_t)first.width) != 0)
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

static void lower_walls(const struct sc_plane *mask)
{
    for (int y = 0; y < mask->height; y++)
        for (uint8_t *value = sc_plane_row(mask, y), *end = value + mask->width; value < end;
             value++)
            *value = (uint8_t)sc_min(*value, SC_MASK_PROTECT - 1);
}

struct row {
    const struct sc_plane *mask;
    enum sc_axis axis;
    int y, length;
    uint64_t *kept;
};

static int value_at(const struct row *row, int x)
{
    return *sc_pixel_along(row->mask, row->axis, x, row->y);
}

/* The nearest pixel that was removed without being marked, or -1. There is no protected pixel on
 * the way to it. */
static int nearest_spare(const struct row *row, int from)
{
    bool open[2] = {true, true};
    for (int distance = 1; open[0] || open[1]; distance++)
        for (int side = 0; side < 2; side++) {
            int x = side ? from + distance : from - distance;
            open[side] =
                open[side] && x >= 0 && x < row->length && value_at(row, x) != SC_MASK_PROTECT;
            if (open[side] && !sc_selection_keeps(row->kept, x) &&
                value_at(row, x) != SC_MASK_REMOVE)
                return x;
        }
    return -1;
}

/* Seams are found one at a time, so a few marked pixels can be left. Each then goes in place of a
 * pixel nearby that need not have. Returns false if one cannot. */
static bool sweep_up(const struct sc_step *step, const struct sc_plane *mask)
{
    bool across = step->axis == SC_AXIS_WIDTH;
    for (int line = 0; line < mask->height; line++) {
        const uint8_t *first = sc_plane_row(mask, line), *end = first + mask->width;
        for (const uint8_t *at = first; (at = memchr(at, SC_MASK_REMOVE, (size_t)(end - at)));
             at++) {
            int x = across ? (int)(at - first) : line, y = across ? line : (int)(at - first);
            struct row row = {mask, step->axis, y, step->selection.source_width,
                              sc_selection_row(&step->selection, y)};
            if (!sc_selection_keeps(row.kept, x))
                continue;
            int spare = nearest_spare(&row, x);
            if (spare < 0)
                return false;
            row.kept[x / 64] ^= (uint64_t)1 << x % 64;
            row.kept[spare / 64] ^= (uint64_t)1 << spare % 64;
        }
    }
    return true;
}

static int try_seams(struct sc_draft *draft, const struct sc_step *step, struct sc_order order,
                     bool *is_done)
{
    int wanted = order.seams, status = sc_search_order(draft, step->axis, &order, 0, 0);
    if (status || order.seams < wanted ||
        (status = sc_worker_replay(draft->worker, &order, &step->selection)))
        return status;
    struct sc_plane mask = sc_picture_plane(sc_draft_mask(draft), 0);
    *is_done = sweep_up(step, &mask);
    return SC_OK;
}

/* `old` is the selection of the frame before, if it has bits. */
static int search(const struct sc_draft *draft, const struct sc_step *step, struct sc_selection old)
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
    sc_picture_copy(copy, sc_draft_mask(draft));
    searching.mask.picture = *copy;
    struct sc_plane mask = sc_picture_plane(copy, 0);
    if (old.kept)
        favour_old_seams(&mask, step->axis, &old);
    bool is_done = false;
    int status = try_seams(&searching, step, order, &is_done);
    if (!status && !is_done) {
        /* Cutting into the edge of what is protected shows less than shifting its rows apart. */
        sc_warn_of_no_room(context);
        lower_walls(&mask);
        status = try_seams(&searching, step, order, &is_done);
    }
    sc_picture_free(copy);
    return status || is_done
               ? status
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

/* Seams hold still for as long as the masks do, and then stay near to where they were. */
static int find_map(struct sc_draft *draft, const struct sc_step *step,
                    struct sc_removal_memory *memory)
{
    struct sc_context *context = draft->worker->context;
    struct sc_selection old = step->selection;
    old.kept = memory && memory->mask ? memory->kept.data : NULL;
    if (old.kept && is_same_mask(memory->mask, sc_draft_mask(draft))) {
        memcpy(step->selection.kept, old.kept, sc_selection_size(old.source_width, old.height));
        return SC_OK;
    }
    int status = search(draft, step, old);
    return status || !memory ? status
                             : remember(context, memory, sc_draft_mask(draft), &step->selection);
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

int sc_draft_removal(struct sc_draft *draft, struct sc_removal_memory *memory)
{
    struct sc_context *context = draft->worker->context;
    bool from_map = draft->saved->from_map;
    struct sc_record_key key =
        sc_key_for(SC_RECORD_REMOVAL, &context->shape, context->removed_axis);
    if (!from_map && !sc_add_record(draft->saved, key, context->removed_seams))
        return sc_no_memory(context);
    struct sc_step step = sc_removal_step(context, draft->saved);
    if (!step.selection.kept)
        return sc_fail(context, SC_EINVAL,
                       "the seam map removes different amounts from its frames");
    int status = from_map ? SC_OK : find_map(draft, &step, memory);
    sc_add_step(&draft->geometry, step);
    return status;
}

void sc_removal_memory_free(struct sc_removal_memory *memory)
{
    sc_picture_free(memory->mask);
    sc_buffer_free(&memory->kept);
}
