/* Enlarging, regions, lists of sizes and ramps. */
#include <string.h>

#include "cases.h"
#include "support.h"

#define FOR_EACH_LOOK(look)                                                                        \
    for (enum sc_look look = SC_LOOK_DEFAULT; (look) <= SC_LOOK_CLASSIC; (look)++)

/* Those about a protected region. */
static void count_warnings(void *count, enum sc_log_level level, const char *message)
{
    if (level == SC_LOG_ERROR)
        print_error("%s\n", message);
    *(int *)count += level == SC_LOG_WARNING && strstr(message, "protected");
}

static bool holds_box_at(const sc_picture *result, int left, int top, const sc_picture *source,
                         struct box box)
{
    for (int channel = 0; channel < sc_channel_count(source); channel++) {
        struct sc_plane plane = sc_picture_channel(source, channel);
        for (int i = 0; !plane.shift_x && !plane.shift_y && i < box.width * box.height; i++) {
            int x = i % box.width, y = i / box.width;
            if (get_sample(result, channel, left + x, top + y) !=
                get_sample(source, channel, box.x + x, box.y + y))
                return false;
        }
    }
    return true;
}

static bool holds_box(const sc_picture *result, const sc_picture *source, struct box box)
{
    for (int y = 0; y + box.height <= result->height; y++)
        for (int x = 0; x + box.width <= result->width; x++)
            if (holds_box_at(result, x, y, source, box))
                return true;
    return false;
}

static bool has_room(int protected, int from, int to)
{
    return to <= from ? to >= protected : from > protected;
}

static void sizes_are_exact_and_protected_pixels_intact(void **state)
{
    (void)state;
    uint64_t seed = 1;
    int intact = 0;
    for (int round = 0; round < ROUNDS(1600); round++) {
        struct test_case job;
        test_case_draw(&job, &seed, round % 20 ? 40 : 150);
        int warnings = 0;
        job.params.opaque = &warnings;
        job.params.log = count_warnings;
        sc_picture *result = carve_or_fail(job.source, job.params);
        assert_int_equal(result->width, job.params.width);
        assert_int_equal(result->height, job.params.height);

        struct box box = job.protected_box;
        /* A crop grows by an even scale, which like any other scales a protected region too. */
        bool is_scaled = job.params.method == SC_METHOD_CROP &&
                         (job.remove || result->width > job.source->width ||
                          result->height > job.source->height);
        if (!is_scaled && job.protect && !warnings && !holds_box(result, job.source, box))
            fail_msg("round %d lost protected pixels without a warning", round);
        bool fits = has_room(box.width, job.source->width, result->width) &&
                    has_room(box.height, job.source->height, result->height);
        /* The share that is scaled cannot close a gap, so it needs a pixel on each side. */
        bool is_tight = job.params.look == SC_LOOK_CLASSIC && job.params.amount &&
                        (result->width < box.width + 2 || result->height < box.height + 2);
        if (!is_scaled && !job.remove && !(fits && is_tight) && warnings != (job.protect && !fits))
            fail_msg("round %d gave %d warnings", round, warnings);
        intact += !is_scaled && job.protect && !warnings;

        job.params.simd = SC_SIMD_SCALAR;
        job.params.threads = 3;
        sc_picture *again = carve_or_fail(job.source, job.params);
        assert_same_picture(again, result);
        sc_picture_free(again);
        sc_picture_free(result);
        test_case_free(&job);
    }
    assert_true(intact > ROUNDS(400));
}

static void removed_pixels_are_gone(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS(800); round++) {
        struct test_case job;
        test_case_draw(&job, &seed, 60);
        sc_removal removal = {0};
        if (job.remove) {
            assert_int_equal(sc_measure_removal(&removal, job.remove, job.protect), SC_OK);
            job.params.width = removal.width;
            job.params.height = removal.height;
            sc_picture *result = carve_as_video(job.source, job.params);
            for (int i = 0; i < result->width * result->height; i++)
                if (get_sample(result, 0, i % result->width, i / result->width) ==
                    (1u << result->depth) - 1)
                    fail_msg("round %d left a marked pixel", round);
            sc_picture_free(result);
        }
        test_case_free(&job);
    }
}

