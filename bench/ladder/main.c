/* Narrows a grey picture by a third on every rung, and fails unless all give the same pixels.
 * It prints one line of JSON for the conditions and one for each run; bench/rungs.py reads them.
 */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/buffer.h"
#include "core/util/thread_pool.h"
#include "counters.h"
#include "loops.h"
#include "rung.h"

#define USAGE "usage: ladder RAW-GREY-FILE WIDTH HEIGHT ROUNDS THREADS\n"
#define MAX_ROUNDS 1000

enum method { RECOMPUTE, RECOMPUTE_WITH_VECTORS, INCREMENTAL, ENGINE };

/* The first gives the pixels that the others must match. */
static const struct rung {
    const char *name;
    enum method method;
    bool has_threads;
    enum sc_backend_id backend;
} rungs[] = {
    {"scalar", RECOMPUTE, false, SC_BACKEND_CPU},
    {"threads", RECOMPUTE, true, SC_BACKEND_CPU},
    {"SIMD", RECOMPUTE_WITH_VECTORS, false, SC_BACKEND_CPU},
    {"incremental", INCREMENTAL, false, SC_BACKEND_CPU},
    {"engine, one thread", ENGINE, false, SC_BACKEND_CPU},
    {"all together", ENGINE, true, SC_BACKEND_CPU},
    {"het", ENGINE, true, SC_BACKEND_HET},
    {"gpu", ENGINE, true, SC_BACKEND_GPU},
};

static const struct loops *widest_loops(void)
{
    if (sc_simd_supported(SC_SIMD_AVX512))
        return &loops_avx512;
    return sc_simd_supported(SC_SIMD_AVX2) ? &loops_avx2 : &loops_vector;
}

static int carve(const struct rung *rung, struct task task, struct split *split)
{
    if (!rung->has_threads)
        task.threads = 1;
    if (rung->method == ENGINE)
        return carve_with_engine(&task, rung->backend, split);
    if (rung->method == INCREMENTAL)
        return carve_incrementally(&task, &loops_c, split);
    return carve_recomputing(&task, rung->method == RECOMPUTE ? &loops_c : widest_loops(), split);
}

static void print_number(const char *name, double value)
{
    if (isnan(value))
        printf(", \"%s\": null", name);
    else
        printf(", \"%s\": %.6f", name, value);
}

static void print_text(const char *name, const char *text)
{
    printf(", \"%s\": \"", name);
    for (; *text; text++)
        printf(*text < ' ' || *text == '"' || *text == '\\' ? "\\u%04x" : "%c", (uint8_t)*text);
    putchar('"');
}

static bool time_rung(const struct rung *rung, const struct task *task, struct counters *counters)
{
    struct split split = {0};
    counters_lap(counters);
    int64_t start = sc_clock_ns();
    int status = carve(rung, *task, &split);
    int64_t total = sc_clock_ns() - start;
    double joules = counters_lap(counters);
    if (status) {
        fprintf(stderr, "ladder: %s: %s\n", rung->name, sc_strerror(status));
        return false;
    }
    printf("{\"rung\": \"%s\"", rung->name);
    print_number("total_ms", (double)total / 1e6);
    print_number("gradient_ms", rung->method == ENGINE ? NAN : (double)split.gradient / 1e6);
    print_number("table_ms", (double)split.table / 1e6);
    print_number("resize_ms", (double)split.resize / 1e6);
    print_number("joules", joules);
    puts("}");
    return true;
}

/* Rungs take turns, so that a busy spell slows them all. */
static bool climb(const struct task *task, uint8_t *expected, int rounds)
{
    static struct counters counters;
    counters_open(&counters, "/sys/class");
    char device[256];
    bool has_device = sc_probe_device(device, sizeof device) == SC_OK;
    printf("{\"threads\": %d", task->threads);
    print_text("simd", widest_loops()->name);
    print_text(has_device ? "device" : "no_device", device);
    print_text(counters.count ? "energy" : "no_energy", counters.source);
    puts("}");

    size_t size = (size_t)(task->width - task->seams) * task->height;
    for (int round = 0; round < rounds; round++)
        for (size_t i = 0; i < sizeof rungs / sizeof *rungs; i++) {
            if (rungs[i].backend != SC_BACKEND_CPU && !has_device)
                continue;
            /* So that a rung cannot pass on what the one before it wrote. */
            memset(task->result, (int)i, size);
            if (!time_rung(&rungs[i], task, &counters))
                return false;
            if (!round && !i)
                memcpy(expected, task->result, size);
            if (memcmp(expected, task->result, size) != 0) {
                fprintf(stderr, "ladder: %s: its pixels differ from scalar's\n", rungs[i].name);
                return false;
            }
        }
    return true;
}

static bool read_pixels(uint8_t *pixels, size_t size, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        fprintf(stderr, "ladder: %s: %s\n", path, strerror(errno));
        return false;
    }
    bool fits = fread(pixels, 1, size, file) == size && fgetc(file) == EOF;
    fclose(file);
    if (!fits)
        fprintf(stderr, "ladder: %s: expected %zu bytes\n", path, size);
    return fits;
}

/* Returns 0 for anything but a number from 1 to `most`. */
static int count_from(const char *text, int most)
{
    char *end;
    long count = strtol(text, &end, 10);
    return *end || count < 1 || count > most ? 0 : (int)count;
}

int main(int argc, char **argv)
{
    struct task task = {0};
    int rounds;
    if (argc != 6 || (task.width = count_from(argv[2], SC_MAX_SIDE)) < 3 ||
        !(task.height = count_from(argv[3], SC_MAX_SIDE)) ||
        !(rounds = count_from(argv[4], MAX_ROUNDS)) ||
        !(task.threads = count_from(argv[5], INT_MAX))) {
        fputs(USAGE, stderr);
        return 2;
    }
    task.seams = task.width / 3;
    task.threads = sc_min(task.threads, sc_min(SC_MAX_SHARES, task.width - task.seams));

    size_t size = (size_t)task.width * task.height;
    uint8_t *pictures = calloc(3, size);
    if (!pictures) {
        fprintf(stderr, "ladder: %s: %s\n", argv[1], sc_strerror(SC_ENOMEM));
        return 1;
    }
    task.pixels = pictures;
    task.result = pictures + size;
    bool passed = read_pixels(pictures, size, argv[1]) && climb(&task, pictures + 2 * size, rounds);
    free(pictures);
    return !passed;
}
