/* Compares het and gpu with cpu, byte for byte, views included. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

#define MAX_RANDOM_CASES 2000

enum format { GREY, GREY_16, RGB, RGBA_16, YUV420, YUV422_10 };

static const sc_picture formats[] = {
    [GREY] = {.colour = SC_GREY, .depth = 8},
    [GREY_16] = {.colour = SC_GREY, .depth = 16},
    [RGB] = {.colour = SC_RGB, .flags = SC_PACKED, .depth = 8},
    [RGBA_16] = {.colour = SC_RGB, .flags = SC_PACKED | SC_ALPHA, .depth = 16},
    [YUV420] = {.colour = SC_YCBCR, .depth = 8, .chroma_shift_x = 1, .chroma_shift_y = 1},
    [YUV422_10] = {.colour = SC_YCBCR, .flags = SC_LIMITED_RANGE, .depth = 10, .chroma_shift_x = 1},
};

struct named_case {
    const char *name;
    int width, height, frames;
    enum format format;
    enum pattern pattern;
    sc_params params;
};

#define CLASSIC .look = SC_LOOK_CLASSIC
#define GRADIENT .energy = SC_ENERGY_GRADIENT
#define METHOD(name) .method = SC_METHOD_##name
#define VIEWS .views = (SC_VIEW_ENERGY | SC_VIEW_SEAMS)

static const struct named_case small_cases[] = {
    {"one pixel left", 5, 3, 1, RGB, PATTERN_NOISE, {.width = 1, .height = 1, CLASSIC}},
    {"ties", 67, 35, 1, GREY, PATTERN_TIES, {.width = 60, CLASSIC, VIEWS}},
    {"both axes", 71, 37, 1, YUV420, PATTERN_SCENE, {.width = 66, .height = 32, CLASSIC}},
    {"gradient", 45, 33, 1, RGBA_16, PATTERN_NOISE, {.width = 41, .height = 30, CLASSIC, GRADIENT}},
    {"rigid", 39, 21, 1, YUV422_10, PATTERN_SCENE, {.width = 33, CLASSIC, .rigidity = 40}},
    {"overflow", 19, 1100, 1, GREY, PATTERN_HARSH, {.width = 17, CLASSIC}},
    {"very wide", 120001, 2, 1, GREY, PATTERN_NOISE, {.width = 119999, CLASSIC}},
    {"classic stream", 41, 19, 5, YUV420, PATTERN_SCENE, {.width = 38, CLASSIC}},
    {"default", 83, 47, 1, RGB, PATTERN_SCENE, {.width = 55, .height = 40, VIEWS}},
    {"default, with seams", 101, 33, 1, RGB, PATTERN_FLAT, {.width = 80}},
    {"default, bent", 53, 31, 1, RGBA_16, PATTERN_SCENE, {.width = 37, .rigidity = 20}},
    {"seams", 57, 41, 2, YUV420, PATTERN_SCENE, {.width = 40, .height = 37, METHOD(SEAMS)}},
    {"warp", 57, 41, 1, RGB, PATTERN_SCENE, {.width = 70, .height = 30, METHOD(WARP)}},
    {"crop", 57, 41, 2, YUV420, PATTERN_SCENE, {.width = 30, .height = 50, METHOD(CROP)}},
    {"default stream", 49, 27, 5, YUV422_10, PATTERN_SCENE, {.width = 33, .height = 20}},
};

static const struct named_case large_cases[] = {
    {"1080p", 1920, 1080, 2, YUV420, PATTERN_SCENE, {.width = 1280, CLASSIC}},
    {"1080p in height", 1920, 1080, 1, RGB, PATTERN_SCENE, {.height = 901, CLASSIC, GRADIENT}},
    {"4K", 3840, 2160, 1, YUV422_10, PATTERN_SCENE, {.width = 3741, CLASSIC}},
    {"flat", 1025, 513, 1, GREY, PATTERN_FLAT, {.width = 511, CLASSIC}},
    {"ties", 1023, 767, 1, GREY_16, PATTERN_TIES, {.width = 700, .height = 700, CLASSIC}},
    {"overflow", 301, 4001, 1, GREY, PATTERN_HARSH, {.width = 270, CLASSIC, GRADIENT}},
    {"late overflow", 301, 4001, 1, GREY, PATTERN_CROSSED, {.width = 270, CLASSIC}},
    {"panorama", 40001, 41, 1, RGB, PATTERN_SCENE, {.width = 39950, CLASSIC}},
    {"longest row", SC_MAX_SIDE, 5, 1, GREY, PATTERN_NOISE, {.width = SC_MAX_SIDE - 9, CLASSIC}},
    {"tower", 9, 100001, 1, YUV420, PATTERN_NOISE, {.width = 6, .height = 99995, CLASSIC}},
    {"more frames than fly at once", 161, 91, 700, YUV420, PATTERN_SCENE, {.width = 107, CLASSIC}},
    {"default 4K", 3840, 2160, 1, RGB, PATTERN_SCENE, {.width = 2534, .height = 1801, VIEWS}},
    {"default, bent", 1921, 1081, 1, RGBA_16, PATTERN_SCENE, {.width = 1267, .rigidity = 20}},
    {"seams", 1920, 1080, 3, YUV420, PATTERN_SCENE, {.width = 1280, METHOD(SEAMS)}},
    {"default to one pixel", 70001, 67, 1, GREY_16, PATTERN_NOISE, {.width = 1, .height = 1}},
    {"default stream", 321, 181, 700, YUV420, PATTERN_SCENE, {.width = 212}},
};

struct clip {
    const char *name;
    int count;
    sc_picture **frames;
    sc_result *expected;
    sc_params params;
};

static void free_result(const sc_result *result)
{
    sc_picture_free(result->picture);
    sc_picture_free(result->energy_view);
    sc_picture_free(result->seams_view);
}

static bool differ(const sc_picture *actual, const sc_picture *expected,
                   char where[DIFFERENCE_SIZE])
{
    if (actual && expected)
        return pictures_differ(actual, expected, where);
    snprintf(where, DIFFERENCE_SIZE, "a picture is missing");
    return actual != expected;
}

/* Keeps what cpu gives, and compares what the others give with that. */
static bool take_result(struct clip *clip, sc_stream *stream, int number)
{
    const sc_result *result;
    if (sc_stream_pull(stream, &result) != SC_OK)
        return false;
    sc_result *expected = &clip->expected[number];
    if (clip->params.backend == SC_BACKEND_CPU) {
        *expected = *result;
        return true;
    }
    char where[DIFFERENCE_SIZE];
    bool differs = differ(result->picture, expected->picture, where) ||
                   differ(result->energy_view, expected->energy_view, where) ||
                   differ(result->seams_view, expected->seams_view, where);
    if (differs)
        printf("frame %d differs: %s\n", number, where);
    free_result(result);
    return !differs;
}

