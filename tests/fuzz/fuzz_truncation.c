/* The walks over boxes, chunks and elements that tell whether a video is cut short. */
#define _GNU_SOURCE /* memfd_create */

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "media/io/io.h"
#include "media/modules/ffmpeg/input/truncation.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

/* A pipe shows only its head, so it may miss a cut, but must not invent one. */
static void check_structure(const struct source *file, const struct source *pipe, const char *name)
{
    const AVInputFormat *format = av_find_input_format(name);
    require(format);
    const bool is_cut = truncation_in_structure(file, format);
    const struct last_packet sound = {.end = file->size};
    require(!truncation_in_structure(pipe, format));
    require(!truncation_at_end(file, format, sound, file->size));
    require(is_cut || !truncation_at_end(pipe, format, sound, file->size));
}

/* The first bytes are taken as the place and size of a last frame. */
static void check_index(const struct source *file)
{
    int64_t position;
    uint16_t size;
    memcpy(&position, file->head, sizeof position);
    memcpy(&size, file->head + sizeof position, sizeof size);
    AVFormatContext *container = avformat_alloc_context();
    AVStream *stream = container ? avformat_new_stream(container, NULL) : NULL;
    require(stream && av_add_index_entry(stream, position, 0, size, 0, AVINDEX_KEYFRAME) >= 0);
    stream->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    container->iformat = av_find_input_format("mov");
    require(truncation_in_index(file, container) ==
            (position > file->size || position + size > file->size));
    container->iformat = NULL;
    avformat_free_context(container);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct source file = {
        .fd = memfd_create("input", 0),
        .size = (int64_t)size,
        .head_size = FFMIN(size, SNIFF_HEAD_BYTES),
    };
    require(file.fd >= 0 && !io_write_all(file.fd, bytes, size));
    memcpy(file.head, bytes, file.head_size);
    struct source pipe = file;
    pipe.is_pipe = true;
    pipe.fd = -1;
    pipe.size = 0;

    check_structure(&file, &pipe, "mov");
    check_structure(&file, &pipe, "avi");
    check_structure(&file, &pipe, "matroska");
    check_index(&file);
    close(file.fd);
    return 0;
}
