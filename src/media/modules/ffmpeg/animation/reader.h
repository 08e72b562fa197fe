/* Reads GIF, APNG and animated WebP in place of FFmpeg's demuxers, which hide loop counts, take a
 * file that is cut short for a whole one, and do not know WebP. */
#ifndef MEDIA_FFMPEG_ANIMATION_READER_H
#define MEDIA_FFMPEG_ANIMATION_READER_H

#include "media/io/source.h"
#include "media/modules/ffmpeg/animation/layout.h"
#include "media/modules/ffmpeg/timeline.h"

/* Writers may read the layout, the bytes and the metadata, from any thread. */
struct animation {
    struct source *source;
    uint8_t *bytes;
    struct animation_layout layout;
    struct animation_frame *frames;
    int64_t *starts; /* of each frame, and then the end */
    AVRational time_base;
    struct still_metadata metadata; /* of a GIF or a WebP */

    const struct webp_animation_module *webp;
    struct WebPAnimDecoder *webp_decoder;
    AVCodecContext *decoder; /* for GIF and APNG */
    AVPacket *packet;
    AVFrame *picture; /* the latest */
    AVFrame *canvas;  /* what the next frame is drawn over, unless the decoder sees to that */
    enum AVPixelFormat format;
    size_t next_frame; /* the first is decoded on opening */
};

/* In place of opening a demuxer. Makes a container with one video stream that is fully described,
 * and checks its size. The caller closes both, after a failure too. */
int animation_open(struct animation **out, AVFormatContext **container, struct source *source);

/* In place of av_read_frame(), returning as packet_feed_read() does. It cannot seek. */
int animation_read(struct animation *animation, AVPacket *packet);

/* Accepts NULL. The container is released with avformat_close_input(), as any other. */
void animation_close(struct animation *animation);

/* A delay that is too short to be meant is played as a tenth of a second. This gives it as it was
 * stored, in seconds, or returns false if no frame is played at just that time. */
bool animation_stored_delay(const struct animation *animation, struct interval time,
                            AVRational *delay);

/* In canvas.c. Makes an APNG's next `picture`, with a PNG decoder. Returns 0 or an AVERROR. */
int animation_draw_on_canvas(struct animation *animation, struct byte_range frame);

#endif