static bool carve_clip(struct clip *clip, enum sc_backend_id backend)
{
    sc_stream *stream;
    clip->params.backend = backend;
    bool good = sc_stream_open(&stream, clip->frames[0], &clip->params) == SC_OK;
    for (int pushed = 0, pulled = 0; good && pulled < clip->count;) {
        if (pushed == clip->count)
            sc_stream_flush(stream);
        if (pushed < clip->count &&
            sc_stream_push(stream, clip->frames[pushed], (int64_t)pushed * FRAME_INTERVAL_US,
                           NULL) == SC_OK)
            pushed++;
        else
            good = take_result(clip, stream, pulled++);
    }
    /* A quiet fallback would match too. */
    good = good && strcmp(sc_stream_stats(stream)->backend, sc_backend_name(backend)) == 0;
    sc_stream_close(stream);
    if (!good)
        printf("FAILED on %s: %s\n", sc_backend_name(backend), clip->name);
    return good;
}

static bool clip_matches(struct clip clip, sc_picture shape, enum pattern pattern, uint64_t seed)
{
    clip.frames = calloc((size_t)clip.count, sizeof(sc_picture *));
    clip.expected = calloc((size_t)clip.count, sizeof *clip.expected);
    if (!clip.frames || !clip.expected)
        abort();
    for (int i = 0; i < clip.count; i++)
        clip.frames[i] = make_picture(&seed, shape, pattern);
    clip.params.size = sizeof clip.params;
    clip.params.frames = clip.count;
    clip.params.log = print_log;
    clip.params.misfit = ignore_misfit;

    bool matches = carve_clip(&clip, SC_BACKEND_CPU);
    if (matches) {
        matches = carve_clip(&clip, SC_BACKEND_HET);
        matches &= carve_clip(&clip, SC_BACKEND_GPU);
    }
    for (int i = 0; i < clip.count; i++) {
        sc_picture_free(clip.frames[i]);
        free_result(&clip.expected[i]);
    }
    free(clip.frames);
    free(clip.expected);
    return matches;
}

static bool named_cases_match(const char *kind, const struct named_case *cases, int count)
{
    int matched = 0;
    for (int i = 0; i < count; i++) {
        sc_picture shape = formats[cases[i].format];
        shape.width = cases[i].width;
        shape.height = cases[i].height;
        struct clip clip = {cases[i].name, cases[i].frames, .params = cases[i].params};
        matched += clip_matches(clip, shape, cases[i].pattern, (uint64_t)i);
    }
    printf("%d of %d %s cases match\n", matched, count, kind);
    return matched == count;
}

static bool random_case_matches(int number)
{
    char name[32];
    snprintf(name, sizeof name, "random case %d", number);
    uint64_t seed = (uint64_t)number * 0x9e3779b97f4a7c15u;
    int width = random_between(&seed, 1, 2 << random_below(&seed, 11));
    int height = random_between(&seed, 1, sc_min(2 << random_below(&seed, 11), 100000 / width));
    sc_picture shape = random_shape(&seed, width, height);

    struct clip clip = {.name = name, .count = random_between(&seed, 1, 3)};
    sc_params *params = &clip.params;
    params->width = random_below(&seed, 4) ? random_between(&seed, 1, width) : 0;
    params->height = random_below(&seed, 2) ? random_between(&seed, 1, height) : 0;
    params->look = (enum sc_look)random_below(&seed, 2);
    params->energy = (enum sc_energy)random_below(&seed, 3);
    params->rigidity = random_below(&seed, 2) ? 0 : random_between(&seed, SC_ZERO, 100);
    params->amount = random_below(&seed, 4) ? 0 : random_between(&seed, SC_ZERO, 100);
    params->faces = (enum sc_faces)random_below(&seed, 4);
    params->method = params->look == SC_LOOK_CLASSIC ? 0 : (enum sc_method)random_below(&seed, 5);
    params->views = (unsigned)random_below(&seed, 4);
    enum pattern pattern = (enum pattern)random_below(&seed, PATTERN_COUNT);
    return clip_matches(clip, shape, pattern, seed);
}

bool small_cases_match(void)
{
    return named_cases_match("small", small_cases, sizeof small_cases / sizeof *small_cases);
}

bool large_cases_match(double seconds)
{
    int64_t start = sc_clock_ns();
    if (!named_cases_match("large", large_cases, sizeof large_cases / sizeof *large_cases))
        return false;
    int count = 0;
    do {
        if (!random_case_matches(count++))
            return false;
    } while (count < MAX_RANDOM_CASES && seconds_since(start) < seconds);
    printf("%d random cases match\n", count);
    return true;
}
