/* Turns what each bin shows into the costs of trimming, squeezing and cutting it. */

#include "core/plan/cost.h"

#define CELLS (SC_BINS * SC_BINS)

/* Detail is priced relative to the picture's total, unless that is tiny. Even a blank bin costs a
 * little, which spreads a squeeze evenly over plain background. */
static void add_ground(struct sc_cost_map *map)
{
    float outlined[SC_BINS] = {0}, slanted[SC_BINS] = {0}, sum = 0;
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            const struct sc_bin *bin = &map->bins->at[y][x];
            map->busy[x] += map->detail[y][x] = bin->detail;
            outlined[x] += map->outline[y][x] = (float)(bin->outline * bin->outline) / (255 * 255);
            slanted[x] += (float)(bin->slant * bin->slant) / (255 * 255 * SC_BINS);
        }
    float gains[SC_BINS];
    for (int x = 0; x < SC_BINS; x++) {
        sum += map->busy[x];
        map->busy[x] = map->has_regions ? 1 : map->busy[x] / (map->busy[x] + 0.2f * SC_BINS);
        /* Each column is normalised, since a short post shows a squeeze as much as a tall one. */
        gains[x] = sc_weights.ground.unlike / SC_BINS /
                   (outlined[x] + sc_weights.ground.outlined * SC_BINS);
        map->columns.kink[x] =
            x ? sc_weights.ground.slant * sc_minf(slanted[x - 1], slanted[x]) : 0;
    }
    const float gain = sc_weights.ground.crush / (sum + CELLS);
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            map->detail[y][x] = map->detail[y][x] * gain + sc_weights.ground.crush * 0.002f / CELLS;
            map->outline[y][x] *= gains[x];
        }
}

/* ---- Things: connected bins of one kind ---- */

struct thing {
    int first, end; /* in the list of cells */
    float size;     /* the root of its area, less if it is doubtful */
    float certainty;
};

/* How surely, from 0 to 255, a bin shows something of a kind. */
static int confidence_at(const struct sc_cost_map *map, enum sc_thing_kind kind, int cell)
{
    static const enum sc_constraint constraints[] = {
        [SC_THING_LONE] = SC_CONSTRAINT_OUTLINE,
        [SC_THING_TEXT] = SC_CONSTRAINT_TEXT,
        [SC_THING_FACE] = SC_CONSTRAINT_FACE,
        [SC_THING_PROTECTED] = SC_CONSTRAINT_PROTECTED,
    };
    const struct sc_bin *bin = &map->bins->at[cell / SC_BINS][cell % SC_BINS];
    if (kind == SC_THING_SUBJECT)
        return sc_shows_subject(bin) ? bin->importance : 0;
    return bin->constraint == constraints[kind] ? 255 : 0;
}

/* A subject counts for less near the border, since photographers put theirs near the middle. */
static float centrality(const struct sc_cost_map *map, enum sc_thing_kind kind, int x)
{
    float out = (float)(2 * x + 1 - SC_BINS) / SC_BINS;
    return map->is_given || kind != SC_THING_SUBJECT
               ? 1
               : 1 - sc_weights.subject.border_loss * out * out;
}

/* Lists the cells that are joined to `seed`, from cells[first] on, and clears them in `unseen`. */
static struct thing flood_fill(uint16_t *cells, int first, uint8_t *unseen, int seed)
{
    int end = first;
    float area = (float)(unseen[seed] * unseen[seed]);
    unseen[seed] = 0;
    cells[end++] = (uint16_t)seed;
    for (int done = first; done < end; done++) {
        int x = cells[done] % SC_BINS, y = cells[done] / SC_BINS;
        for (int row = sc_max(y - 1, 0); row <= sc_min(y + 1, SC_BINS - 1); row++)
            for (int column = sc_max(x - 1, 0); column <= sc_min(x + 1, SC_BINS - 1); column++) {
                int cell = row * SC_BINS + column;
                if (!unseen[cell])
                    continue;
                area += (float)(unseen[cell] * unseen[cell]);
                unseen[cell] = 0;
                cells[end++] = (uint16_t)cell;
            }
    }
    area /= 255 * 255;
    float certainty = sc_minf(area / (float)(end - first) / sc_weights.subject.certain, 1);
    return (struct thing){first, end, sqrtf(area) * certainty * certainty, certainty};
}

