#include "cli/batch/clashes.h"

#include <stdlib.h>
#include <string.h>

/* A file that a job writes. */
struct output {
    struct job *job;
    const char *path;
    struct file_facts file;
};

struct output_list {
    struct output *items;
    size_t count;
};

/* Ties go by place in the batch, so that the messages are always the same. */
static int or_by_position(int order, const struct output *a, const struct output *b)
{
    return order ? order : (a->job > b->job) - (a->job < b->job);
}

static int compare_paths(const void *first, const void *second)
{
    const struct output *a = first, *b = second;
    return or_by_position(strcmp(a->path, b->path), a, b);
}

static int compare_files(const void *first, const void *second)
{
    const struct output *a = first, *b = second;
    return or_by_position(file_compare(&a->file, &b->file), a, b);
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
            const char *path = job->outputs.paths[k];
            outputs->items[outputs->count++] = (struct output){job, path, file_facts_of(path)};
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

/* Carving in place is left to -f. The writer fails, since the reader is not at fault. */
static void protect_input(struct job *reader, const struct output_list *outputs)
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
static void refuse_duplicates(const struct output_list *outputs,
                              bool (*is_shared)(const struct output *, const struct output *))
{
    const struct output *previous = NULL;
    for (size_t i = 0; i < outputs->count; i++) {
        const struct output *output = &outputs->items[i];
        if (output->job->state == JOB_PASSED_OVER)
            continue;
        if (previous && previous->job != output->job && is_shared(previous, output)) {
            job_refuse(previous->job, NULL, "would have the same output as %s", output->job->input);
            job_refuse(output->job, NULL, "would have the same output as %s", previous->job->input);
        }
        previous = output;
    }
}

static bool have_same_path(const struct output *a, const struct output *b)
{
    return strcmp(a->path, b->path) == 0;
}

/* Through a symbolic link. Hard links part when one of them is replaced. */
static bool reach_same_file(const struct output *a, const struct output *b)
{
    return a->file.kind == FILE_REGULAR && !a->file.has_hard_links &&
           file_is_same(&a->file, &b->file);
}

bool clashes_resolve(struct job_list *list)
{
    struct output_list outputs = {0};
    if (!list_outputs(&outputs, list))
        return false;
    qsort(outputs.items, outputs.count, sizeof *outputs.items, compare_files);
    for (size_t i = 0; i < list->count; i++)
        if (list->jobs[i].state != JOB_PASSED_OVER)
            protect_input(&list->jobs[i], &outputs);
    refuse_duplicates(&outputs, reach_same_file);
    qsort(outputs.items, outputs.count, sizeof *outputs.items, compare_paths);
    refuse_duplicates(&outputs, have_same_path);
    free(outputs.items);
    return true;
}
