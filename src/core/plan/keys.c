#include "core/plan/keys.h"

/* Text is detected in few frames. Cells that have it twice in a row count as captions. */
static void note_text(struct sc_keys *keys, const struct sc_analysis *frame)
{
    for (int i = 0; i < sc_cell_count(frame->grid); i++) {
        bool is_text = frame->constraint[i] == SC_CONSTRAINT_TEXT;
        keys->captions[i] = is_text && keys->text[i];
        keys->text[i] = is_text;
    }
}

void sc_restart_keys(struct sc_keys *keys, const struct sc_lookahead *ahead)
{
    keys->count = 0;
    memset(keys->text, 0, sizeof keys->text);
    memset(keys->captions, 0, sizeof keys->captions);
    for (int i = 0, seen = 0; i < ahead->count && seen < 2; i++)
        if (ahead->frames[i]->has_constraints) {
            note_text(keys, ahead->frames[i]);
            seen++;
        }
}

/* Keeps only main faces and text. The boxes of bodies and subjects are less precise than their
 * bins, and under a moving camera a small face is only part of what is followed. */
static void keep_sharp_objects(struct sc_objects *objects, const struct sc_cast *cast,
                               bool is_camera_fixed)
{
    const float least = is_camera_fixed || sc_size_of(cast->inset) > 0 ? 0 : SC_VIDEO.close_face;
    int kept = 0;
    SC_FOR_EACH_OBJECT (own, objects)
        if (own->is_main &&
            (own->kind == SC_OBJECT_TEXT ||
             (own->kind == SC_OBJECT_FACE && sc_extent(sc_area_of(own->edges), 1) >= least)))
            objects->at[kept++] = *own;
    objects->count = kept;
}

void sc_add_keys(struct sc_keys *keys, struct sc_workspace *space, struct sc_problem problem,
                 const struct sc_lookahead *ahead, const struct sc_seam_set *seams,
                 bool is_camera_fixed)
{
    for (int i = 0; i < ahead->count; i++) {
        const struct sc_analysis *frame = ahead->frames[i];
        if (!sc_is_key_frame(frame) ||
            (keys->count && frame->time < keys->at[keys->count - 1].time + SC_VIDEO.between_keys))
            continue;
        if (keys->count == SC_MAX_KEY_FRAMES)
            memmove(keys->at, keys->at + 1, --keys->count * sizeof *keys->at);
        if (frame->has_constraints)
            note_text(keys, frame);
        problem.frames = &frame;
        struct sc_scene scene;
        sc_scene_at(&scene, ahead->cast, frame->time);
        keep_sharp_objects(&scene.objects, ahead->cast, is_camera_fixed);
        problem.objects = &scene.objects;
        sc_gather_bins(&space->bins, &problem);
        if (!seams->taken)
            sc_make_cost_map(&space->map, &space->bins, &problem);
        struct sc_key_frame *key = &keys->at[keys->count++];
        const struct sc_cost_map *map = sc_map_after_seams(space, &problem, seams);
        *key = (struct sc_key_frame){.time = frame->time, .columns = map->columns};
        for (int y = 0; y < SC_BINS; y++)
            for (int x = 0; x < SC_BINS; x++)
                key->has_text[x] |= map->bins->at[y][x].constraint == SC_CONSTRAINT_TEXT;
        /* Lines and outlines are detected in few frames, so the others reuse the last ones. */
        if (!frame->has_constraints && keys->count > 1) {
            memcpy(key->columns.bend, key[-1].columns.bend, sizeof key->columns.bend);
            memcpy(key->columns.outline, key[-1].columns.outline, sizeof key->columns.outline);
        }
    }
}

struct sc_key_range sc_keys_between(const struct sc_keys *keys, int64_t from, int64_t to)
{
    int first = keys->count - 1;
    while (first && keys->at[first - 1].time > from)
        first--;
    int end = first + 1;
    while (end < keys->count && keys->at[end].time <= to)
        end++;
    return (struct sc_key_range){first, end};
}

