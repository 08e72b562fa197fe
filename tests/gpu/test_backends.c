/* het and gpu give the CPU's bytes. Runs on the emulated device. */
#include <stdio.h>

#include "../unit/cases.h"
#include "../unit/support.h"

#define CLASSIC(...) SC_PARAMS(.look = SC_LOOK_CLASSIC, __VA_ARGS__)

enum { MAX_FRAMES = 12, FRAME_INTERVAL_US = 40000 };

static const enum sc_energy energies[] = {SC_ENERGY_FORWARD, SC_ENERGY_GRADIENT};

static void carve_frames(sc_result *results, sc_picture *const *frames, int count, sc_params params)
{
    sc_stream *stream;
    const sc_result *result;
    assert_int_equal(sc_stream_open(&stream, frames[0], &params), SC_OK);
    for (int pushed = 0, pulled = 0; pulled < count; pulled++) {
        while (pushed < count &&
               !sc_stream_push(stream, frames[pushed], pushed * FRAME_INTERVAL_US, NULL))
            if (++pushed == count)
                sc_stream_flush(stream);
        assert_int_equal(sc_stream_pull(stream, &result), SC_OK);
        results[pulled] = *result;
    }
    assert_string_equal(sc_stream_stats(stream)->backend, sc_backend_name(params.backend));
    sc_stream_close(stream);
}

static void free_results(sc_result *results, int count)
{
    for (int i = 0; i < count; i++) {
        sc_picture_free(results[i].picture);
        sc_picture_free(results[i].energy_view);
        sc_picture_free(results[i].seams_view);
    }
}

static void check_frames(sc_picture *const *frames, int count, sc_params params)
{
    sc_result expected[MAX_FRAMES], actual[MAX_FRAMES];
    params.backend = SC_BACKEND_CPU;
    carve_frames(expected, frames, count, params);

    for (params.backend = SC_BACKEND_HET; params.backend <= SC_BACKEND_GPU; params.backend++) {
        carve_frames(actual, frames, count, params);
        for (int i = 0; i < count; i++) {
            char where[DIFFERENCE_SIZE];
            if (pictures_differ(actual[i].picture, expected[i].picture, where))
                fail_msg("%s, energy %d, frame %d from %dx%d to %s",
                         sc_backend_name(params.backend), (int)params.energy, i, frames[i]->width,
                         frames[i]->height, where);
            if (params.views) {
                assert_same_picture(actual[i].energy_view, expected[i].energy_view);
                assert_same_picture(actual[i].seams_view, expected[i].seams_view);
            }
        }
        free_results(actual, count);
    }
    free_results(expected, count);
}

static void check_clip(uint64_t *seed, sc_picture shape, enum pattern pattern, int count,
                       sc_params params)
{
    sc_picture *frames[MAX_FRAMES];
    for (int i = 0; i < count; i++)
        frames[i] = make_picture(seed, shape, pattern);
    check_frames(frames, count, params);
    free_pictures(frames, count);
}

static void check_photo(uint64_t *seed, sc_picture shape, enum pattern pattern, sc_params params)
{
    check_clip(seed, shape, pattern, 1, params);
}

static sc_picture video_shape(int width, int height, int depth)
{
    return (sc_picture){
        width, height, SC_YCBCR, SC_LIMITED_RANGE, depth, .chroma_shift_x = 1, .chroma_shift_y = 1};
}

/* Takes up to `most` from the width, the height or both, as `turn` says. */
static sc_params shrunk(uint64_t *seed, sc_picture shape, int most, int turn, sc_params params)
{
    if (turn % 3 != 1)
        params.width = sc_max(1, shape.width - random_between(seed, 1, most));
    if (turn % 3 != 0)
        params.height = sc_max(1, shape.height - random_between(seed, 1, most));
    return params;
}

static void tiny_pictures(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int width = 1; width <= 4; width++)
        for (int height = 1; height <= 4; height++)
            for (int look = SC_LOOK_DEFAULT; look <= SC_LOOK_CLASSIC; look++)
                check_photo(&seed, random_shape(&seed, width, height), PATTERN_NOISE,
                            SC_PARAMS(.width = random_between(&seed, 1, width),
                                      .height = random_between(&seed, 1, height), .look = look,
                                      .energy = energies[random_below(&seed, 2)]));
}

static void classic_in_every_format_and_pattern(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 72; i++) {
        int width = random_between(&seed, 5, 70), height = random_between(&seed, 5, 70);
        sc_picture shape = random_shape(&seed, width, height);
        if (shape.colour != SC_RGB && random_below(&seed, 2))
            shape.flags |= SC_LIMITED_RANGE;
        check_photo(&seed, shape, (enum pattern)(i / 6 % PATTERN_COUNT),
                    shrunk(&seed, shape, 6, i, CLASSIC(.energy = energies[i % 2])));
    }
}

static void classic_with_rigidity_and_amount(void **state)
{
    (void)state;
    static const int rigidities[] = {SC_ZERO, 1, 30, 99, 100}, amounts[] = {100, 50, 100, SC_ZERO};
    uint64_t seed = 3;
    for (int i = 0; i < 20; i++) {
        sc_picture shape = random_shape(&seed, 40 + i, 61 - i);
        sc_params params = CLASSIC(.energy = energies[i / 10], .rigidity = rigidities[i % 5],
                                   .amount = amounts[i % 4]);
        check_photo(&seed, shape, i % 2 ? PATTERN_SCENE : PATTERN_NOISE,
                    shrunk(&seed, shape, 8, i, params));
    }
}

