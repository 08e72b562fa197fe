#include "cli/batch/job.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "cli/args/scope.h"
#include "cli/batch/report_file.h"
#include "cli/batch/task.h"
#include "cli/batch/update.h"
#include "cli/path.h"
#include "cli/report/progress.h"
#include "cli/report/verdict_words.h"
#include "media/io/links.h"
#include "media/io/temporary.h"
#include "media/verdict.h"
#include "platform/platform.h"

struct running_job {
    struct task task;
    struct progress_share share;
    struct file_stats stats;
};

static void on_log(void *opaque, enum sc_log_level level, const char *text)
{
    struct running_job *run = opaque;
    const struct options *options = run->task.options;
    if (level == SC_LOG_WARNING && (options->stats || options->stats_path || options->report_path))
        string_list_add(&run->stats.warnings, text);
    message(level, run->stats.input, "%s", text);
}

/* Only the first fallback is a warning, since a failing GPU is likely to fail for every file. */
static void on_fallback(void *opaque, const char *text)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    on_log(opaque, atomic_flag_test_and_set(&warned) ? SC_LOG_INFO : SC_LOG_WARNING, text);
}

static void on_progress(void *opaque, int64_t frames_done, double fraction)
{
    struct running_job *run = opaque;
    progress_update(&run->share, frames_done, fraction, false);
}

static void on_written(void *opaque, const struct media_output *output, int fd)
{
    const struct running_job *run = opaque;
    isolation_commit();
    if (fd >= 0)
        record_write(fd, output, run->task.job, run->task.batch);
}

/* Scripts parse --stats from standard error, and mere advice must not get in their way. */
static void advise(struct running_job *run, const char *text)
{
    if (run->task.options->stats)
        string_list_add(&run->stats.warnings, text);
    else
        on_log(run, SC_LOG_WARNING, text);
}

/* Prints "INPUT -> OUTPUT" on standard output for each file that would be written, or fails as
 * media_carve() would if one is in the way. */
static bool print_dry_run(struct task *task)
{
    const bool writes = options_write_files(task->options);
    const char *paths[SC_MOST_SIZES + SIDE_OUTPUTS];
    int count = 0;
    for (int i = 0; i < task->outputs.count; i++)
        paths[count++] = writes ? task->outputs.items[i] : "(nothing)";
    for (int i = 0; i < SIDE_OUTPUTS; i++)
        if (task->options->side_outputs[i])
            paths[count++] = task->options->side_outputs[i];

    for (int i = 0; i < count; i++) {
        const enum file_kind kind = file_facts_of(paths[i]).kind;
        for (int k = 0; writes && k < i; k++)
            if (strcmp(paths[k], paths[i]) == 0)
                return task_fail(task, paths[i], "is named as two outputs");
        if (kind == FILE_FOLDER)
            return task_fail(task, paths[i], "is a folder");
        if (kind == FILE_REGULAR && !task->results[i < task->outputs.count ? i : 0].overwrite)
            return task_fail(task, paths[i], "already exists (-f replaces it)");
    }
    isolation_commit();
    for (int i = 0; i < count; i++) {
        escape_for_terminal(stdout, task->job->input);
        fputs(" -> ", stdout);
        escape_for_terminal(stdout, paths[i]);
        putchar('\n');
    }
    /* A crash on a later file would lose what is buffered. */
    fflush(stdout);
    return true;
}

static void warn_of_idle_ramp(struct running_job *run)
{
    const struct options *options = run->task.options;
    const struct media_info *source = &run->stats.source;
    bool resizes = false;
    for (int i = 0; i < run->task.outputs.count; i++)
        resizes |= run->task.sizes[i].width != source->width ||
                   run->task.sizes[i].height != source->height;
    if (options->ramp && !options_remove_a_region(options) &&
        (!resizes || options->params.amount == SC_ZERO))
        advise(run, "--ramp changes nothing, since nothing is carved; try -w 50%");
}

static void warn_of_idle_time(struct running_job *run)
{
    const struct options *options = run->task.options;
    struct media_span frames = {options->reading.start_us, options->reading.start_us + 1}, span;
    if (media_info(run->task.input)->video && run->task.verdicts[0].shot_count)
        frames = verdict_span(&run->task.verdicts[0]);
    const char *option = find_time_outside(options, frames, &span);
    if (!option)
        return;
    struct text text = {""};
    text_add(&text,
             "%s from %g s has no effect, since the frames run from %g s to %g s of the input",
             option, (double)span.start_us / 1e6, (double)frames.start_us / 1e6,
             round((double)frames.end_us / 1e3) / 1e3);
    advise(run, text.chars);
}

/* A batch warns at its end instead, of the options that no file used. */
static void warn_of_idle_options(struct running_job *run)
{
    const struct task *task = &run->task;
    const struct media_format *format = task->results[0].format;
    const bool moves = stats_has_motion(&run->stats);
    const unsigned scopes = scopes_of(task->options, format, task->is_from_video, moves);
    task->batch->scopes |= scopes;
    const char *moving = format->photo ? "animation" : "video";
    struct text what = {""};
    text_add(&what, "this %s %s", format->name, moves ? moving : "photo");
    const struct text text = scope_describe_idle(task->options, scopes, what.chars);
    if (task->batch->list.count == 1 && *text.chars)
        advise(run, text.chars);
}

