/* Two threads on one search find the seams that one does. */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "cpu/paired_search.h"
#include "support.h"

static void *follow(void *pair)
{
    sc_pair_follow(pair);
    return NULL;
}

static void begin(struct sc_search *search, const struct sc_kernels *kernels,
                  const sc_picture *picture, struct sc_seam_rules rules)
{
    assert_int_equal(sc_search_begin(search, kernels, picture->width, picture->height, rules),
                     SC_OK);
    for (int y = 0; y < picture->height; y++) {
        kernels->top_bits(sc_plane_row(&search->luma, y), picture, SC_REDUCE_LUMA, y);
        if (rules.weighted)
            kernels->top_bits(sc_plane_row(&search->weights, y), picture, 1, y);
    }
}

/* The follower stays for `shared` of the seams, however busy the machine is. Each thread in turn is
 * made to look the faster, for a third of the seams. Returns how many bands changed hands. */
static int check_pair(const sc_picture *picture, struct sc_seam_rules rules, int seams, int shared)
{
    struct sc_kernels kernels;
    enum sc_simd level = sc_simd_supported(SC_SIMD_AVX2) ? SC_SIMD_AVX2 : SC_SIMD_NEON;
    sc_kernels_init(&kernels, sc_simd_supported(level) ? level : SC_SIMD_SCALAR);
    struct sc_search alone = {0}, together = {0};
    begin(&alone, &kernels, picture, rules);
    begin(&together, &kernels, picture, rules);
    struct sc_pair pair;
    sc_pair_init(&pair, &together);
    pthread_t follower;
    assert_int_equal(pthread_create(&follower, NULL, follow, &pair), 0);
    while (!pair.followers)
        sched_yield();

    size_t size = sc_order_size(picture->height, 1);
    struct sc_piece *expected = malloc(size), *seam = malloc(size);
    int moved = 0;
    for (int i = 0; i < seams; i++) {
        const int split = together.split;
        pair.stalled_ns = INT64_MIN;
        pair.wins = i * 3 / seams == 1 ? -1000 : 1000;
        if (i == shared)
            sc_pair_dismiss(&pair);
        bool has_way = sc_search_take_seam(&alone, expected);
        assert_int_equal(sc_pair_take_seam(&pair, seam), has_way);
        if (!has_way)
            break;
        assert_memory_equal(seam, expected, size);
        moved += abs(together.split - split) == 1;
    }
    assert_true(pair.seam_start > 0);
    sc_pair_dismiss(&pair);
    pthread_join(follower, NULL);
    sc_search_free(&alone);
    sc_search_free(&together);
    free(expected);
    free(seam);
    return moved;
}

static void any_rules_and_any_height(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        sc_picture *picture =
            make_planes(&seed, random_between(&seed, 10, 200), random_between(&seed, 240, 900),
                        (enum pattern)random_below(&seed, PATTERN_SCENE + 1));
        struct sc_seam_rules rules = {.energy = round & 1 ? SC_ENERGY_FORWARD : SC_ENERGY_GRADIENT,
                                      .weighted = round & 2,
                                      .step_penalty = round & 2 ? 9 : 0,
                                      .crowding = (round & 6) == 6 ? 12 : 0};
        check_pair(picture, rules, 8, random_between(&seed, 5, 9));
        sc_picture_free(picture);
    }
}

static void the_faster_thread_takes_bands_but_leaves_the_other_some(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (int round = 0; round < 4; round++) {
        sc_picture *picture =
            make_planes(&seed, 120, 24 * SC_BAND_ROWS, round & 2 ? PATTERN_SCENE : PATTERN_NOISE);
        struct sc_seam_rules rules = {.energy = round & 1 ? SC_ENERGY_FORWARD : SC_ENERGY_GRADIENT};
        /* The upper half goes from 15 bands to 18, to 8, and to 18 again. */
        assert_int_equal(check_pair(picture, rules, 45, 45), 3 + 10 + 10);
        sc_picture_free(picture);
    }
}

static void costs_that_overflow_or_go_stale(void **state)
{
    (void)state;
    uint64_t seed = 2;
    sc_picture *picture = make_planes(&seed, 24, 2500, PATTERN_HARSH);
    check_pair(picture, (struct sc_seam_rules){.energy = SC_ENERGY_FORWARD}, 23, 23);
    sc_picture_free(picture);
}

static void a_wall_that_closes(void **state)
{
    (void)state;
    uint64_t seed = 3;
    sc_picture *picture = make_planes(&seed, 50, 600, PATTERN_NOISE);
    for (int i = 0; i < 50 * 600; i++)
        set_sample(picture, 1, i % 50, i / 50, i / 50 == 300 && i % 50 > 5 ? SC_WEIGHT_WALL : 0);
    check_pair(picture, (struct sc_seam_rules){SC_ENERGY_FORWARD, true, 0, true, 0}, 10, 10);
    sc_picture_free(picture);
}

static void a_follower_that_comes_too_late_leaves_at_once(void **state)
{
    (void)state;
    uint64_t seed = 4;
    sc_picture *picture = make_planes(&seed, 20, 600, PATTERN_NOISE);
    struct sc_kernels kernels;
    sc_kernels_init(&kernels, SC_SIMD_SCALAR);
    struct sc_search search = {0};
    begin(&search, &kernels, picture, (struct sc_seam_rules){.energy = SC_ENERGY_FORWARD});
    struct sc_pair pair;
    sc_pair_init(&pair, &search);
    struct sc_piece seam[600 / SC_BAND_ROWS];
    for (int i = 0; i < 3; i++)
        assert_true(sc_pair_take_seam(&pair, seam));
    sc_pair_dismiss(&pair);
    sc_pair_follow(&pair);
    assert_int_equal(search.halves[SC_DOWN].width, 17);
    sc_search_free(&search);
    sc_picture_free(picture);
}

struct pause {
    int reports;
    int64_t cpu_ns;
};

static int64_t process_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * SC_NS_PER_SECOND + used.tv_nsec;
}

#define PAUSE_NS (200 * SC_NS_PER_MS)

/* The first report comes before any seam, so a busy machine cannot have dismissed the follower. */
static int pause_and_then_cancel(void *opaque, int permille)
{
    struct pause *pause = opaque;
    if (!pause->reports++) {
        int64_t start = process_cpu_ns();
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
        pause->cpu_ns = process_cpu_ns() - start;
    }
    return permille > 0;
}

static void the_follower_rests_while_progress_is_held_up_and_goes_when_cancelled(void **state)
{
    (void)state;
    uint64_t seed = 5;
    sc_picture *picture = make_picture(&seed, grey_shape(1024, 1024), PATTERN_NOISE), *result;
    struct pause pause = {0};
    sc_params params = SC_PARAMS(.width = 512, .look = SC_LOOK_CLASSIC, .threads = 2,
                                 .opaque = &pause, .progress = pause_and_then_cancel);
    assert_int_equal(sc_carve(&result, picture, &params), SC_ECANCELLED);
    assert_int_equal(pause.reports, 2);
    assert_in_range(pause.cpu_ns, 0, PAUSE_NS / 4);
    sc_picture_free(picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_rules_and_any_height),
        cmocka_unit_test(the_faster_thread_takes_bands_but_leaves_the_other_some),
        cmocka_unit_test(costs_that_overflow_or_go_stale),
        cmocka_unit_test(a_wall_that_closes),
        cmocka_unit_test(a_follower_that_comes_too_late_leaves_at_once),
        cmocka_unit_test(the_follower_rests_while_progress_is_held_up_and_goes_when_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
