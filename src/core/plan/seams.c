#include "core/plan/seams.h"

#include "core/util/thread_pool.h"

#define ROWS_PER_TASK 64

struct job {
    const struct sc_selection *selection;
    const struct sc_seams *seams;
};

/* Adds how many pixels a row has lost before each edge of the bins, in 64ths. */
static void count_taken(int *taken, const uint64_t *kept, int columns)
{
    for (int x = 1, word = 0, before = 0; x <= SC_BINS; x++) {
        const int column = x * columns / SC_BINS, part = x * columns % SC_BINS;
        for (; word < column / 64; word++)
            before += __builtin_popcountll(~kept[word]);
        const uint64_t bits = column % 64 || part ? ~kept[word] : 0,
                       own = (uint64_t)1 << column % 64;
        taken[x] +=
            (before + __builtin_popcountll(bits & (own - 1))) * SC_BINS + (bits & own ? part : 0);
    }
}

void sc_land_seams(struct sc_landing *landing, const struct sc_seam_set *set,
                   const struct sc_problem *problem)
{
    const float share = set->count && !set->taken
                            ? 1 - sc_problem_length(problem)
                            : (float)set->taken / (float)problem->source_width;
    const float each = set->count ? share / (float)(2 * set->count) : 0;
    landing->length = 1 - share;
    for (int y = 0; y < SC_BINS; y++) {
        int taken[SC_BINS + 1] = {0};
        /* The mean of two rows, since one seam more or less changes a bin's scale by a sixth. */
        for (int i = 0; i < 2 && set->count; i++) {
            const int row = sc_part_start(4 * y + 2 * i + 1, 4 * SC_BINS, set->rows);
            count_taken(taken, sc_seam_row(set, row), set->columns);
        }
        for (int x = 0; x <= SC_BINS; x++)
            landing->edges[y][x] = ((float)x - each * (float)taken[x]) / SC_BINS;
    }
}

/* Adds, for each pixel edge in row y of the miniature, how many full-size pixels the set removes
 * before that edge. The whole row loses `total`. */
static void add_losses(float *losses, const struct sc_seam_set *set, int y, float total)
{
    const uint64_t *kept = sc_seam_row(set, y);
    const float each = total / (float)set->count;
    for (int x = 0, taken = 0; x < set->columns; x++) {
        taken += !sc_selection_keeps(kept, x);
        losses[x + 1] += each * (float)taken;
    }
}

/* Returns a set that has seams, and so a valid size. During a glide one of them may be empty. */
static const struct sc_seam_set *any_set(const struct sc_seams *seams)
{
    return seams->set.count ? &seams->set : &seams->old;
}

static void find_losses(float *losses, const struct job *job, int y)
{
    const struct sc_seams *seams = job->seams;
    const int columns = any_set(seams)->columns;
    const float total = (float)(job->selection->source_width - job->selection->width);
    const float fresh = seams->blend * (float)seams->set.taken;
    const float old = seams->blend < 1 ? (1 - seams->blend) * (float)seams->old.taken : 0;
    memset(losses, 0, (columns + 1u) * sizeof *losses);
    if (fresh > 0)
        add_losses(losses, &seams->set, y, total * (fresh / (fresh + old)));
    if (old > 0)
        add_losses(losses, &seams->old, y, total * (old / (fresh + old)));
    /* A miniature seam becomes several at full size, which are spread so as to leave no step. */
    float before = 0;
    for (int x = 1; x < columns && job->selection->source_width >= 2 * columns; x++) {
        float here = losses[x];
        losses[x] = (before + 2 * here + losses[x + 1]) / 4;
        before = here;
    }
}

/* Removes a pixel wherever the running loss passes n + 0.5. */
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
    const struct sc_seam_set *set = any_set(job->seams);
    float upper[SC_MAX_COLUMNS + 1] = {0}, lower[SC_MAX_COLUMNS + 1] = {0};
    float mixed[SC_MAX_COLUMNS + 1] = {0};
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
                     const struct sc_seams *seams)
{
    struct sc_context *context = worker->context;
    struct remembered *last = worker->selection.data;
    size_t size = sc_selection_size(selection->source_width, selection->height);
    if (last && seams->blend == 1 && is_same(last, selection, &seams->set)) {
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
        last->set = seams->set;
        memcpy(last + 1, selection->kept, size);
    }
}

static void add_to_cells(int32_t *losses, struct sc_grid grid, const struct sc_seam_set *set,
                         float weight)
{
    int each = (int)(256 * weight);
    for (int y = 0; y < set->rows; y++)
        for (int x = 0; x < set->columns; x++)
            if (!sc_selection_keeps(sc_seam_row(set, y), x))
                losses[y / SC_CELL_PIXELS * grid.columns + x / SC_CELL_PIXELS] += each;
}

void sc_bend_warp(struct sc_warp *warp, const struct sc_seams *seams, int carved)
{
    struct sc_grid grid = {seams->set.columns / SC_CELL_PIXELS, seams->set.rows / SC_CELL_PIXELS};
    int32_t losses[SC_MAX_CELLS] = {0};
    add_to_cells(losses, grid, &seams->set, seams->blend);
    if (seams->blend < 1 && seams->old.count)
        add_to_cells(losses, grid, &seams->old, 1 - seams->blend);
    warp->grid = grid;
    /* A sudden change of width would show as a kink, and from row to row as a ripple. */
    for (int x = 0; x < grid.columns; x++)
        sc_smooth(losses + x, grid.rows, grid.columns, grid.rows / 2);
    for (int y = 0; y < grid.rows; y++) {
        sc_smooth(losses + y * grid.columns, grid.columns, 1, grid.columns / 24);
        sc_warp_share_out(warp, warp->knots + y * (grid.columns + 1), losses + y * grid.columns,
                          warp->span - carved * SC_SUBPIXEL);
    }
}
