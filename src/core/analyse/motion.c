#include "core/analyse/motion.h"

#include <stdlib.h>

#include "core/analyse/parts.h"

/* Luma is brought to this mean deviation about 128, so that a fade changes nothing. */
#define CONTRAST 32
/* A frame with less deviation than this, in 16ths of a level, shows nothing. */
#define BLANK 24
/* How far the camera is followed from frame to frame, as a part of the frame. */
#define PAN_DIVISOR 12
#define BLOCK 4
#define MOVEMENT_NOISE 6
/* A cell gains this much importance for each multiple of the typical movement. */
#define MOVER_IMPORTANCE 48
/* The movement, after a slight blur, at the heart of a mover and at its outline. */
#define SURE_MOVER 30
#define MOVER_EDGE 12
/* As parts of the frame: the most that one covers, and that all movement may. */
#define MOVER_DIVISOR 50
#define MOVEMENT_DIVISOR 12
/* A frame with more novelty than this is a cut. Unrelated frames have about 360. */
#define CUT_NOVELTY 192

/* Returns false for a blank frame. */
static bool normalise(uint8_t *normal, const struct sc_analysis *analysis)
{
    int count = sc_cell_count(analysis->grid), sum = 0, deviation = 0;
    for (int i = 0; i < count; i++)
        sum += analysis->luma[i];
    int mean = 16 * sum / count;
    for (int i = 0; i < count; i++)
        deviation += abs(16 * analysis->luma[i] - mean);
    deviation /= count;
    /* A small subject on a flat background has little deviation, and must not be blown up. */
    int gain = (CONTRAST << 12) / sc_max(deviation, 4 * BLANK);
    int peak = 0;
    for (int i = 0; i < count; i++) {
        peak = sc_max(peak, abs(16 * analysis->luma[i] - mean));
        normal[i] = (uint8_t)sc_clamp(128 + (16 * analysis->luma[i] - mean) * gain / 4096, 0, 255);
    }
    return deviation >= BLANK || peak >= 16 * BLANK;
}

struct shift {
    int x, y;
    int difference; /* the mean, in 256ths of a level */
};

static struct shift try_shift(const uint8_t *now, const uint8_t *before, struct sc_grid grid,
                              int dx, int dy)
{
    int width = grid.columns - abs(dx), height = grid.rows - abs(dy), sum = 0;
    now += sc_max(-dy, 0) * grid.columns + sc_max(-dx, 0);
    before += sc_max(dy, 0) * grid.columns + sc_max(dx, 0);
    for (int y = 0; y < height; y++, now += grid.columns, before += grid.columns)
        for (int x = 0; x < width; x++)
            sum += abs(now[x] - before[x]);
    return (struct shift){dx, dy, 256 * sum / (width * height)};
}

