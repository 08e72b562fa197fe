/* The incremental search against full recomputation, seam by seam. */
#include <stdlib.h>

#include "cpu/search.h"
#include "reference.h"
#include "support.h"

static void assert_seam(const struct sc_piece *seam, const int *expected, int height, int number)
{
    for (int b = 0; b < sc_band_count(height); b++) {
        struct sc_piece piece = seam[b];
        for (int row = sc_band_rows(height, b) - 1; row >= 0; row--, sc_piece_climb(&piece)) {
            int y = b * SC_BAND_ROWS + row;
            if (piece.column != expected[y])
                fail_msg("seam %d, row %d: column %d, not %d", number, y, piece.column,
                         expected[y]);
        }
    }
}

/* The first plane is the luma and the second the weights. Returns whether the search had to go on
 * in 32 bits. */
static bool check_search(const sc_picture *picture, struct sc_seam_rules rules, int seams)
{
    int width = picture->width, height = picture->height;
    int *expected = calloc((size_t)seams * height + 1, sizeof *expected);
    struct sc_piece *seam = malloc(sc_order_size(height, 1));
    sc_picture *copy = blank_picture(*picture);
    sc_picture_copy(copy, picture);
    assert_int_equal(sc_reference_carve(sc_picture_plane(copy, 0), sc_picture_plane(copy, 1), rules,
                                        seams, expected),
                     SC_OK);

    struct sc_search search = {0};
    FOR_EACH_SIMD_LEVEL (level) {
        struct sc_kernels kernels;
        sc_kernels_init(&kernels, level);
        assert_int_equal(sc_search_begin(&search, &kernels, width, height, rules), SC_OK);
        for (int y = 0; y < height; y++) {
            kernels.top_bits(sc_plane_row(&search.luma, y), picture, SC_REDUCE_LUMA, y);
            if (rules.weighted)
                kernels.top_bits(sc_plane_row(&search.weights, y), picture, 1, y);
        }
        for (int i = 0; i < seams; i++) {
            bool has_way = expected[(size_t)i * height] >= 0;
            assert_int_equal(sc_search_take_seam(&search, seam), has_way);
            if (!has_way)
                break;
            assert_seam(seam, expected + (size_t)i * height, height, i);
        }
    }
    sc_search_free(&search);
    sc_picture_free(copy);
    free(seam);
    free(expected);
    return search.cost_size == sizeof(int32_t);
}

static struct sc_seam_rules plain(enum sc_energy energy)
{
    return (struct sc_seam_rules){.energy = energy};
}

static struct sc_seam_rules random_weighted(uint64_t *seed)
{
    struct sc_seam_rules rules = {.weighted = true};
    rules.energy = random_below(seed, 2) ? SC_ENERGY_FORWARD : SC_ENERGY_GRADIENT;
    rules.step_penalty = random_below(seed, 1 << random_below(seed, 9));
    rules.crowding = random_below(seed, 2) ? random_below(seed, 100) : 0;
    return rules;
}

static int check_pattern(uint64_t *seed, int width, int height, enum pattern pattern, int seams)
{
    sc_picture *picture = make_planes(seed, width, height, pattern);
    int widened = check_search(picture, plain(SC_ENERGY_FORWARD), seams) +
                  check_search(picture, plain(SC_ENERGY_GRADIENT), seams);
    check_search(picture, random_weighted(seed), seams);
    sc_picture_free(picture);
    return widened;
}

static void every_width_down_to_one_column(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int width = 1; width <= 130; width++)
        for (enum pattern pattern = PATTERN_FLAT; pattern <= PATTERN_SCENE; pattern++)
            check_pattern(&seed, width, random_between(&seed, 1, 33), pattern, width - 1);
}

static void wide_pictures_take_several_tiles(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 24; round++)
        check_pattern(&seed, random_between(&seed, 131, 900), random_between(&seed, 30, 150),
                      (enum pattern)(round % PATTERN_COUNT), 30);
}

static void overflow_stays_in_16_bits(void **state)
{
    (void)state;
    uint64_t seed = 3;
    assert_int_equal(check_pattern(&seed, 150, 900, PATTERN_HARSH, 40), 0);
    assert_int_equal(check_pattern(&seed, 70, 4000, PATTERN_NOISE, 30), 0);
    /* Narrowed this far, costs both outgrow their bias and fall to it. */
    check_pattern(&seed, 40, 2500, PATTERN_HARSH, 39);
}

