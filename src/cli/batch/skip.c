#include "cli/batch/skip.h"

#include <stdlib.h>

#include "cli/args/template.h"
#include "cli/path.h"
#include "media/io/temporary.h"

/* Chance matches then have a shard read few headers in vain. */
enum { SLOTS_PER_JOB = 16 };

bool shard_has(struct shard shard, const struct job *job)
{
    return !shard.count ||
           name_hash(job->relative) % (uint32_t)shard.count == (uint32_t)shard.index;
}

static uint32_t hash_without_extension(const char *relative)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(path_extension(relative) - relative), relative);
    return name_hash(name);
}

static bool only_equal_names_clash(const struct job_list *list, const struct naming *naming)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->jobs[i].may_be_output)
            return false;
    return template_keeps_names_apart(naming->pattern);
}

bool *shard_find_relevant(const struct job_list *list, const struct naming *naming)
{
    const struct shard shard = naming->options->batch.shard;
    const bool all = !shard.count || !only_equal_names_clash(list, naming);
    const size_t slots = all ? 1 : list->count * SLOTS_PER_JOB + 1;
    bool *relevant = calloc(list->count + 1, sizeof *relevant);
    bool *is_ours = calloc(slots, sizeof *is_ours);
    if (!relevant || !is_ours) {
        free(relevant);
        free(is_ours);
        return NULL;
    }
    for (size_t i = 0; !all && i < list->count; i++)
        if (shard_has(shard, &list->jobs[i]))
            is_ours[hash_without_extension(list->jobs[i].relative) % slots] = true;
    for (size_t i = 0; i < list->count; i++)
        relevant[i] = all || is_ours[hash_without_extension(list->jobs[i].relative) % slots];
    free(is_ours);
    return relevant;
}

/* Keeps the newer of two sources. One that is absent or a pipe has no age, and wins. */
static void include_source(struct file_facts *newest, const struct file_facts *source)
{
    if (newest->kind == FILE_REGULAR &&
        (source->kind != FILE_REGULAR || file_is_older(newest, source)))
        *newest = *source;
}

static void include_path(struct file_facts *newest, const char *path)
{
    if (!path)
        return;
    const struct file_facts source = file_facts_of(path);
    include_source(newest, &source);
}

/* A NULL path is an output that was not asked for. */
static bool is_fresh(const char *path, const struct file_facts *newest_source)
{
    if (!path)
        return true;
    const struct file_facts output = file_facts_of(path);
    return output.kind == FILE_REGULAR && !file_is_older(&output, newest_source);
}

/* Its time is its input's, so only that of its making tells whether it has seen the masks. */
static bool is_fresh_with_kept_time(const char *path, const struct job *job,
                                    const struct file_facts *newest_source)
{
    struct file_facts output = file_facts_of(path);
    const bool is_older = file_is_older(&output, &job->file);
    output.modified = output.changed;
    return output.kind == FILE_REGULAR && !is_older &&
           (file_is_same(newest_source, &job->file) || !file_is_older(&output, newest_source));
}

static bool is_finished(const struct job *job, const struct options *options,
                        const struct file_facts *newest_shared)
{
    struct file_facts newest = job->file;
    include_source(&newest, newest_shared);
    bool fresh = newest.kind == FILE_REGULAR && job->outputs.count > 0;
    for (int i = 0; i < job->outputs.count; i++)
        fresh = fresh &&
                (options->keeps_time ? is_fresh_with_kept_time(job->outputs.paths[i], job, &newest)
                                     : is_fresh(job->outputs.paths[i], &newest));
    for (int view = 0; view < MEDIA_VIEW_COUNT; view++)
        fresh = fresh && is_fresh(options->view_paths[view], &newest);
    return fresh && is_fresh(options->save_map, &newest);
}

size_t update_pass_over_finished(struct job_list *list, const struct options *options)
{
    struct file_facts newest_shared = {.kind = FILE_REGULAR};
    for (int i = 0; i < options->regions.count; i++)
        include_path(&newest_shared, options->regions.items[i].mask_path);
    include_path(&newest_shared, options->use_map);

    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        struct job *job = &list->jobs[i];
        if (job->state != JOB_TO_DO || !is_finished(job, options, &newest_shared))
            continue;
        job_pass_over(job, "is up to date");
        count++;
        /* A run with -f may have been killed while it was replacing them. */
        for (int k = 0; !options->batch.dry_run && k < job->outputs.count; k++)
            temporary_remove_abandoned(job->outputs.paths[k]);
    }
    return count;
}
