/* The output's container: the video and, unless it is a view, the input's other streams. */
#ifndef MEDIA_FFMPEG_OUTPUT_MUXER_H
#define MEDIA_FFMPEG_OUTPUT_MUXER_H

#include "media/modules/ffmpeg/output/audio_converter.h"
#include "media/modules/ffmpeg/output/container.h"
#include "media/modules/ffmpeg/output/metadata.h"
#include "media/modules/ffmpeg/output/subtitle_converter.h"

enum { MAX_DELAY_SAMPLES = 2112 }; /* of Apple's AAC encoder */

struct track {
    AVStream *stream;   /* of the output; NULL when the input's is left out */
    bool takes_packets; /* an attachment is all in the header */
    AVRational source_time_base;
    enum AVCodecID source_codec;
    int64_t origin; /* the stamp that becomes zero */
    int64_t limit;  /* where it is cut off, in the output's time base */
    /* Neither is open when packets are copied. */
    struct audio_converter audio_converter;
    struct subtitle_converter subtitle_converter;
    AVPacket *cover;          /* written in place of the input's, or NULL */
    bool is_unjudged;         /* text subtitles that begin too late to be tallied beforehand */
    struct cue_tally tally;   /* of text subtitles, if private ones are dropped */
    struct track *next;       /* for further channels of the same sound; from av_malloc() */
    struct timeline timeline; /* of sound, in the output's time base */
    bool has_begun, is_cut;   /* the sound's first packet has come; it lay well before zero */
    int64_t latest_start;     /* of a subtitle, in the output's time base */
};

/* Starts zeroed, and needs muxer_close() after a failure too. */
struct muxer {
    const struct destination *destination;
    const struct video_input *input;
    const struct container *container;
    enum picture_edit edit;
    AVFormatContext *context;
    struct track *tracks, *video; /* one for each of the input's streams, and the picture's */
    int track_count;
    AVPacket *converted;
    char *xmp; /* for a box at the end of an MP4 or a MOV; NULL if there is none */
    unsigned private_tags;
    int64_t lost_subtitles, private_subtitles;
    int64_t picture_us, side_us, side_bytes; /* how far each has been written */
};

/* In tracks.c. Adds the streams, tags and chapters, and writes nothing yet. */
int muxer_plan(struct muxer *muxer, const struct destination *destination,
               const struct video_input *input, const AVCodecContext *video_encoder,
               enum picture_edit edit);

int muxer_write_header(struct muxer *muxer);

/* Whether muxer_write_side() wants this stream of the input. Any thread; false if never opened. */
bool muxer_carries(const struct muxer *muxer, int stream_index);

/* Both may empty the packet. One is from the encoder, the other as read from the input. */
int muxer_write_video(struct muxer *muxer, AVPacket *packet);
int muxer_write_side(struct muxer *muxer, AVPacket *packet);

int muxer_finish(struct muxer *muxer);

void muxer_close(struct muxer *muxer);

#endif
