/* The paints for margins, in every format and at every size. */
#include <string.h>

#include "core/render/margins.h"
#include "core/settings.h"
#include "core/util/thread_pool.h"
#include "support.h"

struct job {
    sc_picture *layer;
    int left, top, right, bottom; /* the margins */
    enum sc_fill fill;
    uint32_t colour;
    bool is_plain;
    int threads;
};

static sc_picture result_shape(const struct job *job)
{
    sc_picture shape = *job->layer;
    shape.width += job->left + job->right;
    shape.height += job->top + job->bottom;
    return shape;
}

static void paint_into(const sc_picture *result, const struct job *job)
{
    struct sc_context context;
    struct sc_worker worker = {.context = &context};
    sc_params params = SC_PARAMS(.threads = sc_max(job->threads, 1), .frames = 1, .fill = job->fill,
                                 .fill_colour = job->colour);
    assert_int_equal(sc_context_init(&context, job->layer, &params), SC_OK);
    context.pool = sc_thread_pool_create(params.threads);
    assert_int_equal(
        sc_paint_margins(&worker, result, job->layer, job->left, job->top, job->is_plain), SC_OK);
    sc_buffer_free(&worker.scratch);
    sc_context_destroy(&context);
}

static sc_picture *paint(const struct job *job)
{
    sc_picture *result = blank_picture(result_shape(job));
    paint_into(result, job);
    return result;
}

static void fill_channel(const sc_picture *picture, int channel, unsigned value)
{
    struct sc_plane plane = sc_picture_channel(picture, channel);
    for (int y = 0; y < plane.height; y++)
        for (int x = 0; x < plane.width; x++)
            set_sample(picture, channel, x, y, value);
}

static void make_opaque(const sc_picture *picture)
{
    if (picture->flags & SC_ALPHA)
        fill_channel(picture, sc_channel_count(picture) - 1, (1u << picture->depth) - 1);
}

static int random_side(uint64_t *seed)
{
    return random_between(seed, 1, random_below(seed, 3) ? 40 : 3);
}

static int random_margin(uint64_t *seed)
{
    return random_below(seed, 2) ? random_side(seed) : 0;
}

static struct job random_job(uint64_t *seed, enum pattern pattern)
{
    int width = random_side(seed), height = random_side(seed);
    sc_picture shape = random_shape(seed, width, height);
    shape.depth = random_below(seed, 2) ? 8 : random_between(seed, 9, 16);
    if (random_below(seed, 2))
        shape.flags |= shape.colour == SC_RGB ? SC_BGR : SC_LIMITED_RANGE;
    struct job job = {.layer = make_picture(seed, shape, pattern), .fill = SC_FILL_AUTO};
    job.left = random_margin(seed) & ~1;
    job.top = random_margin(seed) & ~1;
    job.right = random_margin(seed);
    job.bottom = random_margin(seed);
    return job;
}

/* Checks every sample of a channel that no pixel of the layer shares. */
static void assert_margin_within(const sc_picture *result, const struct job *job, int channel,
                                 unsigned low, unsigned high)
{
    struct sc_plane plane = sc_picture_channel(result, channel);
    for (int y = 0; y < plane.height; y++)
        for (int x = 0; x < plane.width; x++)
            if (x < job->left >> plane.shift_x || y < job->top >> plane.shift_y ||
                x << plane.shift_x >= job->left + job->layer->width ||
                y << plane.shift_y >= job->top + job->layer->height)
                assert_in_range(get_sample(result, channel, x, y), low, high);
}

static void finish(struct job *job, sc_picture *result)
{
    sc_picture_free(job->layer);
    sc_picture_free(result);
}

