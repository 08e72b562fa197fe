#include "cli/batch/report_file.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/batch/isolation.h"
#include "cli/batch/run_file.h"
#include "media/io/io.h"
#include "media/io/links.h"
#include "media/io/output_file.h"
#include "media/io/source.h"

/* The total size of the entries with pictures. A page of this size is still quick to open. */
#define PICTURE_BUDGET ((size_t)8 << 20)

enum { SMALLEST_THUMBNAIL = 128, LARGEST_THUMBNAIL = 240, MOST_PREVIEWS = 60 };

/* An entry is sent in two forms, as only the whole run shows which have room for pictures. */
enum form { PLAIN, ILLUSTRATED, FORMS };

/* In a reply it follows the text of its forms. */
struct entry {
    enum page_section section;
    size_t sizes[FORMS]; /* 0 for a form that is not held */
    off_t offset;        /* of the first form in the scratch file */
};

struct report_file {
    struct report_channel channel;
    struct reporter reporter;
    int scratch;
    off_t scratch_size;
    size_t illustrated_bytes[PAGE_SECTIONS];
    FILE *stream; /* the page goes to this or to `file` */
    struct output_file *file;
    bool has_entries;
    struct entry entries[];
};

void report_plan_previews(struct media_output *output, size_t pictures)
{
    const double bytes_for_a_pixel = 0.17; /* of the square that holds a photo, in base64 */
    const double pixels = (double)PICTURE_BUDGET / bytes_for_a_pixel / (double)(pictures + 1);
    const int side = (int)fmax(fmin(sqrt(pixels), LARGEST_THUMBNAIL), SMALLEST_THUMBNAIL);
    output->thumbnail_side = side;
    output->most_previews = (int)fmax(fmin(pixels / side / side, MOST_PREVIEWS), 1);
}

/* Returns false, with a message, if anything has failed. */
static bool is_sound(const struct report_file *report)
{
    const struct media_error *error = &report->channel.error;
    return !report->channel.failed || message_fail(error->path, "%s", error->cause);
}

bool report_file_open(struct batch *batch)
{
    struct report_file *report = calloc(1, sizeof *report + batch->queued * sizeof(struct entry));
    if (!report)
        return message_fail(batch->options->report_path, "out of memory");
    batch->report = report;
    report_channel_init(&report->channel, batch->options->report_path, NULL);
    report->reporter.channel = &report->channel;
    report->scratch = source_scratch_file(&report->reporter);
    return is_sound(report);
}

bool report_file_check(const struct batch *batch)
{
    const char *path = batch->options->report_path, *stats_path = batch->options->stats_path;
    if (stats_path && links_name_same_file(path, stats_path))
        return message_fail(path, "cannot hold both the report and the statistics");
    if (!run_file_check(path, PAGE_START, "the report", batch))
        return false;
    /* Try it now, so that a long run does not fail at its end. Pipes can be opened only once. */
    if (!batch->report || run_file_standard_stream(path) ||
        file_facts_of(path).kind == FILE_SPECIAL)
        return true;
    struct output_file *file;
    if (output_file_create(&file, path, true, &batch->report->reporter) == 0)
        output_file_discard(file);
    return is_sound(batch->report);
}

void report_send_entry(const struct file_stats *stats)
{
    struct entry entry = {.section = page_section_of(stats)};
    char *bytes = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&bytes, &size);
    for (int form = 0; to && form < (stats->error ? ILLUSTRATED : FORMS); form++) {
        const long start = ftell(to);
        page_put_entry(to, stats, form == ILLUSTRATED);
        entry.sizes[form] = (size_t)(ftell(to) - start);
    }
    bool is_whole = to && fwrite(&entry, sizeof entry, 1, to) && !ferror(to);
    is_whole &= to && fclose(to) == 0 && bytes;
    /* An empty reply means that there was no memory. */
    isolation_reply(bytes, is_whole ? size : 0);
    free(bytes);
}

