#include "cli/batch/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "cli/batch/file_list.h"
#include "cli/path.h"
#include "media/io/sniff.h"
#include "media/io/temporary.h"

/* Functions that take a collector return false only when out of memory. */
struct collector {
    struct job_list *list;
    const struct options *options;
    const char *output_folder; /* "" if there is none */
    bool is_template;
    bool may_be_output; /* applies to the operand or listed path being added */
};

static struct job *add_file(struct collector *collector, const char *path, const char *relative,
                            struct file_facts file, bool is_found)
{
    struct job *job = job_list_add(collector->list, path, relative);
    if (job) {
        job->file = file;
        job->is_found = is_found;
        job->may_be_output = collector->may_be_output;
    }
    return job;
}

static bool pass_over(const char *path, const char *why)
{
    message(SC_LOG_INFO, path, "passed over: %s", why);
    return true;
}

/* Looked up each time, because another shard may create it at any moment. */
static bool is_output_folder(const struct collector *collector, const struct file_facts *file)
{
    if (file->kind != FILE_FOLDER)
        return false;
    const struct file_facts output = file_facts_of(collector->output_folder);
    return file_is_same(file, &output);
}

static bool walk(struct collector *collector, const char *folder, const char *relative);

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds the depth */
static bool visit(struct collector *collector, const char *path, const char *relative)
{
    const struct file_facts file = file_facts_of(path);
    /* Report a dangling link that has a photo's name, and any file that cannot be examined. */
    if (file.kind == FILE_ABSENT &&
        (errno == ELOOP || (errno == ENOENT && !sniff_has_media_name(path_name(path)))))
        return pass_over(path, "is a link that leads nowhere");
    if (file.kind == FILE_SPECIAL)
        return pass_over(path, "is not a regular file");
    if (file.kind != FILE_FOLDER)
        return add_file(collector, path, relative, file, true);
    if (!collector->options->recursive)
        return pass_over(path, "is a folder, and -r was not given");
    if (is_output_folder(collector, &file))
        return pass_over(path, "is the output folder");
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode))
        return pass_over(path, "is a link to a folder");
    return walk(collector, path, relative);
}

static int is_candidate(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !temporary_has_name(name);
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool walk(struct collector *collector, const char *folder, const char *relative)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_candidate, compare_names);
    if (count < 0) {
        const int cause = errno;
        struct job *job = add_file(collector, folder, relative, file_facts_of(folder), false);
        if (job)
            job_refuse(job, NULL, "cannot read the folder: %s", strerror(cause));
        return job;
    }
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *path = path_join(folder, entries[i]->d_name);
        char *below = path_join(relative, entries[i]->d_name);
        ok = ok && path && below && visit(collector, path, below);
        free(path);
        free(below);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static struct file_facts parent_of(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    path_drop_name(folder);
    return file_facts_of(*folder ? folder : ".");
}

/* A folder beside a named file was probably matched by a wildcard, as in rerunning `-o small *`. */
static bool is_beside_named_file(const char *folder, const struct options *options)
{
    const char *name = path_name(folder);
    if (!name[strspn(name, ".")])
        return false;
    const struct file_facts parent = parent_of(folder);
    for (int i = 0; i < options->input_count; i++) {
        const struct file_facts other = parent_of(options->inputs[i]);
        if (file_is_same(&parent, &other) && !path_is_folder(options->inputs[i]))
            return true;
    }
    return false;
}

static bool add_operand(struct collector *collector, const char *path)
{
    const struct file_facts file = file_facts_of(path);
    collector->may_be_output = false;
    if (file.kind != FILE_FOLDER || !collector->options->destination)
        return add_file(collector, path, path_name(path), file, false);
    if (is_output_folder(collector, &file)) {
        if (is_beside_named_file(path, collector->options))
            return pass_over(path, "is the output folder");
        collector->may_be_output = collector->is_template;
    }
    return walk(collector, path, "");
}

/* Whether a listed path lies in the output folder, judged by the folders in `relative`. As for an
 * operand, the folder that `relative` starts from counts only if -o is a template. */
