#include "cli/job.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

#include "cli/clock.h"
#include "cli/message.h"
#include "cli/request.h"
#include "cli/stats.h"

struct running_job {
    const struct job *job;
    const struct options *options;
    int threads;
    struct progress_share share;
    struct file_stats stats;
    struct media_error error;
};

static void on_log(void *opaque, enum sc_log_level level, const char *text)
{
    const struct running_job *run = opaque;
    message(level, run->job->input, "%s", text);
}

/* A device that has failed one file of a batch is likely to fail them all. */
static void on_fallback(void *opaque, const char *text)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    on_log(opaque, atomic_flag_test_and_set(&warned) ? SC_LOG_INFO : SC_LOG_WARNING, text);
}

static void on_progress(void *opaque, int64_t frames_done, double fraction)
{
    struct running_job *run = opaque;
    progress_update(&run->share, frames_done, fraction);
}

PRINTF_LIKE(2) static bool fail(struct running_job *run, const char *format, ...)
{
    run->error.path = run->job->input;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->error.cause, sizeof run->error.cause, format, arguments);
    va_end(arguments);
    return false;
}

static bool carve(struct running_job *run, struct media_input *input)
{
    run->stats.source = *media_info(input);
    run->stats.format = request_format(run->options, run->job->output, media_info(input));
    struct request request;
    if (!request_resolve(&request, input, run->stats.format, run->options, &run->error))
        return false;
    request.results[0].path = run->job->output;
    request.task.params.threads = run->threads;
    return media_carve(input, &request.task, &run->stats.report, &run->error) == 0;
}

static bool open_and_carve(struct running_job *run)
{
    if (run->job->rival)
        return fail(run, "would have the same output as %s", run->job->rival);

    const struct media_listener listener = {
        .opaque = run, .log = on_log, .fallback = on_fallback, .progress = on_progress};
    struct media_input *input;
    if (media_open(&input, run->job->input, &run->options->reading, &listener, &run->error) != 0)
        return false;
    const bool done = carve(run, input);
    media_close(input);
    return done;
}

static void describe_backend(const char *input, const sc_stats *carving)
{
    char split[160] = "";
    if (strcmp(carving->backend, sc_backend_name(SC_BACKEND_CPU)) != 0)
        snprintf(split, sizeof split, "; upload %.1f, kernels %.1f, search %.1f, download %.1f ms",
                 (double)carving->upload_ns / NS_PER_MS, (double)carving->kernel_ns / NS_PER_MS,
                 (double)carving->search_ns / NS_PER_MS, (double)carving->download_ns / NS_PER_MS);
    message(SC_LOG_INFO, input, "backend %s (%s)%s", carving->backend, carving->backend_reason,
            split);
}

static void describe_result(const struct file_stats *stats)
{
    const struct media_report *report = &stats->report;
    message(SC_LOG_INFO, stats->input, "%dx%d to %dx%d, %" PRId64 " frame%s in %.3f s: %s",
            stats->source.width, stats->source.height, report->width, report->height,
            report->carving.frames, report->carving.frames == 1 ? "" : "s",
            (double)stats->total_ns / NS_PER_SECOND, stats->output);
}

bool job_run(const struct job *job, const struct options *options, int threads,
             struct progress *progress)
{
    struct running_job run = {
        .job = job,
        .options = options,
        .threads = threads,
        .share = {.progress = progress},
        .stats = {.input = job->input, .output = job->output},
    };
    const int64_t start_ns = clock_now_ns();
    const bool done = open_and_carve(&run);
    run.stats.total_ns = clock_now_ns() - start_ns;

    if (done) {
        describe_backend(job->input, &run.stats.report.carving);
        describe_result(&run.stats);
    } else {
        message(SC_LOG_ERROR, run.error.path, "%s", run.error.cause);
        run.stats.error = run.error.cause;
    }
    if (options->stats)
        stats_print(&run.stats);
    progress_finish_file(&run.share);
    return done;
}
