/* The decoded frames of an input's excerpt, timed from its start. */
#ifndef MEDIA_FFMPEG_INPUT_FRAME_READER_H
#define MEDIA_FFMPEG_INPUT_FRAME_READER_H

#include "media/modules/ffmpeg/input/decoder.h"

struct timed_frame {
    AVFrame *frame;
    struct interval time;
    int64_t until; /* when it leaves the screen, which may be long after its own duration */
    int64_t delay; /* by which --fps has moved it from its own time; may be negative */
    bool is_last;
};

/* Both are optional. */
struct reader_hooks {
    void *opaque;
    /* Borrows a packet of any other stream. */
    int (*take_side_packet)(void *opaque, const AVPacket *packet);
    /* Asked before each packet. */
    bool (*should_pause)(void *opaque);
};

/* Starts zeroed, and needs frame_reader_close() after a failure too. */
struct frame_reader {
    struct video_input *input;
    struct reader_hooks hooks;
    struct decoder decoder;
    AVPacket *packet;
    struct timed_frame waiting; /* only the next frame tells how long this one is shown */
    int64_t picture_end;        /* of the frames that came before the excerpt */
    bool has_given_first, has_given_last, ended;
    int64_t decode_ns;
};

/* `threads` is as AVCodecContext.thread_count. */
int frame_reader_open(struct frame_reader *reader, struct video_input *input, int threads,
                      struct reader_hooks hooks);

/* On success out->frame is the caller's, or NULL if the reader has paused or ended. */
int frame_reader_next(struct frame_reader *reader, struct timed_frame *out);

/* Once it has ended: fails for much damage and for an excerpt with no picture. */
int frame_reader_conclude(const struct frame_reader *reader);

void frame_reader_close(struct frame_reader *reader);

#endif
