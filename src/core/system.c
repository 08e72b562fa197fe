#define _GNU_SOURCE /* NOLINT: dladdr1, sched_getaffinity, MAP_ANONYMOUS and MADV_HUGEPAGE */
#include "core/system.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "core/common.h"
#include "seamcarve.h"

#define HUGE_PAGE ((size_t)2 << 20)

/* AddressSanitizer sees overruns only in memory from malloc. */
#if defined(MADV_HUGEPAGE) && !defined(__SANITIZE_ADDRESS__)
#define SMALLEST_MAPPING (HUGE_PAGE / 2)

/* Faulting a plane in 4 KiB at a time costs a tenth of the time that a photo takes. */
static void *map_huge_pages(size_t size)
{
    char *area =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        return NULL;
    size_t lead = -(uintptr_t)area % HUGE_PAGE;
    if (lead)
        munmap(area, lead);
    munmap(area + lead + size, HUGE_PAGE - lead);
    madvise(area + lead, size, MADV_HUGEPAGE);
    return area + lead;
}
#endif

void *sc_buffer_reserve(struct sc_buffer *buffer, size_t size)
{
    if (buffer->data && size <= buffer->size)
        return buffer->data;
    sc_buffer_free(buffer);
    if (size > SIZE_MAX / 2)
        return NULL;
#ifdef SMALLEST_MAPPING
    if (size >= SMALLEST_MAPPING) {
        /* A short tail stays in small pages, so that little memory is wasted. */
        size = sc_round_up(size, size % HUGE_PAGE > HUGE_PAGE / 4 ? HUGE_PAGE : HUGE_PAGE / 32);
        buffer->data = map_huge_pages(size);
        buffer->size = buffer->data ? size : 0;
        return buffer->data;
    }
#endif
    if (posix_memalign(&buffer->data, SC_ALIGN, size ? size : 1)) {
        buffer->data = NULL;
        return NULL;
    }
    buffer->size = size;
    return buffer->data;
}

void sc_buffer_free(struct sc_buffer *buffer)
{
    struct sc_buffer old = *buffer;
    *buffer = (struct sc_buffer){0};
#ifdef SMALLEST_MAPPING
    if (old.size >= SMALLEST_MAPPING) {
        munmap(old.data, old.size);
        return;
    }
#endif
    free(old.data);
}

bool sc_path_beside_library(char *path, size_t size, const char *name)
{
    static const char marker = 0;
    Dl_info info;
    struct link_map *object = NULL;
    dladdr1(&marker, &info, (void **)&object, RTLD_DL_LINKMAP);
    /* The program itself has no name there. */
    char own[PATH_MAX];
    if (!realpath(object && *object->l_name ? object->l_name : "/proc/self/exe", own))
        return false;
    *strrchr(own, '/') = '\0';
    return (size_t)snprintf(path, size, "%s/%s", own, name) < size;
}

int64_t sc_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

bool sc_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    if (pthread_create(thread, NULL, run, argument))
        return false;
#ifdef __linux__
    /* A new thread may be queued behind its busy parent for milliseconds while other CPUs idle. */
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own >= 0 && !sched_getaffinity(0, sizeof allowed, &allowed)) {
        cpu_set_t others = allowed;
        CPU_CLR(own, &others);
        if (!pthread_setaffinity_np(*thread, sizeof others, &others))
            pthread_setaffinity_np(*thread, sizeof allowed, &allowed);
    }
#endif
    return true;
}

int sc_cpu_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed))
        return sc_max(CPU_COUNT(&allowed), 1);
#endif
    return sc_max((int)sysconf(_SC_NPROCESSORS_ONLN), 1);
}
