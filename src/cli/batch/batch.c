#include "cli/batch/batch.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/args/scope.h"
#include "cli/batch/clashes.h"
#include "cli/batch/inputs.h"
#include "cli/batch/job.h"
#include "cli/batch/probe.h"
#include "cli/batch/report_file.h"
#include "cli/batch/run_file.h"
#include "cli/batch/update.h"
#include "cli/path.h"
#include "cli/report/progress.h"
#include "platform/machine_limits.h"

#define MAX_DEVICE_BYTES (INT64_C(3) << 30)

static bool check_operands(struct naming *naming, const struct options *options)
{
    if (!naming_init(naming, options))
        return message_fail("-o", "%s", strerror(ENAMETOOLONG));
    if (options->destination)
        return true;
    if (options_write_files(options) && file_facts_of(options->output_path).kind == FILE_FOLDER)
        return message_fail(options->output_path, "is a folder; use -o to write into it");
    if (file_facts_of(options->inputs[0]).kind == FILE_FOLDER)
        return message_fail(options->inputs[0], "is a folder; use -o DEST to carve its files");
    return true;
}

/* Clashes are checked before --shard and -u, so a split or resumed batch fails alike. */
static bool choose_jobs(struct batch *batch)
{
    const struct options *options = batch->options;
    struct job_list *list = &batch->list;
    inputs_pass_over_masks(batch);
    if (!(batch->queue = calloc(list->count + 1, sizeof(struct job *))))
        return message_fail(NULL, "out of memory");
    if ((list->count > 1 && !probe_side_inputs(options)) || !probe_inputs(batch) ||
        (options_write_files(options) && !clashes_resolve(list)))
        return false;
    bool has_found_any = false;
    for (size_t i = 0; i < list->count; i++) {
        has_found_any |= list->jobs[i].state != JOB_PASSED_OVER;
        if (!job_is_in_shard(&list->jobs[i], options->shard))
            list->jobs[i].state = JOB_PASSED_OVER;
    }
    const bool may_lie_deeper = options->input_count && !options->recursive;
    if (!has_found_any)
        message(SC_LOG_WARNING, NULL, "found no photos or video%s",
                may_lie_deeper ? " (-r looks in the folders below)" : "");
    batch->side_inputs_stamp = record_stamp_side_inputs(options);
    if (options->update && options_write_files(options))
        update_pass_over_finished(batch);

    batch->queued = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->jobs[i].state != JOB_PASSED_OVER)
            batch->queue[batch->queued++] = &list->jobs[i];
    return true;
}

/* Finds what would fail every file, so that it is one error. Probes the GPU before it makes the
 * output folder. */
static bool prepare_first_round(const struct batch *batch)
{
    const struct options *options = batch->options;
    const enum sc_backend_id backend = options->params.backend;
    char reason[256];
    if (backend != SC_BACKEND_AUTO && backend != SC_BACKEND_CPU &&
        sc_probe_device(reason, sizeof reason) != SC_OK)
        return message_fail(NULL, "--backend %s: %s", sc_backend_name(backend), reason);
    if (options_write_files(options) && batch->queued) {
        const char *folder = batch->naming.folder;
        const int cause = options->dry_run ? path_check_parents(folder) : path_make_parents(folder);
        if (cause)
            return message_fail(options->destination, "cannot create the folder: %s",
                                strerror(cause));
    }
    return (!options->report_path || report_file_check(batch)) &&
           (!options->stats_path ||
            run_file_check(options->stats_path, STATS_LINE_START, "the statistics", batch));
}

/* The first round starts it with a line for each job that was passed over for a reason. */
static bool open_stats_file(struct batch *batch, bool is_first)
{
    const char *path = batch->options->stats_path;
    const struct shard shard = batch->options->shard;
    /* Shards append to one file, so they empty it only if it holds something other than stats. */
    const bool is_shared = shard.count > 1;
    if (is_first && is_shared && run_file_is_foreign(path, STATS_LINE_START) && truncate(path, 0))
        return message_fail(path, "%s", strerror(errno));
    if (!(batch->stats_file = run_file_standard_stream(path)) &&
        !(batch->stats_file = fopen(path, is_first && !is_shared ? "we" : "ae")))
        return message_fail(path, "%s", strerror(errno));
    for (size_t i = 0; is_first && i < batch->list.count; i++) {
        const struct job *job = &batch->list.jobs[i];
        const struct file_stats stats = {.input = job->input,
                                         .output =
                                             job->outputs.count ? job->outputs.items[0] : NULL,
                                         .skipped = job->refusal};
        if (job->state == JOB_PASSED_OVER && job->refusal && job_is_in_shard(job, shard))
            stats_write(batch->stats_file, &stats);
    }
    return true;
}

static bool close_stats_file(FILE *file, const char *path)
{
    if (!file || file == stdout || file == message_stream())
        return true;
    const bool has_failed = ferror(file);
    return (!fclose(file) && !has_failed) || message_fail(path, "cannot write the statistics");
}

