#include "core/passes/removal_size.h"

#include "core/analyse/masks.h"

struct range {
    int first, end;
};

/* A mask, and the columns and rows outside which none of it is full. */
struct extent {
    struct sc_plane plane;
    struct range along[2];
};

static bool is_full(const struct extent *mask, enum sc_axis axis, int x, int y)
{
    return mask->plane.data && *sc_pixel_along(&mask->plane, axis, x, y) >= SC_MASK_FULL;
}

static struct extent find_extent(const sc_picture *mask)
{
    struct extent extent = {.along = {{SC_MAX_SIDE, 0}, {SC_MAX_SIDE, 0}}};
    struct range *columns = &extent.along[SC_AXIS_WIDTH], *rows = &extent.along[SC_AXIS_HEIGHT];
    if (mask)
        extent.plane = sc_picture_plane(mask, 0);
    for (int y = 0; y < extent.plane.height; y++) {
        const uint8_t *row = sc_plane_row(&extent.plane, y);
        uint8_t highest = 0;
        for (int x = 0; x < extent.plane.width; x++)
            highest = row[x] > highest ? row[x] : highest;
        if (highest < SC_MASK_FULL)
            continue;
        int first = 0, end = extent.plane.width;
        while (first < columns->first && row[first] < SC_MASK_FULL)
            first++;
        while (end > columns->end && row[end - 1] < SC_MASK_FULL)
            end--;
        *columns = (struct range){first, end};
        *rows = (struct range){sc_min(rows->first, y), y + 1};
    }
    return extent;
}

/* By Dilworth's theorem, the fewest seams that cover the marked pixels equal the most marked pixels
 * of which no two can share a seam. A dynamic programme across the seams counts those. */
static int count_seams(const struct extent *remove, const struct extent *protect, enum sc_axis axis,
                       int32_t *memory)
{
    struct range columns = remove->along[axis], rows = remove->along[sc_other_axis(axis)];
    int count = sc_max(rows.end - rows.first, 0), most = 0;
    int32_t *before = memory + 1, *now = before + count + 2;
    memset(memory, 0, 2 * (count + 2u) * sizeof *memory);
    for (int x = columns.first; x < columns.end; x++) {
        for (int i = 0, y = rows.first; i < count; i++, y++) {
            bool marked = is_full(remove, axis, x, y) && !is_full(protect, axis, x, y);
            now[i] = sc_max(before[i] + marked, sc_max(before[i - 1], before[i + 1]));
            most = sc_max(most, now[i]);
        }
        int32_t *done = now;
        now = before;
        before = done;
    }
    return most;
}

/* Whether protected pixels leave no way from the first row, or the last, to some marked one. */
static bool is_shielded(const struct extent *remove, const struct extent *protect,
                        enum sc_axis axis, bool from_last, uint8_t *memory)
{
    struct range walls = protect->along[sc_other_axis(axis)],
                 marks = remove->along[sc_other_axis(axis)];
    struct range columns = protect->along[axis];
    int length = axis == SC_AXIS_WIDTH ? remove->plane.width : remove->plane.height;
    int rows = from_last ? walls.end - marks.first : marks.end - walls.first;
    uint8_t *before = memory + 1, *now = before + length + 2;
    memset(memory, 1, 2 * ((size_t)length + 2));
    before[-1] = now[-1] = before[length] = now[length] = 0;
    for (int i = 0; i < rows; i++) {
        int y = from_last ? walls.end - 1 - i : walls.first + i;
        for (int x = columns.first; x < columns.end; x++) {
            bool wall = is_full(protect, axis, x, y);
            now[x] = !wall && (before[x - 1] | before[x] | before[x + 1]);
            if (!now[x] && !wall && is_full(remove, axis, x, y))
                return true;
        }
        uint8_t *done = now;
        now = before;
        before = done;
    }
    return false;
}

enum sc_axis sc_removal_axis(const sc_removal *removal, const sc_picture *shape, sc_size size)
{
    const int *seams = removal->seams;
    bool narrows = size.width < shape->width, lowers = size.height < shape->height;
    if (seams[0] >= shape->width || seams[1] >= shape->height)
        return seams[0] >= shape->width ? SC_AXIS_HEIGHT : SC_AXIS_WIDTH;
    if (!removal->blocked[0] != !removal->blocked[1])
        return removal->blocked[0] ? SC_AXIS_HEIGHT : SC_AXIS_WIDTH;
    if (narrows != lowers)
        return lowers ? SC_AXIS_HEIGHT : SC_AXIS_WIDTH;
    return (int64_t)seams[1] * shape->width < (int64_t)seams[0] * shape->height ? SC_AXIS_HEIGHT
                                                                                : SC_AXIS_WIDTH;
}

int sc_measure_removal(sc_removal *removal, const sc_picture *remove, const sc_picture *protect)
{
    int width = remove->width, height = remove->height;
    if (sc_mask_fault(remove, width, height) || sc_mask_fault(protect, width, height))
        return SC_EINVAL;
    void *memory = malloc(2 * ((size_t)sc_max(width, height) + 2) * sizeof(int32_t));
    if (!memory)
        return SC_ENOMEM;
    struct extent marks = find_extent(remove), walls = find_extent(protect);
    for (enum sc_axis axis = SC_AXIS_WIDTH; axis <= SC_AXIS_HEIGHT; axis++) {
        int seams = count_seams(&marks, &walls, axis, memory);
        removal->seams[axis] = sc_max(removal->seams[axis], seams);
        removal->blocked[axis] = removal->blocked[axis] || seams >= sc_length_along(remove, axis) ||
                                 is_shielded(&marks, &walls, axis, false, memory) ||
                                 is_shielded(&marks, &walls, axis, true, memory);
    }
    free(memory);
    enum sc_axis axis =
        sc_removal_axis(removal, remove, (sc_size){.width = width, .height = height});
    removal->width = width - (axis == SC_AXIS_WIDTH ? removal->seams[axis] : 0);
    removal->height = height - (axis == SC_AXIS_HEIGHT ? removal->seams[axis] : 0);
    return removal->width > 0 && removal->height > 0 ? SC_OK : SC_EINVAL;
}
