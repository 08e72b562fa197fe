#include "core/views.h"

#include <stdlib.h>
#include <string.h>

struct canvas {
    struct sc_plane luma;
    struct sc_plane height_losses; /* a row for each column that the width's pass left */
    uint8_t *width_losses;         /* of one row */
    int32_t *columns;
};

static int importance_at(const struct sc_sketch *sketch, struct sc_between rows, int x, int width)
{
    struct sc_between columns = sc_locate(x, width, sketch->grid.columns);
    int corner[4];
    for (int i = 0; i < 4; i++) {
        int cell = (i / 2 ? rows.second : rows.first) * sketch->grid.columns +
                   (i % 2 ? columns.second : columns.first);
        corner[i] = sketch->claim[cell] >= SC_CLAIM_FAIR
                        ? 255
                        : sc_min(sketch->importance[cell] * 3 / 2, 255);
    }
    return sc_interpolate(sc_interpolate(corner[0], corner[1], columns.weight),
                          sc_interpolate(corner[2], corner[3], columns.weight), rows.weight);
}

static void draw_energy(const sc_picture *view, const struct sc_plane *luma,
                        const struct sc_sketch *sketch, const sc_params *params)
{
    struct sc_plane target = sc_picture_plane(view, 0);
    int last = luma->width - 1;
    /* Where importance decides, edges are drawn faintly, to show what is what. */
    int gain = params->look == SC_LOOK_CLASSIC ? 12 : 1;
    for (int y = 0; y < luma->height; y++) {
        const uint8_t *row = sc_plane_row(luma, y), *up = sc_plane_row(luma, sc_max(y - 1, 0));
        const uint8_t *down = sc_plane_row(luma, sc_min(y + 1, luma->height - 1));
        struct sc_between rows = sc_locate(y, luma->height, sketch ? sketch->grid.rows : 1);
        for (int x = 0; x <= last; x++) {
            int energy = abs(row[sc_min(x + 1, last)] - row[sc_max(x - 1, 0)]);
            if (params->energy == SC_ENERGY_GRADIENT)
                energy = (energy + abs(down[x] - up[x]) + 1) / 2;
            int value = energy * gain / 4 + (sketch ? importance_at(sketch, rows, x, last + 1) : 0);
            memset(sc_plane_row(&target, y) + 3 * x, sc_min(value, 255), 3);
        }
    }
}

/* How much of each source pixel of a row is gone, from 0 to 255. */
static void find_losses(uint8_t *losses, int length, const struct sc_carving *carving,
                        enum sc_axis axis, int y, int32_t *columns)
{
    const struct sc_order *order = &carving->orders[axis];
    const struct sc_mesh *mesh = &carving->meshes[axis];
    memset(losses, 0, (size_t)length);
    if (order->seams) {
        sc_order_row(order, y, columns);
        for (int seam = 0; seam < order->seams; seam++)
            losses[columns[seam]] = 255;
    } else if (mesh->edges) {
        struct sc_between rows = sc_locate(y, mesh->height, mesh->rows);
        for (int x = 0, from = 0; x < mesh->width; x++) {
            int start = sc_mesh_edge(mesh, rows, x), end = sc_mesh_edge(mesh, rows, x + 1);
            int kept = 255 * SC_SUBPIXEL / sc_max(end - start, SC_SUBPIXEL);
            for (; from < length && from * SC_SUBPIXEL + SC_SUBPIXEL / 2 < end; from++)
                losses[from] = (uint8_t)(255 - kept);
        }
    }
}

static void draw_seams(const sc_picture *view, const struct canvas *canvas,
                       const struct sc_carving *carving)
{
    struct sc_plane target = sc_picture_plane(view, 0);
    const struct sc_plane *turned = &canvas->height_losses;
    for (int x = 0; x < turned->height; x++)
        find_losses(sc_plane_row(turned, x), view->height, carving, SC_AXIS_HEIGHT, x,
                    canvas->columns);
    for (int y = 0; y < view->height; y++) {
        find_losses(canvas->width_losses, view->width, carving, SC_AXIS_WIDTH, y, canvas->columns);
        uint8_t *pixel = sc_plane_row(&target, y);
        for (int x = 0, kept = 0; x < view->width; x++, pixel += 3) {
            int grey = sc_plane_row(&canvas->luma, y)[x], red = canvas->width_losses[x] * 3 / 4;
            int blue = sc_plane_row(turned, sc_min(kept / 255, turned->height - 1))[y] * 3 / 4;
            kept += 255 - canvas->width_losses[x];
            grey = grey * (255 - sc_max(red, blue)) / 255;
            pixel[0] = (uint8_t)(grey + red);
            pixel[1] = (uint8_t)(grey + blue / 3);
            pixel[2] = (uint8_t)(grey + blue);
        }
    }
}

int sc_draw_views(struct sc_worker *worker, sc_result *result, const sc_picture *source,
                  const struct sc_carving *carving)
{
    const sc_params *params = &worker->context->params;
    int width = source->width, height = source->height;
    size_t pixels = (size_t)width * height, longest = (size_t)sc_max(width, height);
    int32_t *columns =
        sc_buffer_reserve(&worker->scratch, longest * (sizeof *columns + 1) + 2 * pixels);
    sc_picture shape = {
        .width = width, .height = height, .colour = SC_RGB, .flags = SC_PACKED, .depth = 8};
    if (!columns ||
        (params->views & SC_VIEW_ENERGY && sc_picture_alloc(&result->energy_view, &shape)) ||
        (params->views & SC_VIEW_SEAMS && sc_picture_alloc(&result->seams_view, &shape)))
        return sc_no_memory(worker->context);

    uint8_t *bytes = (uint8_t *)(columns + longest);
    int columns_left = sc_max(sc_max(carving->orders[1].height, carving->meshes[1].height), 1);
    struct canvas canvas = {.luma = sc_byte_plane(bytes, width, height),
                            .height_losses = sc_byte_plane(bytes + pixels, height, columns_left),
                            .width_losses = bytes + 2 * pixels,
                            .columns = columns};
    int status =
        sc_worker_reduce(worker, source, &(struct sc_reduction){SC_REDUCE_LUMA, canvas.luma}, 1);
    if (!status && result->energy_view)
        draw_energy(result->energy_view, &canvas.luma, carving->sketch, params);
    if (!status && result->seams_view)
        draw_seams(result->seams_view, &canvas, carving);
    return status;
}
