/* Saved seam maps. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"
#include "core/saved_map.h"
#include "support.h"

struct saved {
    uint8_t *bytes;
    size_t size;
};

/* Carves a clip, saving its maps or else using them. Returns how many searches it took. */
static int64_t carve_with_maps(sc_picture **results, sc_picture *const *frames, int count,
                               struct saved *maps, sc_params params)
{
    sc_stream *stream;
    params.frames = count;
    params.saves_maps = !maps->bytes;
    params.map = maps->bytes;
    params.map_size = maps->size;
    assert_int_equal(sc_stream_open(&stream, frames[0], &params), SC_OK);
    for (int pushed = 0, pulled = 0; pulled < count; pulled++) {
        while (pushed < count &&
               !sc_stream_push_frame(stream, &SC_FRAME(.picture = frames[pushed],
                                                       .time_us = params.map ? 0 : 200000 * pushed,
                                                       .map = maps[pushed].bytes,
                                                       .map_size = maps[pushed].size)))
            if (++pushed == count)
                sc_stream_flush(stream);
        const sc_result *result;
        assert_int_equal(sc_stream_pull(stream, &result), SC_OK);
        results[pulled] = result->picture;
        if (params.saves_maps)
            maps[pulled] = (struct saved){
                memcpy(malloc(result->map_size), result->map, result->map_size), result->map_size};
    }
    int64_t searches = sc_stream_stats(stream)->searches;
    sc_stream_close(stream);
    return searches;
}

static void a_map_repeats_any_carving_without_a_search(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS(400); round++) {
        struct test_case job;
        test_case_draw(&job, &seed, 50);
        struct saved map = {0};
        sc_picture *first, *second, *plain = carve_or_fail(job.source, job.params);
        carve_with_maps(&first, &job.source, 1, &map, job.params);
        assert_same_picture(first, plain);
        sc_params bare = SC_PARAMS(.width = job.params.width, .height = job.params.height);
        assert_int_equal(carve_with_maps(&second, &job.source, 1, &map, bare), 0);
        assert_same_picture(second, first);
        free_pictures((sc_picture *[]){first, second, plain}, 3);
        free(map.bytes);
        test_case_free(&job);
    }
}

static void a_map_gives_every_size_in_its_range(void **state)
{
    (void)state;
    uint64_t seed = 2;
    sc_picture *source = make_picture(&seed, grey_shape(80, 50), PATTERN_SCENE), *result;
    for (enum sc_look look = SC_LOOK_DEFAULT; look <= SC_LOOK_CLASSIC; look++) {
        struct saved map = {0};
        carve_with_maps(&result, &source, 1, &map, SC_PARAMS(.width = 50, .look = look));
        sc_picture_free(result);
        for (int width = 45; width <= 115; width++) {
            int status =
                sc_carve(&result, source,
                         &SC_PARAMS(.width = width, .map = map.bytes, .map_size = map.size));
            bool is_in_range = look == SC_LOOK_DEFAULT || abs(width - 80) <= 30;
            assert_int_equal(status, is_in_range ? SC_OK : SC_EINVAL);
            sc_picture *searched = carve_or_fail(source, SC_PARAMS(.width = width, .look = look));
            if (is_in_range)
                assert_same_picture(result, searched);
            free_pictures((sc_picture *[]){result, searched}, 2);
        }
        free(map.bytes);
    }
    sc_picture_free(source);
}

