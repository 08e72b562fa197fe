/* Seeded jobs for the whole toolset: any format, any size, either look, with and without regions.
 */
#ifndef TESTS_COMMISSIONS_H
#define TESTS_COMMISSIONS_H

#include "pictures.h"

struct box {
    int x, y, width, height;
};

struct commission {
    sc_picture *source; /* noise; only the pixels to remove are at full scale in channel 0 */
    sc_picture *protect, *remove; /* either may be NULL */
    struct box protected_box;     /* all that is protected outright */
    sc_params params;
};

sc_picture *empty_mask(int width, int height);
void paint_box(const sc_picture *mask, struct box box, unsigned value);

void commission_draw(struct commission *commission, uint64_t *seed, int longest_side);
void commission_free(struct commission *commission);

#endif
