/* All writing to standard error, so that threads' lines and the progress bar never mix. */
#ifndef CLI_REPORT_MESSAGE_H
#define CLI_REPORT_MESSAGE_H

#include "cli/text.h"
#include "seamcarve.h"

/* Call before anything is printed. */
void message_init(void);

/* Our own stream on standard error. In a child process, only libraries print to `stderr`. */
FILE *message_stream(void);

/* Messages less urgent than `level` are dropped. Call before starting threads. */
void message_set_level(enum sc_log_level level);

/* Prints "seamcarve: FILE: text" as one line, with control codes escaped. `file` may be NULL. */
void message(enum sc_log_level level, const char *file, const char *format, ...) SC_PRINTF(3);

/* Prints an error likewise, and returns false. */
bool message_fail(const char *file, const char *format, ...) SC_PRINTF(2);

/* Locks standard error for one line, until message_end_line(). */
FILE *message_begin_line(void);
void message_end_line(void);

/* Shows a line that the next output replaces. For terminals only; "" erases it. */
void message_show_status(const char *text);

/* Reports a failure, also of any earlier write. */
bool flush_standard_output(void);

#endif
