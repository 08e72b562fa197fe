/* Re-encodes sound that the output's container refuses. Functions return 0 or an AVERROR. */
#ifndef MEDIA_FFMPEG_OUTPUT_AUDIO_CONVERTER_H
#define MEDIA_FFMPEG_OUTPUT_AUDIO_CONVERTER_H

#include "media/modules/ffmpeg/ffmpeg.h"

struct audio_converter;

/* How many tracks it takes to hold every channel in layouts that players know. The first has the
 * speakers of 7.1, and each further one a pair of the other channels. */
int audio_converter_count_parts(const AVChannelLayout *layout);

/* Converts one of those parts of `source` to AAC or Opus, and describes the result in `target`. The
 * caller releases *out with audio_converter_close(), after a failure too. */
int audio_converter_open(struct audio_converter **out, const AVStream *source, int part,
                         enum AVCodecID codec, AVCodecParameters *target);

/* NULL marks the end. Packets that cannot be decoded become silence. */
int audio_converter_send(struct audio_converter *converter, const AVPacket *packet);

/* Gives a packet with its time_base set, or AVERROR(EAGAIN) or AVERROR_EOF when there is none. */
int audio_converter_receive(struct audio_converter *converter, AVPacket *packet);

/* Accepts NULL. */
void audio_converter_close(struct audio_converter *converter);

#endif
