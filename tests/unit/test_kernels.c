/* Each vector kernel against the plain C one, on random input. */
#include <string.h>

#include "core/util/buffer.h"
#include "cpu/kernels.h"
#include "support.h"

#define MAX_WIDTH 700
#define STRIDE (8 * MAX_WIDTH + 2 * SC_ROW_PADDING)

typedef void kernel_check(const struct sc_kernels *plain, const struct sc_kernels *fast,
                          uint64_t *seed, int width);

static void for_levels_and_widths(kernel_check *check)
{
    struct sc_kernels plain, fast;
    sc_kernels_init(&plain, SC_SIMD_SCALAR);
    int levels = 0;
    FOR_EACH_SIMD_LEVEL (level) {
        if (level == SC_SIMD_SCALAR)
            continue;
        levels++;
        sc_kernels_init(&fast, level);
        uint64_t seed = 5;
        for (int width = 1; width <= MAX_WIDTH; width += width < 130 ? 1 : 7)
            check(&plain, &fast, &seed, width);
    }
    if (!levels)
        skip();
}

static struct sc_piece random_piece(uint64_t *seed, int rows, int width)
{
    struct sc_piece piece = {.column = random_below(seed, width)};
    for (int row = 0, x = piece.column; row < rows; row++) {
        int next = sc_clamp(x + random_between(seed, -1, 1), 0, width - 1);
        piece.steps |= (uint32_t)(next - x + 1) << 2 * row;
        x = next;
    }
    return piece;
}

static void check_band(const struct sc_kernels *plain, const struct sc_kernels *fast,
                       uint64_t *seed, int width)
{
    static uint8_t luma[2 * (SC_BAND_ROWS + 2)][MAX_WIDTH + 2];
    uint16_t above[MAX_WIDTH], expected[MAX_WIDTH + 1], actual[MAX_WIDTH + 1];
    int range = random_below(seed, 2) ? 256 : 2, base = random_below(seed, 3) ? 0 : 63000;
    for (int y = 0; y < 2 * (SC_BAND_ROWS + 2); y++)
        for (int x = 0; x < width + 2; x++)
            luma[y][x] = (uint8_t)random_below(seed, range);
    for (int x = 0; x < width; x++)
        above[x] = (uint16_t)(base + random_below(seed, 9 * range));
    int rows = random_below(seed, 2) ? SC_BAND_ROWS : random_between(seed, 1, SC_BAND_ROWS);
    struct sc_band band = {.luma = &luma[1][1],
                           .stride = sizeof luma[0],
                           .above = &luma[0][1],
                           .below = &luma[rows + 1][1],
                           .rows = rows,
                           .width = width,
                           .weights_offset = sizeof luma / 2,
                           .step_penalty = random_below(seed, range),
                           .start_costs = above,
                           .bias = random_below(seed, 2) * 300};

    for (int variant = 0; variant < SC_SEARCH_VARIANTS; variant++) {
        const struct sc_search_kernels *slow = &plain->search[variant],
                                       *quick = &fast->search[variant];
        struct sc_span wrong = {.first = random_below(seed, width)};
        wrong.end = random_between(seed, wrong.first + 1, width);
        for (int direction = SC_UP; direction >= SC_DOWN; direction--) {
            memset(expected, 0x5a, sizeof expected);
            band.costs = expected;
            slow->update[direction](&band, (struct sc_span){0, width});
            memcpy(actual, expected, sizeof actual);
            for (int x = wrong.first; x < wrong.end; x++)
                actual[x] ^= 1;
            band.costs = actual;
            struct sc_span changed = quick->update[direction](&band, wrong);
            assert_memory_equal(actual, expected, sizeof actual);
            assert_memory_equal(&changed, &wrong, sizeof changed);
        }
        struct sc_minimum least = slow->meet(expected, above, wrong);
        struct sc_minimum found = quick->meet(expected, above, wrong);
        assert_memory_equal(&found, &least, sizeof least);

        static const uint16_t zeros[MAX_WIDTH];
        int end = slow->meet(expected, zeros, (struct sc_span){0, width}).columns.first;
        struct sc_piece want = {.column = base ? end : random_below(seed, width)}, got = want;
        if (expected[want.column] + band.bias >= SC_SATURATED)
            continue;
        assert_int_equal(quick->trace(&band, &got), slow->trace(&band, &want));
        assert_int_equal(got.steps, want.steps);
    }
}

