#include "cli/batch/update.h"

#include <errno.h>
#include <inttypes.h>

#include "cli/args/scope.h"
#include "media/io/links.h"
#include "media/io/temporary.h"
#include "platform/platform.h"

/* The value is short enough for ext4 to keep it in the inode. */
#define ATTRIBUTE "user.seamcarve"
enum { RECORD_LENGTH = sizeof "01234567 01234567 01234567 01234567" - 1 };

/* All fields are hashes. A file is hashed by its size and time, which survive copying elsewhere. */
struct record {
    uint32_t recipe; /* the options, the masks and the map */
    uint32_t input, output;
    uint32_t input_place; /* its folder and name */
};

enum record_status { RECORD_FOUND, RECORD_MISSING, RECORD_UNSUPPORTED };

static uint32_t stamp(struct file_facts file)
{
    char text[80];
    snprintf(text, sizeof text, "%jd %jd %ld", (intmax_t)file.size, (intmax_t)file.modified.tv_sec,
             file.modified.tv_nsec);
    return name_hash(text);
}

/* Stamps a result that replaced its input, without the time, or `touch` would recarve it. */
static uint32_t stamp_in_place(off_t size)
{
    return stamp((struct file_facts){.size = size});
}

static uint32_t hash_place(const char *path)
{
    struct folder_entry entry;
    return links_find_entry(&entry, path) ? name_hash(entry.name) + (uint32_t)entry.folder : 0;
}

uint32_t record_stamp_side_inputs(const struct options *options)
{
    uint32_t sum = options->use_map ? stamp(file_facts_of(options->use_map)) : 0;
    for (int i = 0; i < options->regions.count; i++) {
        const struct media_region *region = &options->regions.items[i];
        if (region->mask_path)
            sum += hash_with(stamp(file_facts_of(region->mask_path)), region->use);
    }
    return sum;
}

/* -u reads no header, so the format alone tells which options count. */
static uint32_t hash_recipe(const struct batch *batch, const char *output, bool in_place)
{
    const struct options *options = batch->options;
    const struct media_format *format =
        options->output.format ? options->output.format : media_format_by_path(output);
    unsigned scopes = scopes_of(options, format, true, !format || format->video);
    /* These options concern the original, which is gone. Carving its result again cannot help. */
    if (in_place)
        scopes &= ~(1U << VERDICTS | 1U << NAMED_FILES | 1U << METADATA);
    return batch->side_inputs_stamp + scope_hash(options, scopes);
}

static enum record_status record_read(struct record *record, const char *path)
{
    char text[RECORD_LENGTH + 1] = "", *next = text;
    const ptrdiff_t length = sc_get_attribute(path, ATTRIBUTE, text, RECORD_LENGTH);
    if (length != RECORD_LENGTH)
        return length < 0 && errno == ENOTSUP ? RECORD_UNSUPPORTED : RECORD_MISSING;
    record->recipe = (uint32_t)strtoul(next, &next, 16);
    record->input = (uint32_t)strtoul(next, &next, 16);
    record->output = (uint32_t)strtoul(next, &next, 16);
    record->input_place = (uint32_t)strtoul(next, &next, 16);
    return RECORD_FOUND;
}

/* Accepts an input that has since been moved or edited, but not both. */
bool record_vouches_for(const char *path, const struct job *job)
{
    struct record record;
    return record_read(&record, path) == RECORD_FOUND &&
           record.output == stamp(file_facts_of(path)) && record.input != record.output &&
           (record.input == stamp(job->file) || record.input_place == hash_place(job->input));
}

void record_write(int fd, const struct media_output *output, const struct job *job,
                  const struct batch *batch)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return;
    const struct file_facts file = {.size = status.st_size, .modified = sc_modified_time(&status)};
    /* A result in place is recorded as its own input. */
    const bool is_copy = !output->replaces_input;
    const uint32_t own = is_copy ? stamp(file) : stamp_in_place(file.size);
    char text[RECORD_LENGTH + 1];
    snprintf(text, sizeof text, "%08" PRIx32 " %08" PRIx32 " %08" PRIx32 " %08" PRIx32,
             hash_recipe(batch, output->path, !is_copy), is_copy ? stamp(job->file) : own, own,
             is_copy ? hash_place(job->input) : 0);
    (void)sc_set_attribute(fd, ATTRIBUTE, text, RECORD_LENGTH);
}

