#include "media/io/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "media/io/further_pictures.h"
#include "media/io/io.h"

int source_scratch_file(struct reporter *reporter)
{
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seamcarve-XXXXXX", folder && *folder ? folder : "/tmp");
    /* Signals are blocked, since one between creating and unlinking would leave the file behind. */
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    const int fd = mkstemp(path), cause = errno;
    if (fd >= 0)
        unlink(path);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return fd < 0 ? fail_input_errno(reporter, "cannot make a scratch file in TMPDIR", cause) : fd;
}

static int copy_all(struct source *source, int to)
{
    uint8_t buffer[1 << 16];
    for (ptrdiff_t count; (count = source_read(source, buffer, sizeof buffer));) {
        if (count < 0)
            return fail_input_errno(source->reporter, "cannot read", errno);
        if (io_write_all(to, buffer, (size_t)count))
            return fail_input_errno(source->reporter, "cannot hold it in TMPDIR", errno);
        source->size += count;
    }
    return 0;
}

int source_rewind(struct source *source)
{
    if (source->is_pipe) {
        const int scratch = source_scratch_file(source->reporter);
        if (scratch < 0)
            return -1;
        const int status = copy_all(source, scratch);
        close(source->fd);
        source->fd = scratch;
        source->is_pipe = false;
        if (status)
            return -1;
    }
    return lseek(source->fd, 0, SEEK_SET) ? fail_input_errno(source->reporter, "cannot read", errno)
                                          : 0;
}

static int read_head(struct source *source)
{
    while (source->head_size < sizeof source->head) {
        const ptrdiff_t count = io_read(source->fd, source->head + source->head_size,
                                        sizeof source->head - source->head_size);
        if (count < 0)
            return fail_input_errno(source->reporter, "cannot read", errno);
        if (!count)
            break;
        source->head_size += (size_t)count;
    }
    return source->head_size ? 0 : fail_input(source->reporter, "is empty");
}

int source_open(struct source *source, const char *path, const struct media_reading *rules,
                struct reporter *reporter)
{
    const bool is_standard = media_is_standard_stream(path);
    *source = (struct source){
        .reporter = reporter,
        .rules = *rules,
        .fd = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY),
    };
    if (!rules->max_pixels)
        source->rules.max_pixels = MEDIA_DEFAULT_MAX_PIXELS;
    struct stat status;
    if (source->fd < 0 || fstat(source->fd, &status))
        return fail_input_errno(reporter, "cannot open", errno);
    if (S_ISDIR(status.st_mode))
        return fail_input(reporter, "is a folder");
    if (isatty(source->fd))
        return fail_input(reporter, "is a terminal");
    if (S_ISBLK(status.st_mode) || (S_ISCHR(status.st_mode) && !is_standard))
        return fail_input(reporter, "is not a file or a pipe");
    /* Standard input that was partly read already is treated as a pipe, from that position on. */
    source->is_pipe = !S_ISREG(status.st_mode) || lseek(source->fd, 0, SEEK_CUR) != 0;
    source->size = source->is_pipe ? 0 : status.st_size;
    if (read_head(source))
        return -1;
    source->kind = sniff_kind(source->head, source->head_size);
    const bool stays_a_pipe = source->is_pipe && source->kind == FORMAT_NULL &&
                              !sniff_needs_seeking(source->head, source->head_size);
    if (!stays_a_pipe && source_rewind(source))
        return -1;
    source->trailer = trailer_of(source->kind, source_span(source));
    /* Only an animation warns here; a photo reports further pictures with its other losses. */
    if (source->trailer & LEFT_OUT_PICTURES &&
        sniff_is_animation(source->kind, source_span(source)))
        reporter_log(reporter, SC_LOG_WARNING,
                     "further pictures follow the first, and are left out "
                     "(pipe frames as y4m or NUT)");
    return 0;
}

void source_close(struct source *source)
{
    if (source->fd >= 0)
        close(source->fd);
}

ptrdiff_t source_read(struct source *source, void *bytes, size_t size)
{
    const size_t waiting = source->is_pipe ? source->head_size - source->head_given : 0;
    if (!waiting)
        return io_read(source->fd, bytes, size);
    size = size < waiting ? size : waiting;
    memcpy(bytes, source->head + source->head_given, size);
    source->head_given += size;
    return (ptrdiff_t)size;
}

int source_read_at(const struct source *source, void *bytes, size_t size, int64_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread(source->fd, (uint8_t *)bytes + done, size - done, offset + (int64_t)done);
        if (count <= 0)
            return fail_input_errno(source->reporter, "cannot read", count ? errno : EIO);
        done += (size_t)count;
    }
    return 0;
}

int source_read_blob(const struct source *source, struct blob *blob, size_t size, int64_t offset)
{
    *blob = (struct blob){malloc(size), size};
    return blob->bytes ? source_read_at(source, blob->bytes, size, offset)
                       : fail_no_memory(source->reporter);
}

uint8_t *source_read_all(const struct source *source)
{
    struct blob all;
    if (source_read_blob(source, &all, (size_t)source->size, 0))
        blob_clear(&all);
    return all.bytes;
}

int source_check_size(const struct source *source, int64_t width, int64_t height)
{
    if (width < 1 || height < 1)
        return fail_input(source->reporter, "is damaged: its size is %" PRId64 "x%" PRId64, width,
                          height);
    if (width > SC_MAX_SIDE || height > SC_MAX_SIDE)
        return fail_input(source->reporter,
                          "%" PRId64 "x%" PRId64 " is too large (at most %d a side)", width, height,
                          SC_MAX_SIDE);
    if (width * height > source->rules.max_pixels)
        return fail_input(source->reporter,
                          "%" PRId64 "x%" PRId64 " is more than %" PRId64
                          " pixels (--max-pixels raises the limit)",
                          width, height, source->rules.max_pixels);
    return 0;
}

ptrdiff_t input_cursor_read(struct input_cursor *cursor, void *bytes, size_t size)
{
    const struct source *source = cursor->source;
    const struct span rest = span_part(source_span(source), (uint64_t)cursor->position, size);
    const size_t count = (size_t)span_size(rest);
    if (source_read_at(source, bytes, count, rest.start))
        return -1;
    cursor->position += (int64_t)count;
    cursor->overran |= count < size;
    if (!cursor->pads)
        return (ptrdiff_t)count;
    memset((uint8_t *)bytes + count, 0, size - count);
    return (ptrdiff_t)size;
}
