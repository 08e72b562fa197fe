/* Reads GIF, APNG and animated WebP in place of FFmpeg's demuxers, which hide loop counts, take a
 * file that is cut short for a whole one, and do not know WebP. */
#ifndef MEDIA_FFMPEG_ANIMATION_READER_H
#define MEDIA_FFMPEG_ANIMATION_READER_H

#include "media/io/source.h"
#include "media/modules/ffmpeg/animation/layout.h"
#include "media/modules/ffmpeg/ffmpeg.h"
#include "media/modules/ffmpeg/timeline.h"

struct animation;

/* For a source whose kind is not FORMAT_NULL, in place of opening a demuxer. Makes a container
 * with one video stream that is fully described. It checks the size and
 * the length itself. The caller closes both, after a failure too. */
int animation_open(struct animation **out, AVFormatContext **container, struct source *source);

/* In place of av_read_frame(), returning as packet_feed_read() does. It cannot seek. */
int animation_read(struct animation *animation, AVPacket *packet);

/* Accepts NULL. The container is released with avformat_close_input(), as any other. */
void animation_close(struct animation *animation);

/* For writers, from any thread. The layout's ranges lie in the bytes. */
const struct animation_layout *animation_layout(const struct animation *animation);
const uint8_t *animation_bytes(const struct animation *animation);

/* A delay that is too short to be meant is played as a tenth of a second. This gives it as it was
 * stored, in seconds, or returns false if no frame is played at just that time. */
bool animation_stored_delay(const struct animation *animation, struct span time, AVRational *delay);

#endif
