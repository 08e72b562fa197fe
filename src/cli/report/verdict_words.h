/* Puts what became of an input into words. */
#ifndef CLI_REPORT_VERDICT_WORDS_H
#define CLI_REPORT_VERDICT_WORDS_H

#include "cli/report/stats.h"

/* Prints the lines of -v for an input that was carved. */
void log_result(const struct file_stats *stats);

/* "the face at the left is cut from 0:01.0 to 0:03.5; try --method fit", of result `index`; or "".
 * Only --strict minds a fault of under a second in a longer video. Given a `shot`, it names all the
 * faults in that, however brief, and gives no advice. */
struct text describe_faults(const struct file_stats *stats, int index,
                            const struct media_span *shot);

/* "1:02.5", as --time reads it. */
struct text time_in_words(int64_t microseconds);

/* "@62.52+3.04", as it follows a rectangle. It is exact enough to name the same frames. */
struct text span_in_words(struct media_span span);

#endif
