/* Pictures that come from no demuxer, made to look like raw video to the rest of the module. */
#ifndef MEDIA_FFMPEG_ANIMATION_RAW_STREAM_H
#define MEDIA_FFMPEG_ANIMATION_RAW_STREAM_H

#include "media/modules/ffmpeg/ffmpeg.h"
#include "media/reporter.h"

struct raw_stream {
    int width, height;
    enum AVPixelFormat format;
    AVRational time_base, frame_rate;
    int64_t frames, duration;
    struct side_data icc_profile;
};

/* Makes a container with that one stream. The caller closes *out, after a failure too. */
int raw_stream_describe(AVFormatContext **out, struct reporter *reporter,
                        const struct raw_stream *raw);

/* Fills a blank packet with all but its time. Returns false when out of memory. */
bool raw_stream_pack(AVPacket *packet, const AVFrame *picture);

#endif
