/* The face detector on a real face and on faceless pictures, and its kernel against plain C. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/analyse/faces.h"
#include "cpu/kernels.h"
#include "support.h"

static sc_cascade_match *face_kernel(enum sc_simd level)
{
    struct sc_kernels kernels;
    sc_kernels_init(&kernels, level);
    return kernels.analysis.match_cascade;
}

#define PORTRAIT_PATH "tests/data/astronaut.pgm"
#define PORTRAIT_HEADER "P5\n96 96\n255\n"
#define PORTRAIT_SIDE 96
static const struct sc_face face_in_portrait = {.x = 24, .y = 23, .size = 48};

struct found {
    int count;
    struct sc_face faces[SC_MAX_FACES];
};

static int read_portrait(void **state)
{
    static uint8_t portrait[PORTRAIT_SIDE * PORTRAIT_SIDE];
    FILE *file = fopen(PORTRAIT_PATH, "rb");
    if (!file) {
        perror(PORTRAIT_PATH);
        return -1;
    }
    bool whole = !fseek(file, sizeof PORTRAIT_HEADER - 1, SEEK_SET) &&
                 fread(portrait, sizeof portrait, 1, file) == 1;
    fclose(file);
    *state = portrait;
    return whole ? 0 : -1;
}

/* Without padding, so that AddressSanitizer sees any read beyond it. Free its data. */
static struct sc_plane make_plane(uint64_t seed, int width, int height, enum pattern pattern)
{
    sc_picture *picture = make_picture(&seed, grey_shape(width, height), pattern);
    struct sc_plane padded = sc_picture_plane(picture, 0), plane = padded;
    plane.stride = width;
    plane.data = malloc((size_t)width * height);
    if (!plane.data)
        abort();
    for (int y = 0; y < height; y++)
        memcpy(sc_plane_row(&plane, y), sc_plane_row(&padded, y), width);
    sc_picture_free(picture);
    return plane;
}

/* Draws the portrait, box-filtered, so that its face covers `face`. */
static void draw_face(const struct sc_plane *plane, const uint8_t *portrait, struct sc_face face)
{
    enum { TAPS = 4 };
    int side = PORTRAIT_SIDE * face.size / face_in_portrait.size;
    int left = face.x - face_in_portrait.x * side / PORTRAIT_SIDE;
    int top = face.y - face_in_portrait.y * side / PORTRAIT_SIDE;
    for (int y = sc_max(-top, 0); y < sc_min(side, plane->height - top); y++)
        for (int x = sc_max(-left, 0); x < sc_min(side, plane->width - left); x++) {
            int sum = 0;
            for (int tap = 0; tap < TAPS * TAPS; tap++) {
                int row = (y * TAPS + tap / TAPS) * PORTRAIT_SIDE / (side * TAPS);
                int column = (x * TAPS + tap % TAPS) * PORTRAIT_SIDE / (side * TAPS);
                sum += portrait[row * PORTRAIT_SIDE + column];
            }
            sc_plane_row(plane, top + y)[left + x] = sum / (TAPS * TAPS);
        }
}

/* Fails unless every level, on threads too, gives the same faces, inside the picture. */
static struct found find_at_every_level(const struct sc_plane *plane)
{
    struct sc_buffer scratch = {0};
    struct found plain = {0};
    plain.count = sc_find_faces(plain.faces, plane,
                                (struct sc_face_means){sc_cascade_match_c, &scratch, NULL, 1});
    struct sc_thread_pool *pool = sc_thread_pool_create(3);
    assert_in_range(plain.count, 0, SC_MAX_FACES);
    FOR_EACH_SIMD_LEVEL (level) {
        memset(scratch.data, 0xa5, scratch.size);
        struct found fast = {0};
        struct sc_face_means means = {face_kernel(level), &scratch, pool, 3};
        fast.count = sc_find_faces(fast.faces, plane, means);
        assert_memory_equal(&fast, &plain, sizeof plain);
    }
    sc_thread_pool_destroy(pool);
    sc_buffer_free(&scratch);
    for (int i = 0; i < plain.count; i++) {
        assert_in_range(plain.faces[i].x, 0, plane->width - plain.faces[i].size);
        assert_in_range(plain.faces[i].y, 0, plane->height - plain.faces[i].size);
    }
    return plain;
}

static void finds_a_face_at_any_size(void **state)
{
    static const struct sc_face faces[] = {
        {100, 50, 26}, {0, 0, 33},     {357, 181, 40}, {201, 90, 57},
        {30, 120, 80}, {160, 40, 130}, {90, 3, 215},
    };
    for (size_t i = 0; i < sizeof faces / sizeof *faces; i++) {
        struct sc_face drawn = faces[i];
        struct sc_plane plane = make_plane(i, 397, 221, PATTERN_SCENE);
        draw_face(&plane, *state, drawn);
        struct found found = find_at_every_level(&plane);
        assert_int_equal(found.count, 1);
        assert_in_range(abs(found.faces[0].x - drawn.x), 0, drawn.size / 6);
        assert_in_range(abs(found.faces[0].y - drawn.y), 0, drawn.size / 6);
        assert_in_range(abs(found.faces[0].size - drawn.size), 0, drawn.size / 5);
        free(plane.data);
    }
}

