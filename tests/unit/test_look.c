/* The default look on single pictures. */
#include "core/analyse/saved_analysis.h"
#include "core/saved_map.h"
#include "scenes.h"
#include "support.h"

/* By way of a saved map. */
static void analyse_or_fail(struct sc_analysis *analysis, const sc_picture *picture)
{
    sc_stream *stream;
    const sc_result *result;
    assert_int_equal(sc_stream_open(&stream, picture, &SC_PARAMS(.analyses_only = 1)), SC_OK);
    assert_int_equal(sc_stream_push(stream, picture, 0, NULL), SC_OK);
    assert_int_equal(sc_stream_pull(stream, &result), SC_OK);
    assert_null(result->picture);
    struct sc_context context = {.shape = *picture};
    struct sc_map_settings settings;
    struct sc_saved_analysis saved = {0};
    assert_int_equal(sc_read_map(&context, &settings, &saved, result->map, result->map_size),
                     SC_OK);
    assert_true(sc_recall_analysis(analysis, &saved, picture));
    sc_saved_analysis_clear(&saved);
    sc_stream_close(stream);
}

static void assert_round(struct box disc, int diameter)
{
    assert_in_range(disc.width, diameter - 1, diameter + 1);
    assert_in_range(disc.height, diameter - 1, diameter + 1);
}

static void a_centred_disc_stays_round_and_centred(void **state)
{
    (void)state;
    static const int sizes[][2] = {{422, 360}, {640, 238}, {422, 238}, {240, 360}};
    for (int radius = 20; radius <= 100; radius += 40) {
        sc_picture *scene = flat_background(640, 360);
        draw_disc(scene, 320, 180, radius);
        for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
            int width = sizes[i][0], height = sizes[i][1];
            sc_picture *result = carve_or_fail(scene, SC_PARAMS(.width = width, .height = height));
            struct box disc = find_subject(result, 0, width);
            if (2 * radius < 2 * sc_min(width, height) / 3)
                assert_round(disc, 2 * radius);
            assert_in_range(2 * disc.left + disc.width, width - 4, width + 4);
            assert_in_range(2 * disc.top + disc.height, height - 4, height + 4);
            sc_picture_free(result);
        }
        sc_picture_free(scene);
    }
}

static void seams_leave_a_centred_disc_centred(void **state)
{
    (void)state;
    sc_picture *scene = flat_background(640, 360);
    draw_disc(scene, 320, 180, 60);
    sc_picture *result = carve_or_fail(scene, SC_PARAMS(.width = 422, .method = SC_METHOD_SEAMS));
    struct box disc = find_subject(result, 0, 422);
    assert_round(disc, 120);
    assert_in_range(disc.left + disc.width / 2, 211 - 21, 211 + 21);
    sc_picture_free(result);
    sc_picture_free(scene);
}

static bool is_dark(const sc_picture *picture, int x, int y)
{
    return get_sample(picture, 2, x, y) < 125;
}

/* Each column has a dark pixel that touches one in the column before. */
static void assert_unbroken_line(const sc_picture *picture)
{
    for (int x = 1; x < picture->width; x++) {
        bool joined = false;
        for (int y = 1; y < picture->height - 1; y++)
            joined |= is_dark(picture, x, y) && get_sample(picture, 0, x, y) < 120 &&
                      (is_dark(picture, x - 1, y - 1) || is_dark(picture, x - 1, y) ||
                       is_dark(picture, x - 1, y + 1));
        assert_true(joined);
    }
}

static void subjects_at_both_edges_survive_and_a_line_stays_whole(void **state)
{
    (void)state;
    for (int gap = 0; gap <= 40; gap += 10)
        for (int with_line = 0; with_line < 2; with_line++) {
            sc_picture *scene = flat_background(640, 360);
            for (int x = 0; x < 640 && with_line; x++)
                for (int i = 0; i < 9; i++)
                    set_sample(scene, i % 3, x, 10 + x / 2 + i / 3, 20);
            draw_disc(scene, gap + 50, 220, 50);
            draw_disc(scene, 590 - gap, 140, 50);
            sc_picture *result = carve_or_fail(scene, SC_PARAMS(.width = 422));
            assert_round(find_subject(result, 0, 211), 100);
            assert_round(find_subject(result, 211, 422), 100);
            if (with_line)
                assert_unbroken_line(result);
            sc_picture_free(result);
            sc_picture_free(scene);
        }
}

