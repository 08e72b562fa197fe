/* The parts of gpu-check, which needs nothing but the library and its CUDA module. */
#ifndef TESTS_GPU_CHECK_H
#define TESTS_GPU_CHECK_H

#include "../../bench/ladder/counters.h"
#include "../unit/pictures.h"
#include "core/util/buffer.h"

#define NS_PER_SECOND 1e9
#define FRAME_INTERVAL_US 33333

static inline double seconds_since(int64_t start_ns)
{
    return (double)(sc_clock_ns() - start_ns) / NS_PER_SECOND;
}

/* For sc_params.log. */
void print_log(void *opaque, enum sc_log_level level, const char *message);
/* What a seeded picture shows is of no concern to the check. */
void ignore_misfit(void *opaque, const char *message);

/* ---- check_match.c: each returns whether het and gpu gave the bytes that cpu gave ---- */

/* Few enough pixels for a sanitizer or an emulation. */
bool small_cases_match(void);
/* Pictures of real sizes, and then random ones until `seconds` have passed. */
bool large_cases_match(double seconds);

/* ---- check_host.c ---- */

bool host_keeps_its_context(void);
bool long_search_can_be_cancelled(void);

/* ---- check_footage.c ---- */

#define FOOTAGE_FRAMES 16

/* A camera that pans to and fro over a landscape, in 8-bit 4:2:0. */
struct footage {
    sc_picture *frames[FOOTAGE_FRAMES];
};

void footage_make(struct footage *footage, int width, int height);
const sc_picture *footage_frame(const struct footage *footage, int64_t number);
void footage_free(struct footage *footage);

/* ---- check_speed.c and check_jobs.c ---- */

struct trial {
    const char *size_name;
    const struct footage *footage;
    enum sc_look look;
    enum sc_backend_id backend;
    double seconds; /* the least that is measured */
};

void print_stream_settings(void);
void print_job_settings(void);
/* Each prints a row under its settings. */
bool measure_stream(const struct trial *trial);
/* Runs $SEAMCARVE on $CLIP, into the folder $SCRATCH. The result must equal that of `cpu`, which
 * therefore goes first. */
bool measure_job(const struct trial *trial);
/* Has $SEAMCARVE encode the footage as $CLIP. */
bool make_clip(const struct footage *footage, int frames);

/* ---- check_meter.c ---- */

/* Joules are NAN where there is no counter. Child processes count once they have ended. */
struct usage {
    double seconds, cpu_seconds, gpu_joules, cpu_joules;
};

struct meter {
    void *device;
    int (*read_millijoules)(void *device, unsigned long long *total);
    struct counters packages;
    struct usage totals;
};

/* It stays open until the process ends. */
void meter_open(struct meter *meter);
/* Since the last lap. */
struct usage meter_lap(struct meter *meter);

/* The columns that both tables begin with; a row is the second and then the third. */
void print_usage_heading(void);
void print_trial(const struct trial *trial);
void print_usage(const char *backend_used, struct usage usage, double frames);

#endif
