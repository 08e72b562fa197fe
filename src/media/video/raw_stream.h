/* Pictures that come from no demuxer, made to look like raw video to the rest of the module. */
#ifndef MEDIA_VIDEO_RAW_STREAM_H
#define MEDIA_VIDEO_RAW_STREAM_H

#include "media/video/input.h"

struct raw_stream {
    int width, height;
    enum AVPixelFormat format;
    AVRational time_base, frame_rate;
    int64_t frames, duration;
    struct side_data icc_profile;
};

/* Makes input->container, with that one stream. */
int raw_stream_describe(struct video_input *input, const struct raw_stream *raw);

/* Fills a blank packet with all but its time. Returns false when out of memory. */
bool raw_stream_pack(AVPacket *packet, const AVFrame *picture);

#endif
