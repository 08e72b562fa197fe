#include "cli/batch.h"

#include <stdatomic.h>
#include <unistd.h>

#include "cli/job.h"
#include "cli/message.h"
#include "core/util/thread_pool.h"

struct batch {
    const struct job *jobs;
    struct job_setting setting;
    struct progress progress;
    atomic_size_t failures;
};

static void run_job(void *opaque, int index, int share)
{
    (void)share;
    struct batch *batch = opaque;
    if (!job_run(&batch->jobs[index], &batch->setting, &batch->progress))
        batch->failures++;
}

static void print_closing_count(const struct plan *plan, const struct options *options,
                                size_t failures)
{
    const bool is_dry = options->batch.dry_run;
    FILE *to = message_begin_line();
    fprintf(to, "%zu %s, ", plan->to_do.count - failures, is_dry ? "to carve" : "carved");
    if (options->batch.update)
        fprintf(to, "%zu up to date, ", plan->up_to_date);
    fprintf(to, "%zu %s", failures, is_dry ? "would fail" : "failed");
    message_end_line();
}

/* One file at a time, so that the lines come in order. */
static void run_dry(struct batch *batch, size_t count)
{
    for (size_t i = 0; i < count; i++)
        run_job(batch, (int)i, 0);
}

bool batch_run(struct plan *plan, const struct options *options)
{
    const size_t count = plan->to_do.count;
    struct options for_each = *options;
    for_each.params.streams = (int64_t)count;
    struct batch batch = {
        .jobs = plan->to_do.jobs,
        .setting = {&for_each, &plan->naming, &plan->crew.budget, count},
    };
    progress_start(&batch.progress, count, !options->quiet && !options->batch.dry_run);
    if (options->batch.dry_run)
        run_dry(&batch, count);
    else
        sc_parallel_for_once((int)count, plan->crew.size, run_job, &batch);
    progress_stop(&batch.progress);

    if (options->destination && !options->quiet && isatty(STDERR_FILENO))
        print_closing_count(plan, options, batch.failures);
    return batch.failures == 0;
}
