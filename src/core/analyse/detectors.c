#include "core/analyse/detectors.h"

#include <math.h>
#include <string.h>

#include "core/analyse/borders.h"
#include "core/analyse/detector.h"
#include "core/analyse/main_objects.h"
#include "core/analyse/subject.h"
#include "core/util/thread_pool.h"

#define OBJECT_IMPORTANCE (3 * SC_TYPICAL_IMPORTANCE)
/* This importance keeps seams and a hard squeeze off a person who is not the subject. */
#define PERSON_IMPORTANCE (SC_SUBJECT_IMPORTANCE / 2)
#define LIKELY_PERSON 100 /* confidence */
#define NEVER 256         /* a confidence that nothing has */

struct scratch {
    uint8_t miniature[SC_MAX_MINIATURE], half_luma[SC_MAX_CELLS * 4];
    uint8_t chroma[2][SC_MAX_CELLS * 4], alpha[SC_MAX_CELLS];
    union {
        struct sc_saliency_scratch saliency;
        struct sc_line_scratch lines;
    };
};

/* The analysis of one picture. Small copies that are not needed have no data. */
struct job {
    struct sc_worker *worker;
    struct sc_analysis *analysis;
    struct scratch *scratch;
    bool seeks_subject;
    struct sc_small_picture whole, half; /* their luma is the miniature, and half of that */
    struct sc_plane alpha;
    struct sc_area content;
    int statuses[2];
};

/* Lists the small copies that are needed, with any alpha last. Returns how many there are. */
static int list_copies(struct sc_reduction *copies, struct job *job, const sc_picture *source)
{
    struct sc_analysis *analysis = job->analysis;
    struct scratch *scratch = job->scratch;
    const int columns = analysis->grid.columns, rows = analysis->grid.rows;
    int count = 0;
    copies[count++] =
        (struct sc_reduction){SC_REDUCE_LUMA, sc_byte_plane(analysis->luma, columns, rows)};
    if (analysis->has_constraints || job->seeks_subject) {
        job->whole.luma =
            sc_byte_plane(analysis->miniature ? analysis->miniature : scratch->miniature,
                          columns * SC_CELL_PIXELS, rows * SC_CELL_PIXELS);
        copies[count++] = (struct sc_reduction){SC_REDUCE_LUMA, job->whole.luma};
        for (int c = 0; c < 2 && source->colour != SC_GREY; c++) {
            /* Blue and red stand in for Cb and Cr. */
            const int channel = source->colour == SC_RGB ? 2 - 2 * c : 1 + c;
            job->whole.chroma[c] = sc_byte_plane(scratch->chroma[c], 2 * columns, 2 * rows);
            copies[count++] = (struct sc_reduction){channel, job->whole.chroma[c]};
        }
    }
    if (sc_is_planned(job->worker->context) && source->flags & SC_ALPHA) {
        job->alpha = sc_byte_plane(scratch->alpha, columns, rows);
        copies[count++] = (struct sc_reduction){sc_channel_count(source) - 1, job->alpha};
    }
    return count;
}

/* Stretches limited-range luma from its black of 16, or chroma about its zero of 128. */
static void expand_range(const struct sc_plane *plane, bool is_luma)
{
    const int16_t gain = (int16_t)((255 << 14) / (is_luma ? 219 : 224)), from = is_luma ? 16 : 128;
    const int offset = (is_luma ? 0 : 128 << 14) + (1 << 13);
    uint8_t *samples = plane->data;
    for (int i = 0, count = plane->width * plane->height; i < count; i++) {
        const int16_t value = (int16_t)(((int16_t)(samples[i] - from) * gain + offset) >> 14);
        samples[i] = (uint8_t)(value < 0 ? 0 : value > 255 ? 255 : value);
    }
}

/* Transparency is judged as a plain background, whatever it hides. */
static void paint_transparency(const struct sc_plane *plane, const struct sc_plane *alpha)
{
    for (int y = 0; y < plane->height; y++) {
        uint8_t *row = sc_plane_row(plane, y);
        for (int x = 0; x < plane->width; x++) {
            const int opacity =
                sc_weight_at(alpha, SC_AXIS_WIDTH, x, y, plane->width, plane->height);
            row[x] = (uint8_t)(128 + (row[x] - 128) * opacity / 255);
        }
    }
}

/* Reduces the user's map to the grid and scales its peak to 255, since only contrast matters. */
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