static void two_small_subjects_far_apart_both_survive_at_9_16(void **state)
{
    (void)state;
    for (int radius = 12; radius <= 28; radius += 8) {
        sc_picture *scene = flat_background(640, 360);
        draw_disc(scene, 70, 200, radius);
        draw_disc(scene, 560, 150, radius);
        sc_picture *result = carve_or_fail(scene, SC_PARAMS(.width = 202));
        assert_round(find_subject(result, 0, 101), 2 * radius);
        assert_round(find_subject(result, 101, 202), 2 * radius);
        sc_picture_free(result);
        sc_picture_free(scene);
    }
}

static void limited_range_is_judged_as_the_full_range_it_stands_for(void **state)
{
    (void)state;

    sc_picture *limited = blank_picture(grey_shape(64, 48)), *full = blank_picture(*limited),
               *views[3];
    for (int i = 0; i < 64 * 48; i++) {
        /* Blocks, so that averaging and expanding commute. */
        int x = i % 64, y = i / 64;
        unsigned level = abs(x / 4 - 5) < 3 && abs(y / 4 - 6) < 3 ? 2 : 1;
        set_sample(limited, 0, x, y, 16 + 73 * level);
        set_sample(full, 0, x, y, 85 * level);
    }
    struct sc_analysis *found = calloc(3, sizeof *found);
    for (int i = 0; i < 3; i++) {
        views[i] = i ? limited : full;
        limited->flags = i == 1 ? SC_LIMITED_RANGE : 0;
        analyse_or_fail(&found[i], views[i]);
    }
    size_t cells = (size_t)sc_cell_count(found->grid);
    assert_memory_equal(found[1].luma, found[0].luma, cells);
    assert_memory_equal(found[1].importance, found[0].importance, cells);
    assert_memory_not_equal(found[2].luma, found[0].luma, cells);
    free(found);
    free_pictures(views, 2);
}

static void a_slanting_line_is_found_and_a_disc_has_no_long_one(void **state)
{
    (void)state;
    sc_picture *scene = flat_background(640, 360);
    struct sc_analysis found;
    draw_disc(scene, 500, 100, 70);
    analyse_or_fail(&found, scene);
    for (int i = 0; i < found.line_count; i++)
        for (int axis = 0; axis < 2; axis++)
            assert_in_range(abs(found.lines[i].ends[0][axis] - found.lines[i].ends[1][axis]) *
                                (axis ? 360 : 640) / SC_LINE_UNIT,
                            0, 70);
    for (int x = 0; x < 400; x++)
        for (int y = 100 + x / 2; y < 360; y++)
            set_sample(scene, 1, x, y, 60);
    analyse_or_fail(&found, scene);
    assert_true(found.line_count >= 1);
    for (int end = 0; end < 2; end++) {
        int x = found.lines[0].ends[end][0] * 640 / SC_LINE_UNIT,
            y = found.lines[0].ends[end][1] * 360 / SC_LINE_UNIT;
        assert_in_range(y, 97 + x / 2, 103 + x / 2);
        assert_true(x < 15 || x > 385);
    }
    sc_picture_free(scene);
}

static void a_subject_is_copied_not_filtered(void **state)
{
    (void)state;
    uint64_t seed = 20;
    sc_picture *scene = flat_background(500, 300);
    draw_disc(scene, 190, 150, 60);
    for (int i = 0; i < 60 * 60; i++)
        set_sample(scene, 2, 160 + i % 60, 120 + i / 60, (unsigned)random_below(&seed, 60));
    sc_picture *result = carve_or_fail(scene, SC_PARAMS(.width = 333));
    sc_picture actual = sc_picture_part(result, find_subject(result, 0, 333).left, 90, 120, 120);
    sc_picture expected = sc_picture_part(scene, 130, 90, 120, 120);
    assert_same_picture(&actual, &expected);
    sc_picture_free(result);
    sc_picture_free(scene);
}

