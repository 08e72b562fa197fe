#include "cli/batch/run_file.h"

#include <string.h>
#include <unistd.h>

#include "media/io/links.h"

static bool is_open_as(int fd, const char *path)
{
    struct stat opened, named;
    return !fstat(fd, &opened) && !stat(path, &named) && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

FILE *run_file_standard_stream(const char *path)
{
    if (media_is_standard_stream(path) || is_open_as(STDOUT_FILENO, path))
        return stdout;
    FILE *errors = message_stream();
    return is_open_as(STDERR_FILENO, path) || is_open_as(fileno(errors), path) ? errors : NULL;
}

static bool is_read_or_written(const char *path, const struct batch *batch)
{
    const struct options *options = batch->options;
    bool is_taken = options->files_from && links_name_same_file(options->files_from, path);
    for (int i = 0; i < SIDE_OUTPUTS; i++)
        is_taken |=
            options->side_outputs[i] && links_name_same_file(options->side_outputs[i], path);
    for (int i = 0; i < options->side_input_count; i++)
        is_taken |= links_name_same_file(options->side_inputs[i], path);
    const struct file_facts file = file_facts_of(path);
    is_taken |= file.kind == FILE_REGULAR && is_open_as(STDIN_FILENO, path);
    for (size_t i = 0; i < batch->list.count && !is_taken; i++) {
        const struct job *job = &batch->list.jobs[i];
        /* A file that was found in a folder and passed over may be an earlier run's own. */
        is_taken = file.kind == FILE_REGULAR && file_is_same(&job->file, &file) &&
                   (job->state != JOB_PASSED_OVER || job->outputs.count);
        for (int k = 0; k < job->outputs.count && options_write_files(options); k++)
            is_taken |= links_name_same_file(job->outputs.items[k], path);
    }
    return is_taken;
}

bool run_file_is_foreign(const char *path, const char *start)
{
    const bool is_file =
        !run_file_standard_stream(path) && file_facts_of(path).kind == FILE_REGULAR;
    FILE *file = is_file ? fopen(path, "r") : NULL;
    if (!file)
        return false;
    char found[128] = "";
    const bool differs =
        fread(found, 1, sizeof found - 1, file) && strncmp(found, start, strlen(start)) != 0;
    fclose(file);
    return differs;
}

bool run_file_check(const char *path, const char *start, const char *content,
                    const struct batch *batch)
{
    if (is_read_or_written(path, batch))
        return message_fail(path, "is an input or an output, and cannot hold %s too", content);
    return batch->options->force || !run_file_is_foreign(path, start) ||
           message_fail(path, "already exists (-f replaces it)");
}
