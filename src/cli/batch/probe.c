#include "cli/batch/probe.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/args/template.h"
#include "cli/batch/isolation.h"
#include "cli/batch/task.h"
#include "cli/path.h"
#include "media/io/sniff.h"
#include "media/io/temporary.h"

struct mask {
    const char *path;
    struct media_reading reading;
};

static enum item_state read_mask_header(void *opaque, size_t index, const char *crash)
{
    (void)index;
    const struct mask *mask = opaque;
    struct media_input *input;
    struct media_error error;
    if (crash || media_open(&input, mask->path, &mask->reading, NULL, &error) != 0) {
        message_fail(mask->path, "%s", crash ? crash : error.cause);
        return ITEM_FAILED;
    }
    media_close(input);
    return ITEM_DONE;
}

bool probe_side_inputs(const struct options *options)
{
    for (int i = 0; i < options->side_input_count; i++) {
        const char *path = options->side_inputs[i];
        const enum file_kind kind = file_facts_of(path).kind;
        if (kind == FILE_SPECIAL || kind == FILE_FOLDER)
            return message_fail(path, "must be a regular file, since each input reads it");
        if (access(path, R_OK) != 0)
            return message_fail(path, "cannot open: %s", strerror(errno));
        struct mask mask = {
            path, {.salvage = options->reading.salvage, .max_pixels = options->reading.max_pixels}};
        struct isolated_loop loop = {
            .count = 1, .threads = 1, .opaque = &mask, .work = read_mask_header};
        if (i < options->mask_count && (!isolation_run(&loop) || loop.tally[ITEM_FAILED]))
            return false;
    }
    return true;
}

static bool may_be_anything(const struct job *job)
{
    return job->is_found && !sniff_has_media_name(path_name(job->input));
}

/* The process that reads a header sends one of these for each output, or else one with a cause. */
struct finding {
    enum job_state state;
    const char *blamed; /* the job's path or an option's, which fork() left at the same address */
    char text[PATH_MAX];
};

static void send_finding(enum job_state state, const char *blamed, const char *text)
{
    struct finding finding = {.state = state, .blamed = blamed};
    snprintf(finding.text, sizeof finding.text, "%s", text);
    isolation_reply((const char *)&finding, offsetof(struct finding, text) + strlen(text) + 1);
}

static bool receive_finding(void *opaque, size_t index, const char *bytes, size_t size)
{
    struct job *job = ((const struct batch *)opaque)->queue[index];
    struct finding finding;
    memcpy(&finding, bytes, size);
    if (finding.state == JOB_PASSED_OVER)
        job_pass_over(job, finding.text);
    else if (finding.state == JOB_REFUSED)
        job_refuse(job, finding.blamed, "%s", finding.text);
    return finding.state != JOB_TO_DO || string_list_add(&job->outputs, finding.text);
}

static enum item_state name_by_header(void *opaque, size_t index, const char *crash)
{
    struct batch *batch = opaque;
    const struct job *job = batch->queue[index];
    struct task task = {batch, .options = batch->options, .job = job};
    if (crash)
        send_finding(JOB_REFUSED, NULL, crash);
    else if (task_prepare(&task, NULL))
        for (int i = 0; i < task.outputs.count; i++)
            send_finding(JOB_TO_DO, NULL, task.outputs.items[i]);
    else if (!task.input && may_be_anything(job) && !sniff_is_still_file(job->input))
        send_finding(JOB_PASSED_OVER, NULL, task.error.cause);
    else
        send_finding(JOB_REFUSED, task.error.path, task.error.cause);
    task_release(&task);
    return ITEM_DONE;
}

/* Takes out of the child's options what is slow to read and changes no name. */
static bool simplify_options(void *opaque, const struct isolated_loop *loop)
{
    (void)loop;
    const struct batch *batch = opaque;
    if (!batch->naming.has_sizes)
        batch->options->reading.crop = MEDIA_CROP_NONE;
    if (!batch->naming.has_sizes || !options_remove_a_region(batch->options))
        batch->options->regions.count = batch->options->mask_count = 0;
    return true;
}

static uint32_t hash_without_extension(const char *relative)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(path_extension(relative) - relative), relative);
    return name_hash(name);
}

/* A shard must name the outputs of its own jobs, and of those that might clash with them. It marks
 * its names in a hash table, which is sparse, since each collision costs a header. Returns the
 * table's size, which is 1 if any two jobs might clash. */
static size_t count_slots(const struct batch *batch)
{
    enum { SLOTS_PER_JOB = 16 };
    bool only_equal_names_clash =
        batch->options->shard.count && template_keeps_names_apart(batch->naming.pattern);
    for (size_t i = 0; i < batch->list.count; i++)
        only_equal_names_clash &= !batch->list.jobs[i].may_be_output;
    return only_equal_names_clash ? batch->list.count * SLOTS_PER_JOB + 1 : 1;
}

bool probe_inputs(struct batch *batch)
{
    const struct naming *naming = &batch->naming;
    struct job *const jobs = batch->list.jobs;
    const size_t slots = count_slots(batch);
    bool *is_ours = calloc(slots, sizeof *is_ours);
    if (!is_ours)
        return message_fail(NULL, "out of memory");
    for (size_t i = 0; slots > 1 && i < batch->list.count; i++)
        if (job_is_in_shard(&jobs[i], batch->options->shard))
            is_ours[hash_without_extension(jobs[i].relative) % slots] = true;

    for (size_t i = 0; i < batch->list.count; i++) {
        struct job *job = &jobs[i];
        if (job->state != JOB_TO_DO || job->file.kind == FILE_ABSENT ||
            (slots > 1 && !is_ours[hash_without_extension(job->relative) % slots]))
            continue;
        /* A pipe can be read only once, so outputs with {w} or {h} are named when it is carved. */
        const char *cause = NULL;
        if (job->file.kind == FILE_REGULAR &&
            (may_be_anything(job) || naming_needs_header(naming, job)))
            batch->queue[batch->queued++] = job;
        else if (!naming->has_sizes)
            cause = naming_add(&job->outputs, naming, job, NULL, (struct size){0});
        if (cause)
            job_refuse(job, NULL, "%s", cause);
    }
    free(is_ours);
    struct isolated_loop loop = {.count = batch->queued,
                                 .threads = batch->budget.workers,
                                 .opaque = batch,
                                 .work = name_by_header,
                                 .begin = simplify_options,
                                 .receive = receive_finding};
    return !loop.count || isolation_run(&loop);
}