static void with_no_room_left_subjects_are_squeezed_alike(void **state)
{
    (void)state;
    sc_picture *scene = flat_background(600, 300);
    for (int i = 0; i < 3; i++)
        draw_disc(scene, 100 + 200 * i, 150, 80);
    sc_picture *result = carve_or_fail(scene, SC_PARAMS(.width = 180, .method = SC_METHOD_WARP));
    int middle = find_subject(result, 60, 120).width;
    assert_in_range(middle, 46, 60);
    for (int i = 0; i < 3; i += 2)
        assert_in_range(find_subject(result, 60 * i, 60 * i + 60).width, middle - 2, middle + 2);
    sc_picture_free(result);
    sc_picture_free(scene);
}

static void amount_shares_the_work_with_a_plain_scale(void **state)
{
    (void)state;
    sc_picture *scene = flat_background(600, 300);
    draw_disc(scene, 300, 150, 60);
    static const int amounts[][2] = {{SC_ZERO, 60}, {50, 80}, {100, 120}};
    for (int i = 0; i < 3; i++) {
        sc_picture *result = carve_or_fail(scene, SC_PARAMS(.width = 300, .amount = amounts[i][0]));
        assert_in_range(find_subject(result, 0, 300).width, amounts[i][1] - 1, amounts[i][1] + 1);
        sc_picture_free(result);
    }
    sc_picture_free(scene);
}

static void bent_seams_pass_between_staggered_subjects(void **state)
{
    (void)state;
    sc_picture *scene = flat_background(600, 600);
    draw_disc(scene, 180, 130, 120);
    draw_disc(scene, 420, 470, 120);
    int widths[2];
    for (int bent = 0; bent < 2; bent++) {
        sc_params params = SC_PARAMS(.width = 396, .rigidity = bent ? SC_ZERO : 100);
        sc_picture *result = carve_or_fail(scene, params);
        sc_picture upper = sc_picture_part(result, 0, 0, 396, 300);
        widths[bent] = find_subject(&upper, 0, 396).width;
        sc_picture_free(result);
    }
    assert_in_range(widths[0], 160, 200);
    assert_in_range(widths[1], 225, 260);
    sc_picture_free(scene);
}

static void writing_stays_legible_to_its_faint_end(void **state)
{
    (void)state;
    enum { STROKES = 24, FAINT = 3, PITCH = 6 };
    sc_picture *scene = flat_background(640, 360);
    draw_disc(scene, 450, 150, 60);
    for (int i = 0; i < 3 * 12 * STROKES * PITCH; i++) {
        int x = i / 36, y = 320 + i / 3 % 12;
        if (x % PITCH < PITCH / 2)
            set_sample(scene, i % 3, 10 + x, y, x / PITCH < STROKES - FAINT ? 0 : 60);
    }
    sc_picture *result = carve_or_fail(scene, SC_PARAMS(.width = 422));
    int strokes = 0;
    for (int x = 1; x < 422; x++)
        strokes += get_sample(result, 2, x, 325) < 100 && get_sample(result, 2, x - 1, 325) >= 100;
    assert_int_equal(strokes, STROKES);
    sc_picture_free(result);
    sc_picture_free(scene);
}

static void hidden_colour_does_not_bleed(void **state)
{
    (void)state;
    sc_picture shape = grey_shape(200, 40);
    shape.flags = SC_ALPHA | SC_PACKED;
    sc_picture *source = blank_picture(shape);
    for (int i = 0; i < 200 * 40; i++) {
        bool seen = i % 200 / 9 % 2;
        set_sample(source, 0, i % 200, i / 200, seen ? 50 : 255);
        set_sample(source, 1, i % 200, i / 200, seen ? 255 : 0);
    }
    sc_picture *result = carve_or_fail(source, SC_PARAMS(.width = 77));
    for (int x = 0; x < 77; x++)
        if (get_sample(result, 1, x, 20))
            assert_int_equal(get_sample(result, 0, x, 20), 50);
    sc_picture_free(result);
    sc_picture_free(source);
}

