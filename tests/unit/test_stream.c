/* The stream's contract, and its threads. */
#include <stdio.h>
#include <string.h>

#include "support.h"

#define FRAMES 48

static sc_picture video_shape(int width, int height)
{
    sc_picture shape = grey_shape(width, height);
    shape.colour = SC_YCBCR;
    shape.chroma_shift_x = shape.chroma_shift_y = 1;
    return shape;
}

static void frames_keep_their_order_on_any_threads(void **state)
{
    (void)state;
    uint64_t seed = 8;
    sc_picture *frames[FRAMES], *expected[FRAMES], *actual[FRAMES];
    for (int i = 0; i < FRAMES; i++)
        frames[i] = make_picture(&seed, video_shape(96, 50), (enum pattern)(i / 4 % PATTERN_COUNT));
    for (enum sc_look look = SC_LOOK_DEFAULT; look <= SC_LOOK_CLASSIC; look++) {
        sc_params params = SC_PARAMS(.width = 60, .height = 44, .look = look, .threads = 1);
        /* Frames this far apart overrun the lookahead, so that the stream fills. */
        carve_clip_or_fail(expected, frames, FRAMES, 400000, params);
        for (params.threads = 2; params.threads < 20; params.threads *= 3) {
            carve_clip_or_fail(actual, frames, FRAMES, 400000, params);
            for (int i = 0; i < FRAMES; i++)
                assert_same_picture(actual[i], expected[i]);
            free_pictures(actual, FRAMES);
        }
        free_pictures(expected, FRAMES);
    }
    free_pictures(frames, FRAMES);
}

static void threads_share_a_large_photo(void **state)
{
    (void)state;
    uint64_t seed = 9;
    sc_picture *source = make_picture(&seed, video_shape(1501, 1103), PATTERN_SCENE);
    for (enum sc_look look = SC_LOOK_DEFAULT; look <= SC_LOOK_CLASSIC; look++) {
        sc_params params = SC_PARAMS(.width = 1490, .height = 1090, .look = look, .threads = 1);
        sc_picture *expected = carve_or_fail(source, params);
        params.threads = 3;
        sc_picture *actual = carve_or_fail(source, params);
        assert_same_picture(actual, expected);
        sc_picture_free(actual);
        sc_picture_free(expected);
    }
    sc_picture_free(source);
}

struct record {
    char message[256];
    int permille, stop_at;
    bool went_back;
};

static void keep_message(void *opaque, enum sc_log_level level, const char *message)
{
    struct record *record = opaque;
    if (level == SC_LOG_ERROR)
        snprintf(record->message, sizeof record->message, "%s", message);
}

static int keep_progress(void *opaque, int permille)
{
    struct record *record = opaque;
    record->went_back |= permille < record->permille;
    record->permille = permille;
    return permille >= record->stop_at;
}

static void assert_refused(const sc_picture *source, sc_params params, int status,
                           const char *words)
{
    struct record record = {0};
    sc_picture *result;
    params.opaque = &record;
    params.log = keep_message;
    assert_int_equal(sc_carve(&result, source, &params), status);
    assert_null(result);
    assert_non_null(strstr(record.message, words));
}

static void nonsense_is_refused_with_a_reason(void **state)
{
    (void)state;
    sc_picture *good = blank_picture(video_shape(20, 10)), bad = *good;
    assert_refused(good, SC_PARAMS(.width = -1), SC_EINVAL, "-1x10");
    assert_refused(good, SC_PARAMS(.height = SC_MAX_SIDE + 1), SC_EINVAL, "20x1000001");
    assert_refused(good, SC_PARAMS(.threads = -2), SC_EINVAL, "thread");
    assert_refused(good, SC_PARAMS(.simd = (enum sc_simd)99), SC_EINVAL, "SIMD");
    assert_refused(good, SC_PARAMS(.rigidity = 101), SC_EINVAL, "rigidity");
    bad.depth = 7;
    assert_refused(&bad, SC_PARAMS(.width = 5), SC_EINVAL, "depth");
    bad = *good;
    bad.plane[2] = NULL;
    assert_refused(&bad, SC_PARAMS(.width = 5), SC_EINVAL, "plane");
    bad = *good;
    bad.stride[0] = 19;
    assert_refused(&bad, SC_PARAMS(.width = 5), SC_EINVAL, "stride");
    sc_picture_free(good);
}

static void parameters_from_a_later_release_work_while_unused(void **state)
{
    (void)state;
    struct {
        sc_params known;
        int64_t newer;
    } later = {.known = {.size = sizeof later, .width = 5}};
    sc_picture *source = blank_picture(grey_shape(9, 9)), *result;
    assert_int_equal(sc_carve(&result, source, &later.known), SC_OK);
    sc_picture_free(result);
    later.newer = 1;
    assert_int_equal(sc_carve(&result, source, &later.known), SC_EUNSUPPORTED);
    sc_picture_free(source);
}

static void progress_rises_and_can_cancel(void **state)
{
    (void)state;
    sc_picture *source = blank_picture(grey_shape(300, 200)), *result;
    struct record record = {.stop_at = 1001};
    sc_params params = SC_PARAMS(.width = 100, .height = 100, .look = SC_LOOK_CLASSIC,
                                 .opaque = &record, .progress = keep_progress);
    sc_picture_free(carve_or_fail(source, params));
    assert_int_equal(record.permille, 1000);
    assert_false(record.went_back);
    record = (struct record){.stop_at = 200};
    assert_int_equal(sc_carve(&result, source, &params), SC_ECANCELLED);
    assert_null(result);
    assert_in_range(record.permille, 200, 999);
    sc_picture_free(source);
}

/* The sanitizers see whether closing with frames in flight leaks or races. */
static void a_failure_sticks_and_closing_abandons_the_rest(void **state)
{
    (void)state;
    sc_picture *frame = blank_picture(grey_shape(200, 90)), other = *frame;
    sc_params params = SC_PARAMS(.width = 50, .threads = 3);
    sc_stream *stream;
    const sc_result *result;
    assert_int_equal(sc_stream_open(&stream, frame, &params), SC_OK);
    for (int i = 0; i < 5; i++)
        assert_int_equal(sc_stream_push(stream, frame, i, NULL), SC_OK);
    other.width--;
    assert_int_equal(sc_stream_push(stream, &other, 5, NULL), SC_EINVAL);
    assert_int_equal(sc_stream_pull(stream, &result), SC_EINVAL);
    sc_stream_close(stream);
    sc_picture_free(frame);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_keep_their_order_on_any_threads),
        cmocka_unit_test(threads_share_a_large_photo),
        cmocka_unit_test(nonsense_is_refused_with_a_reason),
        cmocka_unit_test(parameters_from_a_later_release_work_while_unused),
        cmocka_unit_test(progress_rises_and_can_cancel),
        cmocka_unit_test(a_failure_sticks_and_closing_abandons_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
