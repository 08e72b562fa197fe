/* The decoded frames of an input's excerpt, timed from its start. */
#ifndef MEDIA_FFMPEG_INPUT_FRAME_READER_H
#define MEDIA_FFMPEG_INPUT_FRAME_READER_H

#include "media/modules/ffmpeg/input/decoder.h"

/* Starts zeroed, and needs frame_reader_close() after a failure too. */
struct frame_reader {
    struct video_input *input;
    /* Optional hooks, set before the first frame. One borrows each packet of the other streams,
     * and one is asked before each packet is read. */
    int (*take_side_packet)(void *opaque, const AVPacket *packet);
    bool (*should_pause)(void *opaque);
    void *opaque;

    struct decoder decoder;
    struct timed_frame waiting; /* only the next frame tells how long this one is shown */
    int64_t picture_end;        /* of the frames that came before the excerpt */
    bool has_given_first, has_given_last, ended;
    int64_t decode_ns;
};

/* `threads` is as AVCodecContext.thread_count. */
int frame_reader_open(struct frame_reader *reader, struct video_input *input, int threads);

/* On success out->frame is the caller's, or NULL if the reader has paused or ended. */
int frame_reader_next(struct frame_reader *reader, struct timed_frame *out);

/* Once it has ended: fails for much damage and for an excerpt with no picture. */
int frame_reader_conclude(const struct frame_reader *reader);

void frame_reader_close(struct frame_reader *reader);

#endif