static void stops_at_the_most_faces(void **state)
{
    enum { PITCH = 50, ACROSS = 10 };
    struct sc_plane plane = make_plane(1, ACROSS * PITCH, ACROSS * PITCH, PATTERN_FLAT);
    for (int i = 0; i < ACROSS * ACROSS; i++)
        draw_face(&plane, *state,
                  (struct sc_face){i % ACROSS * PITCH + 10, i / ACROSS * PITCH + 10, 30});
    assert_int_equal(find_at_every_level(&plane).count, SC_MAX_FACES);
    free(plane.data);
}

static void finds_nothing_in_patterns(void **state)
{
    (void)state;
    static const int sizes[][2] = {{1, 1},   {4, 4},    {18, 19},  {23, 60},   {24, 24},  {25, 35},
                                   {47, 49}, {1024, 4}, {4, 1024}, {1024, 25}, {241, 137}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (enum pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
            struct sc_plane plane = make_plane(i, sizes[i][0], sizes[i][1], pattern);
            assert_int_equal(find_at_every_level(&plane).count, 0);
            free(plane.data);
        }
}

#define TABLE_SIDE 64
typedef uint16_t sum_table[TABLE_SIDE + 1][TABLE_SIDE + 1];

static void sum_pattern(sum_table sums, uint64_t seed, bool mirror)
{
    struct sc_plane plane = make_plane(seed, TABLE_SIDE, TABLE_SIDE, seed % PATTERN_COUNT);
    memset(sums, 0, sizeof(sum_table));
    for (int y = 0; y < TABLE_SIDE; y++)
        for (int x = 0, sum = 0; x < TABLE_SIDE; x++) {
            sum += sc_plane_row(&plane, y)[mirror ? TABLE_SIDE - 1 - x : x] - SC_CASCADE_MID_GREY;
            sums[y + 1][x + 1] = (uint16_t)(sums[y][x + 1] + sum);
        }
    free(plane.data);
}

/* Hardly a window passes a whole cascade, so the tests below try its stages one at a time. */
static struct sc_cascade one_stage(const struct sc_cascade *whole, int stage)
{
    struct sc_cascade part = *whole;
    while (stage--)
        part.features += part.stages++->feature_count;
    part.stage_count = 1;
    return part;
}

static void the_mirrored_profile_sees_the_mirror_image(void **state)
{
    (void)state;
    int passes = 0;
    for (uint64_t seed = 0; seed < 2 * (uint64_t)PATTERN_COUNT; seed++) {
        sum_table sums, mirror;
        sum_pattern(sums, seed, false);
        sum_pattern(mirror, seed, true);
        for (int stage = 0; stage < sc_cascade_profile.stage_count; stage++) {
            struct sc_cascade one = one_stage(&sc_cascade_profile, stage);
            struct sc_cascade other = one_stage(&sc_cascade_profile_mirrored, stage);
            for (int x = 0, last = TABLE_SIDE - one.width; x <= last; x++) {
                unsigned passed = sc_cascade_match_c(&one, &sums[stage][x], TABLE_SIDE + 1, 1);
                assert_int_equal(
                    sc_cascade_match_c(&other, &mirror[stage][last - x], TABLE_SIDE + 1, 1),
                    passed);
                passes += passed;
            }
        }
    }
    assert_true(passes > 100);
}

static void check_every_stage(sc_cascade_match *match)
{
    const struct sc_cascade *cascades[] = {&sc_cascade_frontal, &sc_cascade_frontal_strict,
                                           &sc_cascade_profile, &sc_cascade_profile_mirrored, NULL};
    int passes = 0;
    for (uint64_t seed = 0; seed < 8 * (uint64_t)PATTERN_COUNT; seed++) {
        sum_table sums;
        sum_pattern(sums, seed, false);
        for (const struct sc_cascade **whole = cascades; *whole; whole++)
            for (int stage = 0; stage < (*whole)->stage_count; stage++) {
                struct sc_cascade part = one_stage(*whole, stage);
                for (int count = 1; count <= SC_CASCADE_BATCH; count++) {
                    unsigned passed = sc_cascade_match_c(&part, sums[count], TABLE_SIDE + 1, count);
                    assert_int_equal(match(&part, sums[count], TABLE_SIDE + 1, count), passed);
                    passes += __builtin_popcount(passed);
                }
            }
    }
    assert_true(passes > 1000);
}

static void every_stage_matches_plain_c(void **state)
{
    (void)state;
    sc_cascade_match *checked = sc_cascade_match_c;
    FOR_EACH_SIMD_LEVEL (level)
        if (face_kernel(level) != checked) {
            checked = face_kernel(level);
            check_every_stage(checked);
        }
    if (checked == sc_cascade_match_c)
        skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_a_face_at_any_size),
        cmocka_unit_test(stops_at_the_most_faces),
        cmocka_unit_test(finds_nothing_in_patterns),
        cmocka_unit_test(the_mirrored_profile_sees_the_mirror_image),
        cmocka_unit_test(every_stage_matches_plain_c),
    };
    return cmocka_run_group_tests(tests, read_portrait, NULL);
}
