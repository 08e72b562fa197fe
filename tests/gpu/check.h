/* The parts of gpu-check, which needs nothing but the library and its CUDA module. */
#ifndef TESTS_GPU_CHECK_H
#define TESTS_GPU_CHECK_H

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

/* ---- check_footage.c ---- */

#define FOOTAGE_FRAMES 16

/* A camera that pans to and fro over a landscape, in 8-bit 4:2:0. */
struct footage {
    sc_picture *frames[FOOTAGE_FRAMES];
};

void footage_make(struct footage *footage, int width, int height);
const sc_picture *footage_frame(const struct footage *footage, int64_t number);
void footage_free(struct footage *footage);

/* ---- check_speed.c ---- */

struct trial {
    const char *size_name;
    const struct footage *footage;
    enum sc_look look;
    enum sc_backend_id backend;
    double seconds; /* the least that is measured */
};

void print_speed_settings(void);
/* Prints a row under that settings. */
bool measure_speed(const struct trial *trial);

/* ---- check_energy.c ---- */

struct energy_meter {
    void *library, *device;
    int (*read_millijoules)(void *device, unsigned long long *total);
};

void energy_meter_open(struct energy_meter *meter);
/* What the GPU has used since its driver was loaded; NAN if it does not say. */
double energy_meter_joules(const struct energy_meter *meter);
void energy_meter_close(struct energy_meter *meter);

#endif
