/* The default look at the limits of size and time. */
#include "scenes.h"
#include "support.h"

static void assert_uniform(const sc_picture *picture, unsigned value)
{
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            if (get_sample(picture, 0, x, y) != value)
                fail_msg("%u at %d,%d, not %u", get_sample(picture, 0, x, y), x, y, value);
}

/* The first channel is white, to fill every sum; the others give the plan something to follow. */
static sc_picture *long_picture(int width, int height)
{
    uint64_t seed = 30;
    sc_picture shape = {.width = width, .height = height, .colour = SC_RGB, .depth = 16};
    sc_picture *picture = make_picture(&seed, shape, PATTERN_CROSSED);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            set_sample(picture, 0, x, y, UINT16_MAX);
    return picture;
}

static void the_longest_side_shrinks_to_any_length(void **state)
{
    (void)state;
    static const int lengths[] = {1, SC_MAX_SIDE - 1};
    for (int tall = 0; tall < 2; tall++) {
        sc_picture *source = tall ? long_picture(1, SC_MAX_SIDE) : long_picture(SC_MAX_SIDE, 1);
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            sc_picture *result = carve_or_fail(
                source, SC_PARAMS(.width = tall ? 1 : lengths[i], .height = tall ? lengths[i] : 1));
            assert_int_equal(result->width * result->height, lengths[i]);
            assert_uniform(result, UINT16_MAX);
            sc_picture_free(result);
        }
        sc_picture_free(source);
    }
}

enum { FRAMES = 40 };

static int64_t odd_time(uint64_t *seed, int kind, int frame)
{
    static const int64_t extremes[] = {INT64_MIN, -1, 0, 1, INT64_MAX};
    if (kind == 0)
        return extremes[random_below(seed, 5)];
    /* Backwards, still, a microsecond apart, and an hour apart. */
    static const int64_t steps[] = {-40000, 0, 1, INT64_C(3600000000)};
    return frame * steps[kind - 1];
}

static void carve_at(sc_picture **results, sc_picture *const *frames, const int64_t *times,
                     sc_params params)
{
    sc_stream *stream;
    assert_int_equal(sc_stream_open(&stream, frames[0], &params), SC_OK);
    for (int pushed = 0, pulled = 0; pulled < FRAMES;) {
        if (pushed == FRAMES) {
            sc_stream_flush(stream);
        } else if (sc_stream_push(stream, frames[pushed], times[pushed], NULL) == SC_OK) {
            pushed++;
            continue;
        }
        const sc_result *result;
        assert_int_equal(sc_stream_pull(stream, &result), SC_OK);
        results[pulled++] = result->picture;
    }
    sc_stream_close(stream);
}

static void odd_times_and_tiny_grids_do_not_depend_on_threads_or_hints(void **state)
{
    (void)state;
    static const int sizes[][2] = {{2, 1}, {1, 9}, {4, 4}, {70, 3}, {5, 70}, {96, 54}};
    uint64_t seed = 31;
    for (int round = 0; round < 30; round++) {
        int width = sizes[round % 6][0], height = sizes[round % 6][1];
        sc_picture *frames[FRAMES], *expected[FRAMES], *actual[FRAMES];
        int64_t times[FRAMES];
        for (int i = 0; i < FRAMES; i++) {
            frames[i] = blotchy_background(width, height, i / 25, 2 * i);
            draw_disc(frames[i], i * width / FRAMES, height / 2, height / 4 + 1);
            times[i] = odd_time(&seed, round / 6, i);
        }
        sc_params params = SC_PARAMS(.width = random_between(&seed, 1, width), .threads = 1);
        params.height = random_between(&seed, 1, height);
        params.rigidity = random_below(&seed, 2) ? 0 : 30;
        carve_at(expected, frames, times, params);
        params.threads = 3;
        params.frames = random_between(&seed, 1, 2);
        carve_at(actual, frames, times, params);
        for (int i = 0; i < FRAMES; i++)
            assert_same_picture(actual[i], expected[i]);
        free_pictures(frames, FRAMES);
        free_pictures(expected, FRAMES);
        free_pictures(actual, FRAMES);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_side_shrinks_to_any_length),
        cmocka_unit_test(odd_times_and_tiny_grids_do_not_depend_on_threads_or_hints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