/* Gives the luma at the size of the chroma, and turns blue and red into Cb and Cr. */
static struct sc_small_picture halve(uint8_t *memory, const struct sc_small_picture *whole,
                                     bool is_rgb)
{
    static const int rgb_to_chroma[2] = {144, 183}; /* BT.601, in 256ths */
    struct sc_small_picture half = *whole;
    half.luma = sc_byte_plane(memory, whole->luma.width / 2, whole->luma.height / 2);
    const int width = half.luma.width, count = width * half.luma.height;
    for (int y = 0; y < half.luma.height; y++) {
        const uint8_t *upper = sc_plane_row(&whole->luma, 2 * y);
        for (int x = 0; x < width; x++)
            memory[y * width + x] = (uint8_t)((sc_sum_of_four(upper + 2 * x, 2 * width) + 2) / 4);
    }
    for (int c = 0; c < 2 && is_rgb && half.chroma[c].data; c++) {
        uint8_t *chroma = half.chroma[c].data;
        for (int i = 0; i < count; i++)
            chroma[i] =
                (uint8_t)sc_clamp(128 + (chroma[i] - memory[i]) * rgb_to_chroma[c] / 256, 0, 255);
    }
    return half;
}

/* A head is marked as an oval, so that a window's edge costs most where it would cut deepest. */
static void mark_head(struct sc_analysis *analysis, struct sc_area face)
{
    const struct sc_grid grid = analysis->grid;
    const float across = 0.65f * sc_extent(face, 0), down = 0.65f * sc_extent(face, 1);
    const float middle = sc_middle(face, 0), level = sc_middle(face, 1) - 0.15f * down;
    for (int y = 0; y < grid.rows; y++) {
        const float top = (float)y / (float)grid.rows, row = 1 / (float)grid.rows;
        const float below = (top + row / 2 - level) / down;
        const float reach = across * sqrtf(sc_maxf(1 - below * below, 0));
        if (reach > 0)
            sc_mark_area(analysis,
                         (struct sc_area){
                             {{middle - reach, top + row / 4}, {middle + reach, top + row / 2}}},
                         SC_CONSTRAINT_FACE, 255);
    }
}

/* Grows a face's box to include ears and hair, and one more cell over which a squeeze fades. */
static struct sc_area head_of(struct sc_area face, struct sc_grid grid)
{
    const float across = sc_extent(face, 0) / 4 + 1 / (float)grid.columns;
    const float down = sc_extent(face, 1) / 8 + 1 / (float)grid.rows;
    return (struct sc_area){
        {{face.at[0][0] - across, face.at[0][1] - down - sc_extent(face, 1) / 4},
         {face.at[1][0] + across, face.at[1][1] + down}}};
}

/* Seams and a video's key frames know only the cells, so objects are painted into them. */
static void mark_objects(struct sc_analysis *analysis, const struct sc_context *context)
{
    SC_FOR_EACH_OBJECT (own, &analysis->objects) {
        const struct sc_area area = sc_area_of(own->edges);
        if (own->kind == SC_OBJECT_FACE && context->params.faces == SC_FACES_PROTECT)
            sc_mark_area(analysis, head_of(area, analysis->grid), SC_CONSTRAINT_PROTECTED,
                         OBJECT_IMPORTANCE);
        else if (own->kind == SC_OBJECT_FACE)
            mark_head(analysis, area);
        else if (own->kind == SC_OBJECT_TEXT && own->is_main)
            sc_mark_area(analysis, area, SC_CONSTRAINT_TEXT, OBJECT_IMPORTANCE);
        else if (own->kind == SC_OBJECT_PERSON)
            sc_mark_area(analysis, area, SC_CONSTRAINT_NONE, PERSON_IMPORTANCE);
    }
}

/* Drops each object whose confidence is below the least for its kind. */
static void drop_objects(struct sc_objects *objects, const int least[SC_OBJECT_MOVER])
{
    int kept = 0;
    SC_FOR_EACH_OBJECT (own, objects)
        if (own->confidence >= least[own->kind])
            objects->at[kept++] = *own;
    objects->count = kept;
}

