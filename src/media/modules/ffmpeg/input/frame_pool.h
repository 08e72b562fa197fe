/* Keeps large frames in huge pages. Seconds of them are held to look ahead, and
 * faulting those in 4 KiB at a time took a tenth of a short job. */
#ifndef MEDIA_FFMPEG_INPUT_FRAME_POOL_H
#define MEDIA_FFMPEG_INPUT_FRAME_POOL_H

#include "media/modules/ffmpeg/ffmpeg.h"

/* Starts zeroed. */
struct frame_pool {
    AVBufferPool *buffers;
    size_t buffer_size;
    AVBufferRef *unused; /* the rest of the latest slab, which buffers are cut from */
};

/* Gives planes of at least this size to a frame of a planar format. Returns 0 or an AVERROR. */
int frame_pool_fill(struct frame_pool *pool, AVFrame *frame, int width, int height);

/* Before `context` is opened. The pool stays where it is until that is freed. */
void frame_pool_attach(struct frame_pool *pool, AVCodecContext *context);

/* Frames may outlive the pool. */
void frame_pool_close(struct frame_pool *pool);

#endif
