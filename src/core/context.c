#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/picture_pool.h"
#include "core/util/thread_pool.h"

__attribute__((format(printf, 3, 0))) static void
log_list(struct sc_context *context, enum sc_log_level level, const char *format, va_list arguments)
{
    if (!context->params.log)
        return;
    char message[300];
    pthread_mutex_lock(&context->callback_lock);
    vsnprintf(message, sizeof message, format, arguments);
    context->params.log(context->params.opaque, level, message);
    pthread_mutex_unlock(&context->callback_lock);
}

void sc_log(struct sc_context *context, enum sc_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_list(context, level, format, arguments);
    va_end(arguments);
}

int sc_fail(struct sc_context *context, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_list(context, SC_LOG_ERROR, format, arguments);
    va_end(arguments);
    return status;
}

/* Gives a warning to its own callback, or to the log if that is NULL. `detail` is read under the
 * lock. */
static void send_warning(struct sc_context *context, void (*callback)(void *, const char *),
                         const char *text, const char *detail)
{
    const sc_params *params = &context->params;
    char message[300];
    pthread_mutex_lock(&context->callback_lock);
    snprintf(message, sizeof message, "%s%s", text, detail);
    if (callback)
        callback(params->opaque, message);
    else if (params->log)
        params->log(params->opaque, SC_LOG_WARNING, message);
    pthread_mutex_unlock(&context->callback_lock);
}

void sc_warn_of_no_room(struct sc_context *context)
{
    if (!atomic_exchange(&context->warned_of_no_room, true))
        sc_log(context, SC_LOG_WARNING,
               "there is no room to spare the protected region, so it is squeezed");
}

void sc_warn_of_misfit(struct sc_context *context, const char *message)
{
    if (!atomic_exchange(&context->warned_of_subject, true))
        send_warning(context, context->params.misfit, message, "");
}

void sc_warn_of_fallback(struct sc_context *context)
{
    send_warning(context, context->params.fallback, "going on without the GPU: ", context->fault);
}

void sc_context_destroy(struct sc_context *context)
{
    sc_thread_pool_destroy(context->pool);
    sc_picture_pool_close(context->pictures);
    pthread_mutex_destroy(&context->callback_lock);
}
