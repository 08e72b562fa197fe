/* A sparse scan of a pyramid of the picture proposes candidates, and a close look at each decides:
 * a face passes in many neighbouring windows and sizes, an accident in few. */
#include "core/analyse/faces.h"

#include <stdlib.h>
#include <string.h>

/* Positions and steps in the picture are in 1/ONE of a pixel. */
#define ONE 256
#define SMALLEST_FACE 24
#define MAX_OCTAVES 16
/* Bounds the time that a picture made of face-like texture can take. */
#define MAX_CANDIDATES 512
/* The largest level is a third of the work, and a smaller share is done before a thread starts. */
#define MAX_SHARES 3
#define PIXELS_PER_SHARE (1 << 14)

/* The scan tries every column, because a batch of windows is a run of them. */
#define ROW_STEP 3
/* Windows reach this many samples past the edges, to fit a face that touches one. */
#define OVERHANG 3
#define LEVELS_PER_OCTAVE 4
static const int level_steps[LEVELS_PER_OCTAVE] = {256, 304, 362, 431};

/* A close look tries up to SC_CASCADE_BATCH windows each way, at this many sizes. */
#define LOOK_SIZES 4

struct pose {
    const struct sc_cascade *proposer, *judge;
    int face_size;              /* in the proposer's window, where the face is centred */
    int look_sizes[LOOK_SIZES]; /* of the face, as the judge is shown it */
    int look_span;              /* windows each way */
    int least_votes;
};

/* The strict cascade is rarely wrong, but it needs a face of some 60 pixels: it can only judge. */
static const struct pose poses[] = {
    {&sc_cascade_frontal, &sc_cascade_frontal_strict, 24, {53, 61, 70, 80}, 16, 7},
    {&sc_cascade_profile, &sc_cascade_profile, 26, {22, 25, 28, 31}, 8, 10},
    {&sc_cascade_profile_mirrored, &sc_cascade_profile_mirrored, 26, {22, 25, 28, 31}, 8, 10},
};
#define POSE_COUNT ((int)(sizeof poses / sizeof *poses))

/* A face by its centre. */
struct square {
    int x, y, size;
};

struct candidate {
    const struct pose *pose;
    struct square mean; /* of the windows that proposed it */
    int proposals;
    int votes;
};

/* Evenly spaced samples of a plane. The origin is the top left corner of the first. */
struct grid {
    int x, y, step;
    int width, height;
};

/* One size of the picture in the pyramid, and a bit for each of its windows that passed. */
struct level {
    int octave;
    struct grid grid;
    uint16_t *passed; /* for each pose, row and batch */
};

/* One thread's memory. */
struct table {
    uint16_t *sums; /* the summed-area table of the grid sampled last */
    ptrdiff_t stride;
    uint16_t *blended_row;
    int32_t *columns;
};

struct search {
    sc_cascade_match *match;
    struct sc_plane octaves[MAX_OCTAVES];
    struct level levels[MAX_OCTAVES * LEVELS_PER_OCTAVE];
    struct table tables[MAX_SHARES];
    struct candidate *candidates;
    int level_count, candidate_count;
};

/* Where a sample lies between the centres of `length` pixels, whose ends repeat outwards. */
static int sample_position(int origin, int step, int index, int length)
{
    return sc_clamp(origin + index * step + (step - ONE) / 2, 0, (length - 1) * ONE);
}

static void blend_rows(uint16_t *restrict blended, const struct sc_plane *plane, int position,
                       int first, int last)
{
    const uint8_t *upper = sc_plane_row(plane, position / ONE);
    const uint8_t *lower = sc_plane_row(plane, sc_min(position / ONE + 1, plane->height - 1));
    uint16_t share = position % ONE;
    for (int x = first; x <= last; x++)
        blended[x] = upper[x] * (ONE - share) + lower[x] * share;
}

