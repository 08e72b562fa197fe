/* Turns an input's packets into upright frames that can be carved, each with its time. */
#ifndef MEDIA_VIDEO_DECODER_H
#define MEDIA_VIDEO_DECODER_H

#include "media/video/input.h"
#include "media/video/scaler.h"
#include "media/video/timeline.h"

#pragma GCC visibility push(hidden)

/* Starts zeroed, and needs decoder_close() after a failure too. */
struct decoder {
    const struct video_input *input;
    AVCodecContext *context;
    struct scaler scaler;
    struct timeline timeline;
    int64_t origin;
    int64_t frames, damaged;
};

/* `threads` is as AVCodecContext.thread_count. */
int decoder_open(struct decoder *decoder, const struct video_input *input, int threads);

/* NULL marks the end. Call decoder_receive() until it gives no frame before sending again. */
int decoder_send(struct decoder *decoder, const AVPacket *packet);

/* On success *out is the caller's frame, in the input's upright layout, or NULL for none now. */
int decoder_receive(struct decoder *decoder, AVFrame **out, struct span *time);

/* After the last frame: warns of damage, and fails if nothing could be decoded. */
int decoder_conclude(const struct decoder *decoder);

void decoder_close(struct decoder *decoder);

#pragma GCC visibility pop

#endif
