#include "core/plan/seam_set.h"

#include <string.h>

#include "core/util/thread_pool.h"

#define MAX_COLUMNS (SC_MAX_CELLS_ALONG * SC_CELL_PIXELS)
#define ROWS_PER_TASK 64

struct job {
    const struct sc_selection *selection;
    const struct sc_seam_layout *seams;
};

/* For each edge of a row's small pixels, adds `weight` times the full-size pixels that go before
 * it. */
static void add_losses(float *losses, const struct sc_seam_set *set, int y,
                       const struct sc_selection *target, float weight)
{
    struct sc_selection selection = sc_seam_selection(set);
    const uint64_t *kept = sc_selection_row(&selection, y);
    float span = (float)target->source_width, scale = span / (float)set->columns;
    float by_seams = sc_minf((float)set->count * scale, span - (float)target->width);
    float rest = (float)target->width / (span - by_seams);
    float even = weight * scale * (1 - rest),
          each = weight * rest * by_seams / (float)sc_max(set->count, 1);
    for (int x = 0, taken = 0; x < set->columns; x++) {
        taken += !sc_selection_keeps(kept, x);
        losses[x + 1] += even * (float)(x + 1) + each * (float)taken;
    }
}

static void find_losses(float *losses, const struct job *job, int y)
{
    const struct sc_seam_layout *seams = job->seams;
    int columns = seams->sets[0].columns;
    memset(losses, 0, (columns + 1u) * sizeof *losses);
    add_losses(losses, &seams->sets[0], y, job->selection, seams->blend);
    if (seams->blend < 1)
        add_losses(losses, &seams->sets[1], y, job->selection, 1 - seams->blend);
    /* Side by side, the seams that stand for one small one would leave a step. */
    float before = 0;
    for (int x = 1; x < columns && job->selection->source_width >= 2 * columns; x++) {
        float here = losses[x];
        losses[x] = (before + 2 * here + losses[x + 1]) / 4;
        before = here;
    }
}

/* A pixel goes wherever the losses pass a half. */
static void select_row(const struct sc_selection *selection, int y, const float *losses,
                       int columns)
{
    uint64_t *kept = sc_selection_row(selection, y);
    int count = selection->source_width - selection->width;
    float scale = (float)selection->source_width / (float)columns;
    sc_selection_keep_row(selection, y);
    for (int seam = 0, column = 0, x = -1; seam < count; seam++) {
        float wanted = (float)seam + 0.5f;
        while (column + 1 < columns && losses[column + 1] < wanted)
            column++;
        float part =
            (wanted - losses[column]) / sc_maxf(losses[column + 1] - losses[column], 1e-3f);
        x = sc_clamp((int)(((float)column + sc_minf(part, 1)) * scale), x + 1,
                     selection->width + seam);
        SC_ASSUME(x >= 0);
        kept[x / 64] ^= (uint64_t)1 << x % 64;
    }
}

static void select_rows(void *argument, int index, int share)
{
    (void)share;
    const struct job *job = argument;
    const struct sc_seam_set *set = job->seams->sets;
    float upper[MAX_COLUMNS + 1] = {0}, lower[MAX_COLUMNS + 1] = {0}, mixed[MAX_COLUMNS + 1] = {0};
    int end = sc_min((index + 1) * ROWS_PER_TASK, job->selection->height);
    for (int y = index * ROWS_PER_TASK, known = -1; y < end; y++) {
        struct sc_between rows = sc_locate(y, job->selection->height, set->rows);
        if (known != rows.first) {
            find_losses(upper, job, known = rows.first);
            find_losses(lower, job, rows.second);
        }
        float weight = (float)rows.weight / SC_SUBPIXEL;
        for (int x = 0; x <= set->columns; x++)
            mixed[x] = upper[x] + (lower[x] - upper[x]) * weight;
        select_row(job->selection, y, mixed, set->columns);
    }
}

/* Seams are held for many frames, so a worker remembers its last selection. The bits follow. */
struct remembered {
    struct sc_selection selection;
    struct sc_seam_set set;
};

static bool is_same(const struct remembered *last, const struct sc_selection *selection,
                    const struct sc_seam_set *set)
{
    return last->selection.source_width == selection->source_width &&
           last->selection.width == selection->width &&
           last->selection.height == selection->height && last->set.columns == set->columns &&
           last->set.rows == set->rows && last->set.count == set->count &&
           !memcmp(last->set.kept, set->kept, sc_selection_size(set->columns, set->rows));
}

void sc_select_seams(struct sc_worker *worker, const struct sc_selection *selection,
                     const struct sc_seam_layout *seams)
{
    struct sc_context *context = worker->context;
    struct remembered *last = worker->selection.data;
    size_t size = sc_selection_size(selection->source_width, selection->height);
    if (last && seams->blend == 1 && is_same(last, selection, seams->sets)) {
        memcpy(selection->kept, last + 1, size);
        return;
    }
    struct job job = {selection, seams};
    int tasks = sc_div_up(selection->height, ROWS_PER_TASK);
    sc_parallel_for(context->pool, tasks, sc_clamp(tasks / 8, 1, sc_threads_for_a_frame(context)),
                    select_rows, &job);
    if (seams->blend == 1 && context->params.frames != 1 &&
        (last = sc_buffer_reserve(&worker->selection, sizeof *last + size))) {
        last->selection = *selection;
        last->set = seams->sets[0];
        memcpy(last + 1, selection->kept, size);
    }
}

static void add_to_cells(int32_t *losses, struct sc_grid grid, const struct sc_seam_set *set,
                         float weight)
{
    struct sc_selection selection = sc_seam_selection(set);
    int each = (int)(256 * weight);
    for (int y = 0; y < set->rows; y++)
        for (int x = 0; x < set->columns; x++)
            if (!sc_selection_keeps(sc_selection_row(&selection, y), x))
                losses[y / SC_CELL_PIXELS * grid.columns + x / SC_CELL_PIXELS] += each;
}

void sc_bend_warp(struct sc_warp *warp, const struct sc_seam_layout *seams)
{
    struct sc_grid grid = {seams->sets[0].columns / SC_CELL_PIXELS,
                           seams->sets[0].rows / SC_CELL_PIXELS};
    int32_t losses[SC_MAX_CELLS] = {0};
    add_to_cells(losses, grid, &seams->sets[0], seams->blend);
    if (seams->blend < 1)
        add_to_cells(losses, grid, &seams->sets[1], 1 - seams->blend);
    warp->grid = grid;
    /* A sudden change of width would show as a kink, and from row to row as a ripple. */
    for (int x = 0; x < grid.columns; x++)
        sc_smooth(losses + x, grid.rows, grid.columns, grid.rows / 2);
    for (int y = 0; y < grid.rows; y++) {
        sc_smooth(losses + y * grid.columns, grid.columns, 1, grid.columns / 24);
        sc_warp_share_out(warp, warp->knots + y * (grid.columns + 1), losses + y * grid.columns,
                          warp->span - seams->length * SC_SUBPIXEL);
    }
}
