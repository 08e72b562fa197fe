#include "core/analyse/subject.h"

#include "core/backend/mesh.h"

/* The model's input, in 16ths of a cell's side: about 15,000 pixels for a full grid. */
#define INPUT_SCALE 22
/* Weights, of 256: of the colour cues when the model is sure, and of the model's living things. */
#define CUE_SHARE 90
#define LIVING_SHARE 220
#define SURE_OF_A_HEAD 128

/* Something stands alone if its edges are this many times as strong as those within LONE_RADIUS
 * cells, and at least LONE_EDGE levels. */
#define LONE_RATIO 6
#define LONE_RADIUS 8
#define LONE_EDGE 16

/* The model's first channels. */
enum { MODEL_SUBJECT, MODEL_LIVING, MODEL_HEAD, MODEL_OUTPUTS };

/* Bilinear, for one channel. */
static int sample(const struct sc_tensor *tensor, struct sc_between columns, struct sc_between rows,
                  int channel)
{
    const uint8_t *upper = sc_tensor_pixel(tensor, 0, rows.first) + channel;
    const uint8_t *lower = sc_tensor_pixel(tensor, 0, rows.second) + channel;
    int left = columns.first * tensor->channels, right = columns.second * tensor->channels;
    int first = upper[left] * (SC_SUBPIXEL - columns.weight) + upper[right] * columns.weight;
    int second = lower[left] * (SC_SUBPIXEL - columns.weight) + lower[right] * columns.weight;
    return (first * (SC_SUBPIXEL - rows.weight) + second * rows.weight) >> (2 * SC_SUBPIXEL_BITS);
}

/* Fills each of `planes` with a value for each cell. */
static int run_subject_model(struct sc_worker *worker, uint8_t planes[MODEL_OUTPUTS][SC_MAX_CELLS],
                             struct sc_grid grid, const struct sc_small_picture *picture)
{
    /* The input's sides are multiples of 4, so that the output has whole pixels. */
    const struct sc_grid size = {4 * sc_div_up(grid.columns * INPUT_SCALE, 64),
                                 4 * sc_div_up(grid.rows * INPUT_SCALE, 64)};
    struct sc_tensor output;
    if (sc_run_model(&output, SC_SUBJECT_MODEL, picture, size, worker->kernels,
                     &worker->tensors[SC_SUBJECT_MODEL]))
        return sc_no_memory(worker->context);
    uint8_t probabilities[128];
    for (int logit = 0; logit < 128; logit++)
        probabilities[logit] = (uint8_t)sc_model_probability(logit);
    struct sc_between columns[SC_MAX_CELLS_ALONG];
    for (int x = 0; x < grid.columns; x++)
        columns[x] = sc_locate(x, grid.columns, output.width);
    for (int y = 0, i = 0; y < grid.rows; y++) {
        struct sc_between rows = sc_locate(y, grid.rows, output.height);
        for (int x = 0; x < grid.columns; x++, i++)
            for (int c = 0; c < MODEL_OUTPUTS; c++)
                planes[c][i] = probabilities[sample(&output, columns[x], rows, c)];
    }
    return SC_OK;
}

/* Marks small things on plain ground, such as a figure in the distance. */
static void mark_lone_things(uint8_t *constraint, const uint8_t *luma, struct sc_grid grid)
{
    enum { LEVEL = 16, MARGIN = 2 };
    int16_t edges[SC_MAX_CELLS] = {0}, around[SC_MAX_CELLS];
    int columns = grid.columns, count = sc_cell_count(grid);
    for (int row = 0; row < count; row += columns)
        for (int x = 0; x < columns; x++)
            edges[row + x] = (int16_t)(LEVEL * sc_difference_across(luma + row, x, columns));
    sc_grid_blur(around, edges, grid, LONE_RADIUS);
    sc_grid_blur(edges, edges, grid, 1);
    for (int row = 0; row < count; row += columns)
        for (int x = 0; x < columns; x++) {
            if (edges[row + x] <= sc_max(LEVEL * LONE_EDGE, LONE_RATIO * around[row + x]))
                continue;
            for (int i = sc_max(x - MARGIN, 0); i <= sc_min(x + MARGIN, columns - 1); i++)
                constraint[row + i] = SC_CONSTRAINT_OUTLINE;
        }
}