static void add_thing(struct sc_cost_map *map, enum sc_thing_kind kind, const uint16_t *cells,
                      int count, float share, float sureness)
{
    const struct sc_thing_weights *own = &sc_weights.kinds[kind];
    struct sc_columns *columns = &map->columns;
    float value = own->value * share * sureness, thickness[SC_BINS] = {0}, area = 0, thickest = 0,
          centre = 0;
    int first = SC_BINS, last = 0;
    for (int i = 0; i < count; i++) {
        int x = cells[i] % SC_BINS;
        float sure = (float)confidence_at(map, kind, cells[i]) * centrality(map, kind, x);
        thickest = sc_maxf(thickest, thickness[x] += sure);
        area += sure;
        centre += sure * ((float)x + 0.5f) / SC_BINS;
        first = sc_min(first, x);
        last = sc_max(last, x);
    }
    /* A thing that is nearly centred is kept exactly centred. */
    const float middle = map->bins->middle;
    const bool is_centred = fabsf(centre / area - middle) < 1.5f / SC_BINS;
    centre = is_centred ? middle : centre / area;
    map->has_centred_subject |= kind == SC_THING_SUBJECT && is_centred && share > 0.5f;
    float width = (float)(last - first + 1);
    /* A subject that is taller than the result is shown from its top. */
    if (map->runs_down && kind == SC_THING_SUBJECT)
        centre = sc_minf(centre, (float)first / SC_BINS + map->columns.terms.length * 0.45f);

    const float thin = sc_weights.subject.thin_share, grazing = sc_weights.subject.grazing_cut;
    /* Some stiffness is shared by column, so that a thin beak or arm is not crushed. */
    for (int i = 0; i < count; i++) {
        int x = cells[i] % SC_BINS, y = cells[i] / SC_BINS;
        float part = value * (float)confidence_at(map, kind, cells[i]) * centrality(map, kind, x);
        float lower = (float)(2 * x - first - last) / width;
        map->value[y][x] += part / area *
                            (!map->runs_down            ? 1
                             : kind == SC_THING_FACE    ? sc_weights.subject.face_gain
                             : kind == SC_THING_SUBJECT ? 1 - sc_weights.subject.top_gain * lower
                                                        : 1);
        /* A thing's outer bins may be blank background, and then they are free to be squeezed. */
        part *= kind == SC_THING_LONE || x < first + 2 || x > last - 2 ? map->busy[x] : 1;
        map->stiffness[y][x] += (map->may_trim ? 1 : sc_weights.untrimmed.stiffness) *
                                own->stiffness * part *
                                ((1 - thin) / area + thin / width / thickness[x]);
    }
    for (int x = first; x <= last && kind != SC_THING_PROTECTED; x++) {
        float aim = 0.5f + sc_weights.subject.off_centre * (centre - middle) +
                    (((float)x + 0.5f) / SC_BINS - centre) / map->columns.terms.length;
        sc_add_pull(columns, x, aim, sc_weights.subject.pull * value * thickness[x] / area);
        columns->kink[x] += x > first ? own->kink * value : 0;
    }
    /* Cutting any one thing is visible, so things do not share this cost as they do their value. A
     * window's edge just beside a thing looks cramped, and costs a little too. */
    bool fits =
        (width - 1) / SC_BINS * (map->may_squeeze ? own->tightest : 1) <= map->columns.terms.length;
    float weight =
        own->value * sureness * (kind == SC_THING_TEXT ? share : share / (share + 0.15f));
    for (int x = sc_max(first - 2, 1); x <= sc_min(last + 3, SC_BINS - 1); x++) {
        int beside = sc_max(first - x, x - last - 1);
        bool is_top = map->runs_down && 4 * (x - first) < last - first;
        columns->cut[x] +=
            weight * (fits || is_top ? own->cut : own->forced_cut) *
            (beside >= 0
                 ? grazing * (1 - (float)beside / 3)
                 : grazing + (1 - grazing) * sc_minf(thickness[x - 1], thickness[x]) / thickest);
    }
}

