/* Reads GIF, APNG and animated WebP in place of FFmpeg's demuxers, which hide loop counts, take a
 * file that is cut short for a whole one, and do not know WebP. */
#ifndef MEDIA_FFMPEG_ANIMATION_READER_H
#define MEDIA_FFMPEG_ANIMATION_READER_H

#include "media/modules/ffmpeg/animation/decoder.h"
#include "media/modules/ffmpeg/timeline.h"

/* Writers may read the layout, the bytes and the decoder's metadata, from any thread. */
struct animation {
    struct source *source;
    uint8_t *bytes;
    struct animation_layout layout;
    struct animation_frame *frames;
    int64_t *starts; /* of each frame, and then the end */
    AVRational time_base;

    struct animation_decoder decoder;
    enum AVPixelFormat format;
    size_t next_frame; /* the first is decoded on opening */
};

/* For a source whose kind is not FORMAT_NULL, in place of opening a demuxer. Makes a container
 * with one video stream that is fully described. It checks the size and
 * the length itself. The caller closes both, after a failure too. */
int animation_open(struct animation **out, AVFormatContext **container, struct source *source);

/* In place of av_read_frame(), returning as packet_feed_read() does. It cannot seek. */
int animation_read(struct animation *animation, AVPacket *packet);

/* Accepts NULL. The container is released with avformat_close_input(), as any other. */
void animation_close(struct animation *animation);

/* A delay that is too short to be meant is played as a tenth of a second. This gives it as it was
 * stored, in seconds, or returns false if no frame is played at just that time. */
bool animation_stored_delay(const struct animation *animation, struct interval time,
                            AVRational *delay);

#endif
