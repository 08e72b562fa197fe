/* One video file that is being written: an encoder feeding a muxer, or else an animation. */
#ifndef MEDIA_FFMPEG_OUTPUT_WRITER_H
#define MEDIA_FFMPEG_OUTPUT_WRITER_H

#include "media/modules/ffmpeg/output/animation_writer.h"
#include "media/modules/ffmpeg/output/encoder.h"
#include "media/modules/ffmpeg/output/muxer.h"

/* Starts zeroed, and needs writer_close() after a failure too. One whose destination has no file
 * accepts every call and does nothing. */
struct writer {
    struct frame_layout layout; /* of the frames that it is given */
    int width, height;          /* as written */
    struct encoder encoder;
    struct muxer muxer;
    AVPacket *packet; /* NULL unless the encoder and the muxer are in use */
    struct animation_writer animation;
    /* These are for formats with a fixed frame rate. */
    AVRational time_base; /* of the frames' times */
    int64_t origin;       /* the time of the output's first frame */
    int64_t max_drift;    /* in frames, before any is repeated or dropped */
    bool warns_of_drift;
};

/* `threads` is as AVCodecContext.thread_count. */
int writer_open(struct writer *writer, const struct destination *destination,
                const struct video_input *input, const struct frame_layout *layout,
                enum picture_edit edit, int threads);

/* Takes `frame`, which is on the screen up to `until`; NULL drains the encoder. */
int writer_put_frame(struct writer *writer, AVFrame *frame, struct interval time, int64_t until);

/* Completes the file, after the encoder has been drained. */
int writer_finish(struct writer *writer);

void writer_close(struct writer *writer);

#endif