static void check_close_gap(const struct sc_kernels *plain, const struct sc_kernels *fast,
                            uint64_t *seed, int width)
{
    static uint8_t expected[SC_BAND_ROWS][STRIDE], actual[SC_BAND_ROWS][STRIDE];
    int size = 1 << random_below(seed, 3), start = SC_ROW_PADDING + random_below(seed, 16) * size;
    bool from_left = random_below(seed, 2);
    struct sc_piece piece = random_piece(seed, SC_BAND_ROWS, width);
    random_bytes(seed, expected, sizeof expected);
    memcpy(actual, expected, sizeof actual);
    plain->close_gap(expected[0] + start, STRIDE, SC_BAND_ROWS, width, size, piece, from_left);
    fast->close_gap(actual[0] + start, STRIDE, SC_BAND_ROWS, width, size, piece, from_left);
    for (int y = 0; y < SC_BAND_ROWS; y++) {
        int first = start + (from_left - 1) * size, beyond = start + width * size + SC_ROW_PADDING;
        assert_memory_equal(actual[y] + first, expected[y] + first, (size_t)(width + 1) * size);
        assert_memory_equal(actual[y] + beyond, expected[y] + beyond, (size_t)(STRIDE - beyond));
    }
}

static void check_replay(const struct sc_kernels *plain, const struct sc_kernels *fast,
                         uint64_t *seed, int width)
{
    static struct sc_piece pieces[MAX_WIDTH];
    static uint64_t expected[SC_BAND_ROWS * MAX_WIDTH], actual[SC_BAND_ROWS * MAX_WIDTH];
    struct sc_order order = {.height = random_between(seed, 1, SC_BAND_ROWS),
                             .seams = random_below(seed, width),
                             .pieces = pieces};
    /* Some rows too long for the vector kernel's 16-bit counts. */
    order.width = width % 2 ? width : width * 60;
    for (int i = 0; i < order.seams; i++)
        pieces[i] = random_piece(seed, order.height, order.width - i);
    memset(expected, 0xff, sizeof expected);
    memset(actual, 0xff, sizeof actual);
    struct sc_buffer scratch = {0};
    assert_non_null(sc_buffer_reserve(&scratch, sc_replay_scratch_size(order.width)));
    plain->replay(expected, &order, 0, scratch.data);
    fast->replay(actual, &order, 0, scratch.data);
    assert_memory_equal(actual, expected, sizeof actual);
    sc_buffer_free(&scratch);
}

static void check_select_and_transpose(const struct sc_kernels *plain,
                                       const struct sc_kernels *fast, uint64_t *seed, int width)
{
    enum { MAX_ROWS = 70 };
    static uint8_t source[MAX_ROWS * STRIDE], expected[sizeof source], actual[sizeof source];
    uint64_t kept[MAX_WIDTH / 64 + 1] = {0};
    int count = 0, odds = random_between(seed, 1, 9), height = random_between(seed, 1, MAX_ROWS);
    for (int x = 0; x < width; x++)
        if (random_below(seed, 8) < odds) {
            kept[x / 64] |= (uint64_t)1 << x % 64;
            count++;
        }
    random_bytes(seed, source, (size_t)8 * width * height);
    for (int size = 1; size <= 8; size++) {
        if (!plain->select[size])
            continue;
        plain->select[size](expected, source, kept, width);
        fast->select[size](actual, source, kept, width);
        assert_true(!memcmp(actual, expected, (size_t)count * size));

        struct sc_plane from = {source, (ptrdiff_t)width * size, width, height, size, 0, 0};
        struct sc_plane to = {expected, (ptrdiff_t)(height + 1) * size, height, width, size, 0, 0};
        size_t bytes = (size_t)to.stride * (width + 1);
        memset(expected, 1, bytes);
        memset(actual, 1, bytes);
        plain->transpose[size](&to, &from);
        to.data = actual;
        fast->transpose[size](&to, &from);
        assert_true(!memcmp(actual, expected, bytes));
    }
}

