/* The default look over time. */
#include <stdlib.h>
#include <string.h>

#include "scenes.h"
#include "support.h"

enum {
    WIDTH = 320,
    HEIGHT = 180,
    NARROWED = 212,
    UPRIGHT = 102,
    RADIUS = 25,
    FRAMES = 100,
    INTERVAL = 80000
};

struct clip {
    sc_picture *frames[FRAMES], *results[FRAMES];
};

static void carve_with(struct clip *clip, sc_params params)
{
    carve_clip_or_fail(clip->results, clip->frames, FRAMES, INTERVAL, params);
}

static void carve(struct clip *clip)
{
    carve_with(clip, SC_PARAMS(.width = NARROWED));
}

static void release(struct clip *clip)
{
    free_pictures(clip->frames, FRAMES);
    free_pictures(clip->results, FRAMES);
}

static struct box subject_in(const struct clip *clip, int frame)
{
    return find_subject(clip->results[frame], 0, clip->results[frame]->width);
}

static void assert_same_top(const struct clip *clip, int frame, int other)
{
    sc_picture a = sc_picture_part(clip->results[frame], 0, 0, NARROWED, 40);
    sc_picture b = sc_picture_part(clip->results[other], 0, 0, NARROWED, 40);
    assert_same_picture(&a, &b);
}

/* A disc crosses the picture and stops. It is judged from frame `first` on. */
static void assert_carried(sc_params params, int pan, int first)
{
    enum { STOP = 80, SPEED = 3 };
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 1, pan * i);
        draw_disc(clip.frames[i], 40 + SPEED * sc_min(i, STOP), 110, RADIUS);
    }
    params.width = NARROWED;
    carve_with(&clip, params);
    for (int i = first + 1; i < FRAMES; i++) {
        const struct box now = subject_in(&clip, i);
        assert_in_range(now.width, 2 * RADIUS - 2, 2 * RADIUS + 1);
        assert_in_range(abs(now.left - subject_in(&clip, i - 1).left), 0, SPEED + 1);
    }
    for (int i = FRAMES - 5; i < FRAMES && !pan; i++)
        assert_same_picture(clip.results[i], clip.results[i - 1]);
    release(&clip);
}

static void warp_and_seams_keep_a_crossing_subject_at_one_width(void **state)
{
    (void)state;
    assert_carried(SC_PARAMS(.method = SC_METHOD_WARP), 0, 0);
    assert_carried(SC_PARAMS(.method = SC_METHOD_WARP), 5, 0);
    assert_carried(SC_PARAMS(.method = SC_METHOD_SEAMS), 0, 0);
    assert_carried(SC_PARAMS(.method = SC_METHOD_SEAMS), 5, 0);
    /* With no look-ahead, a subject must first be seen to cross. */
    assert_carried(SC_PARAMS(.method = SC_METHOD_WARP, .temporal = SC_TEMPORAL_LIVE), 0, 45);
}

static void a_warp_does_not_move_a_fixed_background_for_passers_by_who_go_both_ways(void **state)
{
    (void)state;
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 1, 0);
        draw_disc(clip.frames[i], 4 * i - 40, 110, RADIUS);
        draw_disc(clip.frames[i], WIDTH + 40 - 4 * i, 110, RADIUS);
    }
    carve_with(&clip, SC_PARAMS(.width = NARROWED, .method = SC_METHOD_WARP));
    for (int i = 1; i < FRAMES; i++)
        assert_same_top(&clip, i, 0);
    /* Nor is a passer-by crushed where the carving was made without it. */
    for (int i = 20; i < 80; i++)
        if (abs(4 * i - 40 - WIDTH / 2) > 2 * RADIUS)
            assert_in_range(find_subject(clip.results[i], 0, NARROWED / 2).width,
                            2 * RADIUS * 4 / 10, 2 * RADIUS + 1);
    release(&clip);
}

static void a_moving_camera_follows_its_subject_smoothly(void **state)
{
    (void)state;
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 2, 5 * i);
        draw_disc(clip.frames[i], 60 + 2 * i, 100, RADIUS);
    }
    carve(&clip);
    for (int i = 1; i < FRAMES; i++) {
        struct box now = subject_in(&clip, i);
        assert_in_range(now.width, 2 * RADIUS * 85 / 100, 2 * RADIUS + 1);
        assert_in_range(abs(now.left - subject_in(&clip, i - 1).left), 0, 4);
    }
    release(&clip);
}

