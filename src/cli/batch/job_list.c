#include "cli/batch/job_list.h"

#include <stdarg.h>
#include <string.h>

#include "media/io/temporary.h"

static void free_job(struct job *job)
{
    free(job->input);
    free(job->relative);
    free(job->refusal);
    string_list_free(&job->outputs);
}

struct job *job_list_add(struct job_list *list, const char *input, const char *relative)
{
    if (list->count == list->capacity) {
        const size_t capacity = list->capacity + list->capacity / 2 + 8;
        struct job *grown = realloc(list->jobs, capacity * sizeof *grown);
        if (!grown)
            return NULL;
        list->jobs = grown;
        list->capacity = capacity;
    }
    struct job *job = &list->jobs[list->count++];
    *job = (struct job){.input = strdup(input), .relative = strdup(relative)};
    return job->input && job->relative ? job : NULL;
}

void job_list_free(struct job_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free_job(&list->jobs[i]);
    free(list->jobs);
}

void job_refuse(struct job *job, const char *blamed, const char *format, ...)
{
    if (job->state != JOB_TO_DO)
        return;
    char text[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    job->state = JOB_REFUSED;
    job->blamed = blamed ? blamed : job->input;
    job->refusal = strdup(text);
}

void job_pass_over(struct job *job, const char *why)
{
    message(SC_LOG_INFO, job->input, "passed over: %s", why);
    free(job->refusal);
    job->refusal = strdup(why);
    job->state = JOB_PASSED_OVER;
}

void job_list_compact(struct job_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->jobs[i].state == JOB_PASSED_OVER)
            free_job(&list->jobs[i]);
        else
            list->jobs[kept++] = list->jobs[i];
    }
    list->count = kept;
}

bool job_is_in_shard(const struct job *job, struct shard shard)
{
    return !shard.count ||
           name_hash(job->relative) % (uint32_t)shard.count == (uint32_t)shard.index;
}
