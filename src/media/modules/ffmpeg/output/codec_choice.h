/* Chooses the video encoder, its pixel format and its settings. */
#ifndef MEDIA_FFMPEG_OUTPUT_CODEC_CHOICE_H
#define MEDIA_FFMPEG_OUTPUT_CODEC_CHOICE_H

#include "media/io/destination.h"
#include "media/modules/ffmpeg/coding.h"
#include "media/modules/ffmpeg/pixel_format.h"

struct codec_choice {
    const AVCodec *codec;
    const struct encoder_info *info; /* NULL for an encoder that we know nothing of */
    enum AVPixelFormat format;
    bool codes_fields; /* the source is interlaced, and the encoder can say so */
};

/* For frames of the layout `carved`. */
int codec_choose(struct codec_choice *choice, const struct destination *destination,
                 const struct video_coding *source, const struct frame_layout *carved);

/* For a context that is not yet open. Returns whether its encoder will write closed captions. */
bool codec_enable_captions(AVCodecContext *context);

/* Sets quality and speed in a context that has its size and is not yet open. */
int codec_configure(AVCodecContext *context, const struct codec_choice *choice,
                    const struct destination *destination, const struct video_coding *source);

#endif