/* Samples bilinearly, which is good for steps of up to two pixels, straight into the table. */
static void sum_grid(struct table *table, const struct sc_plane *plane, struct grid grid)
{
    int32_t *columns = table->columns;
    for (int x = 0; x < grid.width; x++)
        columns[x] = sample_position(grid.x, grid.step, x, plane->width);
    int first = sample_position(grid.x, grid.step, 0, plane->width) / ONE;
    int last = sample_position(grid.x, grid.step, grid.width - 1, plane->width) / ONE + 1;
    uint16_t *blended = table->blended_row;
    blended[plane->width] = 0; /* read with a share of nothing */

    ptrdiff_t stride = table->stride = grid.width + 1;
    uint16_t *row = table->sums;
    memset(row, 0, stride * sizeof *row);
    for (int y = 0; y < grid.height; y++) {
        blend_rows(blended, plane, sample_position(grid.y, grid.step, y, plane->height), first,
                   sc_min(last, plane->width - 1));
        const uint16_t *above = row;
        row += stride;
        unsigned sum = row[0] = 0;
        for (int x = 0; x < grid.width; x++) {
            const uint16_t *pair = blended + (unsigned)columns[x] / ONE;
            int share = (unsigned)columns[x] % ONE;
            unsigned scaled = pair[0] * ONE + (pair[1] - pair[0]) * share;
            sum += (scaled + ONE * ONE / 2) / (ONE * ONE) - SC_CASCADE_MID_GREY;
            row[x + 1] = (uint16_t)(above[x + 1] + sum);
        }
    }
    /* The last batch reads past the table. */
    memset(row + stride, 0, SC_CASCADE_BATCH * sizeof *row);
}

