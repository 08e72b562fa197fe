#include "core/sketch.h"

#include <string.h>

#include "core/faces.h"
#include "core/outlines.h"
#include "core/saliency.h"
#include "core/text.h"

#define CROWD 4
#define FACE_IMPORTANCE (3 * SC_TYPICAL_IMPORTANCE)

struct materials {
    uint8_t miniature[SC_MOST_CELLS * SC_CELL_PIXELS * SC_CELL_PIXELS];
    uint8_t chroma[2][SC_MOST_CELLS], alpha[SC_MOST_CELLS];
    uint8_t ink[SC_MOST_CELLS * SC_CELL_PIXELS];
    struct sc_cell_colours colours;
    struct sc_saliency_scratch saliency;
};

static struct sc_plane miniature_plane(struct materials *materials, struct sc_grid grid)
{
    return sc_byte_plane(materials->miniature, grid.columns * SC_CELL_PIXELS,
                         grid.rows * SC_CELL_PIXELS);
}

static struct sc_plane ink_plane(struct materials *materials, struct sc_grid grid)
{
    return sc_byte_plane(materials->ink, grid.columns, grid.rows * SC_CELL_PIXELS);
}

static int gather(struct sc_worker *worker, struct materials *materials, struct sc_sketch *sketch,
                  const sc_picture *source)
{
    struct sc_grid grid = sketch->grid;
    struct sc_plane cells = sc_byte_plane(sketch->luma, grid.columns, grid.rows);
    struct sc_reduction reductions[SC_MOST_REDUCTIONS] = {{SC_REDUCE_LUMA, cells}};
    int count = 1;
    if (sketch->has_claims)
        reductions[count++] =
            (struct sc_reduction){SC_REDUCE_LUMA, miniature_plane(materials, grid)};
    if (worker->context->params.look != SC_LOOK_CLASSIC) {
        if (sketch->has_claims)
            reductions[count++] = (struct sc_reduction){SC_REDUCE_INK, ink_plane(materials, grid)};
        /* Blue and red stand in for Cb and Cr. */
        for (int i = 0; i < 2 && source->colour != SC_GREY; i++) {
            cells.data = materials->chroma[i];
            reductions[count++] =
                (struct sc_reduction){source->colour == SC_RGB ? 2 - 2 * i : 1 + i, cells};
        }
        cells.data = materials->alpha;
        if (source->flags & SC_ALPHA)
            reductions[count++] = (struct sc_reduction){sc_channel_count(source) - 1, cells};
    }
    return sc_worker_reduce(worker, source, reductions, count);
}

static void find_colours(struct materials *materials, const struct sc_sketch *sketch,
                         const sc_picture *source)
{
    static const int rgb_to_chroma[2] = {144, 183}; /* BT.601, in 256ths */
    int count = sc_cell_count(sketch->grid);
    for (int i = 0; i < count; i++)
        materials->colours.channel[0][i] = sketch->luma[i];
    for (int c = 0; c < 2; c++) {
        int16_t *colour = materials->colours.channel[c + 1];
        const uint8_t *stored = materials->chroma[c];
        for (int i = 0; i < count; i++)
            if (source->colour == SC_RGB)
                colour[i] = (int16_t)sc_clamp(
                    128 + (stored[i] - sketch->luma[i]) * rgb_to_chroma[c] / 256, 0, 255);
            else
                colour[i] = (int16_t)(source->colour == SC_GREY ? 128 : stored[i]);
    }
}

/* Transparency is judged as a plain ground of a colour that no subject has, whatever it hides. */
static void paint_transparency(struct materials *materials, struct sc_sketch *sketch)
{
    static const int ground[3] = {128, 0, 0};
    for (int i = 0; i < sc_cell_count(sketch->grid); i++) {
        for (int c = 0; c < 3; c++) {
            int16_t *colour = &materials->colours.channel[c][i];
            *colour = (int16_t)(ground[c] + (*colour - ground[c]) * materials->alpha[i] / 255);
        }
        sketch->luma[i] = (uint8_t)materials->colours.channel[0][i];
    }
}