static void warn_of_faults(struct running_job *run, int index)
{
    const struct media_output *result = &run->task.results[index];
    const struct text faults = describe_faults(&run->stats, index, NULL);
    if (!*faults.chars)
        return;
    const char *name = media_is_standard_stream(result->path) ? "standard output" : result->path;
    char text[PATH_MAX + 2 * sizeof faults];
    snprintf(text, sizeof text,
             result->verdict->is_withheld ? "%s is not written, since %s" : "in %s, %s", name,
             faults.chars);
    if (!result->strict || run->task.options->stats) {
        advise(run, text);
        return;
    }
    /* This warning explains the exit status, so -q does not hide it. */
    string_list_add(&run->stats.warnings, text);
    message_fail(run->stats.input, "%s", text);
}

static bool open_and_carve(struct running_job *run, const struct media_listener *listener)
{
    struct task *task = &run->task;
    const struct options *options = task->options;
    if (!task_prepare(task, listener))
        return false;
    run->stats.source = *media_info(task->input);
    run->stats.output = task->results[0].path;
    if (options->dry_run)
        return print_dry_run(task);
    warn_of_idle_ramp(run);
    for (int i = 0; options->destination && options_write_files(options) && i < task->outputs.count;
         i++) {
        const char *path = task->outputs.items[i];
        const int cause = path_make_parents(path);
        if (cause)
            return task_fail(task, path, "cannot create its folder: %s", strerror(cause));
    }
    if (media_carve(task->input, &task->media, &run->stats.report, &task->error))
        return false;
    warn_of_idle_time(run);
    return true;
}

static void report_failure(struct running_job *run)
{
    const struct job *job = run->task.job;
    const char *blamed = run->task.error.path;
    run->stats.error = run->task.error.cause;
    if (job->state == JOB_REFUSED) {
        blamed = job->blamed;
        run->stats.error = job->refusal ? job->refusal : "out of memory";
    }
    run->stats.blamed = blamed && strcmp(blamed, job->input) != 0 ? blamed : NULL;
    message_fail(blamed ? blamed : job->input, "%s", run->stats.error);
}

static void remove_temporary(const char *output)
{
    char target[PATH_MAX];
    if (output && links_follow(target, output) == 0)
        temporary_remove_abandoned(target);
}

/* Fails a job whose process died, and removes its temporary files. */
static void abandon(struct job *job, const struct options *options, const char *cause)
{
    job_refuse(job, NULL, "%s", cause);
    for (int i = 0; i < job->outputs.count; i++)
        remove_temporary(job->outputs.items[i]);
    for (int i = 0; i < SIDE_OUTPUTS; i++)
        remove_temporary(options->side_outputs[i]);
}

enum item_state job_run(void *opaque, size_t index, const char *crash)
{
    struct batch *batch = opaque;
    const struct options *options = batch->options;
    struct job *job = batch->queue[index];
    if (crash)
        abandon(job, options, crash);
    /* A job may fail before its results have names. */
    const char *given = options->destination ? options->destination : options->output_path;
    struct running_job run = {
        .task = {batch, .options = options, .job = job},
        .stats = {.input = job->input,
                  .output = job->outputs.count ? job->outputs.items[0] : given,
                  .options = options,
                  .task = &run.task.media},
    };
    const struct media_listener listener = {.opaque = &run,
                                            .log = on_log,
                                            .fallback = on_fallback,
                                            .progress = on_progress,
                                            .written = on_written};
    if (*options->warning)
        string_list_add(&run.stats.warnings, options->warning);
    const int64_t start_ns = sc_clock_ns();
    const bool done = job->state == JOB_TO_DO && open_and_carve(&run, &listener);
    run.stats.total_ns = sc_clock_ns() - start_ns - run.task.waited_ns;

    isolation_commit();
    if (done)
        warn_of_idle_options(&run);
    else
        report_failure(&run);
    if (done && !options->dry_run)
        log_result(&run.stats);
    /* Send it first, or the report would show each verdict by its picture and as a warning too. */
    if (batch->report)
        report_send_entry(&run.stats);
    enum item_state state = done ? ITEM_DONE : ITEM_FAILED;
    for (int i = 0; done && i < run.task.outputs.count; i++) {
        warn_of_faults(&run, i);
        if (options->output.strict && run.task.verdicts[i].fault_count)
            state = ITEM_REJECTED;
    }
    if (options->stats && !options->dry_run)
        stats_print(&run.stats);
    if (batch->stats_file)
        stats_write(batch->stats_file, &run.stats);
    task_release(&run.task);
    media_report_release(&run.stats.report);
    string_list_free(&run.stats.warnings);
    progress_update(&run.share, run.share.frames, 1, true);
    return state;
}
