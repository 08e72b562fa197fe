/* A video file: its container, and what its header says of the picture. */
#ifndef MEDIA_VIDEO_INPUT_H
#define MEDIA_VIDEO_INPUT_H

#include "media/orientation.h"
#include "media/source.h"
#include "media/video/coding.h"
#include "media/video/demuxer.h"

#pragma GCC visibility push(hidden)

/* While a job runs, only the decoding thread may touch `container` and `stream`. */
struct video_input {
    struct reporter *reporter;
    struct source *source;
    struct demuxer demuxer;
    struct animation *animation; /* takes the demuxer's place, or is NULL */
    AVFormatContext *container;
    AVStream *stream;
    const AVCodec *codec;

    struct video_coding coding;
    struct orientation orientation;
    struct frame_layout stored, upright; /* in the format that is carved */
    AVRational pixel_aspect;             /* upright; 0:1 when unknown */

    AVRational time_base, frame_rate;    /* the rate is nominal: never time frames by it */
    int64_t duration_us, frame_estimate; /* 0 when unknown */
    /* The earliest picture or sound, which becomes time zero in every stream. */
    int64_t origin;
    AVRational origin_time_base;
    int64_t declared_end; /* of the last frame, in the stream's own time; may be AV_NOPTS_VALUE */
};

/* As struct video_module describes them. */
int video_input_open(struct video_input **out, struct source *source, struct media_info *info);
void video_input_close(struct video_input *input);

/* Returns 1 with the next packet of any stream, 0 at the end, or -1. */
int video_input_read(struct video_input *input, AVPacket *packet);

static inline int64_t video_input_origin(const struct video_input *input, AVRational time_base)
{
    return av_rescale_q(input->origin, input->origin_time_base, time_base);
}

#pragma GCC visibility pop

#endif
