/* gpu-check: times the backends, compares them with the CPU, and runs them under
 * compute-sanitizer. Timings come first, so that a slow sanitizer cannot crowd them out. Exits 0
 * only if every step passed.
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
enum { WHOLE_RUN = 540, PROBE = 30, MATCHING = 90, RANDOM_UNTIL = 20, SANITIZING = 90, TRIAL = 60 };

struct schedule {
    const char *program;
    int64_t start_ns;
    bool is_quick;
    int failures;
};

struct sanitizer_run {
    const char *program, *tool;
};

struct frame_size {
    const char *name;
    int width, height;
    int frames; /* of a clip */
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

static bool check_context(const void *unused)
{
    (void)unused;
    return host_keeps_its_context();
}

static bool check_cancelling(const void *unused)
{
    (void)unused;
    return long_search_can_be_cancelled();
}

static void match_all(struct schedule *schedule)
{
    run_step(schedule, match_small, NULL, MATCHING);
    run_step(schedule, check_context, NULL, PROBE);
    if (schedule->is_quick)
        return;
    run_step(schedule, check_cancelling, NULL, PROBE);
    run_step(schedule, match_large, NULL, MATCHING);
}

static bool sanitize(const void *argument)
{
    const struct sanitizer_run *run = argument;
    printf("compute-sanitizer %s: ", run->tool);
    fflush(stdout);
    /* Racecheck loses track of launches that several threads make at once, and then hangs. */
    execlp("compute-sanitizer", "compute-sanitizer", "--tool", run->tool, "--error-exitcode", "1",
           "--force-blocking-launches", run->program, "--small-cases", (char *)NULL);
    bool is_absent = errno == ENOENT;
    puts(is_absent ? "SKIPPED, since it is not on the PATH" : strerror(errno));
    return is_absent;
}

static void sanitize_all(struct schedule *schedule)
{
    static const char *const tools[] = {"memcheck", "racecheck", "synccheck"};
    for (size_t i = 0; i < sizeof tools / sizeof *tools && !schedule->is_quick; i++)
        run_step(schedule, sanitize, &(struct sanitizer_run){schedule->program, tools[i]},
                 SANITIZING);
}

static bool time_stream(const void *trial)
{
    return measure_stream(trial);
}

static bool time_job(const void *trial)
{
    return measure_job(trial);
}

static void time_backends(struct schedule *schedule, bool (*step)(const void *), struct trial trial)
{
    static const enum sc_backend_id backends[] = {SC_BACKEND_CPU, SC_BACKEND_HET, SC_BACKEND_GPU,
                                                  SC_BACKEND_AUTO};
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++) {
        trial.backend = backends[i];
        run_step(schedule, step, &trial, TRIAL);
    }
}

static void time_streams(struct schedule *schedule)
{
    static const struct frame_size tiny_sizes[] = {{"24x16", 24, 16, 0}, {0}};
    static const struct frame_size real_sizes[] = {
        {"1080p", 1920, 1080, 0}, {"720p", 1280, 720, 0}, {"4K", 3840, 2160, 0}, {0}};
    const struct frame_size *sizes = schedule->is_quick ? tiny_sizes : real_sizes;
    print_stream_settings();
    for (const struct frame_size *size = sizes; size->name; size++) {
        struct footage footage;
        footage_make(&footage, size->width, size->height);
        struct trial trial = {size->name, &footage, SC_LOOK_CLASSIC,
                              .seconds = schedule->is_quick ? 0.02 : 1.5};
        time_backends(schedule, time_stream, trial);
        trial.look = SC_LOOK_DEFAULT;
        if (size == sizes)
            time_backends(schedule, time_stream, trial);
        footage_free(&footage);
    }
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static bool encode_clip(const void *argument)
{
    const struct frame_size *size = argument;
    struct footage footage;
    footage_make(&footage, size->width, size->height);
    bool is_made = make_clip(&footage, size->frames);
    footage_free(&footage);
    return is_made;
}

static void time_jobs(struct schedule *schedule)
{
    /* A minute of video is long enough for `auto` to start a GPU. */
    static const struct frame_size tiny = {"24x16", 24, 16, 3}, real = {"1080p", 1920, 1080, 1800};
    if (!is_set("SEAMCARVE")) {
        puts("Whole jobs: SKIPPED, since there is no command that has FFmpeg");
        return;
    }
    char scratch[] = "/tmp/gpu-check-XXXXXX", clip[sizeof scratch + 16];
    if (!mkdtemp(scratch) || setenv("SCRATCH", scratch, 1)) {
        printf("FAILED: cannot make a folder: %s\n", strerror(errno));
        schedule->failures++;
        return;
    }
    const struct frame_size *size = schedule->is_quick ? &tiny : &real;
    const char *name = is_set("CLIP") ? "given" : size->name;
    if (!is_set("CLIP")) {
        snprintf(clip, sizeof clip, "%s/in.mp4", scratch);
        setenv("CLIP", clip, 1);
        run_step(schedule, encode_clip, size, TRIAL);
    }
    print_job_settings();
    time_backends(schedule, time_job, (struct trial){name, .look = SC_LOOK_CLASSIC});
    time_backends(schedule, time_job, (struct trial){name, .look = SC_LOOK_DEFAULT});
    schedule->failures += system("rm -r \"$SCRATCH\"") != 0;
}

static const struct part {
    const char *name;
    void (*run)(struct schedule *schedule);
} parts[] = {{"streams", time_streams},
             {"jobs", time_jobs},
             {"match", match_all},
             {"sanitize", sanitize_all}};
enum { PART_COUNT = sizeof parts / sizeof *parts };

/* `chosen` has a bit for each part. */
static bool check(struct schedule *schedule, unsigned chosen)
{
    if (!step_passes(probe, NULL, PROBE))
        return false;
    printf("%d CPUs. Processor time and joules are for one frame.\n", sc_cpu_count());
    for (int i = 0; i < PART_COUNT; i++)
        if (chosen >> i & 1) {
            putchar('\n');
            parts[i].run(schedule);
        }
    printf("\ngpu-check %s in %.0f s\n", schedule->failures ? "FAILED" : "passed",
           seconds_since(schedule->start_ns));
    return !schedule->failures;
}

static unsigned part_named(const char *name)
{
    for (int i = 0; i < PART_COUNT; i++)
        if (strcmp(name, parts[i].name) == 0)
            return 1u << i;
    return 0;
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
    struct schedule schedule = {argv[0], sc_clock_ns(),
                                .is_quick = argc > 1 && strcmp(argv[1], "--quick") == 0};
    unsigned chosen = 0;
    for (int i = 1 + schedule.is_quick; i < argc; i++) {
        if (!part_named(argv[i])) {
            fputs("Usage: gpu-check [--quick] [streams] [jobs] [match] [sanitize]\n"
                  "       gpu-check --small-cases\n"
                  "  --quick        tiny pictures and no sanitizer\n"
                  "  --small-cases  only what the sanitizer is given\n",
                  stderr);
            return 2;
        }
        chosen |= part_named(argv[i]);
    }
    return !check(&schedule, chosen ? chosen : ~0u);
}
