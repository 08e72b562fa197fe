#include "core/regions.h"

#include <string.h>

#include "core/saliency.h"
#include "core/store.h"

const char *sc_mask_fault(const sc_picture *mask, int width, int height)
{
    const sc_picture shape = {.width = width, .height = height, .colour = SC_GREY, .depth = 8};
    return mask && (sc_shape_fault(&shape) || sc_frame_fault(mask, &shape))
               ? "a mask is not an 8-bit grey picture of the source's size"
               : NULL;
}

static void guide_from_removal(uint8_t *restrict guide, const uint8_t *remove, int width)
{
    for (int x = 0; x < width; x++) {
        uint8_t partial = (uint8_t)(SC_GUIDE_NEUTRAL - (remove[x] >> 1));
        guide[x] = remove[x] >= SC_MASK_FULL ? SC_GUIDE_REMOVE : partial;
    }
}

static void add_protection(uint8_t *restrict guide, const uint8_t *protect, int width)
{
    for (int x = 0; x < width; x++) {
        uint8_t partial = (uint8_t)(guide[x] + (protect[x] >> 1));
        partial = guide[x] == SC_GUIDE_REMOVE ? SC_GUIDE_REMOVE : partial;
        guide[x] = protect[x] >= SC_MASK_FULL ? SC_GUIDE_PROTECT : partial;
    }
}

static const uint8_t *row_of(const sc_picture *mask, int y)
{
    return (const uint8_t *)mask->plane[0] + y * mask->stride[0];
}

int sc_make_guide(struct sc_context *context, sc_picture **out, const sc_picture *protect,
                  const sc_picture *remove)
{
    if (sc_store_take(context->store, out, protect ? protect : remove))
        return sc_no_memory(context);
    struct sc_plane guide = sc_picture_plane(*out, 0);
    for (int y = 0; y < guide.height; y++) {
        uint8_t *row = sc_plane_row(&guide, y);
        if (remove)
            guide_from_removal(row, row_of(remove, y), guide.width);
        else
            memset(row, SC_GUIDE_NEUTRAL, (size_t)guide.width);
        if (protect)
            add_protection(row, row_of(protect, y), guide.width);
    }
    return SC_OK;
}

struct extremes {
    uint8_t low, high;
};

static struct extremes widen(struct extremes extremes, const uint8_t *bytes, int count)
{
    for (int i = 0; i < count; i++) {
        extremes.low = bytes[i] < extremes.low ? bytes[i] : extremes.low;
        extremes.high = bytes[i] > extremes.high ? bytes[i] : extremes.high;
    }
    return extremes;
}

static const struct extremes neutral = {SC_GUIDE_NEUTRAL, SC_GUIDE_NEUTRAL};

static void mark_cell(struct sc_sketch *sketch, int cell, struct extremes wishes, int least)
{
    int importance = sc_max(sketch->importance[cell], least), rise = wishes.high - SC_GUIDE_NEUTRAL;
    if (rise)
        importance += (255 - importance) * rise / (SC_GUIDE_PROTECT - SC_GUIDE_NEUTRAL);
    else
        importance = importance * wishes.low / SC_GUIDE_NEUTRAL;
    sketch->importance[cell] = (uint8_t)importance;
    if (wishes.high == SC_GUIDE_PROTECT)
        sketch->claim[cell] = SC_CLAIM_FIRST;
    else if (!rise && wishes.low <= 3 * SC_GUIDE_NEUTRAL / 4)
        sketch->claim[cell] = SC_CLAIM_NONE;
}

void sc_mark_regions(struct sc_sketch *sketch, const sc_picture *guide)
{
    struct sc_grid grid = sketch->grid;
    int starts[SC_MOST_CELLS_ALONG + 1];
    for (int x = 0; x <= grid.columns; x++)
        starts[x] = sc_part_start(x, grid.columns, guide->width);
    struct extremes all[SC_MOST_CELLS];
    int unwanted = 0;
    for (int row = 0; row < grid.rows; row++) {
        struct extremes *cells = all + row * grid.columns;
        for (int x = 0; x < grid.columns; x++)
            cells[x] = neutral;
        int top = sc_part_start(row, grid.rows, guide->height);
        for (int y = top; y < sc_part_start(row + 1, grid.rows, guide->height); y++) {
            /* Masks are mostly large, plain shapes. */
            const uint8_t *wishes = row_of(guide, y);
            if (y > top && !memcmp(wishes, row_of(guide, y - 1), (size_t)guide->width))
                continue;
            for (int x = 0; x < grid.columns; x++)
                cells[x] = widen(cells[x], wishes + starts[x], starts[x + 1] - starts[x]);
        }
        for (int x = 0; x < grid.columns; x++)
            unwanted += cells[x].low < SC_GUIDE_NEUTRAL;
    }
    /* Plain ground cannot get cheaper, so beside a large unwanted part the rest gets dearer. */
    int least = 16 * unwanted > sc_cell_count(grid) ? SC_TYPICAL_IMPORTANCE : 0;
    for (int row = 0, cell = 0; row < grid.rows; row++)
        for (int x = 0; x < grid.columns; x++, cell++)
            mark_cell(sketch, cell, all[cell], least);
    sketch->has_regions = true;
}

/* Returns how many runs of protected pixels there are, and lists them unless `locks` is NULL. */
static int list_locks(struct sc_lock *locks, const uint8_t *highest, int length)
{
    int count = 0;
    for (int first = 0, end; first < length; first = end + 1) {
        for (end = first; end < length && highest[end] == SC_GUIDE_PROTECT;)
            end++;
        if (end > first && locks)
            locks[count] = (struct sc_lock){first, end};
        count += end > first;
    }
    return count;
}

int sc_find_locks(struct sc_worker *worker, struct sc_findings *findings, const sc_picture *guide)
{
    int width = guide->width;
    uint8_t *restrict columns = sc_buffer_reserve(&worker->scratch, (size_t)width + guide->height);
    if (!columns)
        return sc_no_memory(worker->context);
    memset(columns, 0, (size_t)width);
    for (int y = 0; y < guide->height; y++) {
        const uint8_t *wishes = row_of(guide, y);
        for (int x = 0; x < width; x++)
            columns[x] = wishes[x] > columns[x] ? wishes[x] : columns[x];
        columns[width + y] = widen(neutral, wishes, width).high;
    }
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        const uint8_t *highest = columns + (axis == SC_AXIS_WIDTH ? 0 : width);
        struct sc_finding_key key = sc_key_for(SC_FINDING_LOCKS, guide, axis);
        struct sc_finding *locks =
            sc_add_finding(findings, key, list_locks(NULL, highest, key.length));
        if (!locks)
            return sc_no_memory(worker->context);
        list_locks(locks->data, highest, key.length);
    }
    return SC_OK;
}