bool report_receive_entry(void *batch, size_t index, const char *bytes, size_t size)
{
    struct report_file *report = ((struct batch *)batch)->report;
    struct entry *entry = &report->entries[index];
    report->has_entries = true;
    if (!size) {
        fail_no_memory(&report->reporter);
        return true;
    }
    memcpy(entry, bytes + size - sizeof *entry, sizeof *entry);
    /* Earlier sections get their pictures first, so the budget may already rule out this one's. */
    size_t needed = entry->sizes[ILLUSTRATED];
    for (int earlier = 0; earlier <= (int)entry->section; earlier++)
        needed += report->illustrated_bytes[earlier];
    if (needed > PICTURE_BUDGET)
        entry->sizes[ILLUSTRATED] = 0;
    report->illustrated_bytes[entry->section] += entry->sizes[ILLUSTRATED];

    const size_t held = entry->sizes[PLAIN] + entry->sizes[ILLUSTRATED];
    entry->offset = report->scratch_size;
    report->scratch_size += (off_t)held;
    if (io_write_all(report->scratch, bytes, held))
        fail_input_errno(&report->reporter, "cannot hold it in TMPDIR", errno);
    return true;
}

/* Drops the pictures that are past the budget, and counts the entries. */
static struct page_totals share_budget(const struct batch *batch)
{
    struct page_totals totals = {.up_to_date = batch->up_to_date};
    size_t left = PICTURE_BUDGET;
    for (enum page_section section = 0; section < PAGE_SECTIONS; section++)
        for (size_t i = 0; i < batch->queued; i++) {
            struct entry *entry = &batch->report->entries[i];
            if (entry->section != section || !entry->sizes[PLAIN])
                continue;
            if (entry->sizes[ILLUSTRATED] > left)
                entry->sizes[ILLUSTRATED] = 0;
            left -= entry->sizes[ILLUSTRATED];
            totals.inputs[section]++;
            totals.without_pictures += section != PAGE_FAILED && !entry->sizes[ILLUSTRATED];
        }
    return totals;
}

static void put_bytes(struct report_file *report, const char *bytes, size_t size)
{
    if (report->channel.failed)
        return;
    if (report->file)
        output_file_write(report->file, bytes, size);
    else if (fwrite(bytes, 1, size, report->stream) != size || fflush(report->stream))
        fail_output_errno(&report->reporter, "cannot write", errno);
}

static void put_text(struct report_file *report, const char *text)
{
    put_bytes(report, text, strlen(text));
}

static void copy_entry(struct report_file *report, const struct entry *entry)
{
    const enum form form = entry->sizes[ILLUSTRATED] ? ILLUSTRATED : PLAIN;
    const off_t start = entry->offset + (off_t)(form == ILLUSTRATED ? entry->sizes[PLAIN] : 0);
    char bytes[1 << 14];
    for (size_t done = 0, size; done < entry->sizes[form]; done += size) {
        size = entry->sizes[form] - done < sizeof bytes ? entry->sizes[form] - done : sizeof bytes;
        if (pread(report->scratch, bytes, size, start + (off_t)done) != (ssize_t)size)
            fail_input(&report->reporter, "cannot read it back from TMPDIR");
        put_bytes(report, bytes, size);
    }
}

bool report_file_write(const struct batch *batch, bool is_finished)
{
    struct report_file *report = batch->report;
    const char *path = batch->options->report_path;
    if (!is_finished && !report->has_entries)
        return true;
    report->stream = run_file_standard_stream(path);
    if (!report->stream && output_file_create(&report->file, path, true, &report->reporter) != 0)
        return is_sound(report);

    const struct page_totals totals = share_budget(batch);
    put_text(report, page_head);
    put_text(report, page_summary(&totals).chars);
    for (enum page_section section = 0; section < PAGE_SECTIONS; section++)
        for (size_t i = 0, shown = 0; i < batch->queued; i++)
            if (report->entries[i].section == section && report->entries[i].sizes[PLAIN]) {
                put_text(report, page_break(section, shown++));
                copy_entry(report, &report->entries[i]);
            }
    put_text(report, PAGE_END);
    if (report->file && !report->channel.failed)
        output_file_commit(report->file, &(struct media_output){.path = path});
    else
        output_file_discard(report->file);
    return is_sound(report);
}

void report_file_close(struct report_file *report)
{
    if (!report)
        return;
    if (report->scratch >= 0)
        close(report->scratch);
    report_channel_destroy(&report->channel);
    free(report);
}
