/* Gets an input ready to be carved: opens it, takes its share of the budget, resolves its sizes and
 * names its results. Probing does the same, to learn the names. */
#ifndef CLI_BATCH_TASK_H
#define CLI_BATCH_TASK_H

#include "cli/batch/context.h"
#include "media/media.h"

/* It starts zeroed but for its first three fields. It points into itself, so must not be moved. */
struct task {
    struct batch *batch;
    const struct options *options;
    const struct job *job;
    struct media_error error;  /* a NULL path stands for the input */
    struct media_input *input; /* NULL if its header could not be read */
    bool is_from_video;        /* also if only its first frame is used */
    struct media_task media;   /* complete, with paths and threads */
    sc_size sizes[SC_MOST_SIZES];
    struct media_output results[SC_MOST_SIZES];
    struct media_verdict verdicts[SC_MOST_SIZES];
    sc_box focus[SC_MOST_FOCUSES];
    sc_period focus_periods[SC_MOST_FOCUSES];
    struct string_list outputs;
    struct grant grant; /* zero until there is one */
    int64_t waited_ns;
};

/* May wait for other files to finish. Call task_release() even after a failure. */
bool task_prepare(struct task *task, const struct media_listener *listener);
void task_release(struct task *task);

/* Sets task->error, and returns false. */
bool task_fail(struct task *task, const char *path, const char *format, ...) SC_PRINTF(3);

/* The name of the first option with a time, *span, that is wholly outside `frames`; or NULL. */
const char *find_time_outside(const struct options *options, struct media_span frames,
                              struct media_span *span);

#endif