static void assert_removal(const sc_picture *remove, const sc_picture *protect, int width,
                           int height)
{
    sc_removal removal = {0};
    assert_int_equal(sc_measure_removal(&removal, remove, protect), SC_OK);
    assert_int_equal(removal.width, width);
    assert_int_equal(removal.height, height);
}

static void removal_takes_just_enough_along_the_cheaper_axis(void **state)
{
    (void)state;
    sc_picture *remove = empty_mask(100, 100), *protect = empty_mask(100, 100);
    assert_removal(remove, NULL, 100, 100);
    paint_box(remove, (struct box){40, 40, 6, 10}, 255);
    assert_removal(remove, NULL, 94, 100);
    /* Seams can reach both of these, but not the third as well. */
    paint_box(remove, (struct box){50, 70, 6, 1}, 255);
    assert_removal(remove, NULL, 94, 100);
    paint_box(remove, (struct box){90, 52, 2, 1}, 255);
    assert_removal(remove, NULL, 92, 100);
    /* A roof leaves no way down. */
    paint_box(protect, (struct box){20, 35, 50, 2}, 255);
    assert_removal(remove, protect, 100, 89);

    paint_box(remove, (struct box){0, 0, 100, 100}, 255);
    assert_int_equal(sc_measure_removal(&(sc_removal){0}, remove, NULL), SC_EINVAL);
    sc_picture_free(remove);
    sc_picture_free(protect);
}

/* A protected ring leaves no way to what it encloses. */
static void a_removal_without_room_shifts_no_rows_apart(void **state)
{
    (void)state;
    uint64_t seed = 6;
    sc_picture *source = make_picture(&seed, grey_shape(120, 60), PATTERN_NOISE),
               *remove = empty_mask(120, 60), *protect = empty_mask(120, 60);
    const struct box inside = {55, 22, 6, 16};
    paint_box(protect, (struct box){30, 20, 60, 20}, 255);
    paint_box(protect, inside, 0);
    paint_box(remove, inside, 255);
    int warnings = 0;
    sc_picture *result = carve_as_video(
        source, SC_PARAMS(.width = 120 - inside.width, .protect = protect, .remove = remove,
                          .opaque = &warnings, .log = count_warnings));
    assert_int_equal(warnings, 1);
    assert_true(holds_box(result, source, (struct box){30, 20, 15, 20}));
    assert_true(holds_box(result, source, (struct box){75, 20, 15, 20}));
    free_pictures((sc_picture *[]){source, remove, protect, result}, 4);
}

static void bent_seams_pass_where_straight_ones_cannot(void **state)
{
    (void)state;
    uint64_t seed = 3;
    const struct box boxes[] = {{0, 0, 35, 10}, {25, 50, 35, 10}};
    sc_picture *source = make_picture(&seed, grey_shape(60, 60), PATTERN_NOISE),
               *mask = empty_mask(60, 60);
    for (int i = 0; i < 2; i++)
        paint_box(mask, boxes[i], 255);
    FOR_EACH_LOOK (look)
        for (int width = 45; width < 100; width += 40) {
            sc_picture *result =
                carve_or_fail(source, SC_PARAMS(.width = width, .look = look, .protect = mask));
            assert_true(holds_box(result, source, boxes[0]) && holds_box(result, source, boxes[1]));
            sc_picture_free(result);
        }
    sc_picture_free(source);
    sc_picture_free(mask);
}

/* Each pixel's value is its column, times 64. */
static sc_picture *ruler(int width, int height)
{
    sc_picture shape = grey_shape(width, height);
    shape.depth = 16;
    sc_picture *picture = blank_picture(shape);
    for (int i = 0; i < width * height; i++)
        set_sample(picture, 0, i % width, i / width, 64u * (unsigned)(i % width));
    return picture;
}

