/* Usage: digests LEVEL
 *
 * Carves seeded photos and clips, and prints a line of digests for each, so that two machines can
 * be compared. The level that was used goes to stderr. Run it from the project's folder. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../unit/cases.h"

#define FNV_START UINT64_C(0xcbf29ce484222325)
#define FNV_PRIME UINT64_C(0x100000001b3)

#define PORTRAIT_PATH "tests/data/astronaut.pgm"
#define PORTRAIT_SIDE 96
#define CLIP_FRAMES 12

static enum sc_simd level;
static const char *level_used;

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "digests: cannot %s\n", what);
    exit(EXIT_FAILURE);
}

static void add_bytes(uint64_t *digest, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *digest = (*digest ^ bytes[i]) * FNV_PRIME;
}

static void add_picture(uint64_t *digest, const sc_picture *picture)
{
    for (int i = 0; i < sc_plane_count(picture); i++) {
        struct sc_plane plane = sc_picture_plane(picture, i);
        for (int y = 0; y < plane.height; y++)
            add_bytes(digest, sc_plane_row(&plane, y), (size_t)plane.width * plane.pixel_size);
    }
}

static int take_result(sc_stream *stream, uint64_t *digest)
{
    const sc_result *result;
    int status = sc_stream_pull(stream, &result);
    if (status == SC_OK) {
        add_picture(digest, result->picture);
        sc_picture_free(result->picture);
    }
    return status;
}

/* The sources get a digest too, which tells a fault in the test from one in the library. */
static void carve(const char *kind, sc_picture *const *frames, int count, sc_params params)
{
    uint64_t in = FNV_START, out = FNV_START;
    sc_stream *stream;
    params.simd = level;
    params.backend = SC_BACKEND_CPU;
    require(sc_stream_open(&stream, frames[0], &params) == SC_OK, "open a stream");
    for (int i = 0; i < count; i++) {
        add_picture(&in, frames[i]);
        while (sc_stream_push(stream, frames[i], (int64_t)i * 200000, NULL) != SC_OK)
            require(take_result(stream, &out) == SC_OK, "carve");
    }
    sc_stream_flush(stream);
    for (int status; (status = take_result(stream, &out)) != SC_END;)
        require(status == SC_OK, "carve");
    level_used = sc_stream_stats(stream)->simd;
    sc_stream_close(stream);
    printf("%s %s %dx%d to %dx%d: %016" PRIx64 " %016" PRIx64 "\n", kind,
           params.look == SC_LOOK_CLASSIC ? "classic" : "default", frames[0]->width,
           frames[0]->height, params.width, params.height, in, out);
}

static void carve_in_both_looks(const char *kind, sc_picture *const *frames, int count,
                                sc_params params)
{
    params.look = SC_LOOK_DEFAULT;
    carve(kind, frames, count, params);
    params.look = SC_LOOK_CLASSIC;
    carve(kind, frames, count, params);
}

static void carve_test_cases(uint64_t *seed)
{
    for (int round = 0; round < 40; round++) {
        struct test_case test_case;
        test_case_draw(&test_case, seed, 120);
        carve("toolset", &test_case.source, 1, test_case.params);
        test_case_free(&test_case);
    }
}

static void carve_photos(uint64_t *seed)
{
    for (int round = 0; round < 2 * PATTERN_COUNT; round++) {
        int width = random_between(seed, 200, 600), height = random_between(seed, 100, 400);
        sc_picture *photo = make_picture(seed, random_shape(seed, width, height),
                                         (enum pattern)(round % PATTERN_COUNT));
        sc_params params = SC_PARAMS(.width = width * 2 / 3, .height = height * 5 / 6);
        params.energy = round < PATTERN_COUNT ? SC_ENERGY_DEFAULT : SC_ENERGY_GRADIENT;
        carve_in_both_looks("photo", &photo, 1, params);
        sc_picture_free(photo);
    }
}

/* A real face walks across a changing scene. */
static void carve_clip(uint64_t *seed)
{
    static uint8_t portrait[PORTRAIT_SIDE][PORTRAIT_SIDE];
    FILE *file = fopen(PORTRAIT_PATH, "rb");
    require(file && !fseek(file, -(long)sizeof portrait, SEEK_END) &&
                fread(portrait, sizeof portrait, 1, file) == 1,
            "read " PORTRAIT_PATH);
    fclose(file);

    sc_picture shape = grey_shape(320, 180), *frames[CLIP_FRAMES];
    shape.colour = SC_YCBCR;
    shape.chroma_shift_x = shape.chroma_shift_y = 1;
    for (int i = 0; i < CLIP_FRAMES; i++) {
        uint64_t scene = *seed + (i >= CLIP_FRAMES / 2);
        frames[i] = make_picture(&scene, shape, PATTERN_SCENE);
        for (int y = 0; y < PORTRAIT_SIDE; y++)
            for (int x = 0; x < PORTRAIT_SIDE; x++)
                set_sample(frames[i], 0, x + 16 * i, y + 40, portrait[y][x]);
    }
    carve_in_both_looks("clip", frames, CLIP_FRAMES, SC_PARAMS(.width = 212));
    carve("seams", frames, CLIP_FRAMES, SC_PARAMS(.width = 212, .method = SC_METHOD_SEAMS));
    carve("margins", frames, 1, SC_PARAMS(.width = 40, .fill = SC_FILL_BLUR));
    carve_in_both_looks("face", frames, 1, SC_PARAMS(.width = 120, .faces = SC_FACES_PROTECT));
    for (int i = 0; i < CLIP_FRAMES; i++)
        sc_picture_free(frames[i]);
}

int main(int argc, char **argv)
{
    while (argc == 2 && sc_simd_name(level) && strcmp(sc_simd_name(level), argv[1]) != 0)
        level++;
    require(argc == 2 && sc_simd_name(level), "go on without the name of a SIMD level");
    uint64_t seed = 1;
    carve_test_cases(&seed);
    carve_photos(&seed);
    carve_clip(&seed);
    fprintf(stderr, "%s\n", level_used);
    return EXIT_SUCCESS;
}
