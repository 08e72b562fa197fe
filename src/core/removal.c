#include "core/removal.h"

#include <string.h>

#include "core/regions.h"
#include "core/store.h"
#include "core/whole_seams.h"

/* How much lower a guide is where the frame before lost its pixels. */
#define HABIT 96

static bool is_same_guide(const sc_picture *a, const sc_picture *b)
{
    struct sc_plane first = sc_picture_plane(a, 0), second = sc_picture_plane(b, 0);
    for (int y = 0; y < first.height; y++)
        if (memcmp(sc_plane_row(&first, y), sc_plane_row(&second, y), (size_t)first.width) != 0)
            return false;
    return true;
}

static void favour_old_seams(const struct sc_plane *guide, enum sc_axis axis,
                             const struct sc_map *old)
{
    for (int y = 0; y < old->height; y++)
        for (int x = 0; x < old->source_width; x++) {
            uint8_t *wish = sc_pixel_along(guide, axis, x, y);
            if (!sc_map_keeps(sc_map_row(old, y), x) && *wish != SC_GUIDE_REMOVE &&
                *wish != SC_GUIDE_PROTECT)
                *wish = (uint8_t)sc_max(*wish - HABIT, SC_GUIDE_REMOVE + 1);
        }
}

static void lower_walls(const struct sc_plane *guide)
{
    for (int y = 0; y < guide->height; y++)
        for (uint8_t *wish = sc_plane_row(guide, y), *end = wish + guide->width; wish < end; wish++)
            *wish = (uint8_t)sc_min(*wish, SC_GUIDE_PROTECT - 1);
}

struct row {
    const struct sc_plane *guide;
    enum sc_axis axis;
    int y, length;
    uint64_t *kept;
};

static int wish_at(const struct row *row, int x)
{
    return *sc_pixel_along(row->guide, row->axis, x, row->y);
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
                open[side] && x >= 0 && x < row->length && wish_at(row, x) != SC_GUIDE_PROTECT;
            if (open[side] && !sc_map_keeps(row->kept, x) && wish_at(row, x) != SC_GUIDE_REMOVE)
                return x;
        }
    return -1;
}

/* Seams are found one at a time, so a few marked pixels can be left. Each then goes in place of a
 * pixel nearby that need not have. Returns false if one cannot. */
static bool sweep_up(const struct sc_step *step, const struct sc_plane *guide)
{
    bool across = step->axis == SC_AXIS_WIDTH;
    for (int line = 0; line < guide->height; line++) {
        const uint8_t *first = sc_plane_row(guide, line), *end = first + guide->width;
        for (const uint8_t *at = first; (at = memchr(at, SC_GUIDE_REMOVE, (size_t)(end - at)));
             at++) {
            int x = across ? (int)(at - first) : line, y = across ? line : (int)(at - first);
            struct row row = {guide, step->axis, y, step->map.source_width,
                              sc_map_row(&step->map, y)};
            if (!sc_map_keeps(row.kept, x))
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

static int try_seams(struct sc_chain *chain, const struct sc_step *step, struct sc_order order,
                     bool *is_done)
{
    int wanted = order.seams, status = sc_search_order(chain, step->axis, &order, 0, 0);
    if (status || order.seams < wanted ||
        (status = sc_worker_replay(chain->worker, &order, &step->map)))
        return status;
    struct sc_plane guide = sc_picture_plane(chain->guide, 0);
    *is_done = sweep_up(step, &guide);
    return SC_OK;
}

/* `old` is the map of the frame before, if it has bits. */
static int search(const struct sc_chain *chain, const struct sc_step *step, struct sc_map old)
{
    struct sc_context *context = chain->worker->context;
    struct sc_chain searching = *chain;
    struct sc_order order = {step->map.source_width, step->map.height, context->removed_seams,
                             NULL};
    order.pieces =
        sc_buffer_reserve(sc_chain_memory(&searching), sc_order_size(order.height, order.seams));
    sc_picture *copy;
    if (!order.pieces || sc_store_take(context->store, &copy, chain->guide))
        return sc_no_memory(context);
    sc_picture_copy(copy, chain->guide);
    searching.guide = copy;
    struct sc_plane guide = sc_picture_plane(copy, 0);
    if (old.kept)
        favour_old_seams(&guide, step->axis, &old);
    bool is_done = false;
    int status = try_seams(&searching, step, order, &is_done);
    if (!status && !is_done) {
        /* Cutting into the edge of what is protected shows less than shifting its rows apart. */
        sc_warn_of_no_room(context);
        lower_walls(&guide);
        status = try_seams(&searching, step, order, &is_done);
    }
    sc_picture_free(copy);
    return status || is_done
               ? status
               : sc_fail(context, SC_EINVAL, "a mask needs more seams than were measured");
}

static int remember(struct sc_context *context, struct sc_removal_memory *memory,
                    const sc_picture *guide, const struct sc_map *map)
{
    size_t size = sc_map_size(map->source_width, map->height);
    if (!sc_buffer_reserve(&memory->kept, size) ||
        (!memory->guide && sc_picture_alloc(&memory->guide, guide)))
        return sc_no_memory(context);
    memcpy(memory->kept.data, map->kept, size);
    sc_picture_copy(memory->guide, guide);
    return SC_OK;
}

/* Seams hold still for as long as the masks do, and then stay near to where they were. */
static int find_map(struct sc_chain *chain, const struct sc_step *step,
                    struct sc_removal_memory *memory)
{
    struct sc_context *context = chain->worker->context;
    struct sc_map old = step->map;
    old.kept = memory && memory->guide ? memory->kept.data : NULL;
    if (old.kept && is_same_guide(memory->guide, chain->guide)) {
        memcpy(step->map.kept, old.kept, sc_map_size(old.source_width, old.height));
        return SC_OK;
    }
    int status = search(chain, step, old);
    return status || !memory ? status : remember(context, memory, chain->guide, &step->map);
}

struct sc_step sc_removal_step(const struct sc_context *context, const struct sc_findings *findings)
{
    struct sc_finding_key key =
        sc_key_for(SC_FINDING_REMOVAL, &context->shape, context->removed_axis);
    const struct sc_finding *removal = sc_finding_at(findings, key);
    bool fits = removal && removal->count == context->removed_seams;
    return (struct sc_step){.axis = key.axis,
                            .map = {key.length, key.length - context->removed_seams, key.rows,
                                    fits ? removal->data : NULL}};
}

int sc_remove_marked(struct sc_chain *chain, struct sc_removal_memory *memory)
{
    struct sc_context *context = chain->worker->context;
    bool from_map = chain->findings->from_map;
    struct sc_finding_key key =
        sc_key_for(SC_FINDING_REMOVAL, &context->shape, context->removed_axis);
    if (!from_map && !sc_add_finding(chain->findings, key, context->removed_seams))
        return sc_no_memory(context);
    struct sc_step step = sc_removal_step(context, chain->findings);
    if (!step.map.kept)
        return sc_fail(context, SC_EINVAL,
                       "the seam map removes different amounts from its frames");
    int status = from_map ? SC_OK : find_map(chain, &step, memory);
    return status ? status : sc_chain_step(chain, step);
}

void sc_removal_memory_free(struct sc_removal_memory *memory)
{
    sc_picture_free(memory->guide);
    sc_buffer_free(&memory->kept);
}
