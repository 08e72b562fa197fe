#include "cli/batch/job_list.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool path_list_add(struct path_list *list, const char *path)
{
    char **grown = realloc(list->paths, ((size_t)list->count + 1) * sizeof *grown);
    if (!grown)
        return false;
    list->paths = grown;
    if (!(grown[list->count] = strdup(path)))
        return false;
    list->count++;
    return true;
}

void path_list_free(struct path_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (struct path_list){0};
}

static void free_job(struct job *job)
{
    free(job->input);
    free(job->relative);
    free(job->refusal);
    path_list_free(&job->outputs);
}

static bool make_room(struct job_list *list)
{
    if (list->count < list->capacity)
        return true;
    const size_t capacity = list->capacity + list->capacity / 2 + 8;
    struct job *grown = realloc(list->jobs, capacity * sizeof *grown);
    if (!grown)
        return false;
    list->jobs = grown;
    list->capacity = capacity;
    return true;
}

bool job_list_add(struct job_list *list, struct job job)
{
    if (!job.input || !job.relative || !make_room(list)) {
        free_job(&job);
        return false;
    }
    list->jobs[list->count++] = job;
    return true;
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
