/* Seeded jobs for the whole toolset: any format, any size, either look, with and without regions.
 */
#ifndef TESTS_TEST_CASES_H
#define TESTS_TEST_CASES_H

#include "pictures.h"

struct box {
    int x, y, width, height;
};

struct test_case {
    sc_picture *source; /* noise; only the pixels to remove are at full scale in channel 0 */
    sc_picture *protect, *remove; /* either may be NULL */
    struct box protected_box;     /* all that is protected outright */
    sc_params params;
};

sc_picture *empty_mask(int width, int height);
void paint_box(const sc_picture *mask, struct box box, unsigned value);

void test_case_draw(struct test_case *test_case, uint64_t *seed, int longest_side);
void test_case_free(struct test_case *test_case);

#endif
