#include "cli/message.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>

#include "cli/escape.h"

#define ERASE_LINE "\r\033[K"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool status_shown;
static enum sc_log_level least_urgent_shown = SC_LOG_WARNING;

void message_init(void)
{
    /* One write for each line keeps it whole in a log that several processes share. */
    static char buffer[BUFSIZ];
    setvbuf(stderr, buffer, _IOLBF, sizeof buffer);
}

void message_set_level(enum sc_log_level level)
{
    least_urgent_shown = level;
}

FILE *message_begin_line(void)
{
    pthread_mutex_lock(&lock);
    if (status_shown)
        fputs(ERASE_LINE, stderr);
    status_shown = false;
    return stderr;
}

void message_end_line(void)
{
    fputc('\n', stderr);
    pthread_mutex_unlock(&lock);
}

void message_show_status(const char *text)
{
    FILE *to = message_begin_line();
    fputs(text, to);
    fflush(to);
    status_shown = *text != '\0';
    pthread_mutex_unlock(&lock);
}

void message(enum sc_log_level level, const char *file, const char *format, ...)
{
    if (level > least_urgent_shown)
        return;

    char text[BUFSIZ];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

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
