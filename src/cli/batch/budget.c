#include "cli/batch/budget.h"

#include <fcntl.h>
#include <sys/resource.h>

#include "platform/machine_limits.h"
#include "seamcarve.h"

/* Stacks, malloc's arenas and codec libraries take far more addresses than memory. */
#define ADDRESSES_PER_WORKER (INT64_C(512) << 20)

/* These sizes are rounded up from the peak memory measured with the costliest formats. */
enum {
    BYTES_PER_FILE = 8 << 20,
    PHOTO_BYTES_PER_PIXEL = 12,
    COSTLY_ENCODER_BYTES_PER_PIXEL = 128,
    VIDEO_BYTES_PER_PIXEL = 128,
    VIDEO_BYTES_PER_PIXEL_AND_THREAD = 6,
    /* The look-ahead: three seconds of the deepest frames, capped by reading the file twice. */
    LOOKAHEAD_BYTES_PER_PIXEL = 720,
    MAX_LOOKAHEAD_BYTES = 400 << 20,
};

enum {
    DESCRIPTORS_PER_WORKER = 2, /* it has its input open while it waits for more */
    DESCRIPTORS_PER_FILE = 4,   /* a second reading, a map, and what a codec opens briefly */
    SPARE_DESCRIPTORS = 64,     /* for a GPU's driver and for loading modules */
    FEW_DESCRIPTORS = 4096,     /* inherited ones are counted only under a limit this low */
};

/* With less work for each, or more cores, a video's threads mostly wait for each other. */
enum { VIDEO_PIXELS_PER_THREAD = 1 << 15, MAX_CORES_BUSY_WITH_A_VIDEO = 8 };

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value > high ? high : value < low ? low : value;
}

void budget_init(struct budget *budget, int cores, int64_t bytes, size_t files)
{
    *budget = (struct budget){
        .workers = 1, .cores = cores, .descriptors = INT32_MAX, .bytes = bytes, .files = files};
    pthread_mutex_init(&budget->lock, NULL);
    pthread_cond_init(&budget->changed, NULL);
}

/* Returns how many more files may be opened, once the soft limit is as high as it goes. */
static int claim_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return INT32_MAX;
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        limit.rlim_cur = limit.rlim_max;
    const int most = limit.rlim_cur < INT32_MAX ? (int)limit.rlim_cur : INT32_MAX;
    int left = most;
    for (int fd = 0; most <= FEW_DESCRIPTORS && fd < most; fd++)
        left -= fcntl(fd, F_GETFD) >= 0;
    return left - (int)clamp(left / 4, 0, SPARE_DESCRIPTORS);
}

void budget_init_for_machine(struct budget *budget, int threads, size_t files)
{
    const int cores = threads ? threads : (int)clamp(sc_cpu_quota(""), 1, sc_cpu_count());
    const int descriptors = claim_descriptors();
    budget_init(budget, cores, INT64_MAX, files);
    if (files > 1) {
        const int64_t addresses = sc_available_address_space("");
        /* Estimates can be too low, and other programs need memory too. */
        budget->bytes = clamp(sc_available_memory("") / 4 * 3, 0, addresses / 2);
        budget->workers = (int)clamp(clamp(addresses / ADDRESSES_PER_WORKER, 1, cores), 1,
                                     descriptors / (8 * DESCRIPTORS_PER_WORKER) + 1);
    }
    budget->descriptors = descriptors - budget->workers * DESCRIPTORS_PER_WORKER;
}

void budget_destroy(struct budget *budget)
{
    pthread_cond_destroy(&budget->changed);
    pthread_mutex_destroy(&budget->lock);
}

/* Photos scale best side by side, so each gets one core unless there are cores to spare. */
static struct grant estimate_photo(const struct budget *budget, const struct workload *workload,
                                   size_t files_to_do)
{
    const int64_t bytes =
        BYTES_PER_FILE +
        (workload->source_pixels + workload->result_pixels) * PHOTO_BYTES_PER_PIXEL +
        (workload->has_costly_encoder ? workload->result_pixels * COSTLY_ENCODER_BYTES_PER_PIXEL
                                      : 0);
    const int64_t at_once = clamp(budget->bytes / bytes, 1, (int64_t)files_to_do);
    const int threads = (int)clamp(budget->cores / at_once, 1, budget->cores);
    return (struct grant){.threads = threads, .cores = threads, .bytes = bytes};
}

/* A video may outlast the rest of its batch, so it has threads for the cores that come free. Their
 * number changes an encoder's bytes, so it must not depend on which files are left to do. */
static struct grant estimate_video(const struct budget *budget, const struct workload *workload)
{
    const int64_t useful = clamp(workload->source_pixels / VIDEO_PIXELS_PER_THREAD, 2, INT32_MAX);
    const int threads = budget->files > 1 && useful < budget->cores ? (int)useful : budget->cores;
    return (struct grant){
        .threads = threads,
        .cores = (int)clamp(threads / 2, 1, MAX_CORES_BUSY_WITH_A_VIDEO),
        .bytes =
            BYTES_PER_FILE +
            clamp(workload->source_pixels * LOOKAHEAD_BYTES_PER_PIXEL, 0, MAX_LOOKAHEAD_BYTES) +
            (workload->source_pixels + workload->result_pixels) *
                (VIDEO_BYTES_PER_PIXEL + (int64_t)threads * VIDEO_BYTES_PER_PIXEL_AND_THREAD),
    };
}

struct grant budget_estimate(const struct budget *budget, const struct workload *workload,
                             size_t files_to_do)
{
    struct grant grant = workload->is_moving ? estimate_video(budget, workload)
                                             : estimate_photo(budget, workload, files_to_do);
    /* A muxer opens its file a second time, and a video may be read twice. */
    grant.descriptors = DESCRIPTORS_PER_FILE +
                        (workload->outputs + workload->masks) * (workload->is_moving ? 2 : 1);
    return grant;
}

static bool fits(const struct budget *budget, const struct grant *grant)
{
    return !budget->holders ||
           (grant->cores <= budget->cores - budget->cores_taken &&
            grant->descriptors <= budget->descriptors - budget->descriptors_taken &&
            grant->bytes <= budget->bytes - budget->bytes_set_aside - budget->bytes_taken);
}

void budget_set_aside(struct budget *budget, int64_t bytes)
{
    pthread_mutex_lock(&budget->lock);
    budget->bytes_set_aside = bytes;
    pthread_mutex_unlock(&budget->lock);
}

void budget_take(struct budget *budget, const struct grant *grant)
{
    pthread_mutex_lock(&budget->lock);
    const uint64_t ticket = budget->next_ticket++;
    while (ticket != budget->now_serving || !fits(budget, grant))
        pthread_cond_wait(&budget->changed, &budget->lock);
    budget->now_serving++;
    budget->holders++;
    budget->cores_taken += grant->cores;
    budget->descriptors_taken += grant->descriptors;
    budget->bytes_taken += grant->bytes;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->lock);
}

void budget_return(struct budget *budget, const struct grant *grant)
{
    pthread_mutex_lock(&budget->lock);
    budget->holders--;
    budget->cores_taken -= grant->cores;
    budget->descriptors_taken -= grant->descriptors;
    budget->bytes_taken -= grant->bytes;
    pthread_cond_broadcast(&budget->changed);
    pthread_mutex_unlock(&budget->lock);
}
