/* Re-encodes sound that the output's container refuses. Functions return 0 or an AVERROR. */
#ifndef MEDIA_FFMPEG_OUTPUT_AUDIO_CONVERTER_H
#define MEDIA_FFMPEG_OUTPUT_AUDIO_CONVERTER_H

#include <libavutil/audio_fifo.h>

#include "media/modules/ffmpeg/ffmpeg.h"

/* Starts zeroed, and needs audio_converter_close() after a failure too. */
struct audio_converter {
    AVCodecContext *decoder, *encoder;
    struct SwrContext *resampler;
    AVAudioFifo *samples; /* resampled, and waiting to fill one of the encoder's frames */
    AVFrame *decoded, *picked, *scratch;
    int part;
    int64_t next_pts; /* of the first sample waiting */
    bool input_ended;
};

/* How many tracks it takes to hold every channel in layouts that players know. The first has the
 * speakers of 7.1, and each further one a pair of the other channels. */
int audio_converter_count_parts(const AVChannelLayout *layout);

/* Converts one of those parts of `source` to AAC or Opus. */
int audio_converter_open(struct audio_converter *converter, const AVStream *source, int part,
                         enum AVCodecID id);

/* NULL marks the end. Packets that cannot be decoded become silence. */
int audio_converter_send(struct audio_converter *converter, const AVPacket *packet);

/* Gives a packet in the encoder's time base, or else AVERROR(EAGAIN) or AVERROR_EOF. */
int audio_converter_receive(struct audio_converter *converter, AVPacket *packet);

void audio_converter_close(struct audio_converter *converter);

#endif