/* The host memory that a GPU may take. Without a limit it would hold hundreds of frames. */
static size_t device_share(const struct budget *budget, const struct options *options)
{
    const bool needs_own = budget->files <= 1 && options->params.backend != SC_BACKEND_CPU;
    const int64_t share = (needs_own ? sc_available_memory("") : budget->bytes) / 4 + 1;
    return (size_t)(share < MAX_DEVICE_BYTES ? share : MAX_DEVICE_BYTES);
}

static bool begin_round(void *opaque, const struct isolated_loop *loop)
{
    struct batch *batch = opaque;
    struct options *options = batch->options;
    options->params.streams = (int64_t)loop->round_items;
    if (options->report_path)
        report_plan_previews(&options->output,
                             batch->queued * (size_t)(size_count(&options->size) + 1));
    progress_resume(loop->tally[ITEM_DONE] + loop->tally[ITEM_REJECTED] + loop->tally[ITEM_FAILED]);
    if (!loop->round && !prepare_first_round(batch))
        return false;
    if (options->stats_path && !options->dry_run && !open_stats_file(batch, !loop->round))
        return false;
    return !sc_device_open(&options->params.device, device_share(&batch->budget, options)) ||
           message_fail(NULL, "out of memory");
}

static bool end_round(void *opaque, const struct isolated_loop *loop)
{
    struct batch *batch = opaque;
    const struct options *options = batch->options;
    progress_erase();
    const bool saw_all_files = !loop->round && !batch->up_to_date && options->shard.count <= 1;
    const struct text idle = scope_describe_idle(options, batch->scopes, "any file of this batch");
    /* Silent with --stats, which scripts parse from standard error. */
    if (batch->list.count > 1 && batch->scopes && saw_all_files && *idle.chars && !options->stats)
        message(SC_LOG_WARNING, NULL, "%s", idle.chars);
    sc_device_close(options->params.device);
    return close_stats_file(batch->stats_file, options->stats_path) && flush_standard_output();
}

/* A pipe can be neither read nor written a second time. */
static bool job_is_repeatable(void *opaque, size_t index)
{
    const struct job *job = ((const struct batch *)opaque)->queue[index];
    for (int i = 0; i < job->outputs.count; i++)
        if (file_facts_of(job->outputs.items[i]).kind == FILE_SPECIAL)
            return false;
    return job->file.kind != FILE_SPECIAL;
}

static void print_closing_count(const struct batch *batch, const size_t tally[ITEM_STATES])
{
    const bool is_dry = batch->options->dry_run;
    FILE *to = message_begin_line();
    fprintf(to, "%zu %s", batch->queued - tally[ITEM_FAILED], is_dry ? "to carve" : "carved");
    if (tally[ITEM_REJECTED])
        fprintf(to, " (%zu with faults)", tally[ITEM_REJECTED]);
    if (batch->options->update)
        fprintf(to, ", %zu up to date", batch->up_to_date);
    fprintf(to, ", %zu %s", tally[ITEM_FAILED], is_dry ? "would fail" : "failed");
    message_end_line();
}

static enum exit_status run_jobs(struct batch *batch)
{
    const struct options *options = batch->options;
    if (options->report_path && !options->dry_run && !report_file_open(batch))
        return STATUS_FAILED;
    struct isolated_loop loop = {
        .count = batch->queued,
        /* A dry run takes one file at a time, so that its lines come in order. */
        .threads = options->dry_run ? 1 : batch->budget.workers,
        .opaque = batch,
        .work = job_run,
        .begin = begin_round,
        .end = end_round,
        .is_repeatable = job_is_repeatable,
        .receive = batch->report ? report_receive_entry : NULL,
    };
    if (!options->quiet && !options->dry_run)
        progress_start(loop.count);
    const bool is_finished = isolation_run(&loop);
    progress_erase();
    const bool is_reported = !batch->report || report_file_write(batch, is_finished);

    if (is_finished && options->destination && !options->quiet && isatty(STDERR_FILENO))
        print_closing_count(batch, loop.tally);
    if (!is_finished || !is_reported || loop.tally[ITEM_FAILED])
        return STATUS_FAILED;
    return loop.tally[ITEM_REJECTED] ? STATUS_REJECTED : STATUS_DONE;
}

enum exit_status batch_run(struct options *options)
{
    isolation_init();
    struct batch batch = {.options = options};
    if (!check_operands(&batch.naming, options))
        return STATUS_FAILED;
    const bool gathered = inputs_gather(&batch);
    budget_init_for_machine(&batch.budget, options->params.threads, batch.list.count);
    const enum exit_status status =
        gathered && choose_jobs(&batch) ? run_jobs(&batch) : STATUS_FAILED;
    budget_destroy(&batch.budget);
    report_file_close(batch.report);
    free(batch.queue);
    job_list_free(&batch.list);
    return status;
}
