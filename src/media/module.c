#include "media/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "media/platform.h"
#include "media/still.h"

/* SVT-AV1 prints a banner unless the environment says otherwise, and the environment can only be
 * changed safely before there are threads, long before the module is loaded. */
__attribute__((constructor)) static void silence_svt_av1(void)
{
    setenv("SVT_LOG", "0", 0);
}

const void *module_load_table(struct reporter *reporter, const char *name, const char *symbol)
{
    char path[PATH_MAX];
    if (platform_executable_path(path, sizeof path)) {
        fail_input_errno(reporter, "cannot locate the program's modules", errno);
        return NULL;
    }
    char *file = strrchr(path, '/');
    snprintf(file, sizeof path - (size_t)(file - path), "/modules/%s.so", name);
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
    return module_load_table(reporter, "video", "seamcarve_video_module");
}

const struct still_module *module_load_still(struct reporter *reporter, const char *name)
{
    return module_load_table(reporter, name, "seamcarve_still_module");
}

static const struct still_module *module_for(struct reporter *reporter, enum format_id format)
{
    return module_load_still(reporter, format_of(format_by_id(format))->still_module);
}

const struct still_reader *still_reader_for(struct reporter *reporter, enum format_id format)
{
    if (format == FORMAT_JPEG || format == FORMAT_PNG)
        return format == FORMAT_JPEG ? &still_jpeg_reader : &still_png_reader;
    const struct still_module *module = module_for(reporter, format);
    return module ? module->reader(format) : NULL;
}

const struct still_writer *still_writer_for(struct reporter *reporter, enum format_id format)
{
    if (format == FORMAT_JPEG || format == FORMAT_PNG)
        return format == FORMAT_JPEG ? &still_jpeg_writer : &still_png_writer;
    const struct still_module *module = module_for(reporter, format);
    return module ? module->writer(format) : NULL;
}