static bool is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* `newest` is the time of the newest side input. */
static bool is_fresh(const char *path, const struct job *job, const struct batch *batch,
                     struct timespec newest)
{
    const struct file_facts output = file_facts_of(path);
    if (output.kind != FILE_REGULAR)
        return false;
    struct record record;
    const bool has_record = record_read(&record, path) == RECORD_FOUND;
    const bool is_input = file_is_same(&output, &job->file);
    const uint32_t input = is_input ? stamp_in_place(job->file.size) : stamp(job->file);
    if (has_record &&
        (record.input != input || record.recipe != hash_recipe(batch, path, is_input)))
        return false;
    /* Times cannot show whether a file that is its own output has been carved. */
    if (is_input)
        return has_record;
    /* An input may have been replaced by a copy with an old mtime, but its ctime shows that. */
    if (!has_record && is_before(output.changed, job->file.changed))
        return false;
    /* With --keep-time an output has its input's mtime, so masks are compared with its ctime. */
    return !is_before(output.modified, job->file.modified) &&
           !is_before(batch->options->keeps_time ? output.changed : output.modified, newest);
}

static bool is_in_place(const struct job *job)
{
    return job->outputs.count && file_would_replace(job->outputs.items[0], job->input);
}

static bool is_finished(const struct job *job, const struct batch *batch, struct timespec newest)
{
    bool fresh = job->file.kind == FILE_REGULAR && job->outputs.count > 0;
    for (int i = 0; i < job->outputs.count; i++)
        fresh = fresh && is_fresh(job->outputs.items[i], job, batch, newest);
    /* After carving in place, views and maps cannot be remade, since the original is gone. */
    if (fresh && is_in_place(job))
        return true;
    const char *const *paths = batch->options->side_outputs;
    for (int i = 0; i < SIDE_OUTPUTS; i++)
        fresh = fresh && (!paths[i] || is_fresh(paths[i], job, batch, newest));
    return fresh;
}

static void refuse_if_unsafe(struct job *job, const struct options *options)
{
    struct record record;
    if (job->doubtful_output && !options->force)
        job_refuse(job, NULL, "its output would replace the input %s (-f allows that)",
                   job->doubtful_output);
    else if (options->force && is_in_place(job) &&
             record_read(&record, job->input) == RECORD_UNSUPPORTED)
        job_refuse(job, NULL,
                   "-u cannot tell on this file system whether it has been carved in place; "
                   "use -f alone");
}

/* One line for all, since a batch that is resumed may have thousands. */
static void warn_of_skipped(const char *first, size_t count, const char *why)
{
    if (count == 1)
        message(SC_LOG_WARNING, first, "passed over: %s", why);
    else if (count)
        message(SC_LOG_WARNING, first, "passed over, like %zu more: %s", count - 1, why);
}

void update_pass_over_finished(struct batch *batch)
{
    const struct options *options = batch->options;
    struct timespec newest = {0};
    bool are_dated = true; /* a side input that is absent or a pipe makes every output stale */
    for (int i = 0; i < options->side_input_count; i++) {
        const struct file_facts file = file_facts_of(options->side_inputs[i]);
        are_dated &= file.kind == FILE_REGULAR;
        newest = is_before(newest, file.modified) ? file.modified : newest;
    }

    size_t in_place = 0, doubtful = 0;
    const char *first_in_place = NULL, *first_doubtful = NULL;
    for (size_t i = 0; i < batch->list.count; i++) {
        struct job *job = &batch->list.jobs[i];
        if (job->state != JOB_TO_DO)
            continue;
        if (!are_dated || !is_finished(job, batch, newest)) {
            refuse_if_unsafe(job, options);
            continue;
        }
        job_pass_over(job, "is up to date");
        batch->up_to_date++;
        if (is_in_place(job) && !in_place++)
            first_in_place = job->input;
        if (job->doubtful_output && !doubtful++)
            first_doubtful = job->doubtful_output;
        /* A killed run with -f may have left temporaries of these outputs. */
        for (int k = 0; !options->dry_run && k < job->outputs.count; k++)
            temporary_remove_abandoned(job->outputs.items[k]);
    }
    /* Scripts parse --stats from standard error. */
    if (!options->stats) {
        warn_of_skipped(first_in_place, in_place, "was already carved in place with these options");
        warn_of_skipped(first_doubtful, doubtful,
                        "has the name of an output, but no record of being one");
    }
}