/* Prices every thing of a kind, and returns how many bins they cover. */
static int add_things(struct sc_cost_map *map, enum sc_thing_kind kind)
{
    struct thing things[CELLS / 4];
    uint16_t cells[CELLS];
    uint8_t unseen[CELLS];
    int count = 0, area = 0;
    float sum = 0;
    for (int cell = 0; cell < CELLS; cell++)
        unseen[cell] = (uint8_t)confidence_at(map, kind, cell);
    for (int cell = 0; cell < CELLS; cell++)
        if (unseen[cell]) {
            struct thing *thing = &things[count++];
            *thing = flood_fill(cells, area, unseen, cell);
            area = thing->end;
            thing->size *= centrality(map, kind, cells[(thing->first + area) / 2] % SC_BINS);
            sum += thing->size * thing->size;
        }
    sum = sqrtf(sum);
    /* Windows and railings are mistaken for short text, so the confidence of text is squared. */
    float sureness = sc_minf(sum / sqrtf(sc_weights.kinds[kind].full_area), 1);
    sureness *= kind == SC_THING_TEXT ? sureness : 1;
    for (const struct thing *thing = things; thing < things + count; thing++)
        add_thing(map, kind, cells + thing->first, thing->end - thing->first, thing->size / sum,
                  sureness * thing->certainty);
    return area;
}

static int faint_importance(const struct sc_bin *bin)
{
    return bin->importance < SC_SUBJECT_IMPORTANCE ? bin->importance : 0;
}

/* Prices faint importance too, since the model often gives a missed subject a little. */
static void add_doubtful(struct sc_cost_map *map, int subject_area)
{
    float values[SC_BINS] = {0}, halo[SC_BINS] = {0}, near = 0;
    int sum = 255 * (subject_area + CELLS / 100);
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            values[x] += map->value[y][x];
            sum += faint_importance(&map->bins->at[y][x]);
        }
    /* Missed parts mostly lie beside those that were found, so value spreads sideways as a halo. */
    for (int pass = 0; pass < 2; pass++, near = 0)
        for (int i = 0; i < SC_BINS; i++) {
            int x = pass ? SC_BINS - 1 - i : i;
            near = near * sc_weights.doubt.halo_fade + values[x] * (1 - sc_weights.doubt.halo_fade);
            halo[x] += sc_weights.doubt.halo * near;
        }
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            const float importance = (float)faint_importance(&map->bins->at[y][x]);
            const float value = sc_weights.doubt.value * centrality(map, SC_THING_SUBJECT, x) *
                                importance / (float)sum;
            map->value[y][x] += value;
            /* The user's low weights also resist squeezing. */
            map->stiffness[y][x] += map->is_given || map->has_regions ? value * importance / 64 : 0;
            map->doubt[y][x] = (value * sc_weights.doubt.stiffness + halo[x] / SC_BINS) *
                               map->busy[x] * (map->may_trim ? 1 : sc_weights.untrimmed.doubt);
        }
}

/* ---- Objects ---- */

static void add_object(struct sc_cost_map *map, const struct sc_bin_object *object)
{
    const struct sc_object_weights *own = sc_weights_of(&object->found);
    const struct sc_area area = object->area;
    const float *first = area.at[0], *end = area.at[1];
    const float width = sc_extent(area, 0), bins = sc_maxf(sc_size_of(area) * CELLS, 1);
    /* If a subject cannot fit, its bins show better than its box where to cut it. */
    if (object->found.kind == SC_OBJECT_SUBJECT && map->may_trim &&
        width * (1 - own->tolerance) * own->least_shown > map->columns.terms.length)
        return;
    for (int x = (int)(first[0] * SC_BINS); x < SC_BINS && sc_bin_cover(x, first[0], end[0]) > 0;
         x++) {
        /* Of a face that is too large, the eyes and mouth are kept rather than the brow. */
        const float lower =
            sc_clampf((((float)x + 0.5f) / SC_BINS - sc_middle(area, 0)) / width, -0.5f, 0.5f);
        const float gain = map->runs_down && object->found.kind == SC_OBJECT_FACE
                               ? 1.5f - 3 * fabsf(lower - 0.1f)
                               : 1;
        for (int y = (int)(first[1] * SC_BINS);
             y < SC_BINS && sc_bin_cover(y, first[1], end[1]) > 0; y++) {
            const float share =
                sc_bin_cover(x, first[0], end[0]) * sc_bin_cover(y, first[1], end[1]) / bins;
            map->value[y][x] += own->value * share * sc_maxf(gain, 0.1f);
            map->rigidity[y][x] += own->rigidity * share;
            map->doubt[y][x] += own->doubt * share;
        }
    }
    const bool fits = width <= map->columns.terms.length ||
                      (object->found.kind == SC_OBJECT_TEXT && map->may_squeeze);
    for (int x = 1; x < SC_BINS && fits; x++) {
        const float at = (float)x / SC_BINS, reach = 0.5f / SC_BINS;
        const int side = at > sc_middle(area, 0);
        const float beyond = side ? at - end[0] : first[0] - at;
        const float room = fabsf(object->roomy.at[side][0] - area.at[side][0]) + reach;
        map->columns.cut[x] +=
            own->cut * (beyond < 0 ? 1 : sc_weights.view.cramped * sc_maxf(1 - beyond / room, 0));
    }
}