static void settle_objects(struct sc_analysis *analysis, const struct sc_context *context,
                           struct sc_area content)
{
    sc_confirm_faces(analysis);
    /* With the classic look or a user's own subject map, only faces are kept. */
    const int face = context->params.faces == SC_FACES_IGNORE ? NEVER : 0;
    const int other = analysis->is_given || !sc_seeks_subject(context) ? NEVER : 0;
    drop_objects(
        &analysis->objects,
        (int[SC_OBJECT_MOVER]){
            [SC_OBJECT_FACE] = face, [SC_OBJECT_PERSON] = other, [SC_OBJECT_TEXT] = other});
    if (analysis->has_constraints && analysis->has_subject && sc_seeks_subject(context))
        sc_choose_main_objects(analysis, content);
    /* Doubtful people have served only to confirm faces. */
    drop_objects(&analysis->objects, (int[SC_OBJECT_MOVER]){[SC_OBJECT_PERSON] = LIKELY_PERSON});
    mark_objects(analysis, context);
}

/* The detector needs nothing from the rest of the analysis, so it can run beside it. */
static void detect(void *argument, int runs_detector, int share)
{
    (void)share;
    struct job *job = argument;
    struct sc_worker *worker = job->worker;
    struct sc_analysis *analysis = job->analysis;
    if (runs_detector) {
        job->statuses[1] = sc_detect(&analysis->objects, &job->whole, worker->kernels,
                                     &worker->tensors[SC_DETECTOR]);
        return;
    }
    if (analysis->has_constraints && sc_is_planned(worker->context)) {
        analysis->line_count =
            sc_find_lines(analysis->lines, &job->half.luma, &job->scratch->lines);
        analysis->borders = sc_find_borders(&job->whole);
        if (job->alpha.data)
            job->content = sc_find_cut_out(&job->alpha);
        if (sc_size_of(job->content) == 0)
            job->content = sc_find_content(&job->whole, &analysis->borders);
    }
    if (job->seeks_subject)
        job->statuses[0] =
            sc_find_subject(worker, analysis, &job->half, job->alpha.data, &job->scratch->saliency);
}

int sc_analyse(struct sc_worker *worker, struct sc_analysis *analysis, const sc_picture *source,
               struct sc_place place, const sc_picture *importance)
{
    struct sc_context *context = worker->context;
    struct scratch *scratch = sc_buffer_reserve(&worker->scratch, sizeof *scratch);
    if (!scratch)
        return sc_no_memory(context);
    analysis->grid = sc_grid_for(source->width, source->height);
    analysis->has_subject &= sc_is_planned(context);
    analysis->has_regions = false;
    analysis->is_given = importance;
    analysis->line_count = analysis->objects.count = 0;
    analysis->borders = (struct sc_borders){.picture = sc_edges_of(SC_WHOLE_AREA)};
    memset(analysis->importance, 0, sizeof analysis->importance);
    memset(analysis->constraint, SC_CONSTRAINT_NONE, sizeof analysis->constraint);
    struct job job = {worker, analysis, scratch,
                      .seeks_subject =
                          analysis->has_subject && sc_seeks_subject(context) && !importance};
    struct sc_reduction copies[SC_MAX_REDUCTIONS];
    const int count = list_copies(copies, &job, source);
    int status = sc_worker_reduce(worker, source, place, copies, count);
    if (status || (importance && analysis->has_subject &&
                   (status = take_importance(worker, analysis, importance))))
        return status;

    int64_t start = sc_clock_ns();
    for (int i = 0; i < count && copies[i].target.data != job.alpha.data; i++) {
        if (source->flags & SC_LIMITED_RANGE && source->colour != SC_RGB)
            expand_range(&copies[i].target, copies[i].what == SC_REDUCE_LUMA);
        if (job.alpha.data)
            paint_transparency(&copies[i].target, &job.alpha);
    }
    job.half = halve(scratch->half_luma, &job.whole, source->colour == SC_RGB);
    /* With a user's map the detector runs only to protect faces. */
    const enum sc_faces least = importance                  ? SC_FACES_PROTECT
                                : sc_seeks_subject(context) ? SC_FACES_IGNORE
                                                            : SC_FACES_FAVOUR;
    const int parts = analysis->has_constraints && context->params.faces >= least ? 2 : 1;
    sc_parallel_for(context->pool, parts, sc_threads_for_a_frame(context), detect, &job);
    settle_objects(analysis, context, job.content);
    worker->stats->analyse_ns += sc_clock_ns() - start;
    return job.statuses[1] ? sc_no_memory(context) : job.statuses[0];
}
