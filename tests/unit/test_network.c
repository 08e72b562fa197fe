/* The subject model in integers, against its floating-point original. */
#include <stdio.h>

#include "core/analyse/network.h"
#include "cpu/kernels.h"
#include "support.h"

enum { WIDTH = 120, HEIGHT = 84, OUTPUT_PIXELS = WIDTH / 4 * (HEIGHT / 4) };

/* As train/quantise.py writes it. */
static struct {
    uint8_t input[HEIGHT][WIDTH][SC_MODEL_INPUTS];
    float expected[OUTPUT_PIXELS][SC_MODEL_OUTPUTS];
} vector;

static void every_level_is_near_floating_point(void **state)
{
    (void)state;
    if (!sc_has_model())
        skip();
    FILE *file = fopen("tests/data/model-vector.bin", "rb");
    assert_non_null(file);
    assert_int_equal(fread(&vector, sizeof vector, 1, file), 1);
    fclose(file);
    struct sc_tensor input = {vector.input[0][0], sizeof *vector.input, WIDTH, HEIGHT,
                              SC_MODEL_INPUTS},
                     output;
    struct sc_buffer memory = {0};
    FOR_EACH_SIMD_LEVEL (level) {
        struct sc_kernels kernels;
        sc_kernels_init(&kernels, level);
        assert_int_equal(sc_run_model(&output, &input, kernels.analysis.convolve, &memory), SC_OK);
        assert_int_equal(output.width * output.height, OUTPUT_PIXELS);
        int sum = 0, sure = 0;
        for (int i = 0; i < OUTPUT_PIXELS; i++)
            for (int c = 0; c < SC_MODEL_OUTPUTS; c++) {
                int found =
                    sc_model_probability(output.data[i / output.width * output.stride +
                                                     i % output.width * output.channels + c]);
                int error = abs(found - (int)(255 * vector.expected[i][c] + 0.5f));
                assert_in_range(error, 0, 40);
                sum += error;
                sure += found > 200;
            }
        assert_in_range(sum, 0, 2 * OUTPUT_PIXELS * SC_MODEL_OUTPUTS);
        assert_true(sure > 0);
    }
    sc_buffer_free(&memory);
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
        cmocka_unit_test(every_level_is_near_floating_point),
        cmocka_unit_test(every_kernel_gives_the_scalar_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
