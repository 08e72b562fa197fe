#include "cli/batch/clashes.h"

#include <string.h>

#include "cli/batch/update.h"
#include "media/io/links.h"
#include "media/io/temporary.h"

struct output {
    struct job *job;
    const char *path;
    struct file_facts file;
    uint64_t entry; /* equal for all paths that lead to one name in one folder */
};

struct output_list {
    struct output *items;
    size_t count;
};

/* In both orders, ties go by place in the batch, so that the messages are always the same. */
static int compare_entries(const void *first, const void *second)
{
    const struct output *a = first, *b = second;
    const int order = (a->entry > b->entry) - (a->entry < b->entry);
    return order ? order : (a->job > b->job) - (a->job < b->job);
}

static int compare_files(const void *first, const void *second)
{
    const struct output *a = first, *b = second;
    const int order = file_compare(&a->file, &b->file);
    return order ? order : (a->job > b->job) - (a->job < b->job);
}

/* Only a hash is kept, since a batch may have millions of outputs. */
static uint64_t hash_entry(const char *path)
{
    struct folder_entry entry;
    if (!links_find_entry(&entry, path))
        return name_hash(path);
    return (uint64_t)entry.folder << 32 | name_hash(entry.name);
}

static bool list_outputs(struct output_list *outputs, struct job_list *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += (size_t)list->jobs[i].outputs.count;
    if (!(outputs->items = calloc(count + 1, sizeof *outputs->items)))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        struct job *job = &list->jobs[i];
        for (int k = 0; k < job->outputs.count; k++) {
            const char *path = job->outputs.items[k];
            outputs->items[outputs->count++] =
                (struct output){job, path, file_facts_of(path), hash_entry(path)};
        }
    }
    return true;
}

/* In outputs sorted by file, the first that is not before `file`. */
static size_t find_first(const struct output_list *outputs, const struct file_facts *file)
{
    size_t low = 0, high = outputs->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (file_compare(&outputs->items[middle].file, file) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Keeps other jobs from overwriting the input of `reader`. Carving in place is left to -f. */
static void protect_input(struct job *reader, const struct output_list *outputs)
{
    const size_t first = find_first(outputs, &reader->file);
    size_t end = first;
    bool is_in_place = false;
    for (; end < outputs->count && file_is_same(&outputs->items[end].file, &reader->file); end++)
        is_in_place |= file_is_same(&outputs->items[end].job->file, &reader->file);
    if (end == first || is_in_place)
        return;
    if (reader->may_be_output)
        job_pass_over(reader, "is the output of another input");
    for (size_t i = first; i < end; i++) {
        struct job *writer = outputs->items[i].job;
        if (!reader->may_be_output)
            job_refuse(writer, NULL, "its output would replace the input %s", reader->input);
        else if (!record_vouches_for(reader->input, writer))
            writer->doubtful_output = reader->input;
    }
}

/* Refuses both jobs if they share an output, since timing would decide which one wins. Hard links
 * do not count as shared, because replacing one leaves the other as it was. */
static bool refuse_if_shared(const struct output *a, const struct output *b)
{
    if (a->job == b->job || a->job->state == JOB_PASSED_OVER ||
        !(strcmp(a->path, b->path) == 0 || links_lead_to_one_entry(a->path, b->path)))
        return false;
    job_refuse(a->job, NULL, "would have the same output as %s", b->job->input);
    job_refuse(b->job, NULL, "would have the same output as %s", a->job->input);
    return true;
}

bool clashes_resolve(struct job_list *list)
{
    struct output_list outputs = {0};
    if (!list_outputs(&outputs, list))
        return message_fail(NULL, "out of memory");
    qsort(outputs.items, outputs.count, sizeof *outputs.items, compare_files);
    for (size_t i = 0; i < list->count; i++)
        if (list->jobs[i].state != JOB_PASSED_OVER)
            protect_input(&list->jobs[i], &outputs);
    qsort(outputs.items, outputs.count, sizeof *outputs.items, compare_entries);
    for (size_t i = 1; i < outputs.count; i++) {
        const struct output *output = &outputs.items[i];
        for (size_t k = i; k-- && outputs.items[k].entry == output->entry;)
            if (output->job->state == JOB_PASSED_OVER ||
                refuse_if_shared(&outputs.items[k], output))
                break;
    }
    free(outputs.items);
    return true;
}
