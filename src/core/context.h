/* What all the parts of one stream share: its settings, its threads and its way to the caller. */
#ifndef SC_CORE_CONTEXT_H
#define SC_CORE_CONTEXT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "core/common.h"
#include "seamcarve.h"

struct sc_context {
    sc_params params;     /* complete, with every default and SC_ZERO resolved */
    struct sc_pool *pool; /* made once the backend is known */
    struct sc_store *store;
    pthread_mutex_t callback_lock;
    atomic_bool cancelled;
    char fault[200]; /* the first thing that went wrong with a device; under callback_lock */
};

/* Checks the caller's parameters against the frames' shape and resolves their defaults.
 * sc_context_destroy() is due whatever this returns. */
int sc_context_init(struct sc_context *context, const sc_picture *shape, const sc_params *params);
void sc_context_destroy(struct sc_context *context);

/* Inline, so that the CUDA module needs no symbol of the library. */
static inline void sc_note_fault(struct sc_context *context, const char *what, const char *why)
{
    pthread_mutex_lock(&context->callback_lock);
    if (!context->fault[0])
        snprintf(context->fault, sizeof context->fault, "%s%s%s", what, why ? ": " : "",
                 why ? why : "");
    pthread_mutex_unlock(&context->callback_lock);
}

void sc_log(struct sc_context *context, enum sc_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Logs a failure and returns its status. */
int sc_fail(struct sc_context *context, int status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline int sc_no_memory(struct sc_context *context)
{
    sc_fail(context, SC_ENOMEM, "out of memory");
    return SC_ENOMEM;
}

/* Reports work on a frame. Returns SC_ECANCELLED once it should stop. */
int sc_progress(struct sc_context *context, int permille);

#endif
