#include "media/format.h"

#include <string.h>
#include <strings.h>

#include "media/still.h"

#define EXTENSIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct format formats[FORMAT_COUNT] = {
    {{"jpeg", EXTENSIONS("jpg", "jpeg", "jpe", "jfif"), false}, FORMAT_JPEG, &still_jpeg_writer},
    {{"png", EXTENSIONS("png"), false}, FORMAT_PNG, &still_png_writer},
    {{"mp4", EXTENSIONS("mp4", "m4v"), true}, FORMAT_MP4, NULL},
    {{"mkv", EXTENSIONS("mkv"), true}, FORMAT_MKV, NULL},
    {{"mov", EXTENSIONS("mov"), true}, FORMAT_MOV, NULL},
    {{"webm", EXTENSIONS("webm"), true}, FORMAT_WEBM, NULL},
    {{"y4m", EXTENSIONS("y4m"), true}, FORMAT_Y4M, NULL},
    {{"null", EXTENSIONS("null"), false}, FORMAT_NULL, NULL},
};

const struct media_format *format_by_id(enum format_id id)
{
    return &formats[id].public;
}

const struct media_format *media_format_at(int index)
{
    return index >= 0 && index < FORMAT_COUNT ? &formats[index].public : NULL;
}

bool media_format_is_null(const struct media_format *format)
{
    return format == format_by_id(FORMAT_NULL);
}

static const struct media_format *format_by_extension(const char *extension)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        for (const char *const *known = formats[i].public.extensions; *known; known++)
            if (!strcasecmp(*known, extension))
                return &formats[i].public;
    return NULL;
}

const struct media_format *media_format_by_name(const char *name)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (!strcasecmp(formats[i].public.name, name))
            return &formats[i].public;
    return format_by_extension(name);
}

const struct media_format *media_format_by_path(const char *path)
{
    const char *dot = strrchr(path, '.');
    const struct media_format *format = dot ? format_by_extension(dot + 1) : NULL;
    /* Writing nothing has to be asked for by name. */
    return media_format_is_null(format) ? NULL : format;
}
