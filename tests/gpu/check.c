/* gpu-check: compares the CUDA backends with the CPU, runs them under compute-sanitizer, and times
 * them. Exits 0 only if every step passed.
 *
 * Each step is a process of its own with an alarm, so a hang or a crash costs one step, and every
 * timing starts CUDA afresh. This process never starts it: CUDA does not survive a fork. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

/* Limits, in seconds. */
enum { WHOLE_RUN = 220, PROBE = 30, MATCHING = 60, RANDOM_UNTIL = 20, SANITIZING = 30, TRIAL = 30 };

struct schedule {
    const char *program;
    int64_t start_ns;
    int failures;
};

struct sanitizer_run {
    const char *program, *tool;
};

struct frame_size {
    const char *name;
    int width, height;
};

void print_log(void *opaque, enum sc_log_level level, const char *message)
{
    (void)opaque;
    if (level != SC_LOG_INFO)
        printf("libseamcarve: %s\n", message);
}

void ignore_misfit(void *opaque, const char *message)
{
    (void)opaque;
    (void)message;
}

static bool step_passes(bool (*step)(const void *), const void *argument, int seconds)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm((unsigned)seconds);
        exit(step(argument) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        printf("FAILED: cannot run a step: %s\n", strerror(errno));
        return false;
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        printf("FAILED: not finished after %d s\n", seconds);
    else if (WIFSIGNALED(status))
        printf("FAILED: %s\n", strsignal(WTERMSIG(status)));
    return status == 0;
}

static void run_step(struct schedule *schedule, bool (*step)(const void *), const void *argument,
                     int seconds)
{
    seconds = sc_min(seconds, WHOLE_RUN - (int)seconds_since(schedule->start_ns));
    if (seconds < 1)
        printf("FAILED: no time is left for this step\n");
    schedule->failures += seconds < 1 || !step_passes(step, argument, seconds);
}

static bool probe(const void *unused)
{
    (void)unused;
    char text[256];
    bool works = sc_probe_device(text, sizeof text) == SC_OK;
    printf("%s: %s\n", works ? "Device" : "gpu-check cannot run", text);
    return works;
}

static bool match_small(const void *unused)
{
    (void)unused;
    return small_cases_match();
}

static bool match_large(const void *unused)
{
    (void)unused;
    return large_cases_match(RANDOM_UNTIL);
}

static bool sanitize(const void *argument)
{
    const struct sanitizer_run *run = argument;
    printf("compute-sanitizer %s: ", run->tool);
    fflush(stdout);
    execlp("compute-sanitizer", "compute-sanitizer", "--tool", run->tool, "--error-exitcode", "1",
           run->program, "--small-cases", (char *)NULL);
    bool is_absent = errno == ENOENT;
    puts(is_absent ? "SKIPPED, since it is not on the PATH" : strerror(errno));
    return is_absent;
}

static void sanitize_all(struct schedule *schedule)
{
    static const char *const tools[] = {"memcheck", "racecheck", "synccheck"};
    for (size_t i = 0; i < sizeof tools / sizeof *tools; i++)
        run_step(schedule, sanitize, &(struct sanitizer_run){schedule->program, tools[i]},
                 SANITIZING);
}

static bool measure(const void *trial)
{
    return measure_speed(trial);
}

static void measure_all(struct schedule *schedule, const struct frame_size *sizes, double seconds)
{
    static const enum sc_look looks[] = {SC_LOOK_CLASSIC, SC_LOOK_DEFAULT};
    putchar('\n');
    print_speed_settings();
    for (const struct frame_size *size = sizes; size->name; size++) {
        struct footage footage;
        footage_make(&footage, size->width, size->height);
        for (size_t i = 0; i < sizeof looks / sizeof *looks; i++)
            for (enum sc_backend_id backend = SC_BACKEND_CPU; sc_backend_name(backend); backend++)
                run_step(schedule, measure,
                         &(struct trial){size->name, &footage, looks[i], backend, seconds}, TRIAL);
        footage_free(&footage);
    }
}

static bool check(const char *program, bool quick)
{
    static const struct frame_size tiny_sizes[] = {{"24x16", 24, 16}, {0}};
    static const struct frame_size real_sizes[] = {
        {"720p", 1280, 720}, {"1080p", 1920, 1080}, {"4K", 3840, 2160}, {0}};
    struct schedule schedule = {.program = program, .start_ns = sc_clock_ns()};
    if (!step_passes(probe, NULL, PROBE))
        return false;
    run_step(&schedule, match_small, NULL, MATCHING);
    if (quick) {
        measure_all(&schedule, tiny_sizes, 0.05);
    } else {
        run_step(&schedule, match_large, NULL, MATCHING);
        sanitize_all(&schedule);
        measure_all(&schedule, real_sizes, 1.5);
    }
    printf("\ngpu-check %s in %.0f s\n", schedule.failures ? "FAILED" : "passed",
           seconds_since(schedule.start_ns));
    return !schedule.failures;
}

int main(int argc, char **argv)
{
    /* What a step has printed must outlive its alarm. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc == 2 && strcmp(argv[1], "--small-cases") == 0) {
        /* The step's own alarm ends the sanitizer, but not this child of it. */
        alarm(SANITIZING);
        return !small_cases_match();
    }
    bool quick = argc == 2 && strcmp(argv[1], "--quick") == 0;
    if (argc == 1 || quick)
        return !check(argv[0], quick);
    fputs("Usage: gpu-check [--quick | --small-cases]\n"
          "  --quick        tiny pictures and no sanitizer\n"
          "  --small-cases  only what the sanitizer is given\n",
          stderr);
    return 2;
}
