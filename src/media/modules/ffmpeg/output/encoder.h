/* Turns carved frames into packets that have their frames' times. */
#ifndef MEDIA_FFMPEG_OUTPUT_ENCODER_H
#define MEDIA_FFMPEG_OUTPUT_ENCODER_H

#include "media/convert.h"
#include "media/io/destination.h"
#include "media/modules/ffmpeg/input/input.h"
#include "media/modules/ffmpeg/output/encoder_info.h"
#include "media/modules/ffmpeg/output/srgb.h"
#include "media/modules/ffmpeg/timeline.h"

/* Starts zeroed, and needs encoder_close() after a failure too. */
struct encoder {
    struct reporter *reporter;
    const struct encoder_info *info;
    AVCodecContext *context;
    struct ground ground; /* for transparency that the codec cannot hold */
    struct scaler scaler;
    struct srgb_converter tone_mapper;
    struct frame_layout carved, toned, coded; /* the stages of a frame's conversion */
    bool loses_captions;                      /* and has not said so yet */
    bool fixed_rate, warned_of_transparency;
    int64_t frames;
    /* Encoders forget durations, so these are the times of the frames still inside, in order. */
    struct interval *pending;
    int pending_count;
    unsigned pending_bytes;
};

/* For frames of the layout `carved`. `threads` is as AVCodecContext.thread_count. */
int encoder_open(struct encoder *encoder, const struct destination *destination,
                 const struct video_input *input, const struct frame_layout *carved, int threads);

/* Takes `frame`; NULL marks the end. `time` is in the context's pkt_timebase. Call
 * encoder_receive() until it returns 0 before the next. */
int encoder_send(struct encoder *encoder, AVFrame *frame, struct interval time);

/* Returns 1 with a packet in the context's pkt_timebase, 0 for none now, or -1. */
int encoder_receive(struct encoder *encoder, AVPacket *packet);

void encoder_close(struct encoder *encoder);

#endif
