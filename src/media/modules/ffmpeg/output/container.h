/* What each video format that we write is called in FFmpeg, and what belongs in it. */
#ifndef MEDIA_FFMPEG_OUTPUT_CONTAINER_H
#define MEDIA_FFMPEG_OUTPUT_CONTAINER_H

#include "media/io/destination.h"
#include "media/modules/ffmpeg/ffmpeg.h"

/* The flags by which a player tells two tracks of one language apart. */
#define TRACK_ROLES                                                                                \
    (AV_DISPOSITION_FORCED | AV_DISPOSITION_HEARING_IMPAIRED | AV_DISPOSITION_VISUAL_IMPAIRED |    \
     AV_DISPOSITION_COMMENT)

struct container {
    const char *muxer;
    /* FFmpeg's names of the codecs that an input keeps here, and the one that others become. */
    const char *kept_codecs, *fallback_codec;
    enum AVCodecID fallback_audio; /* AV_CODEC_ID_NONE: holds no sound */
    const char *playable_audio;    /* where players know fewer codecs than the muxer; else NULL */
    enum AVCodecID fallback_text;  /* for subtitles; AV_CODEC_ID_NONE: holds none */
    bool raw;                      /* uncompressed frames at a fixed rate */
    bool untagged;                 /* has no place for a matrix, primaries or a transfer curve */
    bool only_limited_range;       /* nor for a range */
    bool tags_fields;              /* has a place for the field order of any codec */
    bool hides_lead_in;            /* sound before zero, with an edit list */
    bool holds_projection;         /* of 360-degree video */
    const char *kept_tags;         /* of the file's; NULL: any */
    int lost_roles;                /* those of TRACK_ROLES that it has no flag for */
    bool holds_vp9_alpha;          /* which travels beside the frames */
};

/* `format` is a video format, but no animation: those have writers of their own and no muxer. */
const struct container *container_of(const struct format *format);

static inline bool is_mp4_family(const struct destination *destination)
{
    return destination->format->id == FORMAT_MP4 || destination->format->id == FORMAT_MOV;
}

#endif
