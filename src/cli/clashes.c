#include "cli/clashes.h"

#include <stdlib.h>
#include <string.h>

/* A file that a job reads or writes. */
struct claim {
    struct job *job;
    const char *path;
    struct file_facts file;
};

struct claims {
    struct claim *items;
    size_t count;
};

/* Ties go by place in the batch, so that the messages are always the same. */
static int or_by_place(int order, const struct claim *a, const struct claim *b)
{
    return order ? order : (a->job > b->job) - (a->job < b->job);
}

static int compare_paths(const void *first, const void *second)
{
    const struct claim *a = first, *b = second;
    return or_by_place(strcmp(a->path, b->path), a, b);
}

static int compare_files(const void *first, const void *second)
{
    const struct claim *a = first, *b = second;
    return or_by_place(file_compare(&a->file, &b->file), a, b);
}

static bool list_outputs(struct claims *claims, struct job_list *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += (size_t)list->jobs[i].outputs.count;
    if (!(claims->items = calloc(count + 1, sizeof *claims->items)))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        struct job *job = &list->jobs[i];
        for (int k = 0; k < job->outputs.count; k++) {
            const char *path = job->outputs.paths[k];
            claims->items[claims->count++] = (struct claim){job, path, file_facts_of(path)};
        }
    }
    return true;
}

/* In claims sorted by file, the first that is not before `file`. */
static size_t find_first(const struct claims *claims, const struct file_facts *file)
{
    size_t low = 0, high = claims->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (file_compare(&claims->items[middle].file, file) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Carving in place is left to -f. The writer fails, since the reader is not at fault. */
static void protect_input(struct job *reader, const struct claims *outputs)
{
    const size_t first = find_first(outputs, &reader->file);
    size_t end = first;
    bool is_in_place = false;
    for (; end < outputs->count && file_is_same(&outputs->items[end].file, &reader->file); end++)
        is_in_place |= file_is_same(&outputs->items[end].job->file, &reader->file);
    if (end == first || is_in_place)
        return;
    if (reader->may_be_output) {
        job_pass_over(reader, "is the output of another input");
        return;
    }
    for (size_t i = first; i < end; i++)
        job_refuse(outputs->items[i].job, NULL, "its output would replace the input %s",
                   reader->input);
}

/* Neither of two inputs may have a shared output: which one won would depend on timing. */
static void refuse_rivals(const struct claims *outputs,
                          bool (*is_shared)(const struct claim *, const struct claim *))
{
    const struct claim *previous = NULL;
    for (size_t i = 0; i < outputs->count; i++) {
        const struct claim *claim = &outputs->items[i];
        if (claim->job->state == JOB_PASSED_OVER)
            continue;
        if (previous && previous->job != claim->job && is_shared(previous, claim)) {
            job_refuse(previous->job, NULL, "would have the same output as %s", claim->job->input);
            job_refuse(claim->job, NULL, "would have the same output as %s", previous->job->input);
        }
        previous = claim;
    }
}

static bool have_same_path(const struct claim *a, const struct claim *b)
{
    return strcmp(a->path, b->path) == 0;
}

/* Through a symbolic link. Hard links part when one of them is replaced. */
static bool reach_same_file(const struct claim *a, const struct claim *b)
{
    return a->file.kind == FILE_REGULAR && !a->file.has_hard_links &&
           file_is_same(&a->file, &b->file);
}

bool clashes_resolve(struct job_list *list)
{
    struct claims outputs = {0};
    if (!list_outputs(&outputs, list))
        return false;
    qsort(outputs.items, outputs.count, sizeof *outputs.items, compare_files);
    for (size_t i = 0; i < list->count; i++)
        if (list->jobs[i].state != JOB_PASSED_OVER)
            protect_input(&list->jobs[i], &outputs);
    refuse_rivals(&outputs, reach_same_file);
    qsort(outputs.items, outputs.count, sizeof *outputs.items, compare_paths);
    refuse_rivals(&outputs, have_same_path);
    free(outputs.items);
    return true;
}