/* Clears those marks, the only ones so far, along slanting lines such as wires. Upright and level
 * lines keep them, because they may be posts, or have a figure standing on them. */
static void unmark_lines(struct sc_analysis *analysis)
{
    enum { REACH = 4 };
    struct sc_grid grid = analysis->grid;
    for (const struct sc_segment *line = analysis->lines;
         line < analysis->lines + analysis->line_count; line++) {
        int x = line->ends[0][0] * grid.columns, across = line->ends[1][0] * grid.columns - x;
        int y = line->ends[0][1] * grid.rows, down = line->ends[1][1] * grid.rows - y;
        bool slants = 2 * abs(across) > abs(down) && 6 * abs(down) > abs(across);
        int steps = slants ? abs(across) / SC_LINE_UNIT : 0;
        for (int i = 0; steps && i <= steps; i++) {
            int column = (x + sc_part_start(i, steps, across)) / SC_LINE_UNIT,
                row = (y + sc_part_start(i, steps, down)) / SC_LINE_UNIT;
            for (int j = sc_max(row - REACH, 0); j <= sc_min(row + REACH, grid.rows - 1); j++)
                analysis->constraint[j * grid.columns + sc_min(column, grid.columns - 1)] =
                    SC_CONSTRAINT_NONE;
        }
    }
}

/* The share of cells, of 256, that are the same as the next. It is high in a drawing. */
static int flatness(const struct sc_analysis *analysis)
{
    int count = sc_cell_count(analysis->grid), flat = 0;
    for (int i = 1; i < count; i++)
        flat += analysis->luma[i] == analysis->luma[i - 1];
    return 256 * flat / count;
}

/* A picture that is over a quarter transparent is a cut-out, so all that is opaque is subject. */
static void follow_alpha(struct sc_analysis *analysis, const uint8_t *alpha)
{
    int count = sc_cell_count(analysis->grid), clear = 0;
    for (int i = 0; i < count; i++)
        clear += !alpha[i];
    for (int i = 0; i < count; i++) {
        analysis->importance[i] =
            (uint8_t)((4 * clear > count ? 255 : analysis->importance[i]) * alpha[i] / 255);
        if (!alpha[i])
            analysis->constraint[i] = SC_CONSTRAINT_NONE;
    }
}

int sc_find_subject(struct sc_worker *worker, struct sc_analysis *analysis,
                    const struct sc_small_picture *picture, const uint8_t *alpha,
                    struct sc_saliency_scratch *scratch)
{
    struct sc_grid grid = analysis->grid;
    uint8_t found[MODEL_OUTPUTS][SC_MAX_CELLS] = {0};
    int status = sc_has_models() ? run_subject_model(worker, found, grid, picture) : SC_OK,
        peak = 0;
    sc_find_salient(analysis->importance, picture, grid, scratch);
    mark_lone_things(analysis->constraint, analysis->luma, grid);
    unmark_lines(analysis);
    for (int i = 0; i < sc_cell_count(grid); i++)
        peak = sc_max(peak, found[MODEL_SUBJECT][i]);

    /* The cues take over where the model is lost: in a drawing, or if it finds nothing. */
    int doubt = sc_has_models()
                    ? sc_max((255 - peak) / 2, sc_clamp(4 * (flatness(analysis) - 160), 0, 256))
                    : 256;
    int share = sc_interpolate(CUE_SHARE, 256, doubt);
    enum sc_faces faces = worker->context->params.faces;
    for (int i = 0; i < sc_cell_count(grid); i++) {
        int learnt = sc_max(found[MODEL_SUBJECT][i], found[MODEL_LIVING][i] * LIVING_SHARE / 256);
        analysis->importance[i] = (uint8_t)sc_min(
            learnt + sc_importance_of_cues(analysis->importance[i]) * share / 256, 255);
        if (faces != SC_FACES_IGNORE && found[MODEL_HEAD][i] >= SURE_OF_A_HEAD)
            analysis->constraint[i] = SC_CONSTRAINT_FACE;
    }
    if (alpha)
        follow_alpha(analysis, alpha);
    return status;
}
