/* Whole pictures of every format through the public interface, against the definition. */
#include <stdlib.h>
#include <string.h>

#include "reference.h"
#include "support.h"

static unsigned luma_at(const sc_picture *picture, int x, int y)
{
    int drop = picture->depth - 8;
    unsigned first = get_sample(picture, 0, x, y) >> drop;
    if (picture->colour != SC_RGB)
        return first;
    return (77 * first + 150 * (get_sample(picture, 1, x, y) >> drop) +
            29 * (get_sample(picture, 2, x, y) >> drop) + 128) >>
           8;
}

/* The source column of each pixel that stays, in rows of source->width. */
static int *columns_left(const sc_picture *source, int width, enum sc_energy energy)
{
    int height = source->height, seams = source->width - width;
    sc_picture *luma = blank_picture(grey_shape(source->width, height));
    int *taken = calloc((size_t)seams * height + 1, sizeof *taken);
    int *left = calloc((size_t)source->width * height, sizeof *left);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < source->width; x++) {
            set_sample(luma, 0, x, y, luma_at(source, x, y));
            left[y * source->width + x] = x;
        }
    struct sc_seam_rules rules = {.energy = energy};
    assert_int_equal(
        sc_reference_carve(sc_picture_plane(luma, 0), (struct sc_plane){0}, rules, seams, taken),
        SC_OK);
    for (int i = 0; i < seams * height; i++) {
        int *gap = &left[i % height * source->width + taken[i]];
        memmove(gap, gap + 1, (size_t)(source->width - 1 - taken[i]) * sizeof *gap);
    }
    free(taken);
    sc_picture_free(luma);
    return left;
}

/* Consumes `source`. */
static sc_picture *narrowed(sc_picture *source, int width, enum sc_energy energy)
{
    if (width == source->width)
        return source;
    int *left = columns_left(source, width, energy);
    sc_picture shape = *source;
    shape.width = width;
    sc_picture *result = blank_picture(shape);
    for (int channel = 0; channel < sc_channel_count(source); channel++) {
        struct sc_plane plane = sc_picture_channel(result, channel);
        int across = 1 << plane.shift_x, count = across << plane.shift_y;
        for (int y = 0; y < plane.height; y++)
            for (int x = 0; x < plane.width; x++) {
                unsigned sum = (unsigned)count / 2;
                for (int i = 0; i < count; i++) {
                    int row = sc_min((y << plane.shift_y) + i / across, source->height - 1);
                    int from =
                        left[row * source->width + sc_min(x * across + i % across, width - 1)];
                    sum += get_sample(source, channel, from / across, y);
                }
                set_sample(result, channel, x, y, sum >> (plane.shift_x + plane.shift_y));
            }
    }
    free(left);
    sc_picture_free(source);
    return result;
}

static sc_picture *turned(sc_picture *picture)
{
    sc_picture *copy = transposed_copy(picture);
    sc_picture_free(picture);
    return copy;
}

static void check_classic(const sc_picture *source, sc_params params)
{
    sc_picture *expected = turned(transposed_copy(source));
    expected = narrowed(expected, params.width, params.energy);
    expected = turned(narrowed(turned(expected), params.height, params.energy));
    params.look = SC_LOOK_CLASSIC;
    FOR_EACH_SIMD_LEVEL (level) {
        params.simd = level;
        sc_picture *actual = carve_or_fail(source, params);
        assert_same_picture(actual, expected);
        sc_picture_free(actual);
    }
    sc_picture_free(expected);
}

static void every_format_on_both_axes(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (int round = 0; round < 150; round++) {
        int width = random_between(&seed, 1, round % 5 ? 70 : 200);
        int height = random_between(&seed, 1, round % 7 ? 70 : 200);
        sc_picture shape = random_shape(&seed, width, height);
        sc_picture *source = make_picture(&seed, shape, random_below(&seed, PATTERN_COUNT));
        sc_params params = SC_PARAMS(.width = width, .height = height);
        if (round % 3 != 1)
            params.width = random_between(&seed, 1, width);
        if (round % 3 != 0)
            params.height = random_between(&seed, 1, height);
        params.energy = random_below(&seed, 2) ? SC_ENERGY_FORWARD : SC_ENERGY_GRADIENT;
        check_classic(source, params);
        sc_picture_free(source);
    }
}

static void rows_may_run_bottom_up(void **state)
{
    (void)state;
    uint64_t seed = 7;
    sc_picture *stored = make_picture(&seed, grey_shape(90, 50), PATTERN_SCENE);
    sc_picture flipped = sc_picture_part(stored, 0, 49, 90, 50);
    flipped.stride[0] = -flipped.stride[0];
    check_classic(&flipped, SC_PARAMS(.width = 61, .height = 40, .energy = SC_ENERGY_FORWARD));
    sc_picture_free(stored);
}

/* Classic pixels are promised for good. These sums come from a separate implementation of
 * docs/classic.md, so they also hold the reference to the definition. */
static void pixels_are_pinned(void **state)
{
    (void)state;
    static const uint32_t sums[] = {
        [SC_ENERGY_FORWARD] = 0xa21dc217, [SC_ENERGY_GRADIENT] = 0x374c52f};
    sc_picture *source = blank_picture(
        (sc_picture){.width = 72, .height = 40, .colour = SC_RGB, .flags = SC_PACKED, .depth = 8});
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 72; x++)
            for (int c = 0; c < 3; c++)
                set_sample(source, c, x, y, (x * x * (c + 1) + y * y * 3 + x * y) / 16 & 0xf8);
    for (enum sc_energy energy = SC_ENERGY_FORWARD; energy <= SC_ENERGY_GRADIENT; energy++) {
        sc_picture *result =
            carve_or_fail(source, SC_PARAMS(.width = 45, .height = 31, .look = SC_LOOK_CLASSIC,
                                            .energy = energy));
        uint32_t sum = 2166136261u; /* FNV-1a */
        for (int y = 0; y < 31; y++)
            for (int i = 0; i < 45 * 3; i++)
                sum = (sum ^ get_sample(result, i % 3, i / 3, y)) * 16777619u;
        assert_int_equal(sum, sums[energy]);
        sc_picture_free(result);
    }
    sc_picture_free(source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_on_both_axes),
        cmocka_unit_test(pixels_are_pinned),
        cmocka_unit_test(rows_may_run_bottom_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
