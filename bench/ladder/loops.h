/* The textbook's two inner loops, from one source that is compiled with and without vectors. */
#ifndef BENCH_LADDER_LOOPS_H
#define BENCH_LADDER_LOOPS_H

#include <stdint.h>

/* Each fills `count` cells. `row` and `above` are read one further each way. To do
 * without a scalar tail, a vector gradient goes on to a multiple of 64, so give it whole rows. */
struct loops {
    const char *name;
    void (*gradient)(uint8_t *gradient, const uint8_t *up, const uint8_t *row, const uint8_t *down,
                     int count);
    void (*costs)(int32_t *costs, const int32_t *above, const uint8_t *gradient, int count);
};

/* loops_vector has the vectors that every CPU of this architecture has: SSE2 or NEON. */
extern const struct loops loops_c, loops_vector, loops_avx2, loops_avx512;

#endif
