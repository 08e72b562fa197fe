#include "media/module.h"

#include <stdlib.h>
#include <string.h>

#include "media/still.h"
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
} modules[] = {{"video", "FFmpeg"}, {"webp", "libwebp"}, {"heif", "libheif"}, {"tiff", "libtiff"}};

const char *media_module_at(int index)
{
    return (size_t)index < sizeof modules / sizeof *modules ? modules[index].name : NULL;
}

static const char *library_of(const char *name)
{
    for (int i = 0; media_module_at(i); i++)
        if (strcmp(modules[i].name, name) == 0)
            return modules[i].library;
    return name;
}

const void *module_load_table(struct reporter *reporter, const char *name, const char *symbol)
{
    struct sc_module_fault fault;
    const void *table = sc_load_module(name, symbol, false, &fault);
    if (table)
        return table;
    if (fault.kind == SC_MODULE_MISSING)
        fail_input(reporter, "needs %s, which this build lacks (no modules/%s.so)",
                   library_of(name), name);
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
