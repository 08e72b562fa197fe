#include "media/icc_memory.h"

#include <lcms2_plugin.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

/* A transform holds about a hundred blocks. Any past this count would merely leak. */
enum { MAX_BLOCKS = 512 };

/* Only a damaged profile asks for more, and Little CMS does expect that to be refused. */
enum { MAX_BLOCK_SIZE = 512 << 20 };

static _Thread_local struct {
    bool active;
    jmp_buf on_no_memory;
    int count;
    void *blocks[MAX_BLOCKS];
} guard;

static void forget(const void *block)
{
    for (int i = guard.count - 1; i >= 0; i--) {
        if (guard.blocks[i] == block) {
            guard.blocks[i] = guard.blocks[--guard.count];
            return;
        }
    }
}

static void *reallocate(cmsContext context, void *block, cmsUInt32Number size)
{
    (void)context;
    if (!size || size > MAX_BLOCK_SIZE)
        return NULL;
    forget(block);
    void *resized = realloc(block, size);
    if (!guard.active)
        return resized;
    if (!resized) {
        free(block);
        for (int i = 0; i < guard.count; i++)
            free(guard.blocks[i]);
        icc_guard_end();
        longjmp(guard.on_no_memory, 1);
    }
    if (guard.count < MAX_BLOCKS)
        guard.blocks[guard.count++] = resized;
    return resized;
}

static void *allocate(cmsContext context, cmsUInt32Number size)
{
    return reallocate(context, NULL, size);
}

static void deallocate(cmsContext context, void *block)
{
    (void)context;
    forget(block);
    free(block);
}

static void install(void)
{
    static cmsPluginMemHandler handler = {
        .base = {cmsPluginMagicNumber, 2000, cmsPluginMemHandlerSig, NULL},
        .MallocPtr = allocate,
        .FreePtr = deallocate,
        .ReallocPtr = reallocate,
    };
    cmsPlugin(&handler);
}

jmp_buf *icc_guard_begin(void)
{
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, install);
    guard.active = true;
    return &guard.on_no_memory;
}

void icc_guard_end(void)
{
    guard.active = false;
    guard.count = 0;
}

void *icc_guarded_malloc(unsigned size)
{
    return allocate(NULL, size);
}
