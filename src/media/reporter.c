#include "media/reporter.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void report_channel_init(struct report_channel *channel, const char *input_path,
                         const struct media_listener *listener)
{
    *channel = (struct report_channel){.input_path = input_path};
    if (listener)
        channel->listener = *listener;
    pthread_mutex_init(&channel->lock, NULL);
}

void report_channel_destroy(struct report_channel *channel)
{
    pthread_mutex_destroy(&channel->lock);
}

/* A NULL `path` blames the input. */
static int record_failure(struct report_channel *channel, const char *path, const char *cause,
                          bool is_from_library)
{
    pthread_mutex_lock(&channel->lock);
    if (!channel->failed) {
        channel->failed = true;
        channel->library_failed_first = is_from_library;
        channel->error.path = path ? path : channel->input_path;
        snprintf(channel->error.cause, sizeof channel->error.cause, "%s", cause);
    }
    pthread_mutex_unlock(&channel->lock);
    return -1;
}

int fail_input(struct reporter *reporter, const char *format, ...)
{
    char cause[sizeof reporter->channel->error.cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return record_failure(reporter->channel, reporter->side_input_path, cause, false);
}

int fail_output(struct reporter *reporter, const char *format, ...)
{
    char cause[sizeof reporter->channel->error.cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return record_failure(reporter->channel, reporter->output_path, cause, false);
}

int fail_input_errno(struct reporter *reporter, const char *action, int code)
{
    char text[128];
    return fail_input(reporter, "%s: %s", action,
                      strerror_r(code, text, sizeof text) ? "unknown error" : text);
}

int fail_output_errno(struct reporter *reporter, const char *action, int code)
{
    struct reporter blames_output = {reporter->channel, .side_input_path = reporter->output_path};
    return fail_input_errno(&blames_output, action, code);
}

void reporter_log(struct reporter *reporter, enum sc_log_level level, const char *format, ...)
{
    struct report_channel *channel = reporter->channel;
    if (!channel->listener.log || reporter->is_quiet)
        return;
    char message[512] = "";
    if (reporter->side_input_path)
        snprintf(message, sizeof message / 2, "%s: ", reporter->side_input_path);
    const size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, sizeof message - used, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&channel->lock);
    channel->listener.log(channel->listener.opaque, level, message);
    pthread_mutex_unlock(&channel->lock);
}

void reporter_progress(struct reporter *reporter, int64_t frames_done, double fraction)
{
    struct report_channel *channel = reporter->channel;
    if (!channel->listener.progress)
        return;
    pthread_mutex_lock(&channel->lock);
    channel->listener.progress(channel->listener.opaque, frames_done, fraction);
    pthread_mutex_unlock(&channel->lock);
}

static void on_library_fallback(void *reporter, const char *message)
{
    struct report_channel *channel = ((struct reporter *)reporter)->channel;
    if (!channel->listener.fallback)
        return;
    pthread_mutex_lock(&channel->lock);
    channel->listener.fallback(channel->listener.opaque, message);
    pthread_mutex_unlock(&channel->lock);
}

/* The library's message is dropped, since the command words each verdict itself. */
static void ignore_misfit(void *reporter, const char *message)
{
    (void)reporter, (void)message;
}

static void on_library_log(void *reporter, enum sc_log_level level, const char *message)
{
    if (level == SC_LOG_ERROR)
        record_failure(((struct reporter *)reporter)->channel, NULL, message, true);
    else
        reporter_log(reporter, level, "%s", message);
}

int fail_library(struct reporter *reporter, int status)
{
    struct report_channel *channel = reporter->channel;
    pthread_mutex_lock(&channel->lock);
    /* The command has checked every other argument, so an invalid one can only be the map. */
    if (status == SC_EINVAL && channel->map_path && channel->library_failed_first)
        channel->error.path = channel->map_path;
    pthread_mutex_unlock(&channel->lock);
    return fail_input(reporter, "%s", sc_strerror(status));
}

sc_params reporter_adopt_params(struct reporter *reporter, const sc_params *params, int64_t frames)
{
    sc_params adopted = *params;
    adopted.frames = frames;
    adopted.opaque = reporter;
    adopted.log = on_library_log;
    adopted.fallback = on_library_fallback;
    adopted.misfit = ignore_misfit;
    adopted.progress = NULL;
    return adopted;
}
