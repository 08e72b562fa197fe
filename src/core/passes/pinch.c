/* Each row is solved as an elastic band whose points are tied to their old places, most firmly near
 * an obstacle. Marked pixels shrink to almost nothing, and the squeeze fades in nearby rows. */
#include "core/passes/pinch.h"

#include <math.h>

#include "core/analyse/masks.h"
#include "core/picture_pool.h"
#include "core/render/render.h"

#define MESH_ROWS 128
#define NARROWEST (1.0f / 12) /* of its width, that is left of a marked pixel */
/* In thicknesses of the hole: how far the squeeze reaches across the rows, and how far along them
 * the stretch falls to about a third. */
#define TAPER 1.5f
#define SPREAD 0.8f
#define REACH 3.0f /* beyond which nothing moves */
#define FAR 1e6f

/* The `after` of each record's key. The flags of the marks are the thickness, doubled, plus the
 * axis. */
enum { PROTECTED, MARKED, AREAS };

static struct sc_record_key key_of(const sc_picture *source, int part)
{
    return (struct sc_record_key){part == AREAS ? SC_RECORD_OBJECTS : SC_RECORD_SPARED,
                                  SC_AXIS_WIDTH, source->width, source->height, part};
}

int sc_plan_pinch(struct sc_worker *worker, struct sc_saved_analysis *saved,
                  const sc_picture *source, const sc_picture *mask, const struct sc_obstacles *all)
{
    struct sc_context *context = worker->context;
    struct sc_record *marks = sc_save_runs(saved, key_of(source, MARKED), mask, SC_MASK_REMOVE),
                     *areas = sc_add_record(saved, key_of(source, AREAS), all->count);
    if (!marks || !areas || !sc_save_runs(saved, key_of(source, PROTECTED), mask, SC_MASK_PROTECT))
        return sc_no_memory(context);
    const enum sc_axis axis = context->removed_axis;
    marks->flags = 2 * (unsigned)sc_min(context->removal.seams[axis], INT16_MAX) + axis;
    float losses[SC_MAX_OBJECTS];
    for (int i = 0; i < all->count; i++) {
        ((struct sc_found *)areas->data)[i] =
            (struct sc_found){.edges = sc_edges_of(all->at[i].area)};
        losses[i] = sc_share_marked(sc_area_of(all->at[i].found.edges), mask);
    }
    return sc_record_harm(saved, source, all, losses) ? SC_OK : sc_no_memory(context);
}

struct field {
    enum sc_axis axis;
    int low[2], high[2];      /* of the window in which anything moves */
    int length, height, rows; /* its pixels along the axis and across it, and rows of the mesh */
    float thickness;
    /* In pixels, for each position of each row: across the rows to a mark, and any way to an
     * obstacle. */
    float *to_mark, *to_obstacle;
};

/* Zeroes the pixels from `low` to before `high`, in each row of the mesh that moves one of them. */
static void zero_distances(const struct field *field, float *distances, const int low[2],
                           const int high[2])
{
    const enum sc_axis axis = field->axis;
    const int left = sc_max(low[axis] - field->low[axis], 0),
              right = sc_min(high[axis] - field->low[axis], field->length),
              top = sc_max(low[!axis] - field->low[!axis], 0),
              bottom = sc_min(high[!axis] - field->low[!axis], field->height);
    if (left < right && top < bottom)
        for (int row = sc_locate(top, field->height, field->rows).first;
             row <= sc_locate(bottom - 1, field->height, field->rows).second; row++)
            memset(distances + (size_t)row * field->length + left, 0,
                   (size_t)(right - left) * sizeof *distances);
}

static void zero_runs(const struct field *field, float *distances, const struct sc_record *runs)
{
    for (const struct sc_run *run = runs->data, *end = run + runs->count; run < end; run++)
        zero_distances(field, distances, (int[]){run->first, run->y},
                       (int[]){run->end, run->y + 1});
}