void sc_merge_keys(struct sc_columns *merged, const struct sc_keys *keys, struct sc_key_range range,
                   const int *shifts, bool is_camera_fixed)
{
    const int first = range.first, end = range.end;
    const float share = 1 / (float)(end - first);
    const float doubt_share = is_camera_fixed ? 1 : SC_VIDEO.fleeting_doubt;
    *merged = (struct sc_columns){.terms = keys->at[first].columns.terms};
    for (int x = 0; x < SC_BINS; x++) {
        for (int i = first; i < end; i++) {
            const struct sc_columns *key = &keys->at[i].columns;
            int at = x + shifts[i], from = sc_clamp(at, 0, SC_BINS - 1);
            float inside = at == from ? share : 0;
            merged->value[x] += inside * key->value[from];
            merged->stiffness[x] += inside * key->stiffness[from];
            merged->doubt[x] += inside * key->doubt[from] * doubt_share;
            merged->rigidity[x] += inside * key->rigidity[from];
            merged->scene[x] += share * key->scene[from];
            merged->detail[x] += share * key->detail[from];
            merged->outline[x] += share * key->outline[from];
            merged->cut[x] += x ? inside * key->cut[from] : 0;
            merged->kink[x] += inside * key->kink[from] * doubt_share;
            merged->bend[x] += inside * key->bend[from];
            sc_add_pull(merged, x, key->aim[from], inside * key->pull[from]);
        }
        /* A change of scale shows more when things pass through it. Subjects do where a column's
         * stiffness changes, and under a moving camera all detail does. */
        float passing = is_camera_fixed ? 0 : merged->detail[x];
        for (int i = first; i < end; i++)
            passing +=
                share *
                fabsf(keys->at[i].columns.stiffness[sc_clamp(x + shifts[i], 0, SC_BINS - 1)] -
                      merged->stiffness[x]);
        merged->kink[x] += SC_VIDEO.passing_kink * passing;
    }
}

static float centre_of(const struct sc_columns *columns)
{
    float sum = 0, total = 1e-6f;
    for (int x = 0; x < SC_BINS; x++) {
        sum += columns->pull[x] * (float)x / SC_BINS;
        total += columns->pull[x];
    }
    return sum / total;
}

/* The variance of the subjects' place about their centre. */
static float spread_of(const struct sc_columns *columns, float centre)
{
    float sum = 0, total = 1e-6f;
    for (int x = 0; x < SC_BINS; x++) {
        const float distance = (float)x / SC_BINS - centre;
        sum += columns->pull[x] * distance * distance;
        total += columns->pull[x];
    }
    return sum / total;
}

/* The subjects' centre also moves when the model switches between objects. That is told from a
 * crossing by a sudden jump, or by subjects that are spread as wide as the move. */
bool sc_is_crossed(const struct sc_keys *keys)
{
    float low = 0, high = 0, last = -1, widest = 0;
    for (int i = 0; i < keys->count; i++) {
        const float centre = centre_of(&keys->at[i].columns);
        if (fabsf(centre - last) > SC_VIDEO.carry.stride) {
            low = high = centre;
            widest = 0;
        }
        last = centre;
        low = sc_minf(low, centre);
        high = sc_maxf(high, centre);
        widest = sc_maxf(widest, spread_of(&keys->at[i].columns, centre));
        if (high - low > SC_VIDEO.carry.crossing + sqrtf(widest))
            return true;
    }
    return false;
}

/* The subject is assumed to go on for up to a second, at the least of its recent speeds. */
float sc_expected_travel(const struct sc_keys *keys, int64_t time)
{
    enum { STRETCHES = 2, MAX_APART = 4 };
    /* Over a longer stretch, the subject map's noise counts for less. */
    int apart = sc_min((keys->count - 1) / STRETCHES, MAX_APART);
    const struct sc_key_frame *last = &keys->at[keys->count - 1];
    if (apart < 2 || time < last->time)
        return 0;
    float low = 1, high = -1;
    for (const struct sc_key_frame *key = last; key > last - apart * STRETCHES; key -= apart) {
        float speed = (centre_of(&key->columns) - centre_of(&key[-apart].columns)) * SC_SECOND /
                      (float)(key->time - key[-apart].time);
        low = sc_minf(low, speed);
        high = sc_maxf(high, speed);
    }
    return (sc_maxf(low, 0) + sc_minf(high, 0)) *
           sc_minf((float)(time - last->time) / SC_SECOND, 1);
}
