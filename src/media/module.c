#include "media/module.h"

#include <stdlib.h>
#include <string.h>

#include "platform/platform.h"

/* SVT-AV1 prints a banner unless the environment says otherwise, and the environment can only be
 * changed safely before there are threads, long before the module is loaded. */
__attribute__((constructor)) static void silence_svt_av1(void)
{
    setenv("SVT_LOG", "0", 0);
}

/* The modules, and the library that each cannot be built without. */
static const struct {
    const char *name, *library;
} modules[] = {{"video", "FFmpeg"},
               {"webp", "libwebp"},
               {"heif", "libheif"},
               {"tiff", "libtiff"},
               {"jxl", "libjxl"}};

const char *media_module_at(int index)
{
    return (size_t)index < sizeof modules / sizeof *modules ? modules[index].name : NULL;
}

const void *module_load_table(struct reporter *reporter, const char *name, const char *symbol)
{
    struct sc_module_fault fault;
    const void *table = sc_load_module(name, symbol, false, &fault);
    if (table)
        return table;
    const char *library = name;
    for (int i = 0; media_module_at(i); i++)
        if (!strcmp(modules[i].name, name))
            library = modules[i].library;
    if (fault.kind == SC_MODULE_MISSING)
        fail_input(reporter, "needs %s, which this build lacks (no modules/%s.so)", library, name);
    else if (fault.kind == SC_MODULE_UNLOADABLE)
        fail_input(reporter, "cannot load the %s module: %s", name, fault.detail);
    else
        fail_input(reporter, "%s is from version %s, not %s", fault.path, fault.detail, SC_VERSION);
    return NULL;
}

const struct video_module *module_load_video(struct reporter *reporter)
{
    return module_load_table(reporter, "video", "seamcarve_video_module");
}

const struct still_module *module_load_still(struct reporter *reporter, const char *name)
{
    return module_load_table(reporter, name, "seamcarve_still_module");
}
