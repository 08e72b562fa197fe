#include "cli/batch/stats_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/report/stats.h"
#include "media/io/links.h"

static bool is_taken_by(const char *other, const char *path)
{
    return other && links_name_same_file(other, path);
}

static bool is_open_as(int fd, const char *path)
{
    struct stat opened, named;
    return !fstat(fd, &opened) && !stat(path, &named) && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

/* Opening one of these again would empty a log that it is appended to. */
static FILE *standard_stream_at(const char *path)
{
    if (media_is_standard_stream(path) || is_open_as(STDOUT_FILENO, path))
        return stdout;
    return is_open_as(STDERR_FILENO, path) ? stderr : NULL;
}

static bool is_read_or_written(const char *path, const struct job_list *list,
                               const struct options *options)
{
    bool is_taken = is_taken_by(options->use_map, path) || is_taken_by(options->save_map, path) ||
                    is_taken_by(options->batch.files_from, path);
    for (int view = 0; view < MEDIA_VIEW_COUNT; view++)
        is_taken |= is_taken_by(options->view_paths[view], path);
    for (int i = 0; i < options->regions.count; i++)
        is_taken |= is_taken_by(options->regions.items[i].mask_path, path);
    const struct file_facts file = file_facts_of(path);
    is_taken |= file.kind == FILE_REGULAR && is_open_as(STDIN_FILENO, path);
    for (size_t i = 0; i < list->count && !is_taken; i++) {
        const struct job *job = &list->jobs[i];
        /* An earlier run's lines may have been swept up with the inputs, and passed over. */
        is_taken = file.kind == FILE_REGULAR && file_is_same(&job->file, &file) &&
                   (job->state != JOB_PASSED_OVER || job->outputs.count);
        for (int k = 0; k < job->outputs.count && !media_format_is_null(options->output.format);
             k++)
            is_taken |= is_taken_by(job->outputs.paths[k], path);
    }
    return is_taken;
}

/* A run that is repeated replaces its own lines unasked, as a redirection would. */
static bool holds_something_else(const char *path)
{
    FILE *file = file_facts_of(path).kind == FILE_REGULAR ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    char start[sizeof STATS_LINE_START] = "";
    const bool differs =
        fread(start, 1, sizeof start - 1, file) && strcmp(start, STATS_LINE_START) != 0;
    fclose(file);
    return differs;
}

bool stats_file_open(FILE **out, const struct job_list *list, const struct options *options)
{
    const char *path = options->stats_path, *fault = NULL;
    *out = NULL;
    if (!path)
        return true;
    FILE *standard = standard_stream_at(path);
    if (is_read_or_written(path, list, options))
        fault = "is an input or an output, and cannot hold the statistics too";
    else if (!standard && !options->output.overwrite && holds_something_else(path))
        fault = "already exists (-f replaces it)";
    else if (!options->batch.dry_run && !(*out = standard ? standard : fopen(path, "w")))
        fault = strerror(errno);
    if (fault)
        message(SC_LOG_ERROR, path, "%s", fault);
    for (size_t i = 0; *out && i < list->count; i++) {
        const struct job *job = &list->jobs[i];
        if (job->state == JOB_PASSED_OVER && job->refusal)
            stats_write(*out, &(struct file_stats){
                                  .input = job->input,
                                  .output = job->outputs.count ? job->outputs.paths[0] : NULL,
                                  .skipped = job->refusal});
    }
    return !fault;
}

bool stats_file_close(FILE *file, const struct options *options)
{
    if (!file || file == stdout || file == stderr)
        return true;
    const bool has_failed = ferror(file);
    if (fclose(file) == 0 && !has_failed)
        return true;
    message(SC_LOG_ERROR, options->stats_path, "cannot write the statistics");
    return false;
}
