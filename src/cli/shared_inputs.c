#include "cli/shared_inputs.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void shared_inputs_pass_over(struct job_list *list, const struct options *options)
{
    for (int k = 0; k < options->regions.count; k++) {
        const char *path = options->regions.items[k].mask_path;
        if (!path)
            continue;
        const struct file_facts mask = file_facts_of(path);
        for (size_t i = 0; i < list->count; i++)
            if (list->jobs[i].is_found && file_is_same(&list->jobs[i].file, &mask))
                job_pass_over(&list->jobs[i], "is a mask");
        job_list_compact(list);
    }
}

static bool can_be_reread(const char *path)
{
    const enum file_kind kind = file_facts_of(path).kind;
    if (kind == FILE_SPECIAL || kind == FILE_FOLDER)
        message(SC_LOG_ERROR, path, "must be a regular file, since each input reads it");
    else if (access(path, R_OK) != 0)
        message(SC_LOG_ERROR, path, "cannot open: %s", strerror(errno));
    else
        return true;
    return false;
}

static bool has_header(const char *path, const struct options *options)
{
    const struct media_reading reading = {.salvage = options->reading.salvage,
                                          .max_pixels = options->reading.max_pixels};
    struct media_input *mask;
    struct media_error error;
    if (media_open(&mask, path, &reading, NULL, &error) != 0) {
        message(SC_LOG_ERROR, path, "%s", error.cause);
        return false;
    }
    media_close(mask);
    return true;
}

bool shared_inputs_check(const struct options *options)
{
    for (int i = 0; i < options->regions.count; i++) {
        const char *path = options->regions.items[i].mask_path;
        if (path && !(can_be_reread(path) && has_header(path, options)))
            return false;
    }
    return !options->use_map || can_be_reread(options->use_map);
}
