#include "model.h"

#include <errno.h>
#include <time.h>

enum { LARGEST_REAL_COPY = 16384, NS_PER_US = 1000, NS_PER_SECOND = 1000000000 };

_Thread_local bool launches_search;
static bool has_seen_a_frame;

bool is_timed(void)
{
    return cuda_emulation.search_us || cuda_emulation.kernel_us || cuda_emulation.copy_us;
}

bool skips_work(void)
{
    return has_seen_a_frame;
}

int64_t time_for_copy(size_t size)
{
    has_seen_a_frame |= is_timed() && size > LARGEST_REAL_COPY;
    return skips_work() ? cuda_emulation.copy_us * NS_PER_US : 0;
}

int64_t time_for_launch(void)
{
    long us = launches_search ? cuda_emulation.search_us : cuda_emulation.kernel_us;
    return skips_work() ? us * NS_PER_US : 0;
}

int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void sleep_until(int64_t ns)
{
    struct timespec end = {ns / NS_PER_SECOND, ns % NS_PER_SECOND};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR)
        continue;
}