static struct sc_plane halve(const struct sc_plane *plane, uint8_t *memory)
{
    int width = plane->width / 2, height = plane->height / 2;
    struct sc_plane half = {
        .data = memory, .stride = width, .width = width, .height = height, .pixel_size = 1};
    for (int y = 0; y < height; y++) {
        const uint8_t *upper = sc_plane_row(plane, 2 * y), *lower = upper + plane->stride;
        uint8_t *restrict row = sc_plane_row(&half, y);
        for (int x = 0; x < width; x++)
            row[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4;
    }
    return half;
}

static int distance(struct square a, struct square b)
{
    return sc_max(abs(a.x - b.x), abs(a.y - b.y));
}

static bool same_face(struct square a, struct square b)
{
    int smaller = sc_min(a.size, b.size), larger = sc_max(a.size, b.size);
    return 4 * distance(a, b) <= smaller && 2 * larger <= 3 * smaller;
}

static void propose(struct search *search, const struct pose *pose, struct square face)
{
    for (int i = 0; i < search->candidate_count; i++) {
        struct candidate *known = &search->candidates[i];
        if (known->pose == pose && same_face(known->mean, face)) {
            known->proposals++;
            known->mean.x += (face.x - known->mean.x) / known->proposals;
            known->mean.y += (face.y - known->mean.y) / known->proposals;
            known->mean.size += (face.size - known->mean.size) / known->proposals;
            return;
        }
    }
    if (search->candidate_count < MAX_CANDIDATES)
        search->candidates[search->candidate_count++] =
            (struct candidate){.pose = pose, .mean = face, .proposals = 1};
}

static int batches_across(struct grid grid)
{
    return sc_div_up(grid.width, SC_CASCADE_BATCH);
}

static int batches_in(struct grid grid)
{
    return batches_across(grid) * sc_div_up(grid.height, ROW_STEP);
}

static void scan_level(void *argument, int index, int share)
{
    struct search *search = argument;
    struct table *table = &search->tables[share];
    const struct level *level = &search->levels[index];
    struct grid grid = level->grid;
    sum_grid(table, &search->octaves[level->octave], grid);
    memset(level->passed, 0, (size_t)batches_in(grid) * POSE_COUNT * sizeof *level->passed);
    for (int i = 0; i < POSE_COUNT; i++) {
        const struct sc_cascade *cascade = poses[i].proposer;
        int columns = grid.width - cascade->width + 1, rows = grid.height - cascade->height + 1;
        uint16_t *passed = level->passed + i * batches_in(grid);
        for (int y = 0; y < rows; y += ROW_STEP, passed += batches_across(grid))
            for (int x = 0; x < columns; x += SC_CASCADE_BATCH)
                passed[x / SC_CASCADE_BATCH] =
                    (uint16_t)search->match(cascade, table->sums + y * table->stride + x,
                                            table->stride, sc_min(columns - x, SC_CASCADE_BATCH));
    }
}

/* Candidates depend on the order of their proposals, so this is not shared between threads. */
static void propose_level(struct search *search, const struct level *level)
{
    const uint16_t *passed = level->passed;
    int step = level->grid.step << level->octave, across = batches_across(level->grid);
    for (const struct pose *pose = poses; pose < poses + POSE_COUNT; pose++)
        for (int batch = 0, count = batches_in(level->grid); batch < count; batch++)
            for (unsigned bits = *passed++; bits; bits &= bits - 1) {
                int x = batch % across * SC_CASCADE_BATCH + __builtin_ctz(bits);
                int y = batch / across * ROW_STEP;
                propose(search, pose,
                        (struct square){(x + pose->proposer->width / 2 - OVERHANG) * step,
                                        (y + pose->proposer->height / 2 - OVERHANG) * step,
                                        pose->face_size * step});
            }
}

/* Returns how many batches the levels have together. */
static size_t list_levels(struct search *search, int width, int height)
{
    size_t batches = 0;
    for (int i = 0;; i++) {
        int octave = i / LEVELS_PER_OCTAVE, step = level_steps[i % LEVELS_PER_OCTAVE];
        struct grid grid = {.x = -OVERHANG * step,
                            .y = -OVERHANG * step,
                            .step = step,
                            .width = (width >> octave) * ONE / step + 2 * OVERHANG,
                            .height = (height >> octave) * ONE / step + 2 * OVERHANG};
        if (sc_min(grid.width, grid.height) < SMALLEST_FACE)
            return batches;
        search->levels[search->level_count++] = (struct level){octave, grid, NULL};
        batches += (size_t)batches_in(grid) * POSE_COUNT;
    }
}

/* How many windows the judge passes around a face that is enlarged or shrunk to `size` pixels. */
static int votes_at_size(const struct search *search, struct table *table, const struct pose *pose,
                         struct square face, int size)
{
    int octave = 0;
    while ((face.size >> octave) / size > 2 * ONE)
        octave++;
    struct grid grid = {.step = (face.size >> octave) / size,
                        .width = pose->judge->width + pose->look_span - 1,
                        .height = pose->judge->height + pose->look_span - 1};
    grid.x = (face.x >> octave) - grid.width * grid.step / 2;
    grid.y = (face.y >> octave) - grid.height * grid.step / 2;
    sum_grid(table, &search->octaves[octave], grid);
    int votes = 0;
    for (int y = 0; y < pose->look_span; y++)
        votes += __builtin_popcount(search->match(pose->judge, table->sums + y * table->stride,
                                                  table->stride, pose->look_span));
    return votes;
}

static void count_votes(void *argument, int index, int share)
{
    struct search *search = argument;
    struct candidate *candidate = &search->candidates[index];
    for (int look = 0; look < LOOK_SIZES; look++)
        candidate->votes += votes_at_size(search, &search->tables[share], candidate->pose,
                                          candidate->mean, candidate->pose->look_sizes[look]);
}

static void keep_convincing(struct search *search)
{
    int kept = 0;
    for (int i = 0; i < search->candidate_count; i++)
        if (search->candidates[i].votes >= search->candidates[i].pose->least_votes)
            search->candidates[kept++] = search->candidates[i];
    search->candidate_count = kept;
}

/* Removes the candidate with the most votes. */
static struct candidate take_surest(struct search *search)
{
    struct candidate *surest = search->candidates;
    for (int i = 1; i < search->candidate_count; i++)
        if (search->candidates[i].votes > surest->votes)
            surest = &search->candidates[i];
    struct candidate taken = *surest;
    *surest = search->candidates[--search->candidate_count];
    return taken;
}

static bool overlaps_any(struct square face, const struct square *others, int count)
{
    for (int i = 0; i < count; i++)
        if (2 * distance(face, others[i]) < sc_max(face.size, others[i].size))
            return true;
    return false;
}

static struct sc_face in_pixels(struct square face, const struct sc_plane *grey)
{
    int size = sc_min((face.size + ONE / 2) / ONE, sc_min(grey->width, grey->height));
    return (struct sc_face){
        .x = sc_clamp((face.x - face.size / 2 + ONE / 2) / ONE, 0, grey->width - size),
        .y = sc_clamp((face.y - face.size / 2 + ONE / 2) / ONE, 0, grey->height - size),
        .size = size,
    };
}

/* Divides `scratch` among the search's arrays. Returns room for the smaller octaves, or NULL. */
static uint8_t *lay_out(struct search *search, const struct sc_plane *grey, int shares,
                        struct sc_buffer *scratch)
{
    int look_side = sc_cascade_frontal_strict.width + SC_CASCADE_BATCH; /* the largest judge */
    size_t columns = sc_max(grey->width + 2 * OVERHANG, look_side) + 1;
    size_t sums = columns * (sc_max(grey->height + 2 * OVERHANG, look_side) + 1) + SC_CASCADE_BATCH;
    size_t table_size =
        sc_round_up(columns * sizeof(int32_t) + (columns + sums) * sizeof(uint16_t), SC_ALIGN);
    size_t size = MAX_CANDIDATES * sizeof *search->candidates + shares * table_size +
                  list_levels(search, grey->width, grey->height) * sizeof(uint16_t) +
                  (size_t)grey->width * grey->height / 3;
    if (!(search->candidates = sc_buffer_reserve(scratch, size)))
        return NULL;
    uint8_t *next = (uint8_t *)(search->candidates + MAX_CANDIDATES);
    for (struct table *table = search->tables; table < search->tables + shares; table++) {
        table->columns = (int32_t *)next;
        table->blended_row = (uint16_t *)(table->columns + columns);
        table->sums = table->blended_row + columns;
        next += table_size;
    }
    for (int i = 0; i < search->level_count; i++) {
        search->levels[i].passed = (uint16_t *)next;
        next += (size_t)batches_in(search->levels[i].grid) * POSE_COUNT * sizeof(uint16_t);
    }
    return next;
}

int sc_find_faces(struct sc_face faces[SC_MAX_FACES], const struct sc_plane *grey,
                  struct sc_face_means means)
{
    struct search search = {.match = means.match, .octaves = {*grey}};
    int shares = sc_clamp(sc_min(means.shares, grey->width * grey->height / PIXELS_PER_SHARE), 1,
                          MAX_SHARES);
    uint8_t *spare = lay_out(&search, grey, shares, means.scratch);
    if (!spare)
        return SC_ENOMEM;

    for (int i = 1; i * LEVELS_PER_OCTAVE < search.level_count; i++) {
        search.octaves[i] = halve(&search.octaves[i - 1], spare);
        spare += search.octaves[i].stride * search.octaves[i].height;
    }
    sc_parallel_for(means.pool, search.level_count, shares, scan_level, &search);
    for (int i = 0; i < search.level_count; i++)
        propose_level(&search, &search.levels[i]);
    sc_parallel_for(means.pool, search.candidate_count, shares, count_votes, &search);
    keep_convincing(&search);

    struct square found[SC_MAX_FACES];
    int count = 0;
    while (search.candidate_count && count < SC_MAX_FACES) {
        struct candidate candidate = take_surest(&search);
        if (overlaps_any(candidate.mean, found, count))
            continue;
        found[count] = candidate.mean;
        faces[count++] = in_pixels(candidate.mean, grey);
    }
    return count;
}
