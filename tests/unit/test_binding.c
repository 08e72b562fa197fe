/* What bindings stand on: the caller's buffers, BGR, and sizes from aspects. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

#define GUARD 0xa5

static sc_params any_method(uint64_t *seed, int round, int width, int height)
{
    const enum sc_method method = (enum sc_method)(round % 5);
    return SC_PARAMS(.width = random_between(seed, 2, width + 20),
                     .height = random_between(seed, 2, height), .method = method,
                     .look = method ? SC_LOOK_DEFAULT : SC_LOOK_CLASSIC);
}

static void a_target_gets_the_result_and_nothing_beside_it_is_touched(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 25; round++) {
        sc_picture *source = make_picture(&seed, random_shape(&seed, 70, 50), PATTERN_SCENE);
        sc_params params = any_method(&seed, round, 70, 50);
        sc_picture *expected = carve_or_fail(source, params), target = *expected;
        uint8_t *memory[4] = {0};
        for (int i = 0; i < sc_plane_count(&target); i++) {
            const struct sc_plane plane = sc_picture_plane(&target, i);
            const ptrdiff_t stride = (ptrdiff_t)plane.width * plane.pixel_size + 2;
            memory[i] = memset(malloc(stride * plane.height), GUARD, stride * plane.height);
            target.plane[i] = memory[i] + (plane.height - 1) * stride;
            target.stride[i] = -stride;
        }
        if (round % 2)
            params.width = params.height = 0;
        assert_int_equal(sc_carve_into(&target, source, &params), SC_OK);
        assert_same_picture(&target, expected);
        for (int i = 0; i < sc_plane_count(&target); i++) {
            const struct sc_plane plane = sc_picture_plane(&target, i);
            for (int y = 0; y < plane.height; y++)
                assert_int_equal(sc_plane_row(&plane, y)[plane.width * plane.pixel_size], GUARD);
            free(memory[i]);
        }
        sc_picture_free(expected);
        sc_picture_free(source);
    }
}

static void a_target_of_another_size_or_format_is_refused(void **state)
{
    (void)state;
    uint64_t seed = 2;
    sc_picture *source = make_picture(&seed, grey_shape(20, 10), PATTERN_NOISE);
    sc_picture *target = blank_picture(grey_shape(12, 10)), deep = *target;
    deep.depth = 10;
    assert_int_equal(sc_carve_into(target, source, &SC_PARAMS(.width = 11)), SC_EINVAL);
    assert_int_equal(sc_carve_into(&deep, source, &SC_PARAMS()), SC_EINVAL);
    assert_int_equal(sc_carve_into(target, source, &SC_PARAMS(.width = 12)), SC_OK);
    sc_picture_free(source);
    sc_picture_free(target);
}

/* The same colours, with red and blue in each other's place. */
static sc_picture *in_other_order(const sc_picture *picture)
{
    sc_picture shape = *picture;
    shape.flags ^= SC_BGR;
    sc_picture *other = blank_picture(shape);
    for (int channel = 0; channel < sc_channel_count(picture); channel++)
        for (int i = 0; i < shape.width * shape.height; i++)
            set_sample(other, channel, i % shape.width, i / shape.width,
                       get_sample(picture, channel, i % shape.width, i / shape.width));
    return other;
}

static void bgr_is_carved_as_rgb_is(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 20; round++) {
        const sc_picture shape = {.width = 90,
                                  .height = 60,
                                  .colour = SC_RGB,
                                  .flags = (unsigned)round % 4,
                                  .depth = round % 3 ? 8 : 16};
        sc_picture *rgb = make_picture(&seed, shape, PATTERN_SCENE), *bgr = in_other_order(rgb);
        assert_memory_not_equal(rgb->plane[0], bgr->plane[0], 90);
        sc_params params = any_method(&seed, round, 90, 60);
        sc_picture *expected = carve_or_fail(rgb, params);
        FOR_EACH_SIMD_LEVEL (level) {
            params.simd = level;
            sc_picture *carved = carve_or_fail(bgr, params), *back = in_other_order(carved);
            assert_same_picture(back, expected);
            free_pictures((sc_picture *[]){carved, back}, 2);
        }
        free_pictures((sc_picture *[]){rgb, bgr, expected}, 3);
    }
    sc_picture grey = grey_shape(4, 4), *none;
    grey.flags = SC_BGR;
    assert_int_equal(sc_picture_alloc(&none, &grey), SC_EINVAL);
}

static void assert_size(sc_size size, int width, int height, int scaled_width, int scaled_height)
{
    const sc_size expected = {width, height, scaled_width, scaled_height, {0}};
    assert_memory_equal(&size, &expected, sizeof size);
}

static void aspects_slots_and_shares_become_pixels(void **state)
{
    (void)state;
    const sc_picture shape = {.width = 1920, .height = 1080};
    sc_size size;
    assert_int_equal(sc_size_for_aspect(&size, &shape, 9, 16, 0), SC_OK);
    assert_size(size, 608, 1080, 0, 0);
    assert_int_equal(sc_size_for_aspect(&size, &shape, 2.39, 1, 0), SC_OK);
    assert_size(size, 1920, 803, 0, 0);
    assert_int_equal(sc_size_for_aspect(&size, &shape, 2.39, 1, SC_FIT_EVEN), SC_OK);
    assert_size(size, 1920, 804, 0, 0);
    assert_int_equal(sc_size_for_slot(&size, &shape, 301, 301, SC_FIT_GROW), SC_OK);
    assert_size(size, 1920, 1920, 301, 301);
    assert_int_equal(sc_scale_side(1280, 66, 100, 0), 845);
    assert_int_equal(sc_scale_side(1280, 66, 100, SC_FIT_EVEN), 844);

    assert_int_equal(sc_size_for_aspect(&size, &shape, NAN, 1, 0), SC_EINVAL);
    assert_int_equal(sc_size_for_aspect(&size, &shape, 1e6, 1, SC_FIT_GROW), SC_EINVAL);
    assert_int_equal(sc_size_for_slot(&size, &shape, 0, 10, 0), SC_EINVAL);
    assert_int_equal(sc_scale_side(10, 1, 1, 1u << 9), SC_EINVAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_gets_the_result_and_nothing_beside_it_is_touched),
        cmocka_unit_test(a_target_of_another_size_or_format_is_refused),
        cmocka_unit_test(bgr_is_carved_as_rgb_is),
        cmocka_unit_test(aspects_slots_and_shares_become_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
