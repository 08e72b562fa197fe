#include "media/reporter.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void reporter_init(struct reporter *reporter, const char *input_path,
                   const struct media_listener *listener)
{
    *reporter = (struct reporter){.input_path = input_path};
    if (listener)
        reporter->listener = *listener;
    pthread_mutex_init(&reporter->lock, NULL);
}

void reporter_destroy(struct reporter *reporter)
{
    pthread_mutex_destroy(&reporter->lock);
}

__attribute__((format(printf, 3, 0))) static void
record_failure(struct reporter *reporter, const char *path, const char *format, va_list arguments)
{
    pthread_mutex_lock(&reporter->lock);
    if (!reporter->failed) {
        reporter->failed = true;
        reporter->error.path = path ? path : reporter->input_path;
        vsnprintf(reporter->error.cause, sizeof reporter->error.cause, format, arguments);
    }
    pthread_mutex_unlock(&reporter->lock);
}

int fail_input(struct reporter *reporter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_failure(reporter, reporter->input_path, format, arguments);
    va_end(arguments);
    return -1;
}

int fail_output(struct reporter *reporter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record_failure(reporter, reporter->output_path, format, arguments);
    va_end(arguments);
    return -1;
}

static const char *describe_errno(int code, char *text, size_t size)
{
    return strerror_r(code, text, size) ? "unknown error" : text;
}

int fail_input_errno(struct reporter *reporter, const char *action, int code)
{
    char text[128];
    return fail_input(reporter, "%s: %s", action, describe_errno(code, text, sizeof text));
}

int fail_output_errno(struct reporter *reporter, const char *action, int code)
{
    char text[128];
    return fail_output(reporter, "%s: %s", action, describe_errno(code, text, sizeof text));
}

int fail_no_memory(struct reporter *reporter)
{
    return fail_input(reporter, "out of memory");
}

void reporter_log(struct reporter *reporter, enum sc_log_level level, const char *format, ...)
{
    if (!reporter->listener.log)
        return;
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&reporter->lock);
    reporter->listener.log(reporter->listener.opaque, level, message);
    pthread_mutex_unlock(&reporter->lock);
}

void reporter_progress(struct reporter *reporter, int64_t frames_done, double fraction)
{
    if (!reporter->listener.progress)
        return;
    pthread_mutex_lock(&reporter->lock);
    reporter->listener.progress(reporter->listener.opaque, frames_done, fraction);
    pthread_mutex_unlock(&reporter->lock);
}

static void relay_library_log(void *reporter, enum sc_log_level level, const char *message)
{
    if (level == SC_LOG_ERROR)
        fail_input(reporter, "%s", message);
    else
        reporter_log(reporter, level, "%s", message);
}

sc_params reporter_adopt_params(struct reporter *reporter, const sc_params *params, int64_t frames)
{
    sc_params adopted = *params;
    adopted.frames = frames;
    adopted.opaque = reporter;
    adopted.log = relay_library_log;
    adopted.progress = NULL;
    return adopted;
}
