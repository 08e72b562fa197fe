/* The hole and its surroundings are looked at in square cells, which are pixels if it is small. */
#include "core/passes/hole.h"

#include "core/analyse/detectors.h"
#include "core/analyse/masks.h"
#include "core/passes/shift_map.h"
#include "core/picture_pool.h"
#include "core/render/fill.h"

/* Cells grow until the hole and its surroundings have at most this many of them. The last limit
 * keeps the pixels that change within a fiftieth of the picture's longer side from the hole. */
#define HOLE_CELLS 16000
#define SURROUNDING_CELLS 300000
#define LEAST_CELLS_ALONG 256
/* The surroundings reach so many times the hole's thickness from it, and at least so many cells. */
#define SURROUNDINGS 3
#define LEAST_SURROUNDINGS 48
/* From this importance up, a cell in a person's or a subject's box is taken to be part of them. */
#define BODY_IMPORTANCE 170
/* The largest shares of a face, and of any other object, that are filled from the rest of it. */
#define BLEMISH 0.1f
#define BADGE 0.3f

struct job {
    const sc_picture *source;
    struct sc_plane mask;
    int low[2], high[2]; /* the marked pixels lie from the first to before the second */
    int64_t marked;
    int side, first[2]; /* of a cell, in pixels; and the map's first cell */
    struct sc_shift_map map;
};

static void measure_hole(struct job *job)
{
    for (int y = 0; y < job->mask.height; y++)
        for (struct sc_run run = {.y = y}; sc_next_run(&run, &job->mask, SC_MASK_REMOVE);) {
            job->low[0] = job->marked ? sc_min(job->low[0], run.first) : run.first;
            job->low[1] = job->marked ? job->low[1] : y;
            job->high[0] = sc_max(job->high[0], run.end);
            job->high[1] = y + 1;
            job->marked += run.end - run.first;
        }
}

static bool lay_cells(struct job *job)
{
    const int lengths[2] = {job->mask.width, job->mask.height},
              longer = sc_max(lengths[0], lengths[1]);
    const int reach = SURROUNDINGS * sc_square_root((uint64_t)job->marked);
    uint64_t area = 1;
    for (int axis = 0; axis < 2; axis++)
        area *= (uint64_t)(sc_min(job->high[axis] + reach, lengths[axis]) -
                           sc_max(job->low[axis] - reach, 0));
    const int wanted = 1 + sc_max(sc_square_root((uint64_t)job->marked / HOLE_CELLS),
                                  sc_square_root(area / SURROUNDING_CELLS));
    job->side = sc_max(sc_min(wanted, longer / LEAST_CELLS_ALONG), 1 + longer / (INT16_MAX / 4));
    const int cells = sc_max(reach / job->side, LEAST_SURROUNDINGS);
    int counts[2];
    for (int axis = 0; axis < 2; axis++) {
        job->first[axis] = sc_max(job->low[axis] / job->side - cells, 0);
        counts[axis] =
            sc_min(job->high[axis] / job->side + cells, sc_div_up(lengths[axis], job->side)) -
            job->first[axis];
    }
    return sc_shift_map_alloc(&job->map, counts[0], counts[1]);
}

/* Raises the state of each cell within `reach` pixels of a run. */
static void mark_run(const struct job *job, struct sc_run run, int reach, enum sc_cell_state state)
{
    const struct sc_shift_map *map = &job->map;
    const int left = sc_max(sc_max(run.first - reach, 0) / job->side - job->first[0], 0);
    const int right = sc_min((run.end - 1 + reach) / job->side - job->first[0], map->columns - 1);
    for (int y = sc_max(sc_max(run.y - reach, 0) / job->side - job->first[1], 0);
         y <= sc_min((run.y + reach) / job->side - job->first[1], map->rows - 1); y++)
        for (uint8_t *at = map->states + y * map->columns + left, *last = at + right - left;
             at <= last; at++)
            *at = (uint8_t)sc_max(*at, state);
}

/* A mask is often a pixel or two too tight, and a cell outside is blended half a cell further. */
static void mark_mask(const struct job *job)
{
    const int longer = sc_max(job->mask.width, job->mask.height);
    const int reach = sc_min(2 + longer / 600, longer / 100) + job->side / 2;
    /* A shift is rounded to whole chroma samples, which must not bring it back to the hole. */
    const int chroma = 2 * sc_max(job->source->chroma_shift_x, job->source->chroma_shift_y);
    for (int y = 0; y < job->mask.height; y++) {
        for (struct sc_run run = {.y = y}; sc_next_run(&run, &job->mask, SC_MASK_REMOVE);) {
            mark_run(job, run, reach, SC_CELL_HOLE);
            mark_run(job, run, reach + chroma, SC_CELL_BARRED);
        }
        for (struct sc_run run = {.y = y}; sc_next_run(&run, &job->mask, SC_MASK_PROTECT);)
            mark_run(job, run, 0, SC_CELL_BARRED);
    }
}

