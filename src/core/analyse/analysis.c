#include "core/analyse/analysis.h"

#include <string.h>

#include "core/analyse/faces.h"
#include "core/analyse/outlines.h"
#include "core/analyse/saliency.h"
#include "core/analyse/text.h"

#define CROWD 4
#define FACE_IMPORTANCE (3 * SC_TYPICAL_IMPORTANCE)

struct scratch {
    uint8_t miniature[SC_MAX_CELLS * SC_CELL_PIXELS * SC_CELL_PIXELS];
    uint8_t chroma[2][SC_MAX_CELLS], alpha[SC_MAX_CELLS];
    uint8_t ink[SC_MAX_CELLS * SC_CELL_PIXELS];
    struct sc_cell_colours colours;
    struct sc_saliency_scratch saliency;
};

static struct sc_plane miniature_plane(struct scratch *scratch, struct sc_grid grid)
{
    return sc_byte_plane(scratch->miniature, grid.columns * SC_CELL_PIXELS,
                         grid.rows * SC_CELL_PIXELS);
}

static struct sc_plane ink_plane(struct scratch *scratch, struct sc_grid grid)
{
    return sc_byte_plane(scratch->ink, grid.columns, grid.rows * SC_CELL_PIXELS);
}

static int gather(struct sc_worker *worker, struct scratch *scratch, struct sc_analysis *analysis,
                  const sc_picture *source)
{
    struct sc_grid grid = analysis->grid;
    struct sc_plane cells = sc_byte_plane(analysis->luma, grid.columns, grid.rows);
    struct sc_reduction reductions[SC_MAX_REDUCTIONS] = {{SC_REDUCE_LUMA, cells}};
    int count = 1;
    if (analysis->has_constraints)
        reductions[count++] = (struct sc_reduction){SC_REDUCE_LUMA, miniature_plane(scratch, grid)};
    if (worker->context->detectors & SC_DETECT_SUBJECT) {
        if (analysis->has_constraints)
            reductions[count++] = (struct sc_reduction){SC_REDUCE_INK, ink_plane(scratch, grid)};
        /* Blue and red stand in for Cb and Cr. */
        for (int i = 0; i < 2 && source->colour != SC_GREY; i++) {
            cells.data = scratch->chroma[i];
            reductions[count++] =
                (struct sc_reduction){source->colour == SC_RGB ? 2 - 2 * i : 1 + i, cells};
        }
        cells.data = scratch->alpha;
        if (source->flags & SC_ALPHA)
            reductions[count++] = (struct sc_reduction){sc_channel_count(source) - 1, cells};
    }
    return sc_worker_reduce(worker, source, reductions, count);
}

static void find_colours(struct scratch *scratch, const struct sc_analysis *analysis,
                         const sc_picture *source)
{
    static const int rgb_to_chroma[2] = {144, 183}; /* BT.601, in 256ths */
    int count = sc_cell_count(analysis->grid);
    for (int i = 0; i < count; i++)
        scratch->colours.channel[0][i] = analysis->luma[i];
    for (int c = 0; c < 2; c++) {
        int16_t *colour = scratch->colours.channel[c + 1];
        const uint8_t *stored = scratch->chroma[c];
        for (int i = 0; i < count; i++)
            if (source->colour == SC_RGB)
                colour[i] = (int16_t)sc_clamp(
                    128 + (stored[i] - analysis->luma[i]) * rgb_to_chroma[c] / 256, 0, 255);
            else
                colour[i] = (int16_t)(source->colour == SC_GREY ? 128 : stored[i]);
    }
}

/* Transparency is judged as a plain background of a colour that no subject has, whatever it hides.
 */
static void paint_transparency(struct scratch *scratch, struct sc_analysis *analysis)
{
    static const int background[3] = {128, 0, 0};
    for (int i = 0; i < sc_cell_count(analysis->grid); i++) {
        for (int c = 0; c < 3; c++) {
            int16_t *colour = &scratch->colours.channel[c][i];
            *colour =
                (int16_t)(background[c] + (*colour - background[c]) * scratch->alpha[i] / 255);
        }
        analysis->luma[i] = (uint8_t)scratch->colours.channel[0][i];
    }
}