/* The second result is a caller's: upside down, with no padding, and full of other bytes. */
static void the_layer_is_copied_and_every_other_sample_painted(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 600; i++) {
        struct job job = random_job(&seed, PATTERN_NOISE);
        job.fill = (enum sc_fill)(i % (job.layer->flags & SC_ALPHA ? 5 : 4));
        job.is_plain = random_below(&seed, 2);
        sc_picture *result = paint(&job), tight = *result;
        sc_picture place =
            sc_picture_part(result, job.left, job.top, job.layer->width, job.layer->height);
        assert_same_picture(&place, job.layer);
        for (int channel = 0; channel < sc_channel_count(result); channel++)
            assert_margin_within(result, &job, channel, 0, (1u << result->depth) - 1);

        uint8_t *memory[4] = {0};
        for (int index = 0; index < sc_plane_count(result); index++) {
            struct sc_plane plane = sc_picture_plane(result, index);
            size_t row = (size_t)plane.width * plane.pixel_size;
            memory[index] = test_malloc(row * plane.height);
            memset(memory[index], 0xa5, row * plane.height);
            tight.plane[index] = memory[index] + row * (plane.height - 1);
            tight.stride[index] = -(ptrdiff_t)row;
        }
        paint_into(&tight, &job);
        assert_same_picture(&tight, result);
        for (int index = 0; index < sc_plane_count(result); index++)
            test_free(memory[index]);
        finish(&job, result);
    }
}

static void threads_change_nothing(void **state)
{
    (void)state;
    uint64_t seed = 2;
    struct job job = {make_picture(&seed, grey_shape(1100, 30), PATTERN_SCENE), .left = 10,
                      .bottom = 1000, .fill = SC_FILL_AUTO};
    for (int i = 0; i < 2; i++) {
        job.is_plain = i;
        job.threads = 1;
        sc_picture *alone = paint(&job);
        job.threads = 3;
        sc_picture *shared = paint(&job);
        assert_same_picture(shared, alone);
        sc_picture_free(alone);
        sc_picture_free(shared);
    }
    sc_picture_free(job.layer);
}

static void a_colour_is_exact_in_the_pictures_own_range(void **state)
{
    (void)state;
    static const struct {
        enum sc_colour colour;
        unsigned flags;
        int depth;
        uint32_t fill_colour;
        unsigned expected[4];
    } cases[] = {
        {SC_GREY, 0, 8, 0x123456, {0x12}},
        {SC_GREY, SC_ALPHA, 12, 0xff0000, {4095, 4095}},
        {SC_RGB, SC_PACKED | SC_BGR | SC_ALPHA, 8, 0xff8001, {255, 128, 1, 255}},
        {SC_RGB, 0, 16, 0xff8001, {0xffff, 0x8080, 0x0101}},
        {SC_YCBCR, SC_LIMITED_RANGE, 10, 0xeb80f0, {940, 512, 960}},
        {SC_YCBCR, 0, 10, 0xff8080, {1023, 512, 512}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sc_picture shape = {.width = 5,
                            .height = 3,
                            .colour = cases[i].colour,
                            .flags = cases[i].flags,
                            .depth = cases[i].depth};
        struct job job = {blank_picture(shape),
                          .left = 2,
                          .top = 4,
                          .right = 5,
                          .bottom = 1,
                          .fill = SC_FILL_COLOUR,
                          .colour = cases[i].fill_colour};
        sc_picture *result = paint(&job);
        for (int channel = 0; channel < sc_channel_count(result); channel++)
            assert_margin_within(result, &job, channel, cases[i].expected[channel],
                                 cases[i].expected[channel]);
        finish(&job, result);
    }
}

static void only_transparency_gets_more_of_it_unasked(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int i = 0; i < 300; i++) {
        struct job job = random_job(&seed, PATTERN_NOISE);
        if (!(job.layer->flags & SC_ALPHA)) {
            sc_picture_free(job.layer);
            continue;
        }
        int alpha = sc_channel_count(job.layer) - 1;
        bool has_hole = i & 1, is_asked = i & 2;
        make_opaque(job.layer);
        if (has_hole)
            set_sample(job.layer, alpha, job.layer->width - 1, 0, 0);
        job.fill = is_asked ? SC_FILL_TRANSPARENT : SC_FILL_AUTO;
        job.is_plain = i & 4;
        sc_picture *result = paint(&job);
        unsigned expected = has_hole || is_asked ? 0 : (1u << result->depth) - 1;
        assert_margin_within(result, &job, alpha, expected, expected);
        finish(&job, result);
    }
}