static bool leads_through_output_folder(const struct collector *collector, const char *path,
                                        const char *relative)
{
    const struct file_facts output = file_facts_of(collector->output_folder);
    if (output.kind != FILE_FOLDER)
        return false;
    int steps = collector->is_template + (*relative != '\0');
    for (; *relative; relative++)
        steps += *relative == '/';
    char step[PATH_MAX];
    snprintf(step, sizeof step, "%s", path);
    for (; steps > 0; steps--, path_drop_name(step)) {
        const struct file_facts file = file_facts_of(*step ? step : ".");
        if (file_is_same(&file, &output))
            return true;
    }
    return false;
}

/* A listed folder is no error, since a list from `find` has folders as well as files. */
static bool add_listed(struct collector *collector, const char *path)
{
    if (temporary_has_name(path_name(path)))
        return true;
    if (media_is_standard_stream(path))
        path = "./-";
    char *relative = path_confined(path);
    if (!relative)
        return false;
    const struct file_facts file = file_facts_of(path);
    bool ok = true;
    collector->may_be_output = leads_through_output_folder(collector, path, relative);
    if (file.kind != FILE_FOLDER)
        ok = add_file(collector, path, relative, file, false);
    else if (collector->options->recursive)
        ok = walk(collector, path, relative);
    else
        pass_over(path, "is a folder, and -r was not given");
    free(relative);
    return ok;
}

static bool read_list(struct file_list *listed, const char *path)
{
    FILE *file = media_is_standard_stream(path) ? stdin : fopen(path, "re");
    const int cause = file ? file_list_read(listed, file) : errno;
    if (file && file != stdin)
        fclose(file);
    return !cause || message_fail(path, "cannot read the list: %s", strerror(cause));
}

static int compare_inputs(const struct job *a, const struct job *b)
{
    const int order = file_compare(&a->file, &b->file);
    if (order)
        return order;
    const bool are_absent = a->file.kind == FILE_ABSENT && b->file.kind == FILE_ABSENT;
    return are_absent ? strcmp(a->input, b->input) : strcmp(a->relative, b->relative);
}

static int compare_inputs_then_places(const void *first, const void *second)
{
    const struct job *a = *(struct job *const *)first, *b = *(struct job *const *)second;
    const int order = compare_inputs(a, b);
    return order ? order : (a > b) - (a < b);
}

static bool drop_repeats(struct job_list *list)
{
    struct job **sorted = calloc(list->count + 1, sizeof(struct job *));
    if (!sorted)
        return false;
    for (size_t i = 0; i < list->count; i++)
        sorted[i] = &list->jobs[i];
    qsort(sorted, list->count, sizeof(struct job *), compare_inputs_then_places);
    for (size_t first = 0, i = 1; i < list->count; i++) {
        if (compare_inputs(sorted[first], sorted[i]) != 0) {
            first = i;
            continue;
        }
        sorted[first]->is_found &= sorted[i]->is_found;
        sorted[first]->may_be_output &= sorted[i]->may_be_output;
        sorted[i]->state = JOB_PASSED_OVER;
    }
    free(sorted);
    job_list_compact(list);
    return true;
}

bool inputs_gather(struct batch *batch)
{
    const struct options *options = batch->options;
    struct file_list listed = {0};
    if (options->files_from && !read_list(&listed, options->files_from))
        return false;

    struct collector collector = {&batch->list, options, "", .is_template = batch->naming.fields};
    if (options->destination && options_write_files(options))
        collector.output_folder = *batch->naming.folder ? batch->naming.folder : ".";
    bool ok = true;
    for (int i = 0; ok && i < options->input_count; i++)
        ok = add_operand(&collector, options->inputs[i]);
    for (const char *path; ok && (path = file_list_next(&listed));)
        ok = add_listed(&collector, path);
    free(listed.text);
    return (ok && drop_repeats(&batch->list)) || message_fail(NULL, "out of memory");
}

void inputs_pass_over_masks(struct batch *batch)
{
    struct job_list *list = &batch->list;
    for (int k = 0; k < batch->options->mask_count; k++) {
        const struct file_facts mask = file_facts_of(batch->options->side_inputs[k]);
        for (size_t i = 0; i < list->count; i++)
            if (list->jobs[i].is_found && file_is_same(&list->jobs[i].file, &mask))
                job_pass_over(&list->jobs[i], "is a mask");
        job_list_compact(list);
    }
}
