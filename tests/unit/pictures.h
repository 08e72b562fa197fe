/* Seeded pictures. Needs nothing but the library. */
#ifndef TESTS_PICTURES_H
#define TESTS_PICTURES_H

#include "core/picture.h"

/* How many rounds of a seeded test to run. ASan makes the models' plain C fifty times slower, so it
 * gets the first fifth of them. */
#ifdef __SANITIZE_ADDRESS__
#define ROUNDS(count) ((count) / 5)
#else
#define ROUNDS(count) (count)
#endif

/* From 0 to `limit` - 1. */
int random_below(uint64_t *seed, int limit);
int random_between(uint64_t *seed, int low, int high);
void random_bytes(uint64_t *seed, void *bytes, size_t count);

enum pattern {
    PATTERN_FLAT,
    PATTERN_TIES,    /* two nearly equal values */
    PATTERN_NOISE,   /* every value */
    PATTERN_SCENE,   /* smooth background, a few blocks and some grain */
    PATTERN_HARSH,   /* black and white, where no seam is cheap: overflows 16 bits soonest */
    PATTERN_CROSSED, /* harsh in two opposite quarters: the best seam starts as the worst */
    PATTERN_COUNT,
};

unsigned get_sample(const sc_picture *picture, int channel, int x, int y);
void set_sample(const sc_picture *picture, int channel, int x, int y, unsigned value);

sc_picture grey_shape(int width, int height);
/* Any format that the library takes. */
sc_picture random_shape(uint64_t *seed, int width, int height);

/* These abort when memory runs out. Release the results with sc_picture_free(). */
sc_picture *blank_picture(sc_picture shape);
sc_picture *make_picture(uint64_t *seed, sc_picture shape, enum pattern pattern);
/* For a search: the first plane is the luma and the second the weights. */
sc_picture *make_planes(uint64_t *seed, int width, int height, enum pattern pattern);
sc_picture *transposed_copy(const sc_picture *picture);

#define DIFFERENCE_SIZE 160
bool pictures_differ(const sc_picture *a, const sc_picture *b, char where[DIFFERENCE_SIZE]);

#endif
