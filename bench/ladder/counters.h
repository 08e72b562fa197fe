/* The energy that the processor's packages use, from Linux's powercap (RAPL) or hwmon counters. */
#ifndef BENCH_LADDER_COUNTERS_H
#define BENCH_LADDER_COUNTERS_H

#include <limits.h>
#include <stdint.h>

#define MAX_COUNTERS 16

struct counters {
    const char *source; /* where the figures come from, or why there are none */
    int count;
    struct counter {
        char path[PATH_MAX];
        uint64_t last, range; /* microjoules; the range is 0 if it is not known */
    } each[MAX_COUNTERS];
};

/* `classes` is /sys/class. Nothing needs closing. */
void counters_open(struct counters *counters, const char *classes);

/* Joules since the last call, or since opening; NAN if they are not known. */
double counters_lap(struct counters *counters);

#endif