/* Finds the camera's pan by steepest descent from no shift. */
static struct shift find_pan(const uint8_t *now, const uint8_t *before, struct sc_grid grid)
{
    static const int steps[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    struct shift best = try_shift(now, before, grid, 0, 0), centre;
    do {
        centre = best;
        for (int i = 0; i < 4; i++) {
            int dx = centre.x + steps[i][0], dy = centre.y + steps[i][1];
            if (abs(dx) > grid.columns / PAN_DIVISOR || abs(dy) > grid.rows / PAN_DIVISOR)
                continue;
            struct shift tried = try_shift(now, before, grid, dx, dy);
            if (tried.difference < best.difference)
                best = tried;
        }
    } while (best.difference < centre.difference);
    return best;
}

/* A cell has moved if its value lies outside those around its place in the frame before, which
 * forgives the part of a pan that is less than a cell. */
static void find_movement(int16_t *cue, const uint8_t *now, const uint8_t *before,
                          struct sc_grid grid, struct shift pan)
{
    const int columns = grid.columns;
    for (int y = sc_max(1 - pan.y, 0); y < sc_min(grid.rows - 1 - pan.y, grid.rows); y++) {
        int offset = pan.y * columns + pan.x;
        int end = y * columns + sc_min(columns - 1 - pan.x, columns);
        for (int i = y * columns + sc_max(1 - pan.x, 0); i < end; i++) {
            const uint8_t *was = before + i + offset;
            int low = sc_min(sc_min(was[-1], was[1]), sc_min(was[-columns], was[columns]));
            int high = sc_max(sc_max(was[-1], was[1]), sc_max(was[-columns], was[columns]));
            int slack = (high - low) / 3 + 2;
            cue[i] = (int16_t)(16 * sc_clamp(abs(now[i] - *was) - slack, 0, CONTRAST / 2));
        }
    }
}

static void weigh_movers(struct sc_analysis *analysis, const uint8_t *now, const uint8_t *before,
                         struct shift pan)
{
    const struct sc_grid grid = analysis->grid;
    const int count = sc_cell_count(grid);
    int16_t cue[SC_MAX_CELLS] = {0};
    find_movement(cue, now, before, grid, pan);
    sc_grid_blur(cue, cue, grid, 2);
    /* Only what stands out counts: under a moving camera much moves a little. */
    uint64_t squares = 0;
    for (int i = 0; i < count; i++)
        squares += (uint32_t)(cue[i] * cue[i]);
    int typical = sc_max(sc_square_root(squares / (unsigned)count), MOVEMENT_NOISE);
    for (int i = 0; i < count; i++)
        analysis->importance[i] =
            (uint8_t)sc_min(analysis->importance[i] +
                                sc_max(MOVER_IMPORTANCE * (cue[i] - 3 * typical) / typical, 0),
                            255);
}

/* A moving object differs from one other frame at both its places, but from two other frames only
 * at its present place. */
void sc_find_movers(struct sc_objects *objects, const struct sc_analysis *now,
                    const struct sc_analysis *const others[2])
{
    const struct sc_grid grid = now->grid;
    const int count = sc_cell_count(grid);
    uint8_t normal[2][SC_MAX_CELLS] = {0}, moved[SC_MAX_CELLS];
    int16_t cues[2][SC_MAX_CELLS] = {0};
    normalise(normal[0], now);
    for (int i = 0; i < 2; i++) {
        normalise(normal[1], others[i]);
        find_movement(cues[i], normal[0], normal[1], grid, find_pan(normal[0], normal[1], grid));
    }
    for (int i = 0; i < count; i++)
        cues[0][i] = (int16_t)sc_min(cues[0][i], cues[1][i]);
    sc_grid_blur(cues[0], cues[0], grid, 1);
    int moving = 0;
    for (int i = 0; i < count; i++)
        moving += (moved[i] = (uint8_t)sc_min(cues[0][i], 255)) >= MOVER_EDGE;
    struct sc_part part;
    for (int from = 0; moving < count / MOVEMENT_DIVISOR &&
                       sc_take_part(&part, moved, grid, SURE_MOVER, MOVER_EDGE, &from);)
        if (part.count < count / MOVER_DIVISOR)
            sc_add_object(objects, SC_OBJECT_MOVER, part.area, part.mean);
}

struct sc_change sc_follow_frame(struct sc_analysis *now, const struct sc_analysis *before)
{
    uint8_t normal[2][SC_MAX_CELLS];
    bool visible = normalise(normal[0], now);
    /* The first frame after a blank one counts as a cut, since a jump there cannot be seen. */
    if (!normalise(normal[1], before) || !visible)
        return (struct sc_change){.is_cut = visible, .is_blank = !visible};
    struct shift pan = find_pan(normal[0], normal[1], now->grid);
    struct sc_change change = {.is_cut = pan.difference > CONTRAST * CUT_NOVELTY,
                               .novelty = pan.difference / CONTRAST};
    if (change.is_cut)
        return change;
    if (now->has_subject && !now->is_given)
        weigh_movers(now, normal[0], normal[1], pan);
    /* Travel is the frame's change over that of a shift by one cell. */
    const struct shift still = try_shift(normal[0], normal[1], now->grid, 0, 0);
    const struct shift cell = try_shift(normal[0], normal[0], now->grid, now->grid.columns > 1, 0);
    change.travel = 256 * still.difference / sc_max(cell.difference, 1);
    return change;
}

/* A changed histogram is evidence of a cut, because movement alone keeps it. */
static bool has_other_tones(const struct sc_analysis *now, const struct sc_analysis *before)
{
    int counts[16] = {0}, moved = 0, cells = sc_cell_count(now->grid);
    for (int i = 0; i < cells; i++) {
        counts[now->luma[i] / 16]++;
        counts[before->luma[i] / 16]--;
    }
    for (int i = 0; i < 16; i++)
        moved += abs(counts[i]);
    return 2 * moved > cells;
}

bool sc_stands_out_as_cut(const struct sc_analysis *now, const struct sc_analysis *before,
                          int recent)
{
    int novelty = now->change.novelty;
    if (now->change.is_cut)
        return !novelty || novelty > CUT_NOVELTY + 2 * recent / 3 || has_other_tones(now, before);
    return 3 * novelty > 2 * CUT_NOVELTY && novelty > 5 * recent;
}

bool sc_is_same_view(const struct sc_analysis *earlier, const struct sc_analysis *later)
{
    uint8_t a[SC_MAX_CELLS] = {0}, b[SC_MAX_CELLS] = {0};
    if (!normalise(a, earlier) || !normalise(b, later))
        return false;
    int columns = earlier->grid.columns, detailed = 0, unmoved = 0;
    for (int top = 0; top + BLOCK < earlier->grid.rows; top += BLOCK)
        for (int left = 0; left + BLOCK < columns; left += BLOCK) {
            /* Gradients are compared, not values: exposure and shadows change the latter. */
            int detail = 0, change = 0;
            for (int cell = 0; cell < BLOCK * BLOCK; cell++) {
                int i = (top + cell / BLOCK) * columns + left + cell % BLOCK;
                int across = a[i + 1] - a[i], down = a[i + columns] - a[i];
                detail += abs(across) + abs(down);
                change += abs(b[i + 1] - b[i] - across) + abs(b[i + columns] - b[i] - down);
            }
            if (detail < BLOCK * BLOCK * CONTRAST / 10)
                continue;
            detailed++;
            unmoved += 2 * change < detail;
        }
    return unmoved && 3 * unmoved >= detailed;
}
