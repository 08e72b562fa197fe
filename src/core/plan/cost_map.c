/* From analyses to what each bin stands to lose. */
#include <math.h>
#include <string.h>

#include "core/plan/cost.h"
#include "core/plan/weights.h"

#define CELLS (SC_BINS * SC_BINS)

struct range {
    int first, end;
};

static struct range range_of(float from, float to, int length)
{
    int first = sc_min((int)(from * (float)length), length - 1);
    return (struct range){first, sc_clamp((int)(to * (float)length + 0.5f), first + 1, length)};
}

/* The mean difference between neighbours along the axis, less noise. */
static float detail_in(const struct sc_plane *luma, enum sc_axis axis, struct range along,
                       struct range across)
{
    bool is_level = axis == SC_AXIS_WIDTH;
    ptrdiff_t step = is_level ? 1 : luma->stride;
    int sum = 0, count = 0, end = sc_min(along.end, (is_level ? luma->width : luma->height) - 1);
    for (int y = across.first; y < across.end; y += 2) {
        const uint8_t *pixel = sc_pixel_along(luma, axis, along.first, y);
        for (int x = along.first; x < end; x++, pixel += step, count++)
            sum += abs(pixel[step] - pixel[0]);
    }
    return sc_maxf((float)sum / (float)sc_max(count, 1) - 0.7f, 0);
}

static void gather_bin(struct sc_cost_map *map, const struct sc_problem *problem, int x, int y,
                       float top, float bottom)
{
    bool is_level = problem->axis == SC_AXIS_WIDTH;
    float left = (float)x / SC_BINS, right = (float)(x + 1) / SC_BINS;
    struct sc_grid grid = problem->frames[0]->grid;
    struct range along = range_of(left, right, is_level ? grid.columns : grid.rows);
    struct range across = range_of(top, bottom, is_level ? grid.rows : grid.columns);
    int importance = 0, constraint = SC_CONSTRAINT_NONE;
    for (int i = 0; i < problem->count; i++)
        for (int row = across.first; row < across.end; row++)
            for (int column = along.first; column < along.end; column++) {
                int cell = is_level ? row * grid.columns + column : column * grid.columns + row;
                importance = sc_max(importance, problem->frames[i]->importance[cell]);
                constraint = sc_max(constraint, problem->frames[i]->constraint[cell]);
                if (problem->captions && problem->captions[cell])
                    constraint = sc_max(constraint, SC_CONSTRAINT_TEXT);
            }
    map->importance[y][x] = (uint8_t)importance;
    map->constraint[y][x] = (uint8_t)constraint;

    struct sc_plane luma = sc_analysis_luma(problem->frames[0]);
    along = range_of(left, right, is_level ? luma.width : luma.height);
    across = range_of(top, bottom, is_level ? luma.height : luma.width);
    map->detail[y][x] = detail_in(&luma, problem->axis, along, across);
}

static void gather(struct sc_cost_map *map, const struct sc_problem *problem)
{
    float sum = 0;
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            float top = (float)y / SC_BINS, bottom = (float)(y + 1) / SC_BINS;
            if (problem->before) {
                top = sc_landing_source(problem->before, x, top);
                bottom = sc_landing_source(problem->before, x, bottom);
            }
            gather_bin(map, problem, x, y, top, bottom);
            sum += map->detail[y][x];
            map->busy[x] += map->detail[y][x] / SC_BINS;
        }
    for (int x = 0; x < SC_BINS; x++)
        map->busy[x] = map->has_regions ? 1 : map->busy[x] / (map->busy[x] + 0.2f);
    /* Detail counts against the picture's own, unless that is hardly any. The least of it spreads a
     * squeeze evenly over plain ground. */
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++)
            map->detail[y][x] =
                sc_weights.crush * (map->detail[y][x] / (sum + CELLS) + 0.002f / CELLS);
}

/* ---- Things ---- */

struct thing {
    int first, end; /* in the list of cells */
    float size;     /* the root of its area, less if it is doubtful */
    float certainty;
};

/* How surely, from 0 to 255, a bin shows something of a kind. */
static int presence(const struct sc_cost_map *map, enum sc_thing_kind kind, int cell)
{
    static const enum sc_constraint constraints[] = {[SC_THING_LONE] = SC_CONSTRAINT_OUTLINE,
                                                     [SC_THING_TEXT] = SC_CONSTRAINT_TEXT,
                                                     [SC_THING_FACE] = SC_CONSTRAINT_FACE,
                                                     [SC_THING_PROTECTED] =
                                                         SC_CONSTRAINT_PROTECTED};
    int importance = map->importance[cell / SC_BINS][cell % SC_BINS];
    enum sc_constraint constraint = map->constraint[cell / SC_BINS][cell % SC_BINS];
    if (kind == SC_THING_SUBJECT)
        return importance >= SC_SUBJECT_IMPORTANCE && constraint != SC_CONSTRAINT_TEXT ? importance
                                                                                       : 0;
    return constraint == constraints[kind] ? 255 : 0;
}

