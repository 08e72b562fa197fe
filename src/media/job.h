/* What the still and the video flow are both given to turn one input into its outputs. */
#ifndef MEDIA_JOB_H
#define MEDIA_JOB_H

#include <time.h>

#include "media/destination.h"

struct media_job {
    struct reporter *reporter;
    const sc_params *params;
    const struct destination *destinations; /* indexed by enum media_product */
    struct media_report *report;
};

static inline int64_t media_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif
