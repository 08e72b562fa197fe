/* --stats. Scripts depend on its keys: add to them, and to the man page, but never rename one. */
#ifndef CLI_REPORT_STATS_H
#define CLI_REPORT_STATS_H

#include "cli/args/options.h"
#include "cli/text.h"

#define STATS_LINE_START "{\"version\":"

struct file_stats {
    const char *input, *output;
    struct string_list warnings;
    const char *blamed;          /* for the error, if that is not the input */
    const char *error, *skipped; /* with either, the fields below are ignored */
    const struct options *options;
    const struct media_task *task;
    struct media_info source;
    struct media_report report;
    int64_t total_ns;
};

static inline bool stats_has_motion(const struct file_stats *stats)
{
    return stats->source.video || stats->task->ramp;
}

static inline struct size size_as_written(const sc_size *size)
{
    return (struct size){size->scaled_width ? size->scaled_width : size->width,
                         size->scaled_height ? size->scaled_height : size->height};
}

/* Prints a line on standard error; stats_write() writes it to a file, from any thread. */
void stats_print(const struct file_stats *stats);
void stats_write(FILE *to, const struct file_stats *stats);

#endif
