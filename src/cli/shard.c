#include "cli/shard.h"

#include <stdlib.h>

#include "cli/path.h"
#include "cli/template.h"
#include "media/name_hash.h"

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

static bool only_namesakes_clash(const struct job_list *list, const struct naming *naming)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->jobs[i].may_be_output)
            return false;
    return template_keeps_names_apart(naming->pattern);
}

bool *shard_find_concerned(const struct job_list *list, const struct naming *naming)
{
    const struct shard shard = naming->options->batch.shard;
    const bool all = !shard.count || !only_namesakes_clash(list, naming);
    const size_t slots = all ? 1 : list->count * SLOTS_PER_JOB + 1;
    bool *concerned = calloc(list->count + 1, sizeof *concerned);
    bool *is_ours = calloc(slots, sizeof *is_ours);
    if (!concerned || !is_ours) {
        free(concerned);
        free(is_ours);
        return NULL;
    }
    for (size_t i = 0; !all && i < list->count; i++)
        if (shard_has(shard, &list->jobs[i]))
            is_ours[hash_without_extension(list->jobs[i].relative) % slots] = true;
    for (size_t i = 0; i < list->count; i++)
        concerned[i] = all || is_ours[hash_without_extension(list->jobs[i].relative) % slots];
    free(is_ours);
    return concerned;
}
