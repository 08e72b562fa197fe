#include "cli/batch/stats_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/batch/skip.h"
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
    FILE *errors = message_stream();
    return is_open_as(STDERR_FILENO, path) || is_open_as(fileno(errors), path) ? errors : NULL;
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

/* A run that is repeated needs no -f for its own lines, as a redirection would not. */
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

static bool open_as(FILE **out, const char *path, const char *mode)
{
    if (!(*out = standard_stream_at(path)) && !(*out = fopen(path, mode)))
        message(SC_LOG_ERROR, path, "%s", strerror(errno));
    return *out != NULL;
}

bool stats_file_reopen(FILE **out, const struct options *options)
{
    return !options->stats_path || options->batch.dry_run ||
           open_as(out, options->stats_path, "ae");
}

bool stats_file_open(FILE **out, const struct job_list *list, const struct options *options)
{
    const char *path = options->stats_path, *fault = NULL;
    if (!path)
        return true;
    const bool is_foreign = !standard_stream_at(path) && holds_something_else(path);
    if (is_read_or_written(path, list, options))
        fault = "is an input or an output, and cannot hold the statistics too";
    else if (is_foreign && !options->force)
        fault = "already exists (-f replaces it)";
    if (fault)
        message(SC_LOG_ERROR, path, "%s", fault);
    if (fault || options->batch.dry_run)
        return !fault;
    /* A shard cannot tell an earlier run's lines from those of the shards beside it. */
    const bool is_shared = options->batch.shard.count > 1;
    if (is_shared && is_foreign && truncate(path, 0) != 0) {
        message(SC_LOG_ERROR, path, "%s", strerror(errno));
        return false;
    }
    if (!open_as(out, path, is_shared ? "ae" : "we"))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const struct job *job = &list->jobs[i];
        if (job->state == JOB_PASSED_OVER && job->refusal && shard_has(options->batch.shard, job))
            stats_write(*out, &(struct file_stats){
                                  .input = job->input,
                                  .output = job->outputs.count ? job->outputs.paths[0] : NULL,
                                  .skipped = job->refusal});
    }
    return true;
}

bool stats_file_close(FILE *file, const struct options *options)
{
    if (!file || file == stdout || file == message_stream())
        return true;
    const bool has_failed = ferror(file);
    if (fclose(file) == 0 && !has_failed)
        return true;
    message(SC_LOG_ERROR, options->stats_path, "cannot write the statistics");
    return false;
}