/* ---- Lines ---- */

static void add_lines(struct sc_cost_map *map)
{
    for (int i = 0; i < map->bins->line_count; i++) {
        const struct sc_line_ends *line = &map->bins->lines[i];
        float left = sc_minf(line->x[0], line->x[1]), right = sc_maxf(line->x[0], line->x[1]),
              weight = sc_bend_weight(map, line);
        for (int x = (int)(left * SC_BINS) + 1; (float)x < right * SC_BINS; x++) {
            float at = (float)x / SC_BINS;
            map->columns.bend[x] += weight / 2 * (at - left) * (right - at) / (right - left);
        }
    }
}

float sc_scene_share(const struct sc_problem *problem)
{
    return problem->goal.fills_slot ? sc_weights.view.scene_share : 1;
}

/* Without trimming, a subject's shape matters more than straight lines, so their cost is capped.
 * Streaks cannot be trimmed off either, so they start to cost at a milder squeeze. */
static struct sc_terms terms_of(const struct sc_problem *problem)
{
    const float length = sc_problem_length(problem);
    const bool trims = problem->goal.may_trim;
    return (struct sc_terms){
        .length = length,
        .scene_value = sc_weights.ground.value * sc_scene_share(problem),
        .usual_scale = trims ? sc_maxf(length, sc_weights.ground.trimmed_mean) : length,
        .most_bend = trims || length >= 1 ? INFINITY : sc_weights.untrimmed.bends,
        .streaky =
            trims ? sc_weights.ground.streaky : sc_weights.untrimmed.streaky * sc_minf(length, 1),
        .streaks = trims ? sc_weights.ground.streaks : sc_weights.untrimmed.streaks};
}

void sc_make_cost_map(struct sc_cost_map *map, const struct sc_bins *bins,
                      const struct sc_problem *problem)
{
    struct sc_columns *columns = &map->columns;
    memset(map, 0, sizeof *map);
    map->bins = bins;
    columns->terms = terms_of(problem);
    map->aspect = (float)problem->source_width / (float)problem->rows;
    map->may_trim = problem->goal.may_trim;
    map->may_squeeze = problem->goal.may_squeeze;
    map->is_given = problem->frames[0]->is_given;
    map->has_regions = problem->frames[0]->has_regions;
    map->runs_down = problem->axis == SC_AXIS_HEIGHT;
    add_ground(map);
    add_doubtful(map, add_things(map, SC_THING_SUBJECT));
    for (enum sc_thing_kind kind = SC_THING_SUBJECT + 1; kind < SC_THING_KINDS; kind++)
        add_things(map, kind);
    for (int i = 0; i < bins->object_count; i++)
        add_object(map, &bins->objects[i]);
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            columns->value[x] += map->value[y][x];
            columns->stiffness[x] += map->stiffness[y][x];
            columns->doubt[x] += map->doubt[y][x];
            columns->rigidity[x] += map->rigidity[y][x];
            columns->detail[x] += map->detail[y][x];
            columns->outline[x] += map->outline[y][x];
        }
    const float to_busy = 1 / sc_weights.ground.crush;
    for (int x = 1; x < SC_BINS; x++)
        columns->kink[x] += sc_weights.ground.kink * to_busy * SC_BINS *
                            sc_minf(columns->detail[x - 1], columns->detail[x]);
    for (int x = 0; x < SC_BINS && problem->goal.may_trim; x++)
        columns->scene[x] =
            columns->terms.scene_value * sc_minf(8 * columns->detail[x] * to_busy, 1.0f / SC_BINS);
    add_lines(map);
}