static void faces_favoured_and_protected(void **state)
{
    (void)state;
    enum { SIDE = 96 };
    sc_picture *portrait = blank_picture(grey_shape(SIDE, SIDE));
    FILE *file = fopen("tests/data/astronaut.pgm", "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, -SIDE * SIDE, SEEK_END), 0);
    for (int i = 0; i < SIDE * SIDE; i++)
        set_sample(portrait, 0, i % SIDE, i / SIDE, fgetc(file));
    fclose(file);

    for (int i = 0; i < 8; i++) {
        sc_params params = SC_PARAMS(.look = i < 6 ? SC_LOOK_CLASSIC : SC_LOOK_DEFAULT,
                                     .faces = i % 2 ? SC_FACES_PROTECT : SC_FACES_FAVOUR,
                                     .energy = energies[i / 2 % 2]);
        *(i % 3 ? &params.width : &params.height) = 76;
        check_frames(&portrait, 1, params);
    }
    sc_picture_free(portrait);
}

static void every_method_with_straight_and_bent_seams(void **state)
{
    (void)state;
    static const int rigidities[] = {0, SC_ZERO, 100, 20};
    uint64_t seed = 4;
    for (int i = 0; i < 24; i++) {
        int width = random_between(&seed, 20, 90), height = random_between(&seed, 20, 90);
        sc_picture shape = random_shape(&seed, width, height);
        sc_params params = SC_PARAMS(.rigidity = rigidities[i % 4], .energy = energies[i / 12],
                                     .method = (enum sc_method)(i % 5));
        check_photo(&seed, shape, i % 5 ? PATTERN_SCENE : PATTERN_NOISE,
                    shrunk(&seed, shape, 16, i, params));
    }
}

static void margins_and_zooms(void **state)
{
    (void)state;
    static const sc_box focus = {0.2, 0.3, 0.9, 0.6};
    uint64_t seed = 9;
    for (int i = 0; i < 8; i++) {
        int width = random_between(&seed, 40, 90), height = random_between(&seed, 40, 90);
        check_photo(&seed, random_shape(&seed, width, height), PATTERN_SCENE,
                    SC_PARAMS(.width = width / 2, .fill = (enum sc_fill)(1 + i % 3),
                              .focus = &focus, .focus_count = 1, .zooms = i % 2,
                              .method = i % 4 ? SC_METHOD_AUTO : SC_METHOD_FIT));
    }
}

static void costs_that_overflow_16_bits(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 2; i++) {
        check_photo(&seed, grey_shape(37, 900), PATTERN_HARSH,
                    CLASSIC(.width = 34, .energy = energies[i]));
        check_photo(&seed, grey_shape(1100, 901), PATTERN_CROSSED,
                    CLASSIC(.width = 1099, .energy = energies[i]));
    }
}

static void rows_wider_than_a_block_and_than_shared_memory(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < 2; i++) {
        check_photo(&seed, grey_shape(301, 131), PATTERN_NOISE,
                    CLASSIC(.width = 290, .energy = energies[i]));
        check_photo(&seed, grey_shape(1001, 70), PATTERN_NOISE,
                    CLASSIC(.width = 995, .energy = energies[i]));
        check_photo(&seed, grey_shape(25003, 35), PATTERN_NOISE,
                    CLASSIC(.width = 25001, .energy = energies[i]));
    }
}

static void views(void **state)
{
    (void)state;
    uint64_t seed = 7;
    for (int i = 0; i < 6; i++) {
        sc_picture shape = random_shape(&seed, 51, 39);
        sc_params params = SC_PARAMS(.look = i % 2 ? SC_LOOK_CLASSIC : SC_LOOK_DEFAULT,
                                     .views = SC_VIEW_ENERGY | SC_VIEW_SEAMS);
        check_photo(&seed, shape, PATTERN_SCENE, shrunk(&seed, shape, 9, i, params));
    }
}

static void clips_on_several_threads(void **state)
{
    (void)state;
    uint64_t seed = 8;
    for (int i = 0; i < 12; i++) {
        sc_picture shape = video_shape(50, 34, i % 5 ? 8 : 10);
        sc_params params = SC_PARAMS(.look = i % 2 ? SC_LOOK_CLASSIC : SC_LOOK_DEFAULT,
                                     .temporal = i < 6 ? SC_TEMPORAL_OFF : SC_TEMPORAL_STEADY,
                                     .threads = 1 + i % 4);
        check_clip(&seed, shape, PATTERN_SCENE, MAX_FRAMES, shrunk(&seed, shape, 5, i, params));
    }
}

static void any_size_with_any_regions(void **state)
{
    (void)state;
    uint64_t seed = 60;
    for (int round = 0; round < 60; round++) {
        struct test_case test_case;
        test_case_draw(&test_case, &seed, 24);
        check_frames(&test_case.source, 1, test_case.params);
        test_case_free(&test_case);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_pictures),
        cmocka_unit_test(classic_in_every_format_and_pattern),
        cmocka_unit_test(classic_with_rigidity_and_amount),
        cmocka_unit_test(faces_favoured_and_protected),
        cmocka_unit_test(every_method_with_straight_and_bent_seams),
        cmocka_unit_test(margins_and_zooms),
        cmocka_unit_test(costs_that_overflow_16_bits),
        cmocka_unit_test(rows_wider_than_a_block_and_than_shared_memory),
        cmocka_unit_test(views),
        cmocka_unit_test(any_size_with_any_regions),
        cmocka_unit_test(clips_on_several_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