static void a_costly_start_needs_32_bits(void **state)
{
    (void)state;
    uint64_t seed = 4;
    /* A wall down the middle keeps seams from changing sides. */
    sc_picture *picture = make_planes(&seed, 900, 1500, PATTERN_CROSSED);
    for (int y = 0; y < picture->height; y++)
        for (int x = 50; x < picture->width - 50; x++)
            set_sample(picture, 0, x, y, (x + 2 * y) & 2 ? 0 : 255);
    assert_true(check_search(picture, plain(SC_ENERGY_FORWARD), 3));
    assert_true(check_search(picture, plain(SC_ENERGY_GRADIENT), 3));
    assert_true(check_search(picture, random_weighted(&seed), 2));
    sc_picture_free(picture);
}

static void walls_and_marks_mask_the_seams(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int round = 0; round < 60; round++) {
        int width = random_between(&seed, 2, round % 10 ? 70 : 400),
            height = random_between(&seed, 1, 50);
        sc_picture *picture =
            make_planes(&seed, width, height, (enum pattern)(round % PATTERN_COUNT));
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++) {
                int kind = random_below(&seed, 8);
                set_sample(picture, 1, x, y,
                           kind > 1 ? (unsigned)random_below(&seed, SC_WEIGHT_MARKED)
                           : kind   ? SC_WEIGHT_MARKED
                                    : SC_WEIGHT_WALL);
            }
        struct sc_seam_rules rules = random_weighted(&seed);
        rules.masked = true;
        check_search(picture, rules, sc_min(width - 1, 60));
        sc_picture_free(picture);
    }
}

/* Two lanes of one grey through noise, which cost nothing. The left one slants down towards the
 * right, and ends `gap` columns short of it. */
static sc_picture *make_lanes(uint64_t *seed, int gap)
{
    enum { WIDTH = 260, HEIGHT = 600, LANE = 8, RIGHT = 240 };
    sc_picture *picture = make_planes(seed, WIDTH, HEIGHT, PATTERN_NOISE);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < LANE; x++) {
            set_sample(picture, 0, RIGHT + x, y, 100);
            set_sample(picture, 0, RIGHT + x - gap - sc_max(HEIGHT - 30 - y, 0) / 3, y, 100);
        }
    return picture;
}

static void far_ties_that_join_or_stay_apart(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (int gap = 0; gap <= 40; gap += 20) {
        sc_picture *picture = make_lanes(&seed, gap);
        check_search(picture, plain(SC_ENERGY_FORWARD), 12);
        check_search(picture, plain(SC_ENERGY_GRADIENT), 12);
        sc_picture_free(picture);
    }
}

static void flat_ground_is_searched_from_the_top_alone_until_it_is_used_up(void **state)
{
    (void)state;
    uint64_t seed = 7;
    enum { WIDTH = 240, HEIGHT = 450, FLAT = 200, SEAMS = FLAT + 20 };
    sc_picture *picture = make_planes(&seed, WIDTH, HEIGHT, PATTERN_NOISE);
    for (int i = 0; i < FLAT * HEIGHT; i++)
        set_sample(picture, 0, i % FLAT, i / FLAT, 100);
    check_search(picture, plain(SC_ENERGY_FORWARD), SEAMS);

    struct sc_kernels kernels;
    struct sc_search search = {0};
    struct sc_piece seam[HEIGHT / SC_BAND_ROWS];
    sc_kernels_init(&kernels, SC_SIMD_SCALAR);
    assert_int_equal(sc_search_begin(&search, &kernels, WIDTH, HEIGHT, plain(SC_ENERGY_FORWARD)),
                     SC_OK);
    for (int y = 0; y < HEIGHT; y++)
        kernels.top_bits(sc_plane_row(&search.luma, y), picture, SC_REDUCE_LUMA, y);
    for (int i = 0; i < SEAMS; i++) {
        assert_true(sc_search_take_seam(&search, seam));
        if (i == FLAT / 2)
            assert_int_equal(search.split, search.band_count);
    }
    assert_in_range(search.split, 1, search.band_count - 1);
    assert_int_equal(search.full_passes, 3);
    sc_search_free(&search);
    sc_picture_free(picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_down_to_one_column),
        cmocka_unit_test(wide_pictures_take_several_tiles),
        cmocka_unit_test(overflow_stays_in_16_bits),
        cmocka_unit_test(a_costly_start_needs_32_bits),
        cmocka_unit_test(walls_and_marks_mask_the_seams),
        cmocka_unit_test(far_ties_that_join_or_stay_apart),
        cmocka_unit_test(flat_ground_is_searched_from_the_top_alone_until_it_is_used_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