static void a_cut_starts_afresh(void **state)
{
    (void)state;
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        int shot = i / 25;
        clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 3 + shot, 0);
        draw_disc(clip.frames[i], shot % 2 ? 260 : 60, 100, RADIUS);
    }
    carve(&clip);
    for (int i = 0; i < FRAMES; i++) {
        assert_in_range(subject_in(&clip, i).width, 2 * RADIUS - 1, 2 * RADIUS + 1);
        assert_same_picture(clip.results[i], clip.results[i / 25 * 25]);
    }
    release(&clip);
}

static void a_fade_from_black_is_carved_for_what_it_reveals(void **state)
{
    (void)state;
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        sc_picture *frame = clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 7, 0);
        draw_disc(frame, 70, 100, RADIUS);
        unsigned light = (unsigned)sc_clamp(i - 55, 0, 20);
        for (int n = 0; n < 3 * WIDTH * HEIGHT; n++) {
            int channel = n % 3, x = n / 3 % WIDTH, y = n / 3 / WIDTH;
            set_sample(frame, channel, x, y, get_sample(frame, channel, x, y) * light / 20);
        }
    }
    carve(&clip);
    struct box last = subject_in(&clip, FRAMES - 1);
    assert_in_range(last.width, 2 * RADIUS - 1, 2 * RADIUS + 1);
    for (int i = 66; i < FRAMES; i++) {
        /* A dim frame is brightened again, or the disc's soft edge would be measured elsewhere. */
        sc_picture *result = clip.results[i];
        for (int n = 0; n < 3 * result->width * HEIGHT; n++) {
            const int channel = n % 3, x = n / 3 % result->width, y = n / 3 / result->width;
            const unsigned light = (unsigned)sc_min(i - 55, 20);
            set_sample(
                result, channel, x, y,
                (unsigned)sc_min((int)(get_sample(result, channel, x, y) * 20 / light), 255));
        }
        assert_int_equal(subject_in(&clip, i).left, last.left);
    }
    release(&clip);
}

static void nothing_moves_while_a_fixed_camera_s_subject_fits(void **state)
{
    (void)state;
    for (enum sc_method method = SC_METHOD_AUTO; method <= SC_METHOD_CROP; method++) {
        struct clip clip;
        for (int i = 0; i < FRAMES; i++) {
            clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 9, 0);
            draw_disc(clip.frames[i], 80 + 2 * abs(i % 30 - 15), 110, RADIUS);
        }
        carve_with(&clip, SC_PARAMS(.width = NARROWED, .method = method));
        for (int i = 1; i < FRAMES; i++) {
            assert_same_top(&clip, i, 0);
            assert_in_range(subject_in(&clip, i).width, 2 * RADIUS * 9 / 10, 2 * RADIUS + 1);
        }
        release(&clip);
    }
}

static void someone_who_walks_into_an_empty_room_moves_nothing(void **state)
{
    (void)state;
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        sc_picture *frame = clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 9, 0);
        for (int n = 0; n < 3 * 100 * HEIGHT; n++)
            set_sample(frame, n % 3, 60 + n / 3 % 100, n / 300, 120);
        draw_disc(frame, 200, 110, RADIUS);
        if (i >= 60)
            draw_disc(frame, 120, 120, RADIUS);
    }
    carve(&clip);
    for (int i = 1; i < FRAMES; i++)
        assert_same_top(&clip, i, 0);
    release(&clip);
}

static void two_talkers_far_apart_both_stay_in_an_upright_frame(void **state)
{
    (void)state;
    enum { HEAD = 17 };
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        clip.frames[i] = flat_background(WIDTH, HEIGHT);
        draw_disc(clip.frames[i], 45 + i / 3 % 3, 90 + i % 4, HEAD);
        draw_disc(clip.frames[i], 275 - i / 5 % 3, 80 - i % 3, HEAD);
    }
    carve_with(&clip, SC_PARAMS(.width = UPRIGHT));
    for (int i = 0; i < 2 * FRAMES; i++) {
        int first = i % 2 * UPRIGHT / 2;
        assert_in_range(find_subject(clip.results[i / 2], first, first + UPRIGHT / 2).width,
                        2 * HEAD * 9 / 10, 2 * HEAD + 1);
    }
    release(&clip);
}

/* Blue in the top four rows adds up to three times the column. Without noise, rounding would hide
 * parts of a pixel. */
static void draw_ruler(const sc_picture *scene)
{
    uint64_t seed = 1;
    for (int i = 0; i < 4 * WIDTH; i++)
        set_sample(scene, 2, i / 4, i % 4,
                   (unsigned)((i / 4 * 3 + i % 4) / 4 + random_below(&seed, 8)));
}

