/* What the still and the video flow are both given to turn one input into one output. */
#ifndef MEDIA_JOB_H
#define MEDIA_JOB_H

#include <time.h>

#include "media/format.h"
#include "media/output_file.h"
#include "media/reporter.h"

struct media_job {
    struct reporter *reporter;
    const struct media_output *output;
    const struct format *format;
    const sc_params *params;
    struct output_file *file; /* NULL when the format writes nothing */
    struct media_report *report;
};

static inline int64_t media_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

#endif
