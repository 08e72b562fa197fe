#include "media/modules/ffmpeg/input/truncation.h"

#include <string.h>
#include <unistd.h>

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>

enum { MAX_HEADER_SIZE = 16, MATROSKA_SEGMENT = 0x18538067, MATROSKA_CLUSTER = 0x1f43b675 };

/* A box, chunk or element. */
struct part {
    int header_size;       /* 0: what follows cannot be measured */
    uint64_t length;       /* without the header */
    bool essential;        /* anything else may be a trailer that only looks like a part */
    bool must_be_followed; /* no whole file ends with it */
};

typedef struct part part_parser(const uint8_t header[MAX_HEADER_SIZE]);

static struct part parse_mp4_box(const uint8_t header[MAX_HEADER_SIZE])
{
    const uint8_t *type = header + 4;
    const int header_size = AV_RB32(header) == 1 ? 16 : 8;
    const uint64_t size = header_size == 16 ? AV_RB64(header + 8) : AV_RB32(header);
    if (size < (unsigned)header_size)
        return (struct part){0};
    const bool fragment = !memcmp(type, "moof", 4);
    return (struct part){
        .header_size = header_size,
        .length = size - (unsigned)header_size,
        .essential = fragment || !memcmp(type, "mdat", 4) || !memcmp(type, "moov", 4),
        .must_be_followed = fragment,
    };
}

static struct part parse_riff_chunk(const uint8_t header[MAX_HEADER_SIZE])
{
    const uint32_t length = AV_RL32(header + 4);
    /* What was written to a pipe has a placeholder. */
    if (memcmp(header, "RIFF", 4) != 0 || !length || length == UINT32_MAX)
        return (struct part){0};
    return (struct part){.header_size = 8, .length = length, .essential = true};
}

/* An EBML number has one more byte than it has leading zero bits. */
static int ebml_width(uint8_t first_byte)
{
    return first_byte ? 8 - av_log2(first_byte) : 9;
}

static struct part parse_ebml_element(const uint8_t header[MAX_HEADER_SIZE])
{
    const int id_width = ebml_width(header[0]);
    const int length_width = ebml_width(header[id_width]);
    if (id_width > 4 || length_width > 8)
        return (struct part){0};
    const uint64_t unknown = (UINT64_C(1) << 7 * length_width) - 1;
    const uint64_t length = AV_RB64(header + id_width) >> (64 - 8 * length_width) & unknown;
    const uint32_t id = AV_RB32(header);
    const int header_size = id_width + length_width;
    if (length != unknown)
        return (struct part){.header_size = header_size,
                             .length = length,
                             .essential = id == MATROSKA_SEGMENT || id == MATROSKA_CLUSTER};
    /* A live recording promises no length, but the clusters inside it may. */
    return (struct part){.header_size = id == MATROSKA_SEGMENT ? header_size : 0};
}

/* Of a pipe, only the head can be read again. */
static bool read_header(const struct source *source, int64_t offset,
                        uint8_t header[MAX_HEADER_SIZE])
{
    memset(header, 0, MAX_HEADER_SIZE);
    if (!source->is_pipe)
        return pread(source->fd, header, MAX_HEADER_SIZE, offset) > 0;
    if (offset > (int64_t)source->head_size - MAX_HEADER_SIZE)
        return false;
    memcpy(header, source->head + offset, MAX_HEADER_SIZE);
    return true;
}

static bool ends_inside_part(const struct source *source, const AVInputFormat *format, int64_t size)
{
    part_parser *parse = av_match_name("mov", format->name)        ? parse_mp4_box
                         : av_match_name("avi", format->name)      ? parse_riff_chunk
                         : av_match_name("matroska", format->name) ? parse_ebml_element
                                                                   : NULL;
    struct part part = {0};
    for (int64_t offset = 0; parse && offset < size;) {
        uint8_t header[MAX_HEADER_SIZE];
        if (!read_header(source, offset, header))
            return false;
        const struct part next = parse(header);
        if (!next.header_size)
            return false;
        part = next;
        offset += part.header_size;
        if (offset > size || part.length > (uint64_t)(size - offset))
            return part.essential;
        offset += (int64_t)part.length;
    }
    return part.must_be_followed;
}

bool truncation_in_structure(const struct source *source, const AVInputFormat *format)
{
    return !source->is_pipe && ends_inside_part(source, format, source->size);
}

bool truncation_in_index(const struct source *source, AVFormatContext *container)
{
    if (source->is_pipe || !av_match_name("mov", container->iformat->name))
        return false;
    for (unsigned i = 0; i < container->nb_streams; i++) {
        AVStream *stream = container->streams[i];
        const int entries = avformat_index_get_entries_count(stream);
        if (!entries || stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO)
            continue;
        const AVIndexEntry *last = avformat_index_get_entry(stream, entries - 1);
        if (last->pos > source->size - last->size)
            return true;
    }
    return false;
}

struct last_packet last_packet_of(const AVPacket *packet)
{
    return (struct last_packet){
        .end = packet->pos < 0 ? 0 : packet->pos + packet->size,
        .corrupt = packet->flags & AV_PKT_FLAG_CORRUPT,
        .shrunk =
            packet->buf && packet->buf->size > (size_t)packet->size + AV_INPUT_BUFFER_PADDING_SIZE,
    };
}

bool truncation_at_end(const struct source *source, const AVInputFormat *format,
                       struct last_packet last, int64_t size)
{
    /* A capture of a broadcast stops wherever it stops. */
    if (format->flags & AVFMT_TS_DISCONT && !av_match_name("ogg", format->name))
        return false;
    /* Its boxes and index have been checked, and say more than one packet can. */
    if (!source->is_pipe && av_match_name("mov", format->name))
        return false;
    if (av_match_name("yuv4mpegpipe", format->name))
        return last.end < size;
    /* Its demuxer makes room for a whole packet, and passes on what it got without comment. */
    if (av_match_name("nut", format->name))
        return last.shrunk && last.end >= size;
    return last.corrupt || (source->is_pipe && ends_inside_part(source, format, size));
}
