/* Slides cascades over a pyramid of the picture. A face passes in many neighbouring windows and an
 * accident in few, so each window that passes is a vote for a candidate. */
#include "core/faces.h"

#include <stdlib.h>
#include <string.h>

#include "core/cascade.h"

/* Positions and steps in the picture are in 1/ONE of a pixel. */
#define ONE 256
#define SMALLEST_FACE 24
#define MOST_CANDIDATES 1024
/* Rows in between are tried only beside a window that passed. */
#define ROW_STEP 3

#define LEVELS_PER_OCTAVE 5
static const int level_steps[LEVELS_PER_OCTAVE] = {256, 294, 338, 388, 446};

/* The square around a candidate that the strict cascade sees, in pixels. */
#define PATCH_SIDE 80

enum pose { POSE_FRONTAL, POSE_PROFILE, POSE_PROFILE_MIRRORED, POSE_COUNT };

/* A face by its centre. */
struct square {
    int x, y, size;
};

/* Each pose's cascade, and where the face lies in its window. */
static const struct {
    const struct sc_cascade *cascade;
    struct square face;
} poses[POSE_COUNT] = {
    [POSE_FRONTAL] = {&sc_cascade_frontal, {12, 12, 24}},
    [POSE_PROFILE] = {&sc_cascade_profile, {10, 17, 26}},
    [POSE_PROFILE_MIRRORED] = {&sc_cascade_profile_mirrored, {10, 17, 26}},
};

struct candidate {
    struct square mean;
    int64_t total_x, total_y, total_size;
    int votes;
    int pose_votes[POSE_COUNT];
};

/* Evenly spaced samples of a plane. The origin is the top left corner of the first. */
struct grid {
    int x, y, step;
    int width, height;
};

