/* Turns an input's packets into frames, each with its time, and judges their damage. */
#ifndef MEDIA_FFMPEG_INPUT_DECODER_H
#define MEDIA_FFMPEG_INPUT_DECODER_H

#include "media/modules/ffmpeg/input/frame_pool.h"
#include "media/modules/ffmpeg/input/input.h"
#include "media/modules/ffmpeg/timeline.h"

struct timed_frame {
    AVFrame *frame;
    struct interval time;
    int64_t until; /* when it leaves the screen, which may be long after its own duration */
    int64_t delay; /* by which --fps has moved it from its own time; may be negative */
    bool is_last;
};

/* Starts zeroed, and needs decoder_close() after a failure too. */
struct decoder {
    const struct video_input *input;
    AVCodecContext *context;
    struct frame_pool pool;
    struct timeline timeline;
    bool draining;
    int64_t packets, frames, damaged;
    bool starts_between_keys;
    struct alpha_track *alpha; /* NULL unless the input has one */
    const char *undecoded;     /* what the packets hold beside the frames, if anything */
};

/* `threads` is as AVCodecContext.thread_count. */
int decoder_open(struct decoder *decoder, const struct video_input *input, int threads);

/* NULL marks the end. Call decoder_receive() until it gives no frame before sending again. */
int decoder_send(struct decoder *decoder, AVPacket *packet);

/* Sets out->frame, which is the caller's or NULL for none now, and out->time. */
int decoder_receive(struct decoder *decoder, struct timed_frame *out);

/* After the last frame: warns of a little damage, and fails for much. */
int decoder_conclude(const struct decoder *decoder);

void decoder_close(struct decoder *decoder);

#endif
