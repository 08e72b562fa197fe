/* Reads the packets of a container from a source, and from nothing else. */
#ifndef MEDIA_FFMPEG_INPUT_DEMUXER_H
#define MEDIA_FFMPEG_INPUT_DEMUXER_H

#include <stdatomic.h>

#include "media/modules/ffmpeg/input/splicer.h"
#include "media/modules/ffmpeg/input/truncation.h"
#include "media/modules/ffmpeg/packet_list.h"

/* Starts zeroed, must not be moved, and needs demuxer_close() after a failure too. */
struct demuxer {
    struct source *source;
    AVIOContext *io;
    int64_t position;      /* its own, so that two can read one file */
    int read_error;        /* an errno value */
    atomic_bool cancelled; /* any thread sets it, to make a read that waits on a pipe fail */

    /* A pipe's first bytes, in case they must be probed again. */
    uint8_t *replay;
    unsigned replay_size, replay_capacity;
    bool is_recording;

    struct packet_list ahead; /* peeked at */
    int status_ahead;         /* the AVERROR that follows those, or 0 */

    struct splicer splicer;
    struct last_packet last;
    atomic_int errors; /* places where data had to be skipped */
    bool cut_short;
};

static inline bool is_moving_picture(const AVStream *stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

/* The caller releases *container with avformat_close_input() before demuxer_close(). */
int demuxer_open(struct demuxer *demuxer, AVFormatContext **container, struct source *source);

/* Returns 1 with the next packet of any stream, 0 at the end, or -1. */
int demuxer_read(struct demuxer *demuxer, AVFormatContext *container, AVPacket *packet);

/* Reads ahead to the next of the packets that demuxer_read() is yet to give, with the file's own
 * stamps. Returns false at the end, at an error, or once many bytes are waiting. */
bool demuxer_peek(struct demuxer *demuxer, AVFormatContext *container, AVPacket *packet);

/* Reports why probing, which read up to `position`, found no usable video. Returns -1. */
int demuxer_fail_undescribed(const struct source *source, int64_t position);

/* As av_seek_frame(). Damage that was met before is forgotten. */
bool demuxer_seek(struct demuxer *demuxer, AVFormatContext *container, int stream_index,
                  int64_t stamp, int flags);

/* Warns if data has been skipped. For a caller that stops before the end. */
void demuxer_warn_of_damage(const struct demuxer *demuxer);

void demuxer_close(struct demuxer *demuxer);

/* For AVCodecContext.max_pixels. */
int64_t decoder_pixel_limit(const struct source *source);

#endif