static void partial_weights_steer_the_carving(void **state)
{
    (void)state;
    sc_picture *source = ruler(200, 40), *left = empty_mask(200, 40);
    paint_box(left, (struct box){0, 0, 100, 40}, 128);
    FOR_EACH_LOOK (look) {
        sc_picture *spared =
            carve_or_fail(source, SC_PARAMS(.width = 150, .look = look, .protect = left));
        sc_picture *given_up =
            carve_or_fail(source, SC_PARAMS(.width = 150, .look = look, .remove = left));
        assert_in_range(get_sample(spared, 0, 75, 20) / 64, 74, 85);
        assert_in_range(get_sample(given_up, 0, 75, 20) / 64, 115, 126);
        sc_picture_free(spared);
        sc_picture_free(given_up);
    }
    sc_picture_free(source);
    sc_picture_free(left);
}

static void inserted_seams_do_not_bunch(void **state)
{
    (void)state;
    sc_picture *source = ruler(200, 40);
    FOR_EACH_LOOK (look)
        for (int scale = 2; scale <= 5; scale++) {
            sc_picture *result =
                carve_or_fail(source, SC_PARAMS(.width = 200 * scale, .look = look));
            /* No ten columns are stretched more than twice as far as a plain scale would. */
            for (int x = 0; x + 20 * scale < result->width; x++)
                assert_true(get_sample(result, 0, x + 20 * scale, 20) >=
                            get_sample(result, 0, x, 20) + 9 * 64);
            sc_picture_free(result);
        }
    sc_picture_free(source);
}

static const sc_result *carve_frame(sc_stream **stream, sc_frame frame, sc_params params)
{
    const sc_result *result;
    assert_int_equal(sc_stream_open(stream, frame.picture, &params), SC_OK);
    assert_int_equal(sc_stream_push_frame(*stream, &frame), SC_OK);
    sc_stream_flush(*stream);
    assert_int_equal(sc_stream_pull(*stream, &result), SC_OK);
    return result;
}

static void each_of_several_sizes_equals_its_own_run(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS(200); round++) {
        struct test_case job;
        test_case_draw(&job, &seed, 40);
        sc_size sizes[4];
        for (int i = 0; i < 4; i++) {
            sizes[i] = (sc_size){.width = random_between(&seed, 1, 2 * job.source->width)};
            sizes[i].height = round % 2 ? job.params.height : 0;
            sizes[i].scaled_width = round % 3 == 2 ? random_between(&seed, 1, 40) : 0;
            sizes[i].scaled_height = round % 3 == 2 ? random_between(&seed, 1, 40) : 0;
        }
        /* The axis of a removal depends on the sizes. */
        job.params.remove = NULL;
        job.params.sizes = sizes;
        job.params.size_count = 4;
        job.params.views = SC_VIEW_ENERGY | SC_VIEW_SEAMS;
        sc_stream *stream;
        const sc_result *result = carve_frame(&stream, SC_FRAME(.picture = job.source), job.params);
        if (round % 6 == 0 && !job.protect)
            assert_true(sc_stream_stats(stream)->searches <= 1);
        for (int i = 0; i < 4; i++) {
            job.params.sizes = &sizes[i];
            job.params.size_count = 1;
            sc_picture *alone = carve_or_fail(job.source, job.params);
            assert_int_equal(alone->width,
                             sizes[i].scaled_width ? sizes[i].scaled_width : sizes[i].width);
            assert_same_picture(result->pictures[i], alone);
            sc_picture_free(alone);
            sc_picture_free(result->pictures[i]);
        }
        sc_picture_free(result->energy_view);
        sc_picture_free(result->seams_view);
        sc_stream_close(stream);
        test_case_free(&job);
    }
}

