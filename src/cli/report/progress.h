/* One progress bar for the whole run. It is drawn by whoever reports, so it needs no thread. */
#ifndef CLI_REPORT_PROGRESS_H
#define CLI_REPORT_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What one file has added to the bar. It starts zeroed. */
struct progress_share {
    double fraction;
    int64_t frames;
};

/* Nothing is drawn unless this is called and standard error is a terminal that can show a bar. */
void progress_start(size_t files);

/* Resumes the bar in a process that takes over from one that crashed. */
void progress_resume(size_t files_done);

/* `fraction` is negative when the file's length is unknown. */
void progress_update(struct progress_share *share, int64_t frames, double fraction, bool is_last);

void progress_erase(void);

#endif