/* Photographers put subjects near the middle. */
static float centrality(const struct sc_cost_map *map, int x)
{
    float out = (float)(2 * x + 1 - SC_BINS) / SC_BINS;
    return map->is_given ? 1 : 1 - sc_weights.central * out * out;
}

/* Lists the cells that are joined to `seed`, from cells[first] on, and clears them in `unseen`. */
static struct thing flood(uint16_t *cells, int first, uint8_t *unseen, int seed)
{
    int end = first;
    float area = 0;
    cells[end++] = (uint16_t)seed;
    for (int done = first, sure = unseen[seed]; done < end; done++, sure = 0) {
        int x = cells[done] % SC_BINS, y = cells[done] / SC_BINS;
        unseen[seed] = 0;
        area += (float)(sure * sure);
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
    float certainty = sc_minf(area / (float)(end - first) / sc_weights.certain, 1);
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
        float sure = (float)presence(map, kind, cells[i]) *
                     (kind == SC_THING_SUBJECT ? centrality(map, x) : 1);
        thickest = sc_maxf(thickest, thickness[x] += sure);
        area += sure;
        centre += sure * ((float)x + 0.5f) / SC_BINS;
        first = sc_min(first, x);
        last = sc_max(last, x);
    }
    /* What is so near the middle was meant to be there. */
    centre = fabsf(centre / area - 0.5f) < 1.5f / SC_BINS ? 0.5f : centre / area;
    float width = (float)(last - first + 1);
    /* What is too tall is shown from its top. */
    if (map->runs_down && kind == SC_THING_SUBJECT)
        centre = sc_minf(centre, (float)first / SC_BINS + map->length * 0.45f);

    /* A beak or an arm is thin, but must no more be crushed than the body. */
    for (int i = 0; i < count; i++) {
        int x = cells[i] % SC_BINS, y = cells[i] / SC_BINS;
        float part = value * (float)presence(map, kind, cells[i]) *
                     (kind == SC_THING_SUBJECT ? centrality(map, x) : 1);
        float lower = (float)(2 * x - first - last) / width;
        map->value[y][x] += part / area *
                            (!map->runs_down            ? 1
                             : kind == SC_THING_FACE    ? sc_weights.head
                             : kind == SC_THING_SUBJECT ? 1 - sc_weights.top * lower
                                                        : 1);
        /* Things are found with a margin, which may be blank. */
        part *= kind == SC_THING_LONE || x < first + 2 || x > last - 2 ? map->busy[x] : 1;
        map->stiffness[y][x] += own->stiffness * part * (0.6f / area + 0.4f / width / thickness[x]);
    }
    for (int x = first; x <= last && kind != SC_THING_PROTECTED; x++) {
        float pull = sc_weights.pull * value * thickness[x] / area;
        float aim =
            0.5f + 0.7f * (centre - 0.5f) + (((float)x + 0.5f) / SC_BINS - centre) / map->length;
        columns->pull[x] += pull;
        columns->aim[x] += (aim - columns->aim[x]) * pull / sc_maxf(columns->pull[x], 1e-9f);
        map->plain_kink[x] += x > first ? own->kink * value : 0;
    }
    for (int x = first + 1, before = 0; x <= last; x++) {
        before += (int)thickness[x - 1];
        map->severed[x][0] += value * (float)before / area;
        map->severed[x][1] += value * (1 - (float)before / area);
    }
    /* A cut shows in any one of several things. An edge just beside a thing looks cramped. */
    bool fits = (width - 1) / SC_BINS * (map->may_squeeze ? own->tightest : 1) <= map->length;
    float weight =
        own->value * sureness * (kind == SC_THING_TEXT ? share : share / (share + 0.15f));
    for (int x = sc_max(first - 2, 1); x <= sc_min(last + 3, SC_BINS - 1); x++) {
        int beside = sc_max(first - x, x - last - 1);
        bool is_top = map->runs_down && 4 * (x - first) < last - first;
        columns->cut[x] +=
            weight * (fits || is_top ? own->cut : own->forced_cut) *
            (beside >= 0 ? 0.3f - 0.1f * (float)beside
                         : 0.3f + 0.7f * sc_minf(thickness[x - 1], thickness[x]) / thickest);
    }
}

/* Returns the area that they cover. */
static int add_things(struct sc_cost_map *map, enum sc_thing_kind kind)
{
    struct thing things[CELLS / 4];
    uint16_t cells[CELLS];
    uint8_t unseen[CELLS];
    int count = 0, area = 0;
    float sum = 0;
    for (int cell = 0; cell < CELLS; cell++)
        unseen[cell] = (uint8_t)presence(map, kind, cell);
    for (int cell = 0; cell < CELLS; cell++)
        if (unseen[cell]) {
            things[count] = flood(cells, area, unseen, cell);
            area = things[count].end;
            if (kind == SC_THING_SUBJECT)
                things[count].size *=
                    centrality(map, cells[(things[count].first + area) / 2] % SC_BINS);
            sum += things[count].size * things[count].size;
            count++;
        }
    sum = sqrtf(sum);
    /* Windows and railings pass for a short text. */
    float sureness = sc_minf(sum / sqrtf(sc_weights.kinds[kind].small), 1);
    sureness *= kind == SC_THING_TEXT ? sureness : 1;
    for (const struct thing *thing = things; thing < things + count; thing++)
        add_thing(map, kind, cells + thing->first, thing->end - thing->first, thing->size / sum,
                  sureness * thing->certainty);
    return area;
}