static void find_importance(struct scratch *scratch, struct sc_analysis *analysis,
                            const sc_picture *source)
{
    find_colours(scratch, analysis, source);
    if (source->flags & SC_ALPHA)
        paint_transparency(scratch, analysis);
    sc_find_salient(analysis->importance, &scratch->colours, analysis->grid, &scratch->saliency);
    if (analysis->has_constraints) {
        struct sc_plane ink = ink_plane(scratch, analysis->grid);
        struct sc_plane miniature = miniature_plane(scratch, analysis->grid);
        sc_mark_text(analysis, &ink);
        sc_mark_outlines(analysis, &miniature);
    }
    for (int i = 0; source->flags & SC_ALPHA && i < sc_cell_count(analysis->grid); i++) {
        analysis->importance[i] = (uint8_t)(analysis->importance[i] * scratch->alpha[i] / 255);
        if (!scratch->alpha[i])
            analysis->constraint[i] = SC_CONSTRAINT_NONE;
    }
}

static void mark_face(struct sc_analysis *analysis, struct sc_face face,
                      enum sc_constraint constraint)
{
    /* The detector's square leaves out ears and hair, and a squeeze fades over a cell or two. */
    int margin = face.size / 6 + SC_CELL_PIXELS;
    struct sc_grid grid = analysis->grid;
    int left = sc_max(face.x - margin, 0) / SC_CELL_PIXELS;
    int top = sc_max(face.y - face.size / 3 - margin, 0) / SC_CELL_PIXELS;
    int right = sc_min(sc_div_up(face.x + face.size + margin, SC_CELL_PIXELS), grid.columns);
    int bottom = sc_min(sc_div_up(face.y + face.size + margin, SC_CELL_PIXELS), grid.rows);
    for (int y = top; y < bottom; y++)
        for (int i = y * grid.columns + left; i < y * grid.columns + right; i++) {
            analysis->constraint[i] = (uint8_t)constraint;
            analysis->importance[i] = (uint8_t)sc_max(analysis->importance[i], FACE_IMPORTANCE);
        }
}

static int mark_faces(struct sc_worker *worker, struct sc_analysis *analysis,
                      const struct sc_plane *miniature)
{
    const sc_params *params = &worker->context->params;
    struct sc_face faces[SC_MAX_FACES];
    struct sc_face_means means = {worker->kernels->match_cascade, &worker->faces,
                                  worker->context->pool, sc_threads_for_a_frame(worker->context)};
    int count = sc_find_faces(faces, miniature, means);
    for (int i = 0; i < count; i++)
        mark_face(analysis, faces[i],
                  params->faces == SC_FACES_PROTECT ? SC_CONSTRAINT_FIRST : SC_CONSTRAINT_EQUAL);
    /* In a crowd most faces are too small or too turned to be found. */
    for (int i = 0; count >= CROWD && i < sc_cell_count(analysis->grid); i++)
        if (analysis->importance[i] >= SC_TYPICAL_IMPORTANCE)
            analysis->constraint[i] = (uint8_t)sc_max(analysis->constraint[i], SC_CONSTRAINT_FAIR);
    return count < 0 ? sc_no_memory(worker->context) : SC_OK;
}

int sc_analyse(struct sc_worker *worker, struct sc_analysis *analysis, const sc_picture *source)
{
    const sc_params *params = &worker->context->params;
    struct scratch *scratch = sc_buffer_reserve(&worker->scratch, sizeof *scratch);
    if (!scratch)
        return sc_no_memory(worker->context);
    analysis->grid = sc_grid_for(source->width, source->height);
    analysis->has_regions = false;
    int status = gather(worker, scratch, analysis, source);
    if (status)
        return status;

    int64_t start = sc_clock_ns();
    memset(analysis->importance, 0, sizeof analysis->importance);
    memset(analysis->constraint, SC_CONSTRAINT_NONE, sizeof analysis->constraint);
    if (worker->context->detectors & SC_DETECT_SUBJECT)
        find_importance(scratch, analysis, source);
    struct sc_plane miniature = miniature_plane(scratch, analysis->grid);
    if (analysis->has_constraints && params->faces != SC_FACES_IGNORE)
        status = mark_faces(worker, analysis, &miniature);
    worker->stats->analyse_ns += sc_clock_ns() - start;
    return status;
}
