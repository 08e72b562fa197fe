#include "cli/batch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/message.h"
#include "cli/progress.h"

struct batch {
    const struct plan *plan;
    const struct options *options;
    struct progress progress;
    atomic_size_t next_job, failures;
};

/* Works on one file at a time, with its share of the threads. */
struct worker {
    struct batch *batch;
    int threads;
    pthread_t thread;
};

static void *work(void *opaque)
{
    const struct worker *worker = opaque;
    struct batch *batch = worker->batch;
    for (size_t i = batch->next_job++; i < batch->plan->count; i = batch->next_job++)
        if (!job_run(&batch->plan->jobs[i], batch->options, worker->threads, &batch->progress))
            batch->failures++;
    return NULL;
}

/* Whole files share nothing, so they get the threads first. The calling thread is a worker too:
 * if no other can be started, the batch is slower but still complete. */
static void run_workers(struct batch *batch, int threads)
{
    const int wanted = batch->plan->count < (size_t)threads ? (int)batch->plan->count : threads;
    struct worker *others = wanted > 1 ? calloc((size_t)wanted - 1, sizeof *others) : NULL;
    int started = 0;
    for (; others && started < wanted - 1; started++) {
        struct worker *worker = &others[started];
        *worker = (struct worker){.batch = batch, .threads = threads / (wanted - started)};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            break;
        threads -= worker->threads;
    }

    work(&(struct worker){.batch = batch, .threads = threads});
    for (int i = 0; i < started; i++)
        pthread_join(others[i].thread, NULL);
    free(others);
}

static void print_closing_count(size_t files, size_t failures)
{
    FILE *to = message_begin_line();
    fprintf(to, "%zu carved, %zu failed", files - failures, failures);
    message_end_line();
}

bool batch_run(const struct plan *plan, const struct options *options)
{
    struct options for_each = *options;
    for_each.params.streams = (int64_t)plan->count;
    struct batch batch = {.plan = plan, .options = &for_each};
    progress_start(&batch.progress, plan->count, !options->quiet);
    run_workers(&batch, options->params.threads ? options->params.threads : sc_cpu_count());
    progress_stop(&batch.progress);

    if (options->destination && !options->quiet && isatty(STDERR_FILENO))
        print_closing_count(plan->count, batch.failures);
    return batch.failures == 0;
}
