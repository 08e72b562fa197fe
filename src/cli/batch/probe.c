#include "cli/batch/probe.h"

#include <stdlib.h>

#include "cli/args/template.h"
#include "cli/batch/skip.h"
#include "cli/batch/task.h"
#include "cli/path.h"
#include "core/util/thread_pool.h"
#include "media/io/sniff.h"

struct probe {
    struct job **jobs; /* those whose header is needed */
    struct job_context context;
};

static bool may_be_anything(const struct job *job)
{
    return job->is_found && !sniff_has_media_name(path_name(job->input));
}

static void name_by_path(struct job *job, const struct naming *naming)
{
    struct media_error error;
    if (!naming_add(&job->outputs, naming, job, NULL, (struct size){0}, &error))
        job_refuse(job, error.path, "%s", error.cause);
}

static void name_by_header(void *opaque, int index, int share)
{
    (void)share;
    const struct probe *probe = opaque;
    struct job *job = probe->jobs[index];
    struct file_task task;
    struct media_error error;
    if (task_prepare(&task, job, &probe->context, NULL, &error)) {
        job->outputs = task.outputs;
        task.outputs = (struct path_list){0};
    } else if (!task.input && may_be_anything(job) && !sniff_is_still_file(job->input)) {
        job_pass_over(job, error.cause);
    } else {
        job_refuse(job, error.path, "%s", error.cause);
    }
    task_release(&task);
}

/* Leaves out what is slow to read and changes no name. */
static struct options options_for_naming(const struct naming *naming)
{
    struct options options = *naming->options;
    const bool names_have_sizes = naming->fields & (TEMPLATE_WIDTH | TEMPLATE_HEIGHT);
    if (!names_have_sizes)
        options.reading.crop = MEDIA_CROP_NONE;
    if (!options_remove_a_region(&options) || !names_have_sizes)
        options.regions.count = 0;
    return options;
}

bool probe_inputs(struct job_list *list, const struct naming *naming, struct budget *budget,
                  int workers)
{
    const struct options options = options_for_naming(naming);
    struct probe probe = {
        .jobs = calloc(list->count + 1, sizeof(struct job *)),
        .context = {&options, naming, budget, list->count, NULL},
    };
    bool *relevant = shard_find_relevant(list, naming);
    const bool ok = probe.jobs && relevant;
    size_t count = 0;
    for (size_t i = 0; ok && i < list->count; i++) {
        struct job *job = &list->jobs[i];
        if (!relevant[i] || job->state != JOB_TO_DO || job->file.kind == FILE_ABSENT)
            continue;
        /* A pipe can be read only once, so a name with its size in it is left until then. */
        if (job->file.kind == FILE_REGULAR &&
            (may_be_anything(job) || naming_needs_header(naming, job)))
            probe.jobs[count++] = job;
        else if (!(naming->fields & (TEMPLATE_WIDTH | TEMPLATE_HEIGHT)))
            name_by_path(job, naming);
    }
    sc_parallel_for_once((int)count, workers, name_by_header, &probe);
    free(relevant);
    free(probe.jobs);
    return ok;
}
