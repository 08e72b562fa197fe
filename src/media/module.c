#include "media/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "media/platform.h"

/* SVT-AV1 prints a banner unless the environment says otherwise, and the environment can only be
 * changed safely before there are threads, long before the module is loaded. */
__attribute__((constructor)) static void silence_svt_av1(void)
{
    setenv("SVT_LOG", "0", 0);
}

static int find_module(struct reporter *reporter, const char *name, char path[PATH_MAX])
{
    char folder[PATH_MAX];
    if (platform_executable_path(folder, sizeof folder))
        return fail_input_errno(reporter, "cannot locate the program's modules", errno);
    *strrchr(folder, '/') = '\0';

    if (snprintf(path, PATH_MAX, "%s/modules/%s.so", folder, name) >= PATH_MAX)
        return fail_input_errno(reporter, "cannot locate the program's modules", ENAMETOOLONG);
    return 0;
}

/* Every module's table starts with its version. */
static const void *load_table(struct reporter *reporter, const char *name, const char *symbol)
{
    char path[PATH_MAX];
    if (find_module(reporter, name, path))
        return NULL;
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const char *const *version = library ? dlsym(library, symbol) : NULL;
    if (!version) {
        fail_input(reporter, "cannot load the %s module: %s", name, dlerror());
        return NULL;
    }
    if (strcmp(*version, SC_VERSION) != 0) {
        fail_input(reporter, "%s is from version %s, not %s", path, *version, SC_VERSION);
        return NULL;
    }
    return version;
}

const struct video_module *module_load_video(struct reporter *reporter)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const struct video_module *loaded;

    pthread_mutex_lock(&lock);
    if (!loaded)
        loaded = load_table(reporter, "video", "seamcarve_video_module");
    const struct video_module *module = loaded;
    pthread_mutex_unlock(&lock);
    return module;
}