/* The share of the change that seams made. */
static double carve_talkers(struct clip *clip, int pan, int walk)
{
    for (int i = 0; i < FRAMES; i++) {
        clip->frames[i] = blotchy_background(WIDTH, HEIGHT, 9, pan * i);
        draw_disc(clip->frames[i], 35 + i % 7 + walk * sc_clamp(i - 50, 0, 30), 110, RADIUS);
        draw_disc(clip->frames[i], 285 - i % 5, 110, RADIUS);
    }
    return carve_clip_or_fail(clip->results, clip->frames, FRAMES, INTERVAL,
                              SC_PARAMS(.width = NARROWED))
        .seams;
}

static void seams_stand_still_under_a_fixed_camera_and_there_are_none_in_a_pan(void **state)
{
    (void)state;
    struct clip clip;
    assert_true(carve_talkers(&clip, 0, 0) > 0.2);
    for (int i = 1; i < FRAMES; i++)
        assert_same_top(&clip, i, 0);
    release(&clip);
    assert_float_equal(carve_talkers(&clip, 5, 0), 0, 0);
    release(&clip);
}

static void held_seams_glide_away_before_a_subject_reaches_them(void **state)
{
    (void)state;
    struct clip clip;
    assert_true(carve_talkers(&clip, 0, 4) > 0);
    for (int i = 1; i < FRAMES; i++) {
        const struct box now = find_subject(clip.results[i], 0, NARROWED - 5 * RADIUS / 2);
        const struct box before = find_subject(clip.results[i - 1], 0, NARROWED - 5 * RADIUS / 2);
        assert_in_range(now.width, 2 * RADIUS * 3 / 4, 2 * RADIUS + 1);
        assert_in_range(abs(now.left - before.left), 0, 6);
    }
    release(&clip);
}

static void a_crossing_subject_is_followed_without_a_jolt(void **state)
{
    (void)state;
    for (int live = 0; live < 2; live++) {
        struct clip clip;
        int places[FRAMES] = {0};
        for (int i = 0; i < FRAMES; i++) {
            clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 10, 0);
            draw_disc(clip.frames[i], 50 + 9 * i / 4, 100, 20);
            draw_ruler(clip.frames[i]);
        }
        carve_with(&clip, SC_PARAMS(.width = UPRIGHT,
                                    .temporal = live ? SC_TEMPORAL_LIVE : SC_TEMPORAL_STEADY));
        for (int i = 0; i < FRAMES; i++) {
            assert_in_range(subject_in(&clip, i).width, live ? 30 : 36, 41);
            for (int n = 0; n < 4 * UPRIGHT; n++)
                places[i] += (int)get_sample(clip.results[i], 2, n / 4, n % 4);
            /* The speed changes by half a pixel a frame at most, unless it has to catch up. */
            if (i >= 2)
                assert_in_range(abs(places[i] - 2 * places[i - 1] + places[i - 2]), 0,
                                (live ? 9 : 3) * UPRIGHT / 2);
        }
        release(&clip);
    }
}

static void a_live_frame_can_be_pulled_at_once(void **state)
{
    (void)state;
    sc_stream *stream;
    const sc_result *result;
    sc_picture *frame = flat_background(WIDTH, HEIGHT);
    assert_int_equal(
        sc_stream_open(&stream, frame, &SC_PARAMS(.width = UPRIGHT, .temporal = SC_TEMPORAL_LIVE)),
        SC_OK);
    for (int64_t i = 0; i < 10; i++) {
        assert_int_equal(sc_stream_push(stream, frame, i * INTERVAL, NULL), SC_OK);
        assert_int_equal(sc_stream_pull(stream, &result), SC_OK);
        sc_picture_free(result->picture);
    }
    sc_stream_close(stream);
    sc_picture_free(frame);
}

static void a_cut_moves_the_window_at_once_and_a_flash_does_not(void **state)
{
    (void)state;
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        bool is_flash = i % 50 == 20 || i == 21;
        clip.frames[i] = is_flash && i < 50
                             ? flat_background(WIDTH, HEIGHT)
                             : blotchy_background(WIDTH, HEIGHT, is_flash ? 20 : 11 + i / 50, 0);
        if (!is_flash)
            draw_disc(clip.frames[i], (i < 50 ? 50 : 260) + (i % 50 > 20 ? 6 : 0), 100, RADIUS);
    }
    carve_with(&clip, SC_PARAMS(.width = UPRIGHT));
    for (int i = 0; i < FRAMES; i++) {
        if (i % 50 == 20 || i == 21)
            continue;
        assert_in_range(subject_in(&clip, i).width, 2 * RADIUS * 9 / 10, 2 * RADIUS + 1);
        sc_picture a = sc_picture_part(clip.results[i], 0, 0, UPRIGHT, 40),
                   b = sc_picture_part(clip.results[i / 50 * 50], 0, 0, UPRIGHT, 40);
        assert_same_picture(&a, &b);
    }
    release(&clip);
}

