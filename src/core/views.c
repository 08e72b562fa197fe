#include "core/views.h"

#include <stdlib.h>
#include <string.h>

#include "core/analyse/detectors.h"
#include "core/picture_pool.h"

/* Faces, text and protected cells give 255; others `eighths` / 8 of their importance. */
static int importance_at(const struct sc_analysis *analysis, struct sc_between rows, int x,
                         int width, int eighths)
{
    struct sc_between columns = sc_locate(x, width, analysis->grid.columns);
    int corner[4];
    for (int i = 0; i < 4; i++) {
        int cell = (i / 2 ? rows.second : rows.first) * analysis->grid.columns +
                   (i % 2 ? columns.second : columns.first);
        corner[i] = analysis->constraint[cell] >= SC_CONSTRAINT_TEXT
                        ? 255
                        : analysis->importance[cell] * eighths / 8;
    }
    return sc_interpolate(sc_interpolate(corner[0], corner[1], columns.weight),
                          sc_interpolate(corner[2], corner[3], columns.weight), rows.weight);
}

static void draw_energy(const sc_picture *view, const struct sc_plane *luma,
                        const struct sc_analysis *analysis, const struct sc_context *context)
{
    int width = luma->width;
    /* The default look draws edges faintly, only so that the picture can be recognised. */
    int gain = sc_seeks_subject(context) ? 1 : 12;
    for (int y = 0; y < luma->height; y++) {
        const uint8_t *row = sc_plane_row(luma, y), *up = sc_plane_row(luma, sc_max(y - 1, 0));
        const uint8_t *down = sc_plane_row(luma, sc_min(y + 1, luma->height - 1));
        struct sc_between rows = sc_locate(y, luma->height, analysis ? analysis->grid.rows : 1);
        for (int x = 0; x < width; x++) {
            int energy = sc_difference_across(row, x, width);
            if (context->params.energy == SC_ENERGY_GRADIENT)
                energy = (energy + abs(down[x] - up[x]) + 1) / 2;
            int value =
                energy * gain / 4 + (analysis ? importance_at(analysis, rows, x, width, 7) : 0);
            memset(sc_picture_row(view, 0, y) + 3 * x, sc_min(value, 255), 3);
        }
    }
}

static void draw_subject(const sc_picture *view, const struct sc_analysis *analysis)
{
    for (int y = 0; y < view->height; y++) {
        uint8_t *row = sc_picture_row(view, 0, y);
        struct sc_between rows = sc_locate(y, view->height, analysis ? analysis->grid.rows : 1);
        for (int x = 0; x < view->width; x++)
            row[x] = (uint8_t)(analysis ? importance_at(analysis, rows, x, view->width, 8) : 0);
    }
}

#define TRIMMED 255

/* Where each source pixel of a row lands, and how much it is changed, from 0 to TRIMMED. */
struct destination {
    int32_t x;
    uint8_t change;
};

static void trace_selection(struct destination *destinations, const struct sc_selection *selection,
                            int y)
{
    for (int from = 0, x = 0; from < selection->source_width; from++) {
        bool stays = sc_selection_keeps(sc_selection_row(selection, y), from);
        destinations[from] =
            (struct destination){sc_min(x, selection->width - 1), stays ? 0 : TRIMMED - 1};
        x += stays;
    }
}

static void trace_mesh(struct destination *destinations, const struct sc_step *step, int y)
{
    const struct sc_mesh *mesh = &step->mesh;
    struct sc_between rows = sc_locate(y, mesh->height, mesh->rows);

    for (int x = 0, from = sc_mesh_edge(mesh, rows, 0) / SC_SUBPIXEL; x < mesh->width; x++) {
        int start = sc_mesh_edge(mesh, rows, x), end = sc_mesh_edge(mesh, rows, x + 1);
        int64_t span =
            step->carved ? (int64_t)(end - start) * mesh->width / step->carved : SC_SUBPIXEL;
        int same = (int)(span > SC_SUBPIXEL ? 255 * SC_SUBPIXEL / span : 255 * span / SC_SUBPIXEL);
        for (; from < mesh->source_width && from * SC_SUBPIXEL + SC_SUBPIXEL / 2 < end; from++)
            destinations[from] = (struct destination){x, (uint8_t)sc_min(255 - same, TRIMMED - 1)};
    }
}

static void trace_step(struct destination *destinations, int length, const struct sc_step *step,
                       int y)
{
    for (int from = 0; from < length; from++)
        destinations[from] = (struct destination){0, TRIMMED};
    if (step->kind == SC_STEP_SELECT)
        trace_selection(destinations, &step->selection, y);
    else if (step->kind == SC_STEP_RESAMPLE)
        trace_mesh(destinations, step, y);
    for (int x = 0; x < step->window.width; x++)
        destinations[step->window.first + x] = (struct destination){x, 0};
}

/* `changes` has two bytes a pixel: how much each axis changed it. This maps it from a step's result
 * (NULL for no changes) back to the step's source, and adds the step's own. */