static void check_luma_and_chroma(const struct sc_kernels *plain, const struct sc_kernels *fast,
                                  uint64_t *seed, int width)
{
    static uint16_t rows[4][4 * MAX_WIDTH];
    uint16_t expected[4 * MAX_WIDTH + 1] = {0}, actual[4 * MAX_WIDTH + 1] = {0};
    sc_picture *picture = make_picture(seed, random_shape(seed, width, 2), PATTERN_NOISE);
    plain->top_bits((uint8_t *)expected, picture, SC_REDUCE_LUMA, 1);
    fast->top_bits((uint8_t *)actual, picture, SC_REDUCE_LUMA, 1);
    assert_memory_equal(actual, expected, sizeof actual);
    sc_picture_free(picture);

    int deep = random_below(seed, 2), across = random_below(seed, 3), down = random_below(seed, 3);
    random_bytes(seed, rows, sizeof rows);
    plain->spread[deep](expected, rows, width, across);
    fast->spread[deep](actual, rows, width, across);
    assert_memory_equal(actual, expected, sizeof actual);
    const void *pointers[] = {rows[0], rows[1], rows[2], rows[3]};
    plain->gather[deep](expected, pointers, width, across, down);
    fast->gather[deep](actual, pointers, width, across, down);
    assert_memory_equal(actual, expected, sizeof actual);
}

static void check_sums_and_blend(const struct sc_kernels *plain, const struct sc_kernels *fast,
                                 uint64_t *seed, int width)
{
    enum { MAX_ROWS = 9 };
    static uint16_t rows[MAX_ROWS][MAX_WIDTH];
    uint16_t expected[MAX_WIDTH + 1] = {0}, actual[MAX_WIDTH + 1] = {0};
    int16_t weights[MAX_ROWS];
    random_bytes(seed, rows, sizeof rows);
    plain->add_row(expected, (uint8_t *)rows, width);
    fast->add_row(actual, (uint8_t *)rows, width);
    assert_memory_equal(actual, expected, sizeof actual);

    int count = random_between(seed, 1, MAX_ROWS);
    for (int i = 0; i < count; i++)
        weights[i] = (int16_t)(random_between(seed, -10000, 30000) / count);
    for (int deep = 0; deep < 2; deep++) {
        int most = deep ? 65535 : 255;
        plain->blend[deep](expected, (uint8_t *)rows, sizeof *rows, weights, count, width, most);
        fast->blend[deep](actual, (uint8_t *)rows, sizeof *rows, weights, count, width, most);
        assert_memory_equal(actual, expected, sizeof actual);
    }
}

#define KERNEL_TEST(name)                                                                          \
    static void name(void **state)                                                                 \
    {                                                                                              \
        (void)state;                                                                               \
        for_levels_and_widths(check_##name);                                                       \
    }
KERNEL_TEST(band)
KERNEL_TEST(close_gap)
KERNEL_TEST(replay)
KERNEL_TEST(select_and_transpose)
KERNEL_TEST(luma_and_chroma)
KERNEL_TEST(sums_and_blend)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(band),
        cmocka_unit_test(close_gap),
        cmocka_unit_test(replay),
        cmocka_unit_test(select_and_transpose),
        cmocka_unit_test(luma_and_chroma),
        cmocka_unit_test(sums_and_blend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
