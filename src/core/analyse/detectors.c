#include "core/analyse/detectors.h"

#include <string.h>

#include "core/analyse/faces.h"
#include "core/analyse/subject.h"
#include "core/analyse/text.h"

#define CROWD 4
#define FACE_IMPORTANCE (3 * SC_TYPICAL_IMPORTANCE)

struct scratch {
    uint8_t miniature[SC_MAX_MINIATURE], ink[SC_MAX_CELLS * SC_CELL_PIXELS];
    uint8_t chroma[2][SC_MAX_CELLS * 4], alpha[SC_MAX_CELLS];
    union {
        struct sc_subject_scratch subject;
        struct sc_line_scratch lines;
    };
};

/* The small copies of a picture. Those that are not needed have no data. */
struct copies {
    struct sc_plane cells, miniature, ink, chroma[2], alpha;
};

static int make_copies(struct sc_worker *worker, struct copies *copies, const sc_picture *source,
                       struct sc_place place)
{
    /* Blue and red stand in for Cb and Cr. */
    bool is_rgb = source->colour == SC_RGB;
    const struct sc_reduction all[SC_MAX_REDUCTIONS] = {
        {SC_REDUCE_LUMA, copies->cells},     {SC_REDUCE_LUMA, copies->miniature},
        {SC_REDUCE_INK, copies->ink},        {is_rgb ? 2 : 1, copies->chroma[0]},
        {is_rgb ? 0 : 2, copies->chroma[1]}, {sc_channel_count(source) - 1, copies->alpha}};
    struct sc_reduction needed[SC_MAX_REDUCTIONS];
    int count = 0;
    for (int i = 0; i < SC_MAX_REDUCTIONS; i++)
        if (all[i].target.data)
            needed[count++] = all[i];
    return sc_worker_reduce(worker, source, place, needed, count);
}

static void expand_range(const struct sc_plane *plane, int low, int high, int zero)
{
    int gain = (255 << 14) / (high - low), offset = (zero << 14) + (1 << 13),
        from = zero ? zero : low;
    for (int i = 0, count = plane->data ? plane->width * plane->height : 0; i < count; i++)
        plane->data[i] = (uint8_t)sc_clamp(((plane->data[i] - from) * gain + offset) >> 14, 0, 255);
}

static void expand_ranges(const struct copies *copies)
{
    expand_range(&copies->cells, 16, 235, 0);
    expand_range(&copies->miniature, 16, 235, 0);
    for (int c = 0; c < 2; c++)
        expand_range(&copies->chroma[c], 16, 240, 128);
}

/* Transparency is judged as a plain background, whatever it hides. */
static void paint_transparency(const struct sc_plane *plane, const struct sc_plane *alpha)
{
    for (int y = 0; plane->data && y < plane->height; y++) {
        uint8_t *row = sc_plane_row(plane, y);
        for (int x = 0; x < plane->width; x++)
            row[x] = (uint8_t)(128 + (row[x] - 128) *
                                         sc_weight_at(alpha, SC_AXIS_WIDTH, x, y, plane->width,
                                                      plane->height) /
                                         255);
    }
}

