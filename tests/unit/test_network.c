/* The two models in integers, against their floating-point originals. */
#include <stdio.h>

#include "core/analyse/network.h"
#include "cpu/kernels.h"
#include "support.h"

enum { WIDTH = 120, HEIGHT = 84 };

/* `path` is as train/quantise.py writes it: an input, and the probabilities of so many channels. */
static void check_model(enum sc_model model, const char *path, int channels)
{
    if (!sc_has_models())
        skip();
    static uint8_t input[HEIGHT * WIDTH][4], planes[3][HEIGHT * WIDTH];
    static float expected[HEIGHT * WIDTH];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(input, sizeof input, 1, file), 1);
    const int count = (int)fread(expected, sizeof *expected, HEIGHT * WIDTH, file);
    fclose(file);
    for (int i = 0; i < 3 * HEIGHT * WIDTH; i++)
        planes[i % 3][i / 3] = (uint8_t)(2 * input[i / 3][i % 3]);
    const struct sc_small_picture picture = {
        sc_byte_plane(planes[0], WIDTH, HEIGHT),
        {sc_byte_plane(planes[1], WIDTH, HEIGHT), sc_byte_plane(planes[2], WIDTH, HEIGHT)}};
    struct sc_buffer memory = {0};
    uint8_t scalar[HEIGHT * WIDTH] = {0};
    FOR_EACH_SIMD_LEVEL (level) {
        struct sc_kernels kernels;
        struct sc_tensor output;
        sc_kernels_init(&kernels, level);
        assert_int_equal(sc_run_model(&output, model, &picture, (struct sc_grid){WIDTH, HEIGHT},
                                      &kernels.analysis, &memory),
                         SC_OK);
        assert_int_equal(output.width * output.height * channels, count);
        int sum = 0, sure = 0;
        for (int i = 0; i < count; i++) {
            const int pixel = i / channels;
            const uint8_t logit =
                sc_tensor_pixel(&output, pixel % output.width, pixel / output.width)[i % channels];
            const int found = sc_model_probability(logit);
            const int error = abs(found - (int)(255 * expected[i] + 0.5f));
            assert_in_range(error, 0, 40);
            scalar[i] = level == SC_SIMD_SCALAR ? logit : scalar[i];
            assert_int_equal(logit, scalar[i]);
            sum += error;
            sure += found > 200;
        }
        assert_in_range(sum, 0, (model == SC_DETECTOR ? 3 : 2) * count);
        assert_true(sure > 0);
    }
    sc_buffer_free(&memory);
}

static void the_subject_model_is_near_floating_point(void **state)
{
    (void)state;
    check_model(SC_SUBJECT_MODEL, "tests/data/model-vector.bin", 3);
}

static void the_detector_is_near_floating_point(void **state)
{
    (void)state;
    check_model(SC_DETECTOR, "tests/data/detector-vector.bin", 14);
}

static void every_kernel_gives_the_scalar_sums(void **state)
{
    (void)state;
    enum { LONGEST = 3 * 112, STRIDE = 2 * LONGEST };
    static uint8_t pixels[3 * STRIDE];
    static int8_t weights[3 * LONGEST * SC_CONV_CHANNELS];
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        random_bytes(&seed, pixels, sizeof pixels);
        random_bytes(&seed, weights, sizeof weights);
        /* The first rounds are the extremes, where a 16-bit sum comes nearest to saturating. */
        for (size_t i = 0; i < sizeof pixels; i++)
            pixels[i] = round < 2 ? 127 : pixels[i] / 2;
        for (size_t i = 0; i < sizeof weights && round < 2; i++)
            weights[i] = (int8_t)(round ? 127 : -127);
        const uint8_t *starts[SC_CONV_PIXELS];
        for (int i = 0; i < SC_CONV_PIXELS; i++)
            starts[i] = pixels + random_below(&seed, LONGEST);
        int rows = round % 3 ? 3 : 1, length = 4 * random_between(&seed, 1, LONGEST / 4);
        int32_t expected[SC_CONV_PIXELS][SC_CONV_CHANNELS],
            actual[SC_CONV_PIXELS][SC_CONV_CHANNELS];
        sc_convolve_c(expected, starts, STRIDE, rows, length, weights);
        FOR_EACH_SIMD_LEVEL (level) {
            struct sc_kernels kernels;
            sc_kernels_init(&kernels, level);
            kernels.analysis.convolve(actual, starts, STRIDE, rows, length, weights);
            assert_memory_equal(actual, expected, sizeof actual);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_subject_model_is_near_floating_point),
        cmocka_unit_test(the_detector_is_near_floating_point),
        cmocka_unit_test(every_kernel_gives_the_scalar_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