/* The model misses parts of subjects, and whole ones, but seldom gives them nothing at all. */
static void add_doubtful(struct sc_cost_map *map, int subject_area)
{
    /* What it misses lies mostly beside what it finds. */
    float halo[SC_BINS] = {0}, near = 0;
    for (int pass = 0; pass < 2; pass++, near = 0)
        for (int i = 0; i < SC_BINS; i++) {
            int x = pass ? SC_BINS - 1 - i : i;
            float value = 0;
            for (int y = 0; y < SC_BINS; y++)
                value += map->value[y][x];
            near = near * sc_weights.halo_fade + value * (1 - sc_weights.halo_fade);
            halo[x] += sc_weights.halo * near;
        }
    int sum = 255 * (subject_area + CELLS / 100);
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++)
            sum += map->importance[y][x] < SC_SUBJECT_IMPORTANCE ? map->importance[y][x] : 0;
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            int importance = map->importance[y][x];
            float value =
                importance < SC_SUBJECT_IMPORTANCE
                    ? sc_weights.doubtful * centrality(map, x) * (float)importance / (float)sum
                    : 0;
            map->value[y][x] += value;
            /* A partial weight is meant. */
            map->stiffness[y][x] +=
                map->is_given || map->has_regions ? value * (float)importance / 64 : 0;
            map->doubt[y][x] = (value * sc_weights.doubt + halo[x] / SC_BINS) * map->busy[x];
        }
}

/* ---- Lines ---- */

static void add_lines(struct sc_cost_map *map, const struct sc_problem *problem)
{
    const struct sc_analysis *analysis = problem->frames[0];
    map->line_count = analysis->line_count;
    for (int i = 0; i < map->line_count; i++) {
        struct sc_line_ends *line = &map->lines[i];
        for (int end = 0; end < 2; end++) {
            const uint16_t *point = analysis->lines[i].ends[end];
            float x = line->x[end] = (float)point[problem->axis] / SC_LINE_UNIT,
                  y = (float)point[sc_other_axis(problem->axis)] / SC_LINE_UNIT;
            line->y[end] =
                problem->before
                    ? sc_clampf(sc_land_point(problem->before, y, x) / problem->before->length, 0,
                                1)
                    : y;
        }
        float left = sc_minf(line->x[0], line->x[1]), right = sc_maxf(line->x[0], line->x[1]),
              weight = sc_bend_weight(map, line);
        for (int x = (int)(left * SC_BINS) + 1; (float)x < right * SC_BINS; x++) {
            float at = (float)x / SC_BINS;
            map->columns.kink[x] += weight / 2 * (at - left) * (right - at) / (right - left);
        }
    }
}

void sc_make_cost_map(struct sc_cost_map *map, const struct sc_problem *problem)
{
    memset(map, 0, sizeof *map);
    map->length = (float)problem->carved / (float)problem->source_width;
    map->aspect = (float)problem->source_width / (float)problem->rows;
    map->may_squeeze = problem->candidates != SC_CANDIDATE_CROP;
    map->is_given = problem->frames[0]->is_given;
    map->has_regions = problem->frames[0]->has_regions;
    map->runs_down = problem->axis == SC_AXIS_HEIGHT;
    gather(map, problem);
    add_doubtful(map, add_things(map, SC_THING_SUBJECT));
    for (enum sc_thing_kind kind = SC_THING_SUBJECT + 1; kind < SC_THING_KINDS; kind++)
        add_things(map, kind);
    struct sc_columns *columns = &map->columns;
    for (int y = 0; y < SC_BINS; y++)
        for (int x = 0; x < SC_BINS; x++) {
            columns->value[x] += map->value[y][x];
            columns->stiffness[x] += map->stiffness[y][x];
            columns->doubt[x] += map->doubt[y][x];
            columns->detail[x] += map->detail[y][x];
        }
    for (int x = 1; x < SC_BINS; x++)
        columns->kink[x] = map->plain_kink[x] +=
            sc_weights.kink / sc_weights.crush * SC_BINS *
            sc_minf(columns->detail[x - 1], columns->detail[x]);
    for (int x = 0; x < SC_BINS && problem->candidates & SC_CANDIDATE_CROP; x++)
        columns->scene[x] =
            sc_weights.scene * sc_minf(8 * columns->detail[x] / sc_weights.crush, 1.0f / SC_BINS);
    add_lines(map, problem);
}