/* The planner needs no more of a user's map than which parts are brighter. */
static int take_importance(struct sc_worker *worker, struct sc_analysis *analysis,
                           const sc_picture *importance)
{
    struct sc_reduction reduction = {
        SC_REDUCE_LUMA,
        sc_byte_plane(analysis->importance, analysis->grid.columns, analysis->grid.rows)};
    int status = sc_worker_reduce(worker, importance, (struct sc_place){0}, &reduction, 1),
        peak = 1;
    for (int i = 0; i < sc_cell_count(analysis->grid); i++)
        peak = sc_max(peak, analysis->importance[i]);
    for (int i = 0; i < sc_cell_count(analysis->grid); i++)
        analysis->importance[i] = (uint8_t)(analysis->importance[i] * 255 / peak);
    return status;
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

/* An oval from the hair to the chin, so that an edge costs most where it would cut deepest. */
static void mark_head(struct sc_analysis *analysis, struct sc_face face)
{
    int x = face.x + face.size / 2, y = face.y + face.size * 2 / 5;
    int64_t across = face.size * 9 / 16, down = face.size * 3 / 4;
    for (int i = 0; i < sc_cell_count(analysis->grid); i++) {
        int64_t right =
            (i % analysis->grid.columns * SC_CELL_PIXELS + SC_CELL_PIXELS / 2 - x) * down;
        int64_t below =
            (i / analysis->grid.columns * SC_CELL_PIXELS + SC_CELL_PIXELS / 2 - y) * across;
        if (right * right + below * below <= across * across * down * down) {
            analysis->constraint[i] = SC_CONSTRAINT_FACE;
            analysis->importance[i] = 255;
        }
    }
}

static void mark_faces(struct sc_analysis *analysis, const struct sc_face *faces, int count,
                       const sc_params *params)
{
    for (int i = 0; i < count; i++)
        if (params->faces == SC_FACES_PROTECT)
            mark_face(analysis, faces[i], SC_CONSTRAINT_PROTECTED);
        else if (analysis->has_subject)
            mark_head(analysis, faces[i]);
        else
            mark_face(analysis, faces[i], SC_CONSTRAINT_FACE);
    /* In a crowd most faces are too small or too turned to be found. */
    for (int i = 0; analysis->has_subject && count >= CROWD && i < sc_cell_count(analysis->grid);
         i++)
        analysis->importance[i] =
            (uint8_t)sc_max(analysis->importance[i], SC_SUBJECT_IMPORTANCE * 3 / 4);
}

/* The face search needs nothing from the other detectors, so it can run beside them. */
struct detection {
    struct sc_worker *worker;
    struct sc_analysis *analysis;
    struct scratch *scratch;
    const struct copies *copies;
    bool seeks_subject, is_rgb;
    int status, face_count;
    struct sc_face faces[SC_MAX_FACES];
};

static int find_all_but_faces(const struct detection *job)
{
    const struct copies *copies = job->copies;
    struct sc_analysis *analysis = job->analysis;
    bool is_page = false;
    if (copies->ink.data) {
        is_page = !analysis->is_given && sc_mark_text(analysis, &copies->ink, &copies->miniature);
        analysis->line_count =
            sc_find_lines(analysis->lines, &copies->miniature, &job->scratch->lines);
    }
    struct sc_small_picture small = {copies->miniature,
                                     {copies->chroma[0].data, copies->chroma[1].data},
                                     copies->alpha.data,
                                     job->is_rgb};
    return job->seeks_subject && !is_page
               ? sc_find_subject(job->worker, analysis, &small, &job->scratch->subject)
               : SC_OK;
}

static void detect(void *argument, int seeks_faces, int share)
{
    (void)share;
    struct detection *job = argument;
    struct sc_worker *worker = job->worker;
    struct sc_face_means means = {worker->kernels->match_cascade, &worker->faces,
                                  worker->context->pool, sc_threads_for_a_frame(worker->context)};
    if (seeks_faces)
        job->face_count = sc_find_faces(job->faces, &job->copies->miniature, means);
    else
        job->status = find_all_but_faces(job);
}

static struct copies needed_copies(struct scratch *scratch, struct sc_analysis *analysis,
                                   const sc_picture *source, bool looks_closely, bool seeks_subject)
{
    struct sc_grid grid = analysis->grid;
    struct copies copies = {.cells = sc_byte_plane(analysis->luma, grid.columns, grid.rows)};
    if (analysis->has_constraints || seeks_subject)
        copies.miniature =
            sc_byte_plane(analysis->miniature ? analysis->miniature : scratch->miniature,
                          grid.columns * SC_CELL_PIXELS, grid.rows * SC_CELL_PIXELS);
    if (looks_closely && analysis->has_constraints)
        copies.ink = sc_byte_plane(scratch->ink, grid.columns, grid.rows * SC_CELL_PIXELS);
    for (int c = 0; c < 2 && seeks_subject && source->colour != SC_GREY; c++)
        copies.chroma[c] = sc_byte_plane(scratch->chroma[c], 2 * grid.columns, 2 * grid.rows);
    if (looks_closely && source->flags & SC_ALPHA)
        copies.alpha = sc_byte_plane(scratch->alpha, grid.columns, grid.rows);
    return copies;
}

int sc_analyse(struct sc_worker *worker, struct sc_analysis *analysis, const sc_picture *source,
               struct sc_place place, const sc_picture *importance)
{
    struct sc_context *context = worker->context;
    struct scratch *scratch = sc_buffer_reserve(&worker->scratch, sizeof *scratch);
    if (!scratch)
        return sc_no_memory(context);
    bool looks_closely = sc_is_planned(context);
    analysis->grid = sc_grid_for(source->width, source->height);
    analysis->has_subject &= looks_closely;
    analysis->has_regions = false;
    analysis->is_given = importance;
    analysis->line_count = 0;
    memset(analysis->importance, 0, sizeof analysis->importance);
    memset(analysis->constraint, SC_CONSTRAINT_NONE, sizeof analysis->constraint);
    bool seeks_subject = analysis->has_subject && sc_seeks_subject(context) && !importance;
    struct copies copies = needed_copies(scratch, analysis, source, looks_closely, seeks_subject);
    int status = make_copies(worker, &copies, source, place);
    if (status || (importance && analysis->has_subject &&
                   (status = take_importance(worker, analysis, importance))))
        return status;

    int64_t start = sc_clock_ns();
    if (looks_closely && source->flags & SC_LIMITED_RANGE && source->colour != SC_RGB)
        expand_ranges(&copies);
    struct sc_plane *planes[] = {&copies.cells, &copies.miniature, copies.chroma,
                                 copies.chroma + 1};
    for (int i = 0; i < 4 && copies.alpha.data; i++)
        paint_transparency(planes[i], &copies.alpha);
    /* A user's map has the last word on what matters, unless faces are to be protected. */
    enum sc_faces least = importance ? SC_FACES_PROTECT : SC_FACES_FAVOUR;
    int parts = analysis->has_constraints && context->params.faces >= least ? 2 : 1;
    struct detection job = {worker,  analysis,      scratch,
                            &copies, seeks_subject, .is_rgb = source->colour == SC_RGB};
    sc_parallel_for(context->pool, parts, sc_min(parts, sc_threads_for_a_frame(context)), detect,
                    &job);
    mark_faces(analysis, job.faces, job.face_count, &context->params);
    status = job.face_count < 0 ? sc_no_memory(context) : job.status;
    worker->stats->analyse_ns += sc_clock_ns() - start;
    return status;
}
