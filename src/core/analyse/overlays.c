#include "core/analyse/overlays.h"

#include <string.h>

#define LEAST_DETAIL 24 /* levels: the sum of a cell's differences from two neighbours */
#define CORNER 0.28f    /* the share of the frame, from each side, that overlays lie in */
#define SURE 2          /* the evidence from which a cell counts as overlay */
#define MOST_EVIDENCE 6
#define LEAST_SHARE 0.08f /* of an object's cells, that make it an overlay */
#define HALO 4            /* cells round an overlay, to which the subject model spreads it */

enum detail_change { PLAIN, STAYED, CHANGED };

static enum detail_change compare_detail(const uint8_t *now, const uint8_t *before, int columns)
{
    const int across = now[1] - *now, down = now[columns] - *now;
    const int detail = abs(across) + abs(down);
    const int change = abs(before[1] - *before - across) + abs(before[columns] - *before - down);
    return detail < LEAST_DETAIL ? PLAIN : 3 * change < detail ? STAYED : CHANGED;
}

void sc_note_overlays(struct sc_overlays *overlays, const struct sc_analysis *frame)
{
    const struct sc_grid grid = frame->grid;
    uint8_t changes[SC_MAX_CELLS] = {0};
    int counts[3] = {0};
    for (int y = 0; y < grid.rows - 1; y++)
        for (int i = y * grid.columns; i < (y + 1) * grid.columns - 1; i++)
            counts[changes[i] =
                       compare_detail(frame->luma + i, overlays->luma + i, grid.columns)]++;
    /* Under a fixed camera everything stays put, and that proves nothing. */
    if (counts[CHANGED] < 2 * counts[STAYED])
        return;
    for (int i = 0; i < sc_cell_count(grid); i++)
        overlays->evidence[i] = (uint8_t)sc_clamp(
            overlays->evidence[i] + (changes[i] == STAYED ? 1 : -2), 0, MOST_EVIDENCE);
    memcpy(overlays->luma, frame->luma, sizeof overlays->luma);
}

/* Sets the cells of an area, and those within `halo` cells of it. */
static void mark(uint8_t *is_wiped, struct sc_grid grid, struct sc_area area, float halo,
                 bool value)
{
    area = sc_grown(area, halo / (float)grid.columns, halo / (float)grid.rows);
    const int first = sc_cell_at(grid, sc_maxf(area.at[0][0], 0), sc_maxf(area.at[0][1], 0));
    const int last = sc_cell_at(grid, area.at[1][0], area.at[1][1]);
    for (int y = first / grid.columns; y <= last / grid.columns; y++)
        for (int x = first % grid.columns; x <= last % grid.columns; x++)
            is_wiped[y * grid.columns + x] = value;
}

/* One cell may stay put by chance, so two of its neighbours must have too. */
static bool is_overlay(const struct sc_overlays *overlays, struct sc_grid grid, int x, int y)
{
    const uint8_t *evidence = overlays->evidence + y * grid.columns + x;
    const int across = sc_min(x, grid.columns - 1 - x), down = sc_min(y, grid.rows - 1 - y);
    return *evidence >= SURE && across && down && (float)across < CORNER * (float)grid.columns &&
           (float)down < CORNER * (float)grid.rows &&
           (evidence[-1] >= SURE || evidence[1] >= SURE) &&
           (evidence[-grid.columns] >= SURE || evidence[grid.columns] >= SURE);
}

void sc_cast_overlays(struct sc_cast *cast, const struct sc_overlays *overlays, struct sc_grid grid)
{
    SC_FOR_EACH_ACTOR (actor, cast) {
        const struct sc_area area = actor->at[actor->last];
        if (sc_is_someone(actor->kind) || sc_extent(area, 0) > CORNER ||
            sc_extent(area, 1) > CORNER)
            continue;
        const int first = sc_cell_at(grid, area.at[0][0], area.at[0][1]);
        const int last = sc_cell_at(grid, area.at[1][0], area.at[1][1]);
        int count = 0;
        for (int y = first / grid.columns; y <= last / grid.columns; y++)
            for (int x = first % grid.columns; x <= last % grid.columns; x++)
                count += is_overlay(overlays, grid, x, y);
        if ((float)count >= LEAST_SHARE * sc_size_of(area) * (float)sc_cell_count(grid))
            actor->role = SC_ROLE_OVERLAY;
    }
}

void sc_wipe_overlays(struct sc_analysis *frame, const struct sc_overlays *overlays,
                      const struct sc_cast *cast)
{
    const struct sc_grid grid = frame->grid;
    const float across = 1 / (float)grid.columns, down = 1 / (float)grid.rows;
    uint8_t is_wiped[SC_MAX_CELLS];
    for (int i = 0; i < sc_cell_count(grid); i++)
        is_wiped[i] = frame->constraint[i] == SC_CONSTRAINT_TEXT;
    for (int y = 1; y < grid.rows - 1; y++)
        for (int x = 1; x < grid.columns - 1; x++)
            if (is_overlay(overlays, grid, x, y))
                mark(is_wiped, grid, sc_cell_area(x, y, across, down), HALO, true);
    const int survey = sc_nearest_survey(cast, frame->time);
    for (int i = 0; i < cast->count; i++)
        if (cast->actors[i].role == SC_ROLE_OVERLAY)
            mark(is_wiped, grid, sc_actor_in(&cast->actors[i], survey), HALO, true);
    for (int i = 0; i < cast->count; i++)
        if (sc_is_main_actor(&cast->actors[i]))
            mark(is_wiped, grid, sc_actor_in(&cast->actors[i], survey), 1, false);
    for (int i = 0; i < sc_cell_count(grid); i++)
        if (is_wiped[i] && frame->constraint[i] != SC_CONSTRAINT_PROTECTED)
            frame->importance[i] = frame->constraint[i] = 0;
}
