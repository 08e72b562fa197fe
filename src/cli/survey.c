#include "cli/survey.h"

#include <stdlib.h>

#include "cli/opening.h"
#include "cli/path.h"
#include "cli/shard.h"
#include "cli/template.h"
#include "core/util/thread_pool.h"
#include "media/resemblance.h"

struct survey {
    struct job **jobs; /* those whose header is needed */
    struct job_setting setting;
};

static bool may_be_anything(const struct job *job)
{
    return job->is_found && !media_is_named_like_media(path_name(job->input));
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
    const struct survey *survey = opaque;
    struct job *job = survey->jobs[index];
    struct opening opening;
    struct media_error error;
    if (opening_begin(&opening, job, &survey->setting, NULL, &error)) {
        job->outputs = opening.outputs;
        opening.outputs = (struct path_list){0};
    } else if (!opening.input && may_be_anything(job) && !media_starts_like_picture(job->input)) {
        job_pass_over(job, error.cause);
    } else {
        job_refuse(job, error.path, "%s", error.cause);
    }
    opening_end(&opening);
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

bool survey_inputs(struct job_list *list, const struct naming *naming, struct crew *crew)
{
    const struct options options = options_for_naming(naming);
    struct survey survey = {
        .jobs = calloc(list->count + 1, sizeof(struct job *)),
        .setting = {&options, naming, &crew->budget, list->count},
    };
    bool *concerned = shard_find_concerned(list, naming);
    const bool ok = survey.jobs && concerned;
    size_t count = 0;
    for (size_t i = 0; ok && i < list->count; i++) {
        struct job *job = &list->jobs[i];
        if (!concerned[i] || job->state != JOB_TO_DO || job->file.kind == FILE_ABSENT)
            continue;
        /* A pipe can be read only once, so a name with its size in it is left until then. */
        if (job->file.kind == FILE_REGULAR &&
            (may_be_anything(job) || naming_needs_header(naming, job)))
            survey.jobs[count++] = job;
        else if (!(naming->fields & (TEMPLATE_WIDTH | TEMPLATE_HEIGHT)))
            name_by_path(job, naming);
    }
    sc_parallel_for_once((int)count, crew->size, name_by_header, &survey);
    free(concerned);
    free(survey.jobs);
    return ok;
}
