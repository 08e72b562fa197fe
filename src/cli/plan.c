#include "cli/plan.h"

#include <stdlib.h>
#include <string.h>

#include "cli/message.h"
#include "cli/path.h"

/* NULL for an input that cannot be read; its job will say why. */
static const struct media_format *probe_format(const char *path, const struct options *options)
{
    static const struct media_listener deaf = {0};
    struct media_input *input;
    struct media_error error;
    if (media_open(&input, path, &options->reading, &deaf, &error) != 0)
        return NULL;
    const struct media_format *format = media_info(input)->format;
    media_close(input);
    return format;
}

/* An output keeps its input's name, unless the extension would then be a lie. */
static char *batch_output(const char *input, const struct options *options)
{
    const struct media_format *named = media_format_by_path(input);
    const struct media_format *format = options->output.format;
    if (!format && !named && *path_extension(input) && path_is_file(input))
        format = probe_format(input, options);
    return path_in_folder(options->destination, input, format ? format->extensions[0] : NULL);
}

static int compare_outputs(const void *a, const void *b)
{
    return strcmp((*(struct job *const *)a)->output, (*(struct job *const *)b)->output);
}

/* Neither of two inputs may have a shared output: which one won would depend on timing. */
static bool mark_rivals(struct plan *plan)
{
    struct job **sorted = calloc(plan->count, sizeof(struct job *));
    if (!sorted)
        return false;
    for (size_t i = 0; i < plan->count; i++)
        sorted[i] = &plan->jobs[i];
    qsort(sorted, plan->count, sizeof(struct job *), compare_outputs);
    for (size_t i = 1; i < plan->count; i++) {
        if (compare_outputs(&sorted[i - 1], &sorted[i]) == 0) {
            sorted[i - 1]->rival = sorted[i]->input;
            sorted[i]->rival = sorted[i - 1]->input;
        }
    }
    free(sorted);
    return true;
}

static bool list_jobs(struct plan *plan, const struct options *options)
{
    plan->jobs = calloc((size_t)options->input_count, sizeof *plan->jobs);
    if (!plan->jobs)
        return false;
    plan->count = (size_t)options->input_count;
    for (size_t i = 0; i < plan->count; i++) {
        struct job *job = &plan->jobs[i];
        job->input = options->inputs[i];
        job->output =
            options->destination ? batch_output(job->input, options) : strdup(options->output_path);
        if (!job->output)
            return false;
    }
    return media_format_is_null(options->output.format) || mark_rivals(plan);
}

bool plan_make(struct plan *plan, const struct options *options)
{
    *plan = (struct plan){0};
    const bool writes = !media_format_is_null(options->output.format);
    if (writes && !options->destination && !media_is_standard_stream(options->output_path) &&
        path_is_folder(options->output_path)) {
        message(SC_LOG_ERROR, options->output_path, "is a folder; use -o to write into it");
        return false;
    }
    if (!list_jobs(plan, options)) {
        message(SC_LOG_ERROR, NULL, "out of memory");
        return false;
    }
    const int cause = writes && options->destination ? path_make_folders(options->destination) : 0;
    if (cause)
        message(SC_LOG_ERROR, options->destination, "cannot create the folder: %s",
                strerror(cause));
    return !cause;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        free(plan->jobs[i].output);
    free(plan->jobs);
}
