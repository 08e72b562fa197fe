/* Each side of a join is shifted half way to the other, fading with distance, so that its texture
 * stays sharp. The step is a mean over many rows: what differs from row to row is detail. */
#include "core/render/join.h"

/* A gap of fewer pixels than this leaves no visible step. */
#define NARROWEST_GAP 12
/* Removed pixels that are at most this far apart count as one gap. */
#define STRAY_PIXELS 3
#define SAMPLES 4

struct join {
    int x, gap; /* the first pixel after it, and how many went; 0 in a row without one */
    int step;   /* in the channel at hand */
};

/* Finds the widest gap in row y. */
static struct join find_join(const struct sc_selection *selection, int y)
{
    const uint64_t *kept = sc_selection_row(selection, y);
    struct join best = {0};
    for (int from = 0, x = 0, start = 0, last = -STRAY_PIXELS - 1, gap = 0;
         from < selection->source_width; from++) {
        if (sc_selection_keeps(kept, from)) {
            x++;
            continue;
        }
        if (x - last > STRAY_PIXELS) {
            gap = 0;
            start = x;
        }
        last = x;
        if (++gap > best.gap && gap >= NARROWEST_GAP && start && x < selection->width)
            best = (struct join){(start + x) / 2, gap, 0};
    }
    return best;
}

static void blend_channel(const sc_picture *picture, int channel, enum sc_axis axis,
                          struct join *joins, const uint8_t *is_locked)
{
    struct sc_plane plane = sc_picture_channel(picture, channel);
    bool is_level = axis == SC_AXIS_WIDTH, deep = picture->depth > 8;
    int along = is_level ? plane.shift_x : plane.shift_y,
        across = is_level ? plane.shift_y : plane.shift_x;
    int length = is_level ? plane.width : plane.height,
        rows = is_level ? plane.height : plane.width;
    for (int y = 0; y < rows; y++) {
        struct join *join = &joins[y << across];
        int x = join->x >> along;
        join->step = 0;
        for (int i = 0; i < SAMPLES && join->gap; i++)
            join->step +=
                (int)sc_sample_at(sc_pixel_along(&plane, axis, sc_min(x + i, length - 1), y),
                                  deep) -
                (int)sc_sample_at(sc_pixel_along(&plane, axis, sc_max(x - 1 - i, 0), y), deep);
    }
    for (int y = 0, radius = sc_max(rows / 64, 2); y < rows; y++) {
        const struct join *join = &joins[y << across];
        int x = join->x >> along,
            reach = sc_min(join->gap, sc_length_along(picture, axis) / 6) >> along;
        int64_t sum = 0, count = 0;
        for (int row = sc_max(y - radius, 0); reach && row <= sc_min(y + radius, rows - 1); row++) {
            int weight = radius + 1 - abs(row - y);
            sum += abs(joins[row << across].x - join->x) <= join->gap
                       ? (int64_t)weight * joins[row << across].step
                       : 0;
            count += (int64_t)weight * SAMPLES;
        }
        for (int side = -1; side <= 1 && count; side += 2) {
            /* The correction fades out before it reaches a protected pixel. */
            int first = side < 0 ? x - 1 : x, room = 0;
            for (int at = first;
                 room < reach && at >= 0 && at < length && !is_locked[at << along] &&
                 !is_locked[sc_min(((at + 1) << along), sc_length_along(picture, axis)) - 1];
                 at += side)
                room++;
            for (int i = 0; i < room; i++) {
                uint8_t *sample = sc_pixel_along(&plane, axis, first + side * i, y);
                int shift = (int)(side * sum * (room - i) / (2 * count * room));
                int value = (int)sc_sample_at(sample, deep);
                /* Half way to black or white at most, so that no detail is clipped. */
                shift = sc_clamp(shift, (value - (1 << picture->depth) + 1) / 2, value / 2);
                sc_set_sample_at(sample, (unsigned)(value - shift), deep);
            }
        }
    }
}

bool sc_blend_joins(const sc_picture *picture, const struct sc_step *removal,
                    const uint8_t *is_locked, struct sc_buffer *memory)
{
    struct join *joins =
        sc_buffer_reserve(memory, (size_t)removal->selection.height * sizeof *joins);
    if (!joins)
        return false;
    for (int y = 0; y < removal->selection.height; y++)
        joins[y] = find_join(&removal->selection, y);
    for (int channel = 0; channel < (picture->colour == SC_GREY ? 1 : 3); channel++)
        blend_channel(picture, channel, removal->axis, joins, is_locked);
    return true;
}