static void a_ramp_runs_from_the_source_to_the_full_carving(void **state)
{
    (void)state;
    sc_picture *source = ruler(200, 20), *left = empty_mask(200, 20);
    paint_box(left, (struct box){0, 0, 80, 20}, 255);
    FOR_EACH_LOOK (look)
        for (int quarters = 0; quarters <= 4; quarters++) {
            sc_stream *stream;
            sc_frame frame = SC_FRAME(.picture = source, .protect = left,
                                      .ramp = quarters ? quarters * SC_RAMP_FULL / 4 : SC_ZERO);
            sc_params params =
                SC_PARAMS(.look = look, .sizes = &(sc_size){.width = 100, .scaled_width = 200},
                          .size_count = 1);
            sc_picture *result = carve_frame(&stream, frame, params)->picture;
            sc_stream_close(stream);
            if (!quarters)
                assert_same_picture(result, source);
            /* The protected part is only scaled back. */
            int expected = 64 * 60 * (200 - 25 * quarters) / 200;
            assert_in_range(get_sample(result, 0, 60, 10), expected - 40, expected + 40);
            sc_picture_free(result);
        }
    sc_picture_free(source);
    sc_picture_free(left);
}

static void masks_may_move_through_a_steady_video(void **state)
{
    (void)state;
    enum { FRAMES = 8 };
    uint64_t seed = 5;
    sc_picture *frames[FRAMES], *protect[FRAMES], *remove[FRAMES];
    sc_removal removal = {0};
    for (int i = 0; i < FRAMES; i++) {
        frames[i] = make_picture(&seed, grey_shape(90, 40), PATTERN_NOISE);
        paint_box(frames[i], (struct box){50, 0, 40, 40}, 100);
        paint_box(frames[i], (struct box){60 + i / 2, 9, 3 + i / 2, 20}, 255);
        paint_box(protect[i] = empty_mask(90, 40), (struct box){3 * i, 5, 20, 20}, 255);
        paint_box(remove[i] = empty_mask(90, 40), (struct box){60 + i / 2, 9, 3 + i / 2, 20}, 255);
        assert_int_equal(sc_measure_removal(&removal, remove[i], protect[i]), SC_OK);
    }
    sc_stream *stream;
    assert_int_equal(
        sc_stream_open(&stream, frames[0], &SC_PARAMS(.width = 70, .removal = &removal)), SC_OK);
    for (int i = 0; i < FRAMES; i++)
        assert_int_equal(
            sc_stream_push_frame(stream, &SC_FRAME(.picture = frames[i], .time_us = 40000 * i,
                                                   .protect = protect[i], .remove = remove[i])),
            SC_OK);
    sc_stream_flush(stream);
    for (int i = 0; i < FRAMES; i++) {
        const sc_result *result;
        assert_int_equal(sc_stream_pull(stream, &result), SC_OK);
        assert_true(holds_box(result->picture, frames[i], (struct box){3 * i, 5, 20, 20}));
        for (int x = 55; x < 70; x++)
            assert_int_equal(get_sample(result->picture, 0, x, 20), 100);
        sc_picture_free(result->picture);
    }
    sc_stream_close(stream);
    free_pictures(frames, FRAMES);
    free_pictures(protect, FRAMES);
    free_pictures(remove, FRAMES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_exact_and_protected_pixels_intact),
        cmocka_unit_test(removed_pixels_are_gone),
        cmocka_unit_test(removal_takes_just_enough_along_the_cheaper_axis),
        cmocka_unit_test(a_removal_without_room_shifts_no_rows_apart),
        cmocka_unit_test(bent_seams_pass_where_straight_ones_cannot),
        cmocka_unit_test(partial_weights_steer_the_carving),
        cmocka_unit_test(inserted_seams_do_not_bunch),
        cmocka_unit_test(each_of_several_sizes_equals_its_own_run),
        cmocka_unit_test(a_ramp_runs_from_the_source_to_the_full_carving),
        cmocka_unit_test(masks_may_move_through_a_steady_video),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
