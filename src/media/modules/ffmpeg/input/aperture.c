#include "media/modules/ffmpeg/input/aperture.h"

#include <math.h>
#include <unistd.h>

#include <libavutil/intreadwrite.h>

/* No header has so many boxes or elements side by side before the one that is wanted. */
enum { MAX_SIBLINGS = 1024, MAX_TRACKS = 64 };

/* The content of a box or an element; empty for one that is missing. */
struct range {
    int64_t start, end;
};

/* What lies outside `range` reads as zeros. */
static void read_start(struct container_bytes file, struct range range, uint8_t *bytes, size_t size)
{
    memset(bytes, 0, size);
    const size_t count = (size_t)av_clip64(range.end - range.start, 0, (int64_t)size);
    if (count && file.fd < 0)
        memcpy(bytes, file.head + range.start, count);
    else if (count && pread(file.fd, bytes, count, range.start) < 0)
        memset(bytes, 0, size);
}

static bool is_empty(struct range range)
{
    return range.start >= range.end;
}

static struct range skip(struct range range, uint64_t count)
{
    range.start += (int64_t)FFMIN(count, (uint64_t)(range.end - range.start));
    return range;
}

struct header {
    uint32_t id;
    int size; /* its own; 0 if it is damaged */
    uint64_t content_size;
};

enum { MAX_HEADER_SIZE = 16 };
typedef struct header header_parser(const uint8_t bytes[MAX_HEADER_SIZE]);

/* Gives the next child of that kind, and leaves in `rest` what follows it. */
static struct range next_child(struct container_bytes file, header_parser *parse,
                               struct range *rest, uint32_t id)
{
    for (int i = 0; i < MAX_SIBLINGS && !is_empty(*rest); i++) {
        uint8_t bytes[MAX_HEADER_SIZE];
        read_start(file, *rest, bytes, sizeof bytes);
        const struct header header = parse(bytes);
        if (!header.size)
            break;
        const struct range content = skip(*rest, (uint64_t)header.size);
        *rest = skip(content, header.content_size);
        if (header.id == id)
            return (struct range){content.start, rest->start};
    }
    return (struct range){0};
}

static bool is_proper_part(struct pixel_rect rect, int width, int height)
{
    return rect.x >= 0 && rect.y >= 0 && rect.width > 0 && rect.height > 0 &&
           rect.width <= width - rect.x && rect.height <= height - rect.y &&
           (rect.width < width || rect.height < height);
}

static AVRational ratio(int64_t num, int64_t den)
{
    AVRational reduced = {0, 1};
    if (num > 0 && den > 0)
        av_reduce(&reduced.num, &reduced.den, num, den, UINT16_MAX);
    return reduced.den ? reduced : (AVRational){0, 1};
}

/* ---- MP4 and MOV: ISO/IEC 14496-12, 12.1.4 ---- */

enum { SAMPLE_TABLE_HEADER = 8, VISUAL_SAMPLE_ENTRY_FIELDS = 78 };

static struct header parse_box(const uint8_t bytes[MAX_HEADER_SIZE])
{
    const int size = AV_RB32(bytes) == 1 ? 16 : 8;
    const uint64_t whole = size == 16       ? AV_RB64(bytes + 8)
                           : AV_RB32(bytes) ? AV_RB32(bytes)
                                            : UINT64_MAX;
    return whole < (unsigned)size
               ? (struct header){0}
               : (struct header){AV_RB32(bytes + 4), size, whole - (unsigned)size};
}

static struct range box(struct container_bytes file, struct range parent, const char type[4])
{
    return next_child(file, parse_box, &parent, AV_RB32(type));
}

static struct range mp4_track(struct container_bytes file, uint32_t track_id)
{
    struct range rest = box(file, (struct range){0, file.size}, "moov");
    for (int i = 0; i < MAX_TRACKS; i++) {
        const struct range track = next_child(file, parse_box, &rest, AV_RB32("trak"));
        uint8_t header[24];
        read_start(file, box(file, track, "tkhd"), header, sizeof header);
        if (is_empty(track) || AV_RB32(header + (header[0] ? 20 : 12)) == track_id)
            return track;
    }
    return (struct range){0};
}

/* The boxes inside the track's first sample description. */
static struct range sample_extensions(struct container_bytes file, struct range track)
{
    static const char *const path[] = {"mdia", "minf", "stbl", "stsd"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(path); i++)
        track = box(file, track, path[i]);
    struct range entries = skip(track, SAMPLE_TABLE_HEADER);
    uint8_t first[MAX_HEADER_SIZE];
    read_start(file, entries, first, sizeof first);
    return skip(next_child(file, parse_box, &entries, parse_box(first).id),
                VISUAL_SAMPLE_ENTRY_FIELDS);
}

