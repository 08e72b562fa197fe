#include "core/analyse/masks.h"

#include <string.h>

#include "core/analyse/saliency.h"
#include "core/picture_pool.h"

const char *sc_mask_fault(const sc_picture *mask, int width, int height)
{
    const sc_picture shape = {.width = width, .height = height, .colour = SC_GREY, .depth = 8};
    return mask && (sc_shape_fault(&shape) || sc_frame_fault(mask, &shape))
               ? "a mask is not an 8-bit grey picture of the source's size"
               : NULL;
}

static void mask_from_removal(uint8_t *restrict mask, const uint8_t *remove, int width)
{
    for (int x = 0; x < width; x++) {
        uint8_t partial = (uint8_t)(SC_MASK_NEUTRAL - (remove[x] >> 1));
        mask[x] = remove[x] >= SC_MASK_FULL ? SC_MASK_REMOVE : partial;
    }
}

static void add_protection(uint8_t *restrict mask, const uint8_t *protect, int width)
{
    for (int x = 0; x < width; x++) {
        uint8_t partial = (uint8_t)(mask[x] + (protect[x] >> 1));
        partial = mask[x] == SC_MASK_REMOVE ? SC_MASK_REMOVE : partial;
        mask[x] = protect[x] >= SC_MASK_FULL ? SC_MASK_PROTECT : partial;
    }
}

int sc_make_mask(struct sc_context *context, sc_picture **out, const sc_picture *protect,
                 const sc_picture *remove)
{
    if (sc_picture_pool_take(context->pictures, out, protect ? protect : remove))
        return sc_no_memory(context);
    struct sc_plane mask = sc_picture_plane(*out, 0);
    for (int y = 0; y < mask.height; y++) {
        uint8_t *row = sc_plane_row(&mask, y);
        if (remove)
            mask_from_removal(row, sc_picture_row(remove, 0, y), mask.width);
        else
            memset(row, SC_MASK_NEUTRAL, (unsigned)mask.width);
        if (protect)
            add_protection(row, sc_picture_row(protect, 0, y), mask.width);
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

static const struct extremes neutral = {SC_MASK_NEUTRAL, SC_MASK_NEUTRAL};

static void mark_cell(struct sc_analysis *analysis, int cell, struct extremes values, int least)
{
    int importance = sc_max(analysis->importance[cell], least),
        rise = values.high - SC_MASK_NEUTRAL;
    if (rise)
        importance += (255 - importance) * rise / (SC_MASK_PROTECT - SC_MASK_NEUTRAL);
    else
        importance = importance * values.low / SC_MASK_NEUTRAL;
    analysis->importance[cell] = (uint8_t)importance;
    if (values.high == SC_MASK_PROTECT)
        analysis->constraint[cell] = SC_CONSTRAINT_PROTECTED;
    else if (!rise && values.low <= 3 * SC_MASK_NEUTRAL / 4)
        analysis->constraint[cell] = SC_CONSTRAINT_NONE;
}

void sc_mark_regions(struct sc_analysis *analysis, const sc_picture *mask)
{
    struct sc_grid grid = analysis->grid;
    int starts[SC_MAX_CELLS_ALONG + 1];
    for (int x = 0; x <= grid.columns; x++)
        starts[x] = sc_part_start(x, grid.columns, mask->width);
    struct extremes all[SC_MAX_CELLS];
    int unwanted = 0;
    for (int row = 0; row < grid.rows; row++) {
        struct extremes *cells = all + row * grid.columns;
        for (int x = 0; x < grid.columns; x++)
            cells[x] = neutral;
        int top = sc_part_start(row, grid.rows, mask->height);
        for (int y = top; y < sc_part_start(row + 1, grid.rows, mask->height); y++) {
            /* A row that repeats the one above is skipped; in a mask most do. */
            const uint8_t *values = sc_picture_row(mask, 0, y);
            if (y > top && !memcmp(values, sc_picture_row(mask, 0, y - 1), (size_t)mask->width))
                continue;
            for (int x = 0; x < grid.columns; x++)
                cells[x] = widen(cells[x], values + starts[x], starts[x + 1] - starts[x]);
        }
        for (int x = 0; x < grid.columns; x++)
            unwanted += cells[x].low < SC_MASK_NEUTRAL;
    }
    /* Plain background already costs nothing, so a large unwanted part raises the rest instead. */
    int least = 16 * unwanted > sc_cell_count(grid) ? SC_TYPICAL_IMPORTANCE : 0;
    for (int row = 0, cell = 0; row < grid.rows; row++)
        for (int x = 0; x < grid.columns; x++, cell++)
            mark_cell(analysis, cell, all[cell], least);
    analysis->has_regions = true;
}

static int count_runs(const struct sc_plane *plane, int value)
{
    int count = 0;
    for (int y = 0; y < plane->height; y++)
        for (struct sc_run run = {.y = y}; sc_next_run(&run, plane, value);)
            count++;
    return count;
}

int sc_find_locks(struct sc_worker *worker, struct sc_saved_analysis *saved, const sc_picture *mask)
{
    int width = mask->width;
    uint8_t *restrict columns = sc_buffer_reserve(&worker->scratch, (size_t)width + mask->height);
    if (!columns)
        return sc_no_memory(worker->context);
    memset(columns, 0, (size_t)width);
    for (int y = 0; y < mask->height; y++) {
        const uint8_t *values = sc_picture_row(mask, 0, y);
        for (int x = 0; x < width; x++)
            columns[x] = values[x] > columns[x] ? values[x] : columns[x];
        columns[width + y] = widen(neutral, values, width).high;
    }
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        const struct sc_record_key key = sc_key_for(SC_RECORD_LOCKS, mask, axis);
        const struct sc_plane highest =
            sc_byte_plane(columns + (axis == SC_AXIS_WIDTH ? 0 : width), key.length, 1);
        const struct sc_record *record =
            sc_add_record(saved, key, count_runs(&highest, SC_MASK_PROTECT));
        if (!record)
            return sc_no_memory(worker->context);
        struct sc_lock *lock = record->data;
        for (struct sc_run run = {0}; sc_next_run(&run, &highest, SC_MASK_PROTECT);)
            *lock++ = (struct sc_lock){run.first, run.end};
    }
    return SC_OK;
}

bool sc_next_run(struct sc_run *run, const struct sc_plane *mask, int value)
{
    const uint8_t *row = sc_plane_row(mask, run->y);
    const uint8_t *at = memchr(row + run->end, value, (size_t)(mask->width - run->end));
    run->first = run->end = at ? (int)(at - row) : mask->width;
    while (run->end < mask->width && row[run->end] == value)
        run->end++;
    return at;
}

struct sc_record *sc_save_runs(struct sc_saved_analysis *saved, struct sc_record_key key,
                               const sc_picture *mask, int value)
{
    const struct sc_plane plane = sc_picture_plane(mask, 0);
    struct sc_record *record = sc_add_record(saved, key, count_runs(&plane, value));
    for (int y = 0, i = 0; record && y < plane.height; y++)
        for (struct sc_run run = {.y = y}; sc_next_run(&run, &plane, value);)
            ((struct sc_run *)record->data)[i++] = run;
    return record;
}
