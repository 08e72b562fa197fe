#include "media/format.h"

#include <string.h>
#include <strings.h>

#define EXTENSIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define PHOTO true, false
#define VIDEO false, true
#define BOTH true, true

static const struct format formats[FORMAT_COUNT] = {
    {{"jpeg", EXTENSIONS("jpg", "jpeg", "jpe", "jfif"), PHOTO}, FORMAT_JPEG, NULL},
    {{"png", EXTENSIONS("png", "apng"), BOTH}, FORMAT_PNG, NULL},
    {{"webp", EXTENSIONS("webp"), BOTH}, FORMAT_WEBP, "webp"},
    {{"avif", EXTENSIONS("avif"), PHOTO}, FORMAT_AVIF, "heif"},
    {{"heic", EXTENSIONS("heic", "heif", "hif"), PHOTO}, FORMAT_HEIC, "heif"},
    {{"jxl", EXTENSIONS("jxl"), PHOTO}, FORMAT_JXL, "jxl"},
    {{"gif", EXTENSIONS("gif"), BOTH}, FORMAT_GIF, "video"},
    {{"tiff", EXTENSIONS("tif", "tiff"), PHOTO}, FORMAT_TIFF, "tiff"},
    {{"bmp", EXTENSIONS("bmp"), PHOTO}, FORMAT_BMP, "video"},
    {{"pnm", EXTENSIONS("pnm", "ppm", "pgm", "pbm", "pam"), PHOTO}, FORMAT_PNM, "video"},
    {{"mp4", EXTENSIONS("mp4", "m4v"), VIDEO}, FORMAT_MP4, NULL},
    {{"mkv", EXTENSIONS("mkv"), VIDEO}, FORMAT_MKV, NULL},
    {{"mov", EXTENSIONS("mov"), VIDEO}, FORMAT_MOV, NULL},
    {{"webm", EXTENSIONS("webm"), VIDEO}, FORMAT_WEBM, NULL},
    {{"y4m", EXTENSIONS("y4m"), VIDEO}, FORMAT_Y4M, NULL},
    {{"nut", EXTENSIONS("nut"), VIDEO}, FORMAT_NUT, NULL},
    {{"null", EXTENSIONS("null"), BOTH}, FORMAT_NULL, NULL},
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
    /* The null format is chosen only by --format, never by an extension. */
    return media_format_is_null(format) ? NULL : format;
}