static struct job flat_job(uint64_t *seed)
{
    struct job job = random_job(seed, PATTERN_FLAT);
    for (int channel = 0; channel < sc_channel_count(job.layer); channel++)
        fill_channel(job.layer, channel, (unsigned)random_below(seed, 1 << job.layer->depth));
    make_opaque(job.layer);
    return job;
}

static void a_flat_picture_is_continued_exactly(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int i = 0; i < 300; i++) {
        struct job job = flat_job(&seed);
        job.is_plain = true;
        sc_picture *result = paint(&job), *expected = blank_picture(*result);
        for (int channel = 0; channel < sc_channel_count(result); channel++)
            fill_channel(expected, channel, get_sample(job.layer, channel, 0, 0));
        assert_same_picture(result, expected);
        sc_picture_free(expected);
        finish(&job, result);
    }
}

static struct job plain_job(int width, int height)
{
    return (struct job){blank_picture(grey_shape(width, height)),
                        .left = 60,
                        .top = 60,
                        .right = 60,
                        .bottom = 60,
                        .fill = SC_FILL_AUTO,
                        .is_plain = true};
}

static void what_lies_on_or_near_a_flat_border_leaves_no_streak(void **state)
{
    (void)state;
    struct job job = plain_job(320, 320);
    for (int y = 0; y < 320; y++)
        for (int x = 0; x < 320; x++) {
            bool is_outline = x == 0, is_speck = x > 316 && y > 316, is_cable = abs(x - 99) < 6;
            bool is_product = x > 5 && x < 314 && y > 5 && y < 314;
            set_sample(job.layer, 0, x, y,
                       is_outline || is_speck || is_cable ? 20
                       : is_product                       ? 90 + x / 8
                                                          : 240);
        }
    sc_picture *result = paint(&job);
    assert_margin_within(result, &job, 0, 240, 240);
    finish(&job, result);
}

static void noise_on_a_border_is_smoothed_away(void **state)
{
    (void)state;
    uint64_t seed = 5;
    struct job job = plain_job(320, 320);
    for (int i = 0; i < 320 * 320; i++)
        set_sample(job.layer, 0, i % 320, i / 320, (unsigned)random_between(&seed, 194, 206));
    sc_picture *result = paint(&job);
    assert_margin_within(result, &job, 0, 197, 203);
    finish(&job, result);
}

/* Over a period of the dither, in sixteenths of a level. */
static int block_sum(const sc_picture *picture, int x, int y)
{
    int sum = 0;
    for (int i = 0; i < 16; i++)
        sum += (int)get_sample(picture, 0, x + i % 4, y + i / 4);
    return sum;
}

static void a_gradient_crosses_the_join_at_its_own_slope(void **state)
{
    (void)state;
    struct job job = plain_job(320, 320);
    for (int y = 0; y < 320; y++)
        for (int x = 0; x < 320; x++)
            set_sample(job.layer, 0, x, y, 40 + (2 * x + y) / 5);
    sc_picture *result = paint(&job);
    /* From block to block the layer rises by 26 across and 13 down. */
    for (int along = 72; along <= 364; along += 4)
        for (int join = 60; join <= 380; join += 320) {
            assert_in_range(block_sum(result, join, along) - block_sum(result, join - 4, along), 16,
                            36);
            assert_in_range(block_sum(result, along, join) - block_sum(result, along, join - 4), 4,
                            22);
        }
    finish(&job, result);
}

