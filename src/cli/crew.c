#include "cli/crew.h"

#include <sys/resource.h>

#include "platform/machine_limits.h"
#include "seamcarve.h"

/* Stacks, malloc's arenas and codec libraries take far more addresses than memory. */
#define ADDRESSES_PER_WORKER (INT64_C(512) << 20)

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The usual soft limit of 1024 is too few for hundreds of cores that each write several sizes. */
static void allow_many_open_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = limit.rlim_max;
    (void)setrlimit(RLIMIT_NOFILE, &limit);
}

void crew_init(struct crew *crew, int threads, size_t files)
{
    const int cores = threads ? threads : (int)least(sc_cpu_count(), sc_cpu_quota(""));
    int64_t bytes = INT64_MAX;
    crew->size = 1;
    if (files > 1) {
        allow_many_open_files();
        const int64_t addresses = sc_available_address_space("");
        /* Estimates can be short, and others need memory too. */
        bytes = least(sc_available_memory("") / 4 * 3, addresses / 2);
        if (addresses >= ADDRESSES_PER_WORKER)
            crew->size = (int)least(cores, addresses / ADDRESSES_PER_WORKER);
    }
    budget_init(&crew->budget, cores, bytes, files);
}
