/* From the sizes a user asks for to pixels. These functions are pure. */
#ifndef CLI_ARGS_SIZE_H
#define CLI_ARGS_SIZE_H

#include "media/types.h"

/* Fixed-point values count millionths. */
#define NUMBER_ONE INT64_C(1000000)

struct size {
    int64_t width, height;
};

struct length_list {
    struct media_length items[SC_MOST_SIZES];
    int count; /* 0 leaves the axis alone */
};

/* Sizes in pixels, or display aspects. */
struct shape_list {
    struct size items[SC_MOST_SIZES];
    int count;
};

/* At most one of the lengths, `aspects`, `slots` and `keep` is given; the others are zero. */
struct size_options {
    struct length_list widths, heights;
    struct shape_list aspects, slots; /* -a and -s */
    struct size most;                 /* --max-size, or zero */
    bool keep;                        /* --keep-size */
    bool grow, scale_back;
};

/* What the options are measured against. */
struct size_basis {
    const struct media_info *source;
    struct size after_removal; /* the source's size if nothing is removed */
    bool even;                 /* computed sides are made even, as video encoders need */
    bool makes_square;         /* the source's pixels are not square, and the output's must be */
};

/* Every side is at least 1, and may be far more than can be made. */
struct size_target {
    struct size carved, written;
    struct size named; /* what {w} and {h} stand for */
};

int size_count(const struct size_options *options);

/* Lists the distinct sizes in order; returns how many. size_count() must be <= SC_MOST_SIZES. */
int size_resolve(const struct size_options *options, const struct size_basis *basis,
                 struct size_target targets[SC_MOST_SIZES]);

#endif