static void a_blurred_ground_is_an_eighth_darker(void **state)
{
    (void)state;
    uint64_t seed = 6;
    for (int i = 0; i < 300; i++) {
        struct job job = flat_job(&seed);
        sc_picture *result = paint(&job);
        for (int channel = 0; channel < (result->colour == SC_GREY ? 1 : 3); channel++) {
            bool is_chroma = result->colour == SC_YCBCR && channel;
            unsigned black = is_chroma ? 128 : result->flags & SC_LIMITED_RANGE ? 16 : 0;
            unsigned eighths =
                7 * get_sample(job.layer, channel, 0, 0) + (black << (result->depth - 8));
            assert_margin_within(result, &job, channel, eighths / 8, (eighths + 7) / 8);
        }
        finish(&job, result);
    }
}

/* Enlarged to cover the result, the layer shows only its columns 120 to 200. */
static struct job halves_job(unsigned first, unsigned second)
{
    struct job job = {blank_picture(grey_shape(320, 160)), .top = 240, .bottom = 240,
                      .fill = SC_FILL_BLUR};
    for (int y = 0; y < 160; y++)
        for (int x = 120; x < 200; x++)
            set_sample(job.layer, 0, x, y, x < 160 ? first : second);
    return job;
}

static void a_blurred_edge_has_no_corners(void **state)
{
    (void)state;
    struct job job = halves_job(16, 240);
    sc_picture *result = paint(&job);
    assert_int_equal(block_sum(result, 0, 0), 14 * 16);
    assert_int_equal(block_sum(result, 316, 636), 210 * 16);
    for (int x = 4; x < 316; x += 4) {
        int before = block_sum(result, x, 0) - block_sum(result, x - 4, 0);
        int after = block_sum(result, x + 4, 0) - block_sum(result, x, 0);
        assert_in_range(after, 0, 15 * 16);
        assert_in_range(abs(after - before), 0, 2 * 16);
    }
    finish(&job, result);
}

static void a_faint_gradient_has_no_bands(void **state)
{
    (void)state;
    struct job job = halves_job(80, 82);
    sc_picture *result = paint(&job);
    assert_int_equal(block_sum(result, 316, 0) - block_sum(result, 0, 0), 28);
    for (int x = 0; x < 316; x += 4)
        assert_in_range(block_sum(result, x + 4, 0) - block_sum(result, x, 0), 0, 3);
    finish(&job, result);
}

static void a_hidden_colour_stays_out_of_the_blur(void **state)
{
    (void)state;
    sc_picture shape = grey_shape(64, 64);
    shape.flags = SC_ALPHA;
    struct job job = {blank_picture(shape), .top = 32, .bottom = 32, .fill = SC_FILL_BLUR};
    for (int i = 0; i < 64 * 64; i++) {
        set_sample(job.layer, 0, i % 64, i / 64, i % 2 ? 80 : 255);
        set_sample(job.layer, 1, i % 64, i / 64, i % 2 ? 255 : 0);
    }
    sc_picture *result = paint(&job);
    assert_margin_within(result, &job, 0, 70, 70);
    assert_margin_within(result, &job, 1, 127, 128);
    finish(&job, result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layer_is_copied_and_every_other_sample_painted),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(a_colour_is_exact_in_the_pictures_own_range),
        cmocka_unit_test(only_transparency_gets_more_of_it_unasked),
        cmocka_unit_test(a_flat_picture_is_continued_exactly),
        cmocka_unit_test(what_lies_on_or_near_a_flat_border_leaves_no_streak),
        cmocka_unit_test(noise_on_a_border_is_smoothed_away),
        cmocka_unit_test(a_gradient_crosses_the_join_at_its_own_slope),
        cmocka_unit_test(a_blurred_ground_is_an_eighth_darker),
        cmocka_unit_test(a_blurred_edge_has_no_corners),
        cmocka_unit_test(a_faint_gradient_has_no_bands),
        cmocka_unit_test(a_hidden_colour_stays_out_of_the_blur),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
