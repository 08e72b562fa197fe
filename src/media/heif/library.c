#include "media/heif/library.h"

#include <pthread.h>

/* A codec that fails to load is reported when it is needed. */
static void load_codecs(void)
{
    heif_init(NULL);
}

struct heif_context *library_new_context(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_codecs);
    return heif_context_alloc();
}