struct search {
    sc_cascade_match *match;
    uint16_t *sums; /* the summed-area table of the grid sampled last */
    ptrdiff_t stride;
    uint16_t *blended_row;
    int32_t *columns;
    struct candidate *candidates;
    int candidate_count;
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
static void sum_grid(struct search *search, const struct sc_plane *plane, struct grid grid)
{
    int32_t *columns = search->columns;
    for (int x = 0; x < grid.width; x++)
        columns[x] = sample_position(grid.x, grid.step, x, plane->width);
    int first = sample_position(grid.x, grid.step, 0, plane->width) / ONE;
    int last = sample_position(grid.x, grid.step, grid.width - 1, plane->width) / ONE + 1;
    uint16_t *blended = search->blended_row;
    blended[plane->width] = 0; /* read with a share of nothing */

    ptrdiff_t stride = search->stride = grid.width + 1;
    uint16_t *row = search->sums;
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

static void vote(struct search *search, enum pose pose, struct square face)
{
    struct candidate *candidate = search->candidates, *end = candidate + search->candidate_count;
    while (candidate < end && !same_face(candidate->mean, face))
        candidate++;
    if (candidate == end) {
        if (search->candidate_count == MOST_CANDIDATES)
            return;
        search->candidate_count++;
        *candidate = (struct candidate){0};
    }
    candidate->pose_votes[pose]++;
    candidate->votes++;
    candidate->mean.x = (candidate->total_x += face.x) / candidate->votes;
    candidate->mean.y = (candidate->total_y += face.y) / candidate->votes;
    candidate->mean.size = (candidate->total_size += face.size) / candidate->votes;
}

static unsigned match_batch(const struct search *search, const struct sc_cascade *cascade, int x,
                            int y)
{
    int count = sc_min((int)search->stride - cascade->width - x, SC_CASCADE_BATCH);
    return search->match(cascade, search->sums + y * search->stride + x, search->stride, count);
}

/* Returns whether any window passed. `step` is the size of a sample in the whole picture. */
static bool vote_on_batch(struct search *search, enum pose pose, int x, int y, int step)
{
    struct square face = poses[pose].face;
    unsigned passed = match_batch(search, poses[pose].cascade, x, y);
    for (unsigned rest = passed; rest; rest &= rest - 1)
        vote(search, pose,
             (struct square){(x + __builtin_ctz(rest) + face.x) * step, (y + face.y) * step,
                             face.size * step});
    return passed;
}

static void scan_level(struct search *search, struct grid grid, int step)
{
    for (enum pose pose = 0; pose < POSE_COUNT; pose++) {
        const struct sc_cascade *cascade = poses[pose].cascade;
        int last_x = grid.width - cascade->width, last_y = grid.height - cascade->height;
        for (int y = 0; y <= last_y; y += ROW_STEP)
            for (int x = 0; x <= last_x; x += SC_CASCADE_BATCH) {
                if (!vote_on_batch(search, pose, x, y, step))
                    continue;
                if (y > 0)
                    vote_on_batch(search, pose, x, y - 1, step);
                if (y < last_y)
                    vote_on_batch(search, pose, x, y + 1, step);
            }
    }
}

static void scan_octave(struct search *search, const struct sc_plane *plane, int octave)
{
    for (int level = 0; level < LEVELS_PER_OCTAVE; level++) {
        int step = level_steps[level];
        struct grid grid = {
            .step = step, .width = plane->width * ONE / step, .height = plane->height * ONE / step};
        if (sc_min(grid.width, grid.height) < SMALLEST_FACE)
            return;
        sum_grid(search, plane, grid);
        scan_level(search, grid, step << octave);
    }
}

/* Votes of the strict cascade around a face, enlarged or shrunk to `size` pixels. */
static int strict_votes(struct search *search, const struct sc_plane *octaves, struct square face,
                        int size)
{
    int octave = 0;
    while ((face.size >> octave) / size > 2 * ONE)
        octave++;
    const struct sc_cascade *cascade = &sc_cascade_frontal_strict;
    int side = cascade->width + SC_CASCADE_BATCH - 1;
    int step = (face.size >> octave) / size;
    struct grid grid = {(face.x >> octave) - side * step / 2, (face.y >> octave) - side * step / 2,
                        step, side, side};
    sum_grid(search, &octaves[octave], grid);
    int votes = 0;
    for (int y = 0; y + cascade->height <= side; y++)
        votes += __builtin_popcount(match_batch(search, cascade, 0, y));
    return votes;
}

static bool is_face(struct search *search, const struct sc_plane *octaves,
                    const struct candidate *candidate)
{
    return candidate->votes >= 20 ||
           (candidate->votes >= 4 && strict_votes(search, octaves, candidate->mean, 60) >= 3);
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

static sc_cascade_match *match_for(enum sc_simd level)
{
#ifdef __x86_64__
    if (level == SC_SIMD_AVX2 || level == SC_SIMD_AVX512)
        return sc_cascade_match_avx2;
#else
    (void)level;
#endif
    return sc_cascade_match_c;
}

/* Divides `scratch` among the search's arrays. Returns room for the smaller octaves, or NULL. */
static uint8_t *lay_out(struct search *search, const struct sc_plane *grey,
                        struct sc_buffer *scratch)
{
    size_t columns = sc_max(grey->width, PATCH_SIDE) + 1;
    size_t sums = columns * (sc_max(grey->height, PATCH_SIDE) + 1) + SC_CASCADE_BATCH;
    size_t size = MOST_CANDIDATES * sizeof *search->candidates +
                  columns * (sizeof *search->columns + sizeof *search->blended_row) +
                  sums * sizeof *search->sums + (size_t)grey->width * grey->height / 3;
    if (!(search->candidates = sc_buffer_reserve(scratch, size)))
        return NULL;
    search->columns = (int32_t *)(search->candidates + MOST_CANDIDATES);
    search->blended_row = (uint16_t *)(search->columns + columns);
    search->sums = search->blended_row + columns;
    return (uint8_t *)(search->sums + sums);
}

int sc_find_faces(struct sc_face faces[SC_MOST_FACES], const struct sc_plane *grey,
                  enum sc_simd level, struct sc_buffer *scratch)
{
    struct search search = {.match = match_for(level)};
    uint8_t *spare = lay_out(&search, grey, scratch);
    if (!spare)
        return SC_ENOMEM;

    struct sc_plane octaves[16] = {*grey};
    for (int i = 0; sc_min(octaves[i].width, octaves[i].height) >= SMALLEST_FACE; i++) {
        scan_octave(&search, &octaves[i], i);
        octaves[i + 1] = halve(&octaves[i], spare);
        spare += octaves[i + 1].stride * octaves[i + 1].height;
    }

    struct square found[SC_MOST_FACES];
    int count = 0;
    while (search.candidate_count && count < SC_MOST_FACES) {
        struct candidate candidate = take_surest(&search);
        if (overlaps_any(candidate.mean, found, count) || !is_face(&search, octaves, &candidate))
            continue;
        found[count] = candidate.mean;
        faces[count++] = in_pixels(candidate.mean, grey);
    }
    return count;
}
