/* Colour profiles when memory runs out. The linker routes malloc() and realloc() through here. */
#include <stdlib.h>
#include <string.h>

#include "media/metadata/icc.h"
#include "support.h"

enum { PIXELS = 16 };

/* Allocations are numbered from 0, and those from `first` up to `end` fail. */
static struct {
    int next, first, end;
} failing;

void *__real_realloc(void *block, size_t size);
void *__wrap_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);

void *__wrap_realloc(void *block, size_t size)
{
    const int number = failing.next++;
    return number >= failing.first && number < failing.end ? NULL : __real_realloc(block, size);
}

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

/* Makes a profile in the way that `kind` selects. Converting is slow, so it is tried only through
 * one RGB and one grey profile. */
static enum icc_status make_and_convert(int kind, uint16_t pixels[PIXELS * 3])
{
    const struct png_colour dark = {.has_gamma = true, .gamma = 30000};
    struct blob profile = {0};
    enum icc_status status = kind == 0 ? icc_adobe_rgb(&profile)
                             : kind == 1
                                 ? icc_from_cicp(&profile, (struct cicp){true, 9, 16}, ICC_RGB)
                                 : icc_from_png(&profile, &dark, ICC_GREY);
    if (status == ICC_DONE && kind == 3)
        status = icc_grey_to_rgb(&profile);
    for (int i = 0; i < PIXELS * 3; i++)
        pixels[i] = (uint16_t)(i * 1361);
    sc_picture picture = {
        .width = PIXELS, .height = 1, .depth = kind == 2 ? 16 : 8, .plane[0] = pixels};
    if (status == ICC_DONE && kind % 2 == 0)
        status = icc_convert_to_srgb(&profile, &picture, false);
    blob_clear(&profile);
    return status;
}

static void check_every_allocation(int failures_in_a_row)
{
    for (int kind = 0; kind < 4; kind++) {
        uint16_t expected[PIXELS * 3], pixels[PIXELS * 3];
        failing.next = failing.end = 0;
        assert_int_equal(make_and_convert(kind, expected), ICC_DONE);
        const int count = failing.next;
        assert_true(count > 20);
        for (int first = 0; first < count; first++) {
            failing.next = 0;
            failing.first = first;
            failing.end = first + failures_in_a_row;
            const enum icc_status status = make_and_convert(kind, pixels);
            failing.end = 0;
            assert_int_equal(status, ICC_NO_MEMORY);
        }
        assert_int_equal(make_and_convert(kind, pixels), ICC_DONE);
        assert_memory_equal(pixels, expected, sizeof pixels);
    }
}

static void any_one_failed_allocation_is_reported(void **state)
{
    (void)state;
    check_every_allocation(1);
}

static void memory_may_run_out_for_good_at_any_point(void **state)
{
    (void)state;
    check_every_allocation(1000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_one_failed_allocation_is_reported),
        cmocka_unit_test(memory_may_run_out_for_good_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
