#ifndef BENCH_LADDER_LOOPS_TMPL_H
#define BENCH_LADDER_LOOPS_TMPL_H

#include <stdlib.h>

#include "core/util/common.h"
#include "loops.h"

/* Each kind of loop gets the form that is fastest for it. With abs(), the compiler widens vectors
 * to 32 bits; without, scalar code takes a third longer. */
#ifdef SCALAR_LOOPS
#define GRADIENT_STEP 1
static int distance(uint8_t a, uint8_t b)
{
    return abs(a - b);
}
#else
#define GRADIENT_STEP 64
static uint8_t distance(uint8_t a, uint8_t b)
{
    uint8_t larger = a > b ? a : b, smaller = a < b ? a : b;
    return (uint8_t)(larger - smaller);
}
#endif

static void gradient_row(uint8_t *restrict gradient, const uint8_t *up, const uint8_t *row,
                         const uint8_t *down, int count)
{
    count = sc_div_up(count, GRADIENT_STEP) * GRADIENT_STEP;
    for (int x = 0; x < count; x++)
        gradient[x] =
            (uint8_t)((distance(row[x + 1], row[x - 1]) + distance(down[x], up[x]) + 1) >> 1);
}

static void costs_row(int32_t *restrict costs, const int32_t *above, const uint8_t *gradient,
                      int count)
{
    for (int x = 0; x < count; x++)
        costs[x] = gradient[x] + sc_min(above[x], sc_min(above[x - 1], above[x + 1]));
}

#endif