static void the_last_chroma_sample_of_an_odd_row_covers_its_share(void **state)
{
    (void)state;
    sc_picture shape = grey_shape(400, 2);
    shape.colour = SC_YCBCR;
    shape.chroma_shift_x = 1;
    sc_picture *ramp = blank_picture(shape);
    for (int x = 0; x < 200; x++)
        set_sample(ramp, 1, x, 0, (unsigned)x);
    sc_picture *result = carve_or_fail(ramp, SC_PARAMS(.width = 1, .amount = SC_ZERO));
    assert_in_range(get_sample(result, 1, 0, 0), 99, 100);
    sc_picture_free(result);
    sc_picture_free(ramp);
}

static sc_params random_look(uint64_t *seed, const sc_picture *shape)
{
    sc_params params = SC_PARAMS(.width = random_between(seed, 1, shape->width),
                                 .views = SC_VIEW_ENERGY | SC_VIEW_SEAMS);
    params.height = random_below(seed, 2) ? random_between(seed, 1, shape->height) : shape->height;
    params.look = random_below(seed, 4) ? SC_LOOK_DEFAULT : SC_LOOK_CLASSIC;
    params.rigidity = random_below(seed, 2) ? 0 : random_between(seed, SC_ZERO, 100);
    params.amount = random_below(seed, 2) ? 0 : random_between(seed, SC_ZERO, 100);
    params.faces = (enum sc_faces)random_below(seed, 4);
    params.temporal = (enum sc_temporal)random_below(seed, 3);
    if (params.look == SC_LOOK_DEFAULT)
        params.method = (enum sc_method)random_below(seed, SC_METHOD_CROP + 1);
    params.energy = (enum sc_energy)random_below(seed, 3);
    return params;
}

static void any_picture_and_options_give_the_same_at_every_level(void **state)
{
    (void)state;
    uint64_t seed = 21;
    for (int round = 0; round < ROUNDS(250); round++) {
        int width = random_between(&seed, 1, 2 << random_below(&seed, 11));
        int height = random_between(&seed, 1, sc_min(2 << random_below(&seed, 11), 40000 / width));
        sc_picture shape = random_shape(&seed, width, height);
        enum pattern pattern = random_below(&seed, PATTERN_COUNT);
        sc_picture *source = make_picture(&seed, shape, pattern), *expected = NULL, *actual;
        sc_params params = random_look(&seed, &shape);
        FOR_EACH_SIMD_LEVEL (level) {
            params.simd = level;
            carve_clip_or_fail(&actual, &source, 1, 0, params);
            assert_int_equal(actual->width, params.width);
            assert_int_equal(actual->height, params.height);
            if (expected)
                assert_same_picture(actual, expected);
            sc_picture_free(expected);
            expected = actual;
        }
        for (int x = 0; pattern == PATTERN_FLAT && shape.depth == 8 && x < params.width; x++)
            assert_int_equal(get_sample(expected, 0, x, 0), get_sample(source, 0, 0, 0));
        sc_picture_free(expected);
        sc_picture_free(source);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_centred_disc_stays_round_and_centred),
        cmocka_unit_test(seams_leave_a_centred_disc_centred),
        cmocka_unit_test(subjects_at_both_edges_survive_and_a_line_stays_whole),
        cmocka_unit_test(two_small_subjects_far_apart_both_survive_at_9_16),
        cmocka_unit_test(limited_range_is_judged_as_the_full_range_it_stands_for),
        cmocka_unit_test(a_slanting_line_is_found_and_a_disc_has_no_long_one),
        cmocka_unit_test(a_subject_is_copied_not_filtered),
        cmocka_unit_test(with_no_room_left_subjects_are_squeezed_alike),
        cmocka_unit_test(amount_shares_the_work_with_a_plain_scale),
        cmocka_unit_test(bent_seams_pass_between_staggered_subjects),
        cmocka_unit_test(writing_stays_legible_to_its_faint_end),
        cmocka_unit_test(hidden_colour_does_not_bleed),
        cmocka_unit_test(the_last_chroma_sample_of_an_odd_row_covers_its_share),
        cmocka_unit_test(any_picture_and_options_give_the_same_at_every_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
