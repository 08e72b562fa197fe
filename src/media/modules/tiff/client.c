#include "media/modules/tiff/client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for the tables and tiles of any picture, however small. */
#define MIN_ALLOCATION_LIMIT ((int64_t)256 << 20)

__attribute__((format(printf, 4, 0))) static int
keep_error(TIFF *tiff, void *opaque, const char *module, const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    struct tiff_file *file = opaque;
    if (!file->error[0]) {
        vsnprintf(file->error, sizeof file->error, format, arguments);
        file->error[strcspn(file->error, "\n")] = '\0';
    }
    return 1;
}

/* libtiff warns only of private tags and of quirks that it has already worked around. */
static int ignore_warning(TIFF *tiff, void *opaque, const char *module, const char *format,
                          va_list arguments)
{
    (void)tiff, (void)opaque, (void)module, (void)format, (void)arguments;
    return 1;
}

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    struct tiff_file *file = handle;
    return file->cursor.source ? input_cursor_read(&file->cursor, bytes, (size_t)size) : -1;
}

static tmsize_t write_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    struct tiff_file *file = handle;
    struct blob *output = &file->output;
    const size_t start = (size_t)file->cursor.position, end = start + (size_t)size;
    if (end > file->capacity) {
        uint8_t *grown = realloc(output->bytes, end + end / 2);
        if (!grown) {
            file->exhausted = true;
            return -1;
        }
        output->bytes = grown;
        file->capacity = end + end / 2;
    }
    if (start > output->size)
        memset(output->bytes + output->size, 0, start - output->size);
    memcpy(output->bytes + start, bytes, (size_t)size);
    file->cursor.position += size;
    if (end > output->size)
        output->size = end;
    return size;
}

static toff_t size_of(thandle_t handle)
{
    const struct tiff_file *file = handle;
    return file->cursor.source ? (toff_t)file->cursor.source->size : file->output.size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    struct tiff_file *file = handle;
    if (whence != SEEK_SET)
        offset += whence == SEEK_CUR ? (toff_t)file->cursor.position : size_of(file);
    file->cursor.position = (int64_t)offset;
    return offset;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

TIFF *tiff_open(struct tiff_file *file, const struct source *source, const char *mode)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        snprintf(file->error, sizeof file->error, "out of memory");
        return NULL;
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_error, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, ignore_warning, NULL);
    /* Some codecs decode a whole strip at once, which may be the whole picture. */
    if (source && source->rules.max_pixels < INT32_MAX)
        TIFFOpenOptionsSetMaxSingleMemAlloc(
            options, MIN_ALLOCATION_LIMIT + 4 * source->rules.max_pixels + source->size);
    file->cursor.source = source;
    file->tiff = TIFFClientOpenExt("TIFF", mode, file, read_bytes, write_bytes, seek, close_nothing,
                                   size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return file->tiff;
}

void tiff_close(struct tiff_file *file)
{
    if (file->tiff)
        TIFFClose(file->tiff);
}

bool tiff_append(struct tiff_file *file, const void *bytes, size_t size)
{
    seek(file, 0, SEEK_END);
    return write_bytes(file, (void *)bytes, (tmsize_t)size) >= 0;
}
