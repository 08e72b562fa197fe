#include "cli/report/message.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

struct character {
    uint32_t code;
    int bytes;
    bool valid;
};

static struct character decode_utf8(const char *text)
{
    static const uint32_t shortest_form_starts_at[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *in = (const unsigned char *)text;
    const struct character single = {.code = in[0], .bytes = 1, .valid = in[0] < 0x80};
    if (in[0] < 0xc0 || in[0] > 0xf4)
        return single;

    const int bytes = 2 + (in[0] >= 0xe0) + (in[0] >= 0xf0);
    uint32_t code = in[0] & (0x7fU >> bytes);
    for (int i = 1; i < bytes; i++) {
        if ((in[i] & 0xc0) != 0x80)
            return single;
        code = code << 6 | (in[i] & 0x3f);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < shortest_form_starts_at[bytes] || code > 0x10ffff || surrogate)
        return single;
    return (struct character){.code = code, .bytes = bytes, .valid = true};
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

static void escape(FILE *to, const char *text, const char *as_entities)
{
    while (*text) {
        const struct character c = decode_utf8(text);
        for (int i = 0; i < c.bytes; i++, text++) {
            if (strchr(as_entities, *text))
                fprintf(to, "&#%d;", *text);
            else if (c.valid && !is_control(c.code))
                fputc(*text, to);
            else
                fprintf(to, "\\x%02x", (unsigned char)*text);
        }
    }
}

void escape_for_terminal(FILE *to, const char *text)
{
    escape(to, text, "");
}

void escape_for_html(FILE *to, const char *text)
{
    escape(to, text, "&<>\"'");
}

void escape_for_json(FILE *to, const char *text)
{
    fputc('"', to);
    while (*text) {
        const struct character c = decode_utf8(text);
        if (!c.valid)
            fputs("\\ufffd", to);
        else if (is_control(c.code))
            fprintf(to, "\\u%04x", (unsigned)c.code);
        else if (c.code == '"' || c.code == '\\')
            fprintf(to, "\\%c", *text);
        else
            fwrite(text, 1, (size_t)c.bytes, to);
        text += c.bytes;
    }
    fputc('"', to);
}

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

bool flush_standard_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    message(SC_LOG_ERROR, "standard output", "%s", strerror(errno));
    return false;
}
