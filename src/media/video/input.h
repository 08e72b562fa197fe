/* A video file: its container, and what its header says of the picture. */
#ifndef MEDIA_VIDEO_INPUT_H
#define MEDIA_VIDEO_INPUT_H

#include <libavutil/mastering_display_metadata.h>

#include "media/orientation.h"
#include "media/source.h"
#include "media/video/pixel_format.h"

#pragma GCC visibility push(hidden)

/* How frames were coded, which their encoder follows as far as it can. */
struct video_coding {
    enum AVCodecID codec;
    int profile;
    enum AVPixelFormat format;
    enum AVColorRange range;
    enum AVColorSpace matrix;
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVChromaLocation chroma_location;
    /* Of the frames that the encoder is given: AV_FIELD_TT (top field first), AV_FIELD_BB, or
     * progressive for any other value. */
    enum AVFieldOrder field_order;
    /* From the container, or else from the first frame. */
    bool has_mastering_display, has_content_light;
    AVMasteringDisplayMetadata mastering_display;
    AVContentLightMetadata content_light;
    uint8_t *icc_profile; /* the input's own, or NULL */
    size_t icc_size;
};

/* While a job runs, only the decoding thread may touch `container` and `stream`. */
struct video_input {
    struct reporter *reporter;
    struct source *source;
    AVIOContext *io;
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
    int64_t read_until_us; /* where the latest packet of any stream ends */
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