static int pull_back(struct sc_worker *worker, sc_picture **changes, const struct sc_step *step)
{
    enum sc_axis axis = step->axis;
    /* Only the member for the step's kind is nonzero, so a sum picks it out. */
    int length = step->window.source_width + step->selection.source_width + step->mesh.source_width;
    int rows = step->window.height + step->selection.height + step->mesh.height;
    sc_picture shape = {.width = length, .height = rows, .flags = SC_ALPHA | SC_PACKED, .depth = 8},
               *earlier;
    if (axis == SC_AXIS_HEIGHT)
        shape = sc_shape_transposed(&shape);
    struct destination *destinations =
        sc_buffer_reserve(&worker->scratch, length * sizeof *destinations);
    if (!destinations || sc_picture_pool_take(worker->context->pictures, &earlier, &shape))
        return sc_no_memory(worker->context);
    struct sc_plane to = sc_picture_plane(earlier, 0);
    struct sc_plane from = *changes ? sc_picture_plane(*changes, 0) : (struct sc_plane){0};
    for (int y = 0; y < rows; y++) {
        trace_step(destinations, length, step, y);
        for (int x = 0; x < length; x++) {
            uint8_t *pixel = memset(sc_pixel_along(&to, axis, x, y), 0, 2);
            if (from.data)
                memcpy(pixel, sc_pixel_along(&from, axis, destinations[x].x, y), 2);
            pixel[axis] = (uint8_t)sc_max(pixel[axis], destinations[x].change);
        }
    }
    sc_picture_free(*changes);
    *changes = earlier;
    return SC_OK;
}

static int draw_seams(struct sc_worker *worker, const sc_picture *view, const struct sc_plane *luma,
                      const struct sc_step *removal, const struct sc_geometry *geometry)
{
    sc_picture *changes = NULL;
    int status = SC_OK;
    for (int i = geometry->step_count - 1; i >= 0 && !status; i--)
        status = pull_back(worker, &changes, &geometry->steps[i]);
    if (!status && removal)
        status = pull_back(worker, &changes, removal);
    for (int y = 0; y < view->height && !status; y++) {
        uint8_t *pixel = sc_picture_row(view, 0, y);
        const uint8_t *tints = changes ? sc_picture_row(changes, 0, y) : NULL;
        for (int x = 0; x < view->width; x++, pixel += 3) {
            int red = tints ? tints[2 * x + SC_AXIS_WIDTH] : 0;
            int blue = tints ? tints[2 * x + SC_AXIS_HEIGHT] : 0;
            if (red == TRIMMED || blue == TRIMMED) {
                memset(pixel, sc_plane_row(luma, y)[x] / 4, 3);
                continue;
            }
            red = red * 255 / (TRIMMED - 1) * 3 / 4;
            blue = blue * 255 / (TRIMMED - 1) * 3 / 4;
            int grey = sc_plane_row(luma, y)[x] * (255 - sc_max(red, blue)) / 255;
            pixel[0] = (uint8_t)(grey + red);
            pixel[1] = (uint8_t)(grey + blue / 3);
            pixel[2] = (uint8_t)(grey + blue);
        }
    }
    sc_picture_free(changes);
    return status;
}

int sc_draw_views(struct sc_worker *worker, sc_result *result, const sc_picture *source,
                  const struct sc_analysis *analysis, const struct sc_step *removal,
                  const struct sc_geometry *geometry)
{
    struct sc_context *context = worker->context;
    const unsigned views = context->params.views;
    const int width = source->width, height = source->height;
    const sc_picture grey = {.width = width, .height = height, .depth = 8};
    const sc_picture rgb = {
        .width = width, .height = height, .colour = SC_RGB, .flags = SC_PACKED, .depth = 8};
    if ((views & SC_VIEW_ENERGY && sc_picture_alloc(&result->energy_view, &rgb)) ||
        (views & SC_VIEW_SEAMS && sc_picture_alloc(&result->seams_view, &rgb)) ||
        (views & SC_VIEW_SUBJECT && sc_picture_alloc(&result->subject_view, &grey)))
        return sc_no_memory(context);

    /* Most frames of a video have no subject map of their own, so one is made here. */
    const bool lacks_subject = sc_seeks_subject(context)
                                   ? !analysis || !analysis->has_subject
                                   : !analysis && context->params.faces != SC_FACES_IGNORE;
    struct sc_analysis own;
    int status = SC_OK;
    if (views & (SC_VIEW_ENERGY | SC_VIEW_SUBJECT) && lacks_subject) {
        own = (struct sc_analysis){.has_subject = true, .has_constraints = true};
        status = sc_analyse(worker, &own, source, (struct sc_place){0}, NULL);
        analysis = &own;
    }
    if (!status && result->subject_view)
        draw_subject(result->subject_view, analysis);
    if (status || !(views & (SC_VIEW_ENERGY | SC_VIEW_SEAMS)))
        return status;

    const struct sc_plane luma = sc_byte_plane(malloc((size_t)width * height), width, height);
    if (!luma.data)
        return sc_no_memory(context);
    status = sc_worker_reduce(worker, source, (struct sc_place){0},
                              &(struct sc_reduction){SC_REDUCE_LUMA, luma}, 1);
    if (!status && result->energy_view)
        draw_energy(result->energy_view, &luma, analysis, context);
    if (!status && result->seams_view)
        status = draw_seams(worker, result->seams_view, &luma, removal, geometry);
    free(luma.data);
    return status;
}
