#include "media/modules/ffmpeg/input/aperture.h"

#include <math.h>

#include <libavutil/intreadwrite.h>

#include "media/io/boxes.h"

enum { MAX_TRACKS = 64 };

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

static struct span mp4_track(struct span file, uint32_t track_id)
{
    struct span rest = box_find(file, "moov");
    for (int i = 0; i < MAX_TRACKS; i++) {
        const struct span track = box_seek(box_next, &rest, AV_RB32("trak"));
        uint8_t header[24];
        span_read(box_find(track, "tkhd"), 0, header, sizeof header);
        if (!span_size(track) || AV_RB32(header + (header[0] ? 20 : 12)) == track_id)
            return track;
    }
    return (struct span){0};
}

/* The boxes inside the track's first sample description. */
static struct span sample_extensions(struct span track)
{
    static const char *const path[] = {"mdia", "minf", "stbl", "stsd"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(path); i++)
        track = box_find(track, path[i]);
    struct span entries = span_skip(track, SAMPLE_TABLE_HEADER);
    struct box first = {0};
    box_next(&entries, &first);
    return span_skip(first.content, VISUAL_SAMPLE_ENTRY_FIELDS);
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

bool aperture_from_mp4(struct aperture *out, struct span file, uint32_t track_id, int width,
                       int height)
{
    const struct span extensions = sample_extensions(mp4_track(file, track_id));
    uint8_t clap[32], pasp[8];
    span_read(box_find(extensions, "clap"), 0, clap, sizeof clap);
    span_read(box_find(extensions, "pasp"), 0, pasp, sizeof pasp);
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

static struct span element(struct span parent, enum element id)
{
    return box_seek(ebml_next, &parent, id);
}

/* 0 if it is missing. Kept low enough that two can be added. */
static int number(struct span parent, enum element id)
{
    const struct span content = element(parent, id);
    const uint64_t value = span_number(content, 0, (int)FFMIN(span_size(content), 8), true);
    return (int)FFMIN(value, INT_MAX / 2);
}

static struct span video_settings(struct span file, int video_index)
{
    struct span rest = element(element(file, SEGMENT), TRACKS);
    for (int i = 0; i < MAX_TRACKS; i++) {
        const struct span video = element(box_seek(ebml_next, &rest, TRACK_ENTRY), VIDEO);
        if (span_size(video) && !video_index--)
            return video;
    }
    return (struct span){0};
}

bool aperture_from_matroska(struct aperture *out, struct span file, int video_index, int width,
                            int height)
{
    const struct span video = video_settings(file, video_index);
    struct pixel_rect *shown = &out->shown;
    shown->x = number(video, CROP_LEFT);
    shown->y = number(video, CROP_TOP);
    shown->width = width - shown->x - number(video, CROP_RIGHT);
    shown->height = height - shown->y - number(video, CROP_BOTTOM);
    if (!is_proper_part(*shown, width, height))
        return false;
    /* The size on display is that of what the crop leaves. */
    out->pixel_aspect = number(video, DISPLAY_UNIT) == UNKNOWN_UNIT
                            ? (AVRational){0, 1}
                            : ratio((int64_t)number(video, DISPLAY_WIDTH) * shown->height,
                                    (int64_t)number(video, DISPLAY_HEIGHT) * shown->width);
    return true;
}
