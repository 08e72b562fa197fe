/* The default look over time. */
#include <stdlib.h>

#include "scenes.h"
#include "support.h"

enum { WIDTH = 320, HEIGHT = 180, NARROWED = 212, RADIUS = 25, FRAMES = 100, INTERVAL = 80000 };

struct clip {
    sc_picture *frames[FRAMES], *results[FRAMES];
};

static void carve(struct clip *clip)
{
    carve_clip_or_fail(clip->results, clip->frames, FRAMES, INTERVAL, SC_PARAMS(.width = NARROWED));
}

static void release(struct clip *clip)
{
    free_pictures(clip->frames, FRAMES);
    free_pictures(clip->results, FRAMES);
}

static struct box subject_in(const struct clip *clip, int frame)
{
    return find_subject(clip->results[frame], 0, NARROWED);
}

static void assert_same_top(const struct clip *clip, int frame, int other)
{
    sc_picture a = sc_picture_part(clip->results[frame], 0, 0, NARROWED, 40);
    sc_picture b = sc_picture_part(clip->results[other], 0, 0, NARROWED, 40);
    assert_same_picture(&a, &b);
}

static void a_fixed_camera_never_moves_the_background(void **state)
{
    (void)state;
    struct clip clip;
    for (int i = 0; i < FRAMES; i++) {
        clip.frames[i] = blotchy_background(WIDTH, HEIGHT, 1, 0);
        draw_disc(clip.frames[i], 4 * i - 40, 110, RADIUS);
    }
    carve(&clip);
    for (int i = 1; i < FRAMES; i++)
        assert_same_top(&clip, i, 0);
    /* Nor is the passer-by crushed where the carving was made without it. */
    for (int i = 20; i < 80; i++)
        assert_in_range(subject_in(&clip, i).width, 2 * RADIUS * 4 / 10, 2 * RADIUS + 1);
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
    for (int i = 66; i < FRAMES; i++)
        assert_int_equal(subject_in(&clip, i).left, last.left);
    release(&clip);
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
        cmocka_unit_test(a_fixed_camera_never_moves_the_background),
        cmocka_unit_test(a_moving_camera_follows_its_subject_smoothly),
        cmocka_unit_test(a_cut_starts_afresh),
        cmocka_unit_test(a_fade_from_black_is_carved_for_what_it_reveals),
        cmocka_unit_test(one_frame_is_carved_as_a_photo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
