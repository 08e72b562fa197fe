/* The file of --report. The process that carves sends an entry for each input. The supervising one,
 * which outlives any crash, holds them in a scratch file and writes the page at the end. */
#ifndef CLI_BATCH_REPORT_FILE_H
#define CLI_BATCH_REPORT_FILE_H

#include "cli/batch/context.h"
#include "cli/report/page.h"

/* Sets the size of thumbnails, and how many shots of a video have them. Both are less in a run with
 * many `pictures`, which counts its sources and results. */
void report_plan_previews(struct media_output *output, size_t pictures);

/* These report a failure. The first makes batch->report, with room for the queued jobs. */
bool report_file_open(struct batch *batch);
bool report_file_check(const struct batch *batch); /* whether the page could be written */

/* Sends an input's entry with isolation_reply(). */
void report_send_entry(const struct file_stats *stats);

/* Takes it, in place of any earlier one of that input. report_file_write() reports a failure. */
bool report_receive_entry(void *batch, size_t index, const char *bytes, size_t size);

/* Writes the page, whole or not at all, and reports a failure. A run that stopped before its first
 * entry leaves the last report as it is. */
bool report_file_write(const struct batch *batch, bool is_finished);

/* Accepts NULL. */
void report_file_close(struct report_file *report);

#endif