static void a_second_layer_of_a_video_is_carved_like_the_first(void **state)
{
    (void)state;
    enum { FRAMES = 12 };
    uint64_t seed = 3;
    sc_picture shape = grey_shape(120, 60), *frames[FRAMES], *layers[FRAMES], *first[FRAMES],
               *second[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        frames[i] = make_picture(&seed, shape, PATTERN_TIES);
        paint_box(frames[i], (struct box){8 * i, 15, 25, 30}, 250);
        /* The negative, which every filter treats alike but for rounding. */
        layers[i] = blank_picture(shape);
        for (int at = 0; at < 120 * 60; at++)
            set_sample(layers[i], 0, at % 120, at / 120,
                       255 - get_sample(frames[i], 0, at % 120, at / 120));
    }
    for (enum sc_look look = SC_LOOK_DEFAULT; look <= SC_LOOK_CLASSIC; look++) {
        struct saved maps[FRAMES] = {0};
        carve_with_maps(first, frames, FRAMES, maps,
                        SC_PARAMS(.width = 80, .height = 70, .look = look));
        assert_int_equal(
            carve_with_maps(second, layers, FRAMES, maps, SC_PARAMS(.width = 80, .height = 70)), 0);
        for (int i = 0; i < FRAMES; i++) {
            for (int at = 0; at < 80 * 70; at++)
                assert_in_range(get_sample(first[i], 0, at % 80, at / 80) +
                                    get_sample(second[i], 0, at % 80, at / 80),
                                253, 257);
            free(maps[i].bytes);
        }
        free_pictures(first, FRAMES);
        free_pictures(second, FRAMES);
    }
    free_pictures(frames, FRAMES);
    free_pictures(layers, FRAMES);
}

static void damage_is_noticed_and_forgeries_are_harmless(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 100; round++) {
        struct test_case job;
        test_case_draw(&job, &seed, 24);
        struct saved map = {0};
        sc_picture *result;
        carve_with_maps(&result, &job.source, 1, &map, job.params);
        sc_picture_free(result);
        SC_ASSUME(map.bytes);
        job.params.map = map.bytes;
        job.params.map_size = (size_t)random_below(&seed, (int)map.size);
        assert_int_equal(sc_carve(&result, job.source, &job.params), SC_EINVAL);
        job.params.map_size = map.size;
        for (int i = 0; i < 20; i++) {
            uint8_t *byte = map.bytes + random_below(&seed, (int)map.size), sound = *byte;
            *byte ^= (uint8_t)(1 << random_below(&seed, 8));
            assert_true(sc_carve(&result, job.source, &job.params) < 0);
            sc_seal_map(map.bytes, map.size);
            sc_carve(&result, job.source, &job.params);
            sc_picture_free(result);
            *byte = sound;
            sc_seal_map(map.bytes, map.size);
        }
        free(map.bytes);
        test_case_free(&job);
    }
}

static void a_map_that_removes_in_two_ways_is_refused(void **state)
{
    (void)state;
    enum { FILL, PINCH, SEAMS, WAYS };
    uint64_t seed = 5;
    sc_picture *source = make_picture(&seed, grey_shape(80, 50), PATTERN_SCENE);
    sc_picture *hole = blank_picture(grey_shape(80, 50)), *results[2];
    paint_box(hole, (struct box){30, 20, 10, 12}, 255);
    struct saved maps[WAYS][2] = {0};
    for (int way = FILL; way < WAYS; way++) {
        const int frames = way == FILL ? 1 : 2;
        carve_with_maps(results, (sc_picture *[]){source, source}, frames, maps[way],
                        SC_PARAMS(.width = way == SEAMS ? 60 : 80, .remove = hole));
        free_pictures(results, frames);
        free(maps[way][1].bytes);
    }
    for (int way = FILL; way < WAYS; way++)
        for (int other = FILL; other < WAYS; other++) {
            /* One map, followed by the records of another. */
            const struct saved first = maps[way][0], second = maps[other][0];
            assert(first.bytes && second.bytes);
            const size_t added = second.size - SC_MAP_HEADER_SIZE, size = first.size + added;
            uint8_t *both = memcpy(malloc(size), first.bytes, first.size);
            memcpy(both + first.size, second.bytes + SC_MAP_HEADER_SIZE, added);
            sc_seal_map(both, size);
            assert_int_equal(
                sc_carve(results, source, &SC_PARAMS(.width = 60, .map = both, .map_size = size)),
                way == other ? SC_OK : SC_EINVAL);
            sc_picture_free(results[0]);
            free(both);
        }
    for (int way = FILL; way < WAYS; way++)
        free(maps[way][0].bytes);
    free_pictures((sc_picture *[]){source, hole}, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_repeats_any_carving_without_a_search),
        cmocka_unit_test(a_map_gives_every_size_in_its_range),
        cmocka_unit_test(a_second_layer_of_a_video_is_carved_like_the_first),
        cmocka_unit_test(damage_is_noticed_and_forgeries_are_harmless),
        cmocka_unit_test(a_map_that_removes_in_two_ways_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
