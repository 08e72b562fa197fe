/* Chooses the video encoder and its pixel format. */
#ifndef MEDIA_FFMPEG_OUTPUT_CODEC_CHOICE_H
#define MEDIA_FFMPEG_OUTPUT_CODEC_CHOICE_H

#include "media/io/destination.h"
#include "media/modules/ffmpeg/coding.h"
#include "media/modules/ffmpeg/output/encoder_info.h"

struct codec_choice {
    const AVCodec *codec;
    const struct encoder_info *info;
    enum AVPixelFormat format;
};

int codec_choose(struct codec_choice *choice, const struct destination *destination,
                 const struct video_coding *source, int shortest_side);

#endif
