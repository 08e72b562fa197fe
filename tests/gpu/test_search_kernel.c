/* The limits within the search kernel: of 16-bit costs, of tiles, of moved chunks and of traced
 * bands. */
#include "../unit/support.h"

static const enum sc_energy energies[] = {SC_ENERGY_FORWARD, SC_ENERGY_GRADIENT};

static void check_seams(const sc_picture *source, int seams, enum sc_energy energy, int rigidity)
{
    sc_params params = SC_PARAMS(.look = SC_LOOK_CLASSIC, .width = source->width - seams,
                                 .energy = energy, .rigidity = rigidity, .backend = SC_BACKEND_CPU);
    sc_picture *expected = carve_or_fail(source, params);
    params.backend = SC_BACKEND_GPU;
    sc_picture *actual = carve_or_fail(source, params);
    assert_same_picture(actual, expected);
    sc_picture_free(expected);
    sc_picture_free(actual);
}

/* Costs climb on both sides of a calm strip, until they are too far apart for a tile's 16 bits. */
static void costs_far_below_and_above_a_tile_s_bias(void **state)
{
    (void)state;
    enum { WIDTH = 230, HEIGHT = 330, STRIP = 8 };
    static const int strips[] = {0, 186};
    uint64_t seed = 1;
    for (int i = 0; i < 8; i++) {
        sc_picture *picture = make_picture(&seed, grey_shape(WIDTH, HEIGHT), PATTERN_HARSH);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = strips[i % 2]; x < strips[i % 2] + STRIP; x++)
                set_sample(picture, 0, x, y, random_below(&seed, 4));
        check_seams(picture, 2, energies[i / 2 % 2], i < 4 ? SC_ZERO : 100);
        sc_picture_free(picture);
    }
}

/* Seams beside the middle move half of each row, on either side, and those halves end on each side
 * of what one round of loads covers: 256 bytes, of pixels or of costs. */
static void gaps_are_closed_from_either_side(void **state)
{
    (void)state;
    enum { HEIGHT = 17, SEAMS = 10, STRIP = 7 };
    static const int lengths[] = {59, 251, 507};
    uint64_t seed = 2;
    for (int i = 0; i < 6; i++) {
        int moved = lengths[i % 3], width = 2 * moved + 2 * STRIP + 40;
        sc_picture *picture = make_picture(&seed, grey_shape(width, HEIGHT), PATTERN_NOISE);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < STRIP; x++) {
                set_sample(picture, 0, moved + x, y, random_below(&seed, 2));
                set_sample(picture, 0, width - 1 - moved - x, y, random_below(&seed, 2));
            }
        /* The later seams must come from what has moved. */
        check_seams(picture, 2 * SEAMS, energies[i / 3], i / 3 ? 5 : SC_ZERO);
        sc_picture_free(picture);
    }
}

/* The cheapest seam goes one way in every row, and so to the very end of a traced tile. */
static void diagonal_seams(void **state)
{
    (void)state;
    enum { HEIGHT = 120, WIDTH = HEIGHT + 12 };
    uint64_t seed = 3;
    for (int i = 0; i < 8; i++) {
        sc_picture *picture = make_picture(&seed, grey_shape(WIDTH, HEIGHT), PATTERN_HARSH);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = y + i / 2; x < y + i / 2 + 4; x++)
                set_sample(picture, 0, i % 2 ? x : WIDTH - 1 - x, y, 128);
        check_seams(picture, 2, SC_ENERGY_GRADIENT, SC_ZERO);
        sc_picture_free(picture);
    }
}

static void down_to_one_column(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < 2; i++) {
        sc_picture *picture = make_picture(&seed, grey_shape(18, 60 + i), PATTERN_NOISE);
        check_seams(picture, picture->width - 1, energies[i], SC_ZERO);
        sc_picture_free(picture);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_far_below_and_above_a_tile_s_bias),
        cmocka_unit_test(gaps_are_closed_from_either_side),
        cmocka_unit_test(diagonal_seams),
        cmocka_unit_test(down_to_one_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