/* Each letter is five columns of seven bits, drawn at twice that size. */
static void write_caption(const sc_picture *frame, const char *text, int left, int top)
{
    static const char letters[] = "AEHLNORSTW";
    static const uint8_t columns[][5] = {
        {126, 9, 9, 9, 126},  {127, 73, 73, 73, 65}, {127, 8, 8, 8, 127},  {127, 64, 64, 64, 64},
        {127, 4, 8, 16, 127}, {62, 65, 65, 65, 62},  {127, 9, 25, 41, 70}, {70, 73, 73, 73, 49},
        {1, 1, 127, 1, 1},    {63, 64, 56, 64, 63}};
    for (; *text; text++, left += 14)
        for (int n = 0; n < 3 * 10 * 14 && *text != ' '; n++)
            if (columns[strchr(letters, *text) - letters][n / 3 % 10 / 2] >> n / 60 & 1)
                set_sample(frame, n % 3, left + n / 3 % 10, top + n / 30, 255);
}

static bool has_ink(const sc_picture *frame, int x, int top)
{
    for (int y = top; y < top + 14; y++)
        if (get_sample(frame, 2, x, y) >= 200)
            return true;
    return false;
}

static void a_caption_across_the_whole_width_stays_readable(void **state)
{
    (void)state;
    enum { LETTERS = 17, TOP = 155 };
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 13, i);
        draw_disc(clip.frames[i], 100 + i / 2, 70, RADIUS);
        write_caption(clip.frames[i], "NORTH STAR ON THE SEA", 12, TOP);
    }
    carve(&clip);
    for (int i = 0; i < FRAMES; i++) {
        int letters = 0;
        for (int x = 0; x < NARROWED; x++)
            letters +=
                has_ink(clip.results[i], x, TOP) && (!x || !has_ink(clip.results[i], x - 1, TOP));
        /* Squeezed, a thin stroke may fade, and then its letter counts twice. */
        assert_in_range(letters, LETTERS, LETTERS + 4);
    }
    release(&clip);
}

/* White on columns first <= x < end. */
static sc_picture *band_mask(int first, int end)
{
    sc_picture *mask = blank_picture(grey_shape(160, 90));
    for (int i = 0; i < 160 * 90; i++)
        set_sample(mask, 0, i % 160, i / 160, i % 160 >= first && i % 160 < end ? 255 : 0);
    return mask;
}

static void held_seams_make_way_for_a_region_that_appears(void **state)
{
    (void)state;
    uint64_t seed = 2;
    sc_picture *frame = make_picture(&seed, grey_shape(160, 90), PATTERN_NOISE);
    /* So wide a subject leaves part of the work to an even squeeze. */
    sc_picture *masks[2] = {band_mask(0, 0), band_mask(70, 90)}, *importance = band_mask(15, 145);
    sc_stream *stream;
    assert_int_equal(
        sc_stream_open(&stream, frame,
                       &SC_PARAMS(.width = 110, .method = SC_METHOD_SEAMS,
                                  .temporal = SC_TEMPORAL_LIVE, .importance = importance)),
        SC_OK);
    for (int64_t i = 0; i < 6; i++) {
        const sc_result *result;
        assert_int_equal(
            sc_stream_push_frame(stream, &SC_FRAME(.picture = frame, .time_us = i * INTERVAL,
                                                   .protect = masks[i >= 3])),
            SC_OK);
        assert_int_equal(sc_stream_pull(stream, &result), SC_OK);
        bool is_intact = false;
        for (int x = 0; x <= 90; x++)
            is_intact |= !memcmp(sc_picture_row(result->picture, 0, 40) + x,
                                 sc_picture_row(frame, 0, 40) + 70, 20);
        assert_true(is_intact || i < 3);
        sc_picture_free(result->picture);
    }
    sc_stream_close(stream);
    free_pictures((sc_picture *[]){frame, masks[0], masks[1], importance}, 4);
}

static void the_narrowest_window_has_room_for_its_path(void **state)
{
    (void)state;
    for (int width = 508; width <= 514; width += 2) {
        sc_picture *frame = blotchy_background(width, 16, 1, 0), *results[2];
        carve_clip_or_fail(results, (sc_picture *[]){frame, frame}, 2, INTERVAL,
                           SC_PARAMS(.width = 1));
        assert_same_picture(results[1], results[0]);
        free_pictures((sc_picture *[]){frame, results[0], results[1]}, 3);
    }
}