static void find_importance(struct materials *materials, struct sc_sketch *sketch,
                            const sc_picture *source)
{
    find_colours(materials, sketch, source);
    if (source->flags & SC_ALPHA)
        paint_transparency(materials, sketch);
    sc_find_salient(sketch->importance, &materials->colours, sketch->grid, &materials->saliency);
    if (sketch->has_claims) {
        struct sc_plane ink = ink_plane(materials, sketch->grid);
        struct sc_plane miniature = miniature_plane(materials, sketch->grid);
        sc_claim_text(sketch, &ink);
        sc_claim_outlines(sketch, &miniature);
    }
    for (int i = 0; source->flags & SC_ALPHA && i < sc_cell_count(sketch->grid); i++) {
        sketch->importance[i] = (uint8_t)(sketch->importance[i] * materials->alpha[i] / 255);
        if (!materials->alpha[i])
            sketch->claim[i] = SC_CLAIM_NONE;
    }
}

static void claim_face(struct sc_sketch *sketch, struct sc_face face, enum sc_claim claim)
{
    /* The detector's square leaves out ears and hair, and a squeeze fades over a cell or two. */
    int margin = face.size / 6 + SC_CELL_PIXELS;
    struct sc_grid grid = sketch->grid;
    int left = sc_max(face.x - margin, 0) / SC_CELL_PIXELS;
    int top = sc_max(face.y - face.size / 3 - margin, 0) / SC_CELL_PIXELS;
    int right = sc_min(sc_div_up(face.x + face.size + margin, SC_CELL_PIXELS), grid.columns);
    int bottom = sc_min(sc_div_up(face.y + face.size + margin, SC_CELL_PIXELS), grid.rows);
    for (int y = top; y < bottom; y++)
        for (int i = y * grid.columns + left; i < y * grid.columns + right; i++) {
            sketch->claim[i] = (uint8_t)claim;
            sketch->importance[i] = (uint8_t)sc_max(sketch->importance[i], FACE_IMPORTANCE);
        }
}

static int claim_faces(struct sc_worker *worker, struct sc_sketch *sketch,
                       const struct sc_plane *miniature)
{
    const sc_params *params = &worker->context->params;
    struct sc_face faces[SC_MOST_FACES];
    struct sc_face_means means = {sc_backend_cpu.face_kernel(params->simd), &worker->faces,
                                  worker->context->pool, sc_threads_for_a_frame(worker->context)};
    int count = sc_find_faces(faces, miniature, means);
    for (int i = 0; i < count; i++)
        claim_face(sketch, faces[i],
                   params->faces == SC_FACES_PROTECT ? SC_CLAIM_FIRST : SC_CLAIM_EQUAL);
    /* In a crowd most faces are too small or too turned to be found. */
    for (int i = 0; count >= CROWD && i < sc_cell_count(sketch->grid); i++)
        if (sketch->importance[i] >= SC_TYPICAL_IMPORTANCE)
            sketch->claim[i] = (uint8_t)sc_max(sketch->claim[i], SC_CLAIM_FAIR);
    return count < 0 ? sc_no_memory(worker->context) : SC_OK;
}

int sc_sketch_picture(struct sc_worker *worker, struct sc_sketch *sketch, const sc_picture *source)
{
    const sc_params *params = &worker->context->params;
    struct materials *materials = sc_buffer_reserve(&worker->scratch, sizeof *materials);
    if (!materials)
        return sc_no_memory(worker->context);
    sketch->grid = sc_grid_for(source->width, source->height);
    sketch->has_regions = false;
    int status = gather(worker, materials, sketch, source);
    if (status)
        return status;

    int64_t start = sc_clock_ns();
    memset(sketch->importance, 0, sizeof sketch->importance);
    memset(sketch->claim, SC_CLAIM_NONE, sizeof sketch->claim);
    if (params->look != SC_LOOK_CLASSIC)
        find_importance(materials, sketch, source);
    struct sc_plane miniature = miniature_plane(materials, sketch->grid);
    if (sketch->has_claims && params->faces != SC_FACES_IGNORE)
        status = claim_faces(worker, sketch, &miniature);
    worker->stats->analyse_ns += sc_clock_ns() - start;
    return status;
}