static void spread_distances(const struct field *field)
{
    const float pitch = (float)field->height / (float)field->rows;
    const ptrdiff_t length = field->length, count = length * field->rows;
    for (float *own = field->to_mark; own <= field->to_obstacle; own += count) {
        for (ptrdiff_t i = length; i < count; i++)
            own[i] = sc_minf(own[i], own[i - length] + pitch);
        for (ptrdiff_t i = count - length; i--;)
            own[i] = sc_minf(own[i], own[i + length] + pitch);
    }
    for (float *row = field->to_obstacle; row < field->to_obstacle + count; row += length) {
        for (ptrdiff_t x = 1; x < length; x++)
            row[x] = sc_minf(row[x], row[x - 1] + 1);
        for (ptrdiff_t x = length - 1; x--;)
            row[x] = sc_minf(row[x], row[x + 1] + 1);
    }
}

/* Solves the band's three-term equations by one sweep each way (Thomas). After the first, the
 * shift of edge x is shifts[x] plus follows[x] times that of the next edge. Both ends stay. */
static void solve_row(int32_t *edges, const struct field *field, int row, float *scratch)
{
    const int length = field->length;
    const float *to_mark = field->to_mark + (size_t)row * length,
                *to_obstacle = field->to_obstacle + (size_t)row * length;
    float *shifts = scratch, *follows = scratch + length + 1, before = 1;
    const float reach = SPREAD * field->thickness + 2, taper = TAPER * field->thickness;
    for (int x = 0; x < length; x++) {
        const float out =
            sc_minf(to_mark[x] / sc_maxf(sc_minf(taper, to_mark[x] + to_obstacle[x]), 1), 1);
        const float width = NARROWEST + (1 - NARROWEST) * out * out * (3 - 2 * out);
        /* The tie grows without bound towards an obstacle. */
        const float slack = sc_minf(to_mark[x] > 0 ? to_obstacle[x] : FAR, reach);
        const float left = 1 / before, right = 1 / width;
        const float sum = x && slack > 0
                              ? left * (1 - follows[x - 1]) + right + width / (slack * slack)
                              : INFINITY;
        follows[x] = right / sum;
        shifts[x] = x ? (left * (shifts[x - 1] - 1) + right) / sum : 0;
        shifts[x] = fabsf(shifts[x]) < 1e-6f ? 0 : shifts[x]; /* subnormal numbers are slow */
        before = width;
    }
    shifts[length] = 0;
    for (int x = length; x--;)
        shifts[x] += fabsf(shifts[x + 1]) < 1e-6f ? 0 : follows[x] * shifts[x + 1];
    for (int x = 0, from = 0; x <= length; x++) {
        while (from + 1 < length && shifts[from + 1] <= (float)(x - from - 1))
            from++;
        const float part = ((float)(x - from) - shifts[from]) /
                           sc_maxf(1 + shifts[from + 1] - shifts[from], 1e-3f);
        const int edge = from * SC_SUBPIXEL + (int)(sc_clampf(part, 0, 1) * SC_SUBPIXEL + 0.5f);
        /* A shift below 1/16 pixel is dropped, so that the pixel is copied and stays sharp. */
        edges[x] = abs(edge - x * SC_SUBPIXEL) < SC_SUBPIXEL / 16 ? x * SC_SUBPIXEL : edge;
    }
}

static struct field field_for(const struct sc_record *marks, const sc_picture *source)
{
    const enum sc_axis axis = marks->flags & 1;
    struct field field = {
        axis, {SC_MAX_SIDE, SC_MAX_SIDE}, .thickness = (float)(marks->flags >> 1)};
    for (const struct sc_run *run = marks->data, *end = run + marks->count; run < end; run++)
        for (int i = 0; i < 2; i++) {
            const int margin = (int)(field.thickness * (i == (int)axis ? REACH : TAPER)) + 4;
            /* Multiples of four suit any subsampling. */
            field.low[i] = sc_min(field.low[i], sc_max((i ? run->y : run->first) - margin, 0) & ~3);
            field.high[i] =
                sc_max(field.high[i], sc_min(((i ? run->y : run->end) + margin + 4) & ~3,
                                             sc_length_along(source, i)));
        }
    field.length = field.high[axis] - field.low[axis];
    field.height = field.high[!axis] - field.low[!axis];
    field.rows = sc_min(field.height, MESH_ROWS);
    return field;
}