/* The fill must not copy from faces, people, text or other subjects. The exception is a hole inside
 * one, such as a blemish or a badge, which can only be filled from that object. */
static void bar_objects(const struct job *job, const struct sc_analysis *analysis)
{
    const struct sc_grid grid = analysis->grid;
    const float width = (float)job->mask.width, height = (float)job->mask.height,
                side = (float)job->side;
    const struct sc_area hole = {{{(float)job->low[0] / width, (float)job->low[1] / height},
                                  {(float)job->high[0] / width, (float)job->high[1] / height}}};
    bool is_barred[SC_MAX_CELLS] = {0}, is_blemish = false;
    SC_FOR_EACH_OBJECT (own, &analysis->objects) {
        const struct sc_area area = sc_area_of(own->edges);
        const bool is_face = own->kind == SC_OBJECT_FACE, is_text = own->kind == SC_OBJECT_TEXT;
        const bool is_within = !is_text && sc_share_in(hole, area) > 0.8f &&
                               sc_share_in(area, hole) < (is_face ? BLEMISH : BADGE);
        const bool is_ground =
            own->kind == SC_OBJECT_SUBJECT && (!own->is_main || sc_share_in(hole, area) > 0);
        is_blemish |= is_within && is_face;
        for (int i = 0; i < sc_cell_count(grid) && !is_within && !is_ground; i++)
            is_barred[i] |=
                (is_face || is_text || analysis->importance[i] >= BODY_IMPORTANCE) &&
                sc_size_of(sc_overlap(area, sc_cell_area(i % grid.columns, i / grid.columns,
                                                         1 / (float)grid.columns,
                                                         1 / (float)grid.rows))) > 0;
    }
    for (int y = 0, i = 0; y < job->map.rows; y++)
        for (int x = 0; x < job->map.columns; x++, i++) {
            const int cell = sc_cell_at(grid, ((float)(job->first[0] + x) + 0.5f) * side / width,
                                        ((float)(job->first[1] + y) + 0.5f) * side / height);
            if (!job->map.states[i] &&
                (is_barred[cell] ||
                 (analysis->constraint[cell] >= SC_CONSTRAINT_FACE && !is_blemish)))
                job->map.states[i] = SC_CELL_BARRED;
        }
}

/* Luma, two chromas, and how rough the ground is within the cell, which its mean cannot tell
 * (Newson and others, 2014). Transparency takes the place of all four as it grows. */
static void describe_cell(uint8_t features[SC_FEATURES], const struct job *job,
                          const struct sc_plane planes[4], int left, int top)
{
    const sc_picture *source = job->source;
    const bool deep = source->depth > 8, is_rgb = source->colour == SC_RGB;
    const int channels = sc_channel_count(source), step = sc_div_up(job->side, 3),
              spare = source->depth - 8;
    int means[4] = {0}, roughness = 0, count = 0;
    for (int y = top; y < sc_min(top + job->side, source->height); y += step)
        for (int x = left; x < sc_min(left + job->side, source->width); x += step, count++) {
            for (int c = 0; c < channels; c++)
                means[c] += (int)sc_sample_at(sc_pixel_along(&planes[c], SC_AXIS_WIDTH,
                                                             x >> planes[c].shift_x,
                                                             y >> planes[c].shift_y),
                                              deep);
            const struct sc_plane *luma = &planes[is_rgb];
            const uint8_t *at = sc_pixel_along(luma, SC_AXIS_WIDTH, x, y);
            roughness += abs((int)sc_sample_at(at, deep) -
                             (int)sc_sample_at(x ? at - luma->pixel_size : at, deep)) +
                         abs((int)sc_sample_at(at, deep) -
                             (int)sc_sample_at(y ? at - luma->stride : at, deep));
        }
    SC_ASSUME(count > 0); /* every cell starts inside the picture */
    for (int c = 0; c < channels; c++)
        means[c] = sc_min(means[c] / count >> spare, 255);
    const int luma =
        is_rgb ? sc_luma_of((uint8_t)means[0], (uint8_t)means[1], (uint8_t)means[2]) : means[0];
    int all[SC_FEATURES] = {luma, 0, 0, 2 * roughness / count >> spare};
    if (source->colour != SC_GREY) {
        all[1] = is_rgb ? 128 + means[2] - luma : 2 * means[1] - 128;
        all[2] = is_rgb ? 128 + means[0] - luma : 2 * means[2] - 128;
    }
    const int opacity = source->flags & SC_ALPHA ? means[channels - 1] : 255;
    for (int c = 0; c < SC_FEATURES; c++)
        features[c] = (uint8_t)(255 - (255 - sc_clamp(all[c], 0, 255)) * opacity / 255);
}