/* Of a signed numerator and a denominator. */
static double fraction_at(const uint8_t *bytes)
{
    return AV_RB32(bytes + 4) ? (int32_t)AV_RB32(bytes) / (double)AV_RB32(bytes + 4) : 0;
}

static int whole_pixels(double length)
{
    return (int)av_clipd(floor(length), -1, INT_MAX);
}

bool aperture_from_mp4(struct aperture *out, struct container_bytes file, uint32_t track_id,
                       int width, int height)
{
    const struct range extensions = sample_extensions(file, mp4_track(file, track_id));
    uint8_t clap[32], pasp[8];
    read_start(file, box(file, extensions, "clap"), clap, sizeof clap);
    read_start(file, box(file, extensions, "pasp"), pasp, sizeof pasp);
    /* A width and a height, then how far their centre is from the frame's. */
    struct pixel_rect *shown = &out->shown;
    shown->width = whole_pixels(fraction_at(clap) + 0.5);
    shown->height = whole_pixels(fraction_at(clap + 8) + 0.5);
    shown->x = whole_pixels(((double)width - shown->width) / 2 + fraction_at(clap + 16));
    shown->y = whole_pixels(((double)height - shown->height) / 2 + fraction_at(clap + 24));
    out->pixel_aspect = ratio(AV_RB32(pasp), AV_RB32(pasp + 4));
    return is_proper_part(*shown, width, height);
}

/* ---- Matroska and WebM: RFC 9559 ---- */

enum element {
    SEGMENT = 0x18538067,
    TRACKS = 0x1654ae6b,
    TRACK_ENTRY = 0xae,
    VIDEO = 0xe0,
    CROP_BOTTOM = 0x54aa,
    CROP_TOP = 0x54bb,
    CROP_LEFT = 0x54cc,
    CROP_RIGHT = 0x54dd,
    DISPLAY_WIDTH = 0x54b0,
    DISPLAY_HEIGHT = 0x54ba,
    DISPLAY_UNIT = 0x54b2,
};
enum { UNKNOWN_UNIT = 4 };

/* A number has one more byte than it has leading zero bits. An unknown size is all ones. */
static struct header parse_element(const uint8_t bytes[MAX_HEADER_SIZE])
{
    const int id_size = 8 - av_log2(bytes[0]);
    if (id_size > 4 || !bytes[id_size])
        return (struct header){0};
    const int length_size = 8 - av_log2(bytes[id_size]);
    const uint64_t all_ones = (UINT64_C(1) << 7 * length_size) - 1;
    const uint64_t length = AV_RB64(bytes + id_size) >> (64 - 8 * length_size) & all_ones;
    return (struct header){AV_RB32(bytes) >> (32 - 8 * id_size), id_size + length_size,
                           length == all_ones ? UINT64_MAX : length};
}

static struct range element(struct container_bytes file, struct range parent, enum element id)
{
    return next_child(file, parse_element, &parent, id);
}

/* 0 if it is missing. Kept low enough that two can be added. */
static int number(struct container_bytes file, struct range parent, enum element id)
{
    const struct range content = element(file, parent, id);
    uint8_t bytes[8];
    read_start(file, content, bytes, sizeof bytes);
    const int64_t size = FFMIN(content.end - content.start, 8);
    return size ? (int)FFMIN(AV_RB64(bytes) >> (64 - 8 * size), INT_MAX / 2) : 0;
}

static struct range video_settings(struct container_bytes file, int video_index)
{
    const struct range segment = element(file, (struct range){0, file.size}, SEGMENT);
    struct range rest = element(file, segment, TRACKS);
    for (int i = 0; i < MAX_TRACKS; i++) {
        const struct range video =
            element(file, next_child(file, parse_element, &rest, TRACK_ENTRY), VIDEO);
        if (!is_empty(video) && !video_index--)
            return video;
    }
    return (struct range){0};
}

bool aperture_from_matroska(struct aperture *out, struct container_bytes file, int video_index,
                            int width, int height)
{
    const struct range video = video_settings(file, video_index);
    struct pixel_rect *shown = &out->shown;
    shown->x = number(file, video, CROP_LEFT);
    shown->y = number(file, video, CROP_TOP);
    shown->width = width - shown->x - number(file, video, CROP_RIGHT);
    shown->height = height - shown->y - number(file, video, CROP_BOTTOM);
    if (!is_proper_part(*shown, width, height))
        return false;
    /* The size on display is that of what the crop leaves. */
    out->pixel_aspect = number(file, video, DISPLAY_UNIT) == UNKNOWN_UNIT
                            ? (AVRational){0, 1}
                            : ratio((int64_t)number(file, video, DISPLAY_WIDTH) * shown->height,
                                    (int64_t)number(file, video, DISPLAY_HEIGHT) * shown->width);
    return true;
}
