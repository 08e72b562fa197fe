#include "cli/report/message.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static FILE *stream;
static bool status_shown;
static enum sc_log_level least_urgent_shown = SC_LOG_WARNING;

void message_init(void)
{
    const int copy = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (copy < 0 || !(stream = fdopen(copy, "w")))
        stream = stderr;
    /* One write for each line keeps it whole in a log that several processes share. */
    static char buffer[BUFSIZ];
    setvbuf(stream, buffer, _IOLBF, sizeof buffer);
}

FILE *message_stream(void)
{
    return stream;
}

void message_set_level(enum sc_log_level level)
{
    least_urgent_shown = level;
}

FILE *message_begin_line(void)
{
    pthread_mutex_lock(&lock);
    if (status_shown)
        fputs(ERASE_LINE, stream);
    status_shown = false;
    return stream;
}

void message_end_line(void)
{
    fputc('\n', stream);
    pthread_mutex_unlock(&lock);
}

void message_show_status(const char *text)
{
    pthread_mutex_lock(&lock);
    fprintf(stream, ERASE_LINE "%s", text);
    fflush(stream);
    status_shown = *text != '\0';
    pthread_mutex_unlock(&lock);
}

__attribute__((format(printf, 3, 0))) static void print(enum sc_log_level level, const char *file,
                                                        const char *format, va_list arguments)
{
    char text[BUFSIZ];
    vsnprintf(text, sizeof text, format, arguments);
    FILE *to = message_begin_line();
    fputs("seamcarve: ", to);
    if (file) {
        escape_for_terminal(to, file);
        fputs(": ", to);
    }
    if (level == SC_LOG_WARNING)
        fputs("warning: ", to);
    escape_for_terminal(to, text);
    message_end_line();
}

void message(enum sc_log_level level, const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (level <= least_urgent_shown)
        print(level, file, format, arguments);
    va_end(arguments);
}

bool message_fail(const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(SC_LOG_ERROR, file, format, arguments);
    va_end(arguments);
    return false;
}

bool flush_standard_output(void)
{
    return (!fflush(stdout) && !ferror(stdout)) ||
           message_fail("standard output", "%s", strerror(errno));
}