static void a_held_still_gives_identical_frames(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        sc_picture *frames[50], *results[50];
        frames[0] = make_picture(&seed, random_shape(&seed, 160, 90), PATTERN_SCENE);
        for (int i = 1; i < 50; i++)
            frames[i] = frames[0];
        carve_clip_or_fail(results, frames, 50, INTERVAL,
                           SC_PARAMS(.width = random_between(&seed, 40, 200),
                                     .height = round % 3 ? 90 : 60,
                                     .method = SC_METHOD_AUTO + round % 4));
        for (int i = 1; i < 50; i++)
            assert_same_picture(results[i], results[0]);
        free_pictures(results, 50);
        sc_picture_free(frames[0]);
    }
}

static void every_method_gives_the_same_at_any_level_and_thread_count(void **state)
{
    (void)state;
    /* The first shot outlasts the look-ahead. */
    enum { COUNT = 15, CUT = 11, SLOW_INTERVAL = 400000 };
    sc_picture *frames[COUNT], *expected[COUNT], *actual[COUNT];
    for (int i = 0; i < COUNT; i++) {
        frames[i] = blotchy_background(160, 90, 14 + i / CUT, 3 * i);
        draw_disc(frames[i], 20 + 8 * i, 50, 15);
    }
    for (enum sc_method method = SC_METHOD_AUTO; method <= SC_METHOD_CROP; method++) {
        sc_params params = SC_PARAMS(.width = 70, .height = 80, .method = method,
                                     .simd = SC_SIMD_SCALAR, .threads = 1);
        carve_clip_or_fail(expected, frames, COUNT, SLOW_INTERVAL, params);
        FOR_EACH_SIMD_LEVEL (level) {
            params.simd = level;
            params.threads++;
            carve_clip_or_fail(actual, frames, COUNT, SLOW_INTERVAL, params);
            for (int i = 0; i < COUNT; i++)
                assert_same_picture(actual[i], expected[i]);
            free_pictures(actual, COUNT);
        }
        free_pictures(expected, COUNT);
    }
    free_pictures(frames, COUNT);
}

static void one_frame_is_carved_as_a_photo(void **state)
{
    (void)state;
    sc_picture *scene = blotchy_background(WIDTH, HEIGHT, 8, 0);
    draw_disc(scene, 100, 90, RADIUS);
    sc_picture *results[2] = {
        carve_or_fail(scene, SC_PARAMS(.width = NARROWED, .temporal = SC_TEMPORAL_STEADY)),
        carve_or_fail(scene, SC_PARAMS(.width = NARROWED, .temporal = SC_TEMPORAL_OFF)),
    };
    assert_same_picture(results[0], results[1]);
    free_pictures(results, 2);
    sc_picture_free(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warp_and_seams_keep_a_crossing_subject_at_one_width),
        cmocka_unit_test(a_warp_does_not_move_a_fixed_background_for_passers_by_who_go_both_ways),
        cmocka_unit_test(a_moving_camera_follows_its_subject_smoothly),
        cmocka_unit_test(a_cut_starts_afresh),
        cmocka_unit_test(a_fade_from_black_is_carved_for_what_it_reveals),
        cmocka_unit_test(nothing_moves_while_a_fixed_camera_s_subject_fits),
        cmocka_unit_test(someone_who_walks_into_an_empty_room_moves_nothing),
        cmocka_unit_test(two_talkers_far_apart_both_stay_in_an_upright_frame),
        cmocka_unit_test(seams_stand_still_under_a_fixed_camera_and_there_are_none_in_a_pan),
        cmocka_unit_test(held_seams_glide_away_before_a_subject_reaches_them),
        cmocka_unit_test(a_crossing_subject_is_followed_without_a_jolt),
        cmocka_unit_test(a_live_frame_can_be_pulled_at_once),
        cmocka_unit_test(a_cut_moves_the_window_at_once_and_a_flash_does_not),
        cmocka_unit_test(a_caption_across_the_whole_width_stays_readable),
        cmocka_unit_test(held_seams_make_way_for_a_region_that_appears),
        cmocka_unit_test(the_narrowest_window_has_room_for_its_path),
        cmocka_unit_test(a_held_still_gives_identical_frames),
        cmocka_unit_test(every_method_gives_the_same_at_any_level_and_thread_count),
        cmocka_unit_test(one_frame_is_carved_as_a_photo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