/* Replaces each stretch of marked samples in the window with a ramp between its neighbours. */
static void paint_out(const sc_picture *picture, const struct sc_record *marks,
                      const struct field *field, uint8_t *memory)
{
    const enum sc_axis axis = field->axis;
    const bool deep = picture->depth > 8;
    for (int channel = 0; channel < sc_channel_count(picture); channel++) {
        const struct sc_plane plane = sc_picture_channel(picture, channel);
        const int length = axis ? plane.height : plane.width,
                  rows = axis ? plane.width : plane.height;
        const struct sc_plane marked =
            sc_byte_plane(memset(memory, 0, (size_t)length * rows), length, rows);
        for (const struct sc_run *run = marks->data, *end = run + marks->count; run < end; run++)
            for (int x = run->first; x < run->end; x++)
                *sc_pixel_along(&marked, axis, (x - field->low[0]) >> plane.shift_x,
                                (run->y - field->low[1]) >> plane.shift_y) = 1;
        for (int y = 0; y < rows; y++)
            for (struct sc_run run = {.y = y}; sc_next_run(&run, &marked, 1);) {
                const int first = run.first, end = run.end;
                const int left = first ? first - 1 : end % length,
                          right = end < length ? end : left;
                const int64_t from = sc_sample_at(sc_pixel_along(&plane, axis, left, y), deep),
                              to = sc_sample_at(sc_pixel_along(&plane, axis, right, y), deep);
                for (int x = first; x < end; x++)
                    sc_set_sample_at(
                        sc_pixel_along(&plane, axis, x, y),
                        (unsigned)(from + (to - from) * (x + 1 - first) / (end + 1 - first)), deep);
            }
    }
}

bool sc_has_pinch(const struct sc_saved_analysis *saved, const sc_picture *source)
{
    return sc_record_at(saved, key_of(source, MARKED));
}

int sc_apply_pinch(struct sc_worker *worker, sc_picture **out,
                   const struct sc_saved_analysis *saved, const sc_picture *source)
{
    const struct sc_record *marks = sc_record_at(saved, key_of(source, MARKED)),
                           *areas = sc_record_at(saved, key_of(source, AREAS)),
                           *spared = sc_record_at(saved, key_of(source, PROTECTED));
    if (!marks || !marks->count || !areas || !spared)
        return SC_OK;
    struct field field = field_for(marks, source);
    const size_t length = (size_t)field.length, count = length * field.rows;
    float *memory = sc_buffer_reserve(&worker->planning, 2 * (count + length + 1) * sizeof *memory +
                                                             length * field.height);
    int32_t *edges = sc_buffer_reserve(&worker->steps[0], sc_mesh_size(field.length, field.rows));
    if (!memory || !edges || sc_picture_pool_take(worker->context->pictures, out, source))
        return sc_no_memory(worker->context);
    sc_picture_copy(*out, source);
    const sc_picture window =
        sc_picture_part(*out, field.low[0], field.low[1], field.high[0] - field.low[0],
                        field.high[1] - field.low[1]);
    paint_out(&window, marks, &field, (uint8_t *)memory);

    field.to_mark = memory;
    field.to_obstacle = memory + count;
    for (size_t i = 0; i < 2 * count; i++)
        memory[i] = FAR;
    zero_runs(&field, field.to_mark, marks);
    zero_runs(&field, field.to_obstacle, spared);
    for (const struct sc_found *own = areas->data, *end = own + areas->count; own < end; own++) {
        int corners[2][2];
        for (int i = 0; i < 4; i++)
            corners[i / 2][i % 2] = (int)((int64_t)own->edges.at[i / 2][i % 2] *
                                          sc_length_along(source, i % 2) / SC_LINE_UNIT);
        zero_distances(&field, field.to_obstacle, corners[0], corners[1]);
    }
    spread_distances(&field);
    for (int row = 0; row < field.rows; row++)
        solve_row(edges + row * (length + 1), &field, row, memory + 2 * count);
    const struct sc_mesh mesh = {field.length, field.length, field.height, field.rows,
                                 .edges = edges};
    struct sc_canvas canvas = {window, .on_cpu = true};
    struct sc_geometry geometry = sc_geometry_of(&window);
    sc_add_step(&geometry, (struct sc_step){SC_STEP_RESAMPLE, field.axis, .mesh = mesh});
    const int status = sc_render(worker, &canvas, &geometry);
    if (!status)
        sc_picture_copy(&window, &canvas.picture);
    sc_canvas_clear(&canvas);
    return status;
}