static void describe_cells(const struct job *job)
{
    struct sc_plane planes[4] = {0};
    for (int c = 0; c < sc_channel_count(job->source); c++)
        planes[c] = sc_picture_channel(job->source, c);
    for (int y = 0, i = 0; y < job->map.rows; y++)
        for (int x = 0; x < job->map.columns; x++, i++)
            describe_cell(job->map.features[i], job, planes, (job->first[0] + x) * job->side,
                          (job->first[1] + y) * job->side);
}

/* `count` is how many cells the hole has. */
static bool record_fill(struct sc_saved_analysis *saved, const struct job *job,
                        const sc_picture *mask, int count)
{
    struct sc_record *record =
        sc_add_record(saved, sc_key_for(SC_RECORD_FILL, mask, SC_AXIS_WIDTH), count);
    if (!record)
        return false;
    record->flags = (unsigned)job->side;
    struct sc_shifted_cell *cell = record->data;
    for (int y = 0, i = 0; y < job->map.rows; y++)
        for (int x = 0; x < job->map.columns; x++, i++)
            if (job->map.states[i] == SC_CELL_HOLE)
                *cell++ = (struct sc_shifted_cell){
                    (int16_t)(job->first[0] + x), (int16_t)(job->first[1] + y),
                    job->map.shifts[i].across, job->map.shifts[i].down};
    return sc_save_runs(saved, sc_key_for(SC_RECORD_SPARED, mask, SC_AXIS_WIDTH), mask,
                        SC_MASK_PROTECT);
}

int sc_plan_fill(struct sc_worker *worker, struct sc_saved_analysis *saved,
                 const sc_picture *source, const sc_picture *mask)
{
    struct job job = {source, .mask = sc_picture_plane(mask, 0)};
    struct sc_analysis analysis = {.has_subject = true, .has_constraints = true};
    measure_hole(&job);
    int status =
        job.marked ? sc_analyse(worker, &analysis, source, (struct sc_place){0}, NULL) : SC_OK;
    if (status || !job.marked)
        return status;
    const int64_t start = sc_clock_ns();
    if (!lay_cells(&job))
        return sc_no_memory(worker->context);
    mark_mask(&job);
    bar_objects(&job, &analysis);
    describe_cells(&job);
    int count = 0;
    for (int i = 0; i < job.map.columns * job.map.rows; i++)
        count += job.map.states[i] == SC_CELL_HOLE;
    if (count == job.map.columns * job.map.rows)
        status = sc_fail(worker->context, SC_EINVAL, "removing the region would leave nothing");
    else if (!sc_find_shifts(&job.map) || !record_fill(saved, &job, mask, count))
        status = sc_no_memory(worker->context);
    free(job.map.shifts);
    worker->stats->searches++;
    worker->stats->search_ns += sc_clock_ns() - start;
    return status;
}

int sc_apply_fill(struct sc_context *context, sc_picture **out,
                  const struct sc_saved_analysis *saved, const sc_picture *source)
{
    const struct sc_record *cells =
        sc_record_at(saved, sc_key_for(SC_RECORD_FILL, source, SC_AXIS_WIDTH));
    if (!cells)
        return SC_OK;
    if (sc_picture_pool_take(context->pictures, out, source))
        return sc_no_memory(context);
    sc_picture_copy(*out, source);
    if (!sc_fill_hole(*out, source, cells->data, cells->count, (int)cells->flags))
        return sc_no_memory(context);
    const struct sc_record *spared =
        sc_record_at(saved, sc_key_for(SC_RECORD_SPARED, source, SC_AXIS_WIDTH));
    for (int plane = 0; spared && plane < sc_plane_count(source); plane++) {
        const struct sc_plane from = sc_picture_plane(source, plane),
                              to = sc_picture_plane(*out, plane);
        for (const struct sc_run *run = spared->data, *end = run + spared->count; run < end;
             run++) {
            const int x = run->first >> to.shift_x, y = run->y >> to.shift_y;
            memcpy(sc_pixel_along(&to, SC_AXIS_WIDTH, x, y),
                   sc_pixel_along(&from, SC_AXIS_WIDTH, x, y),
                   (size_t)(((run->end - 1) >> to.shift_x) + 1 - x) * (size_t)to.pixel_size);
        }
    }
    return SC_OK;
}
