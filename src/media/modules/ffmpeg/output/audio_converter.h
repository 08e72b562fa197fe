/* Re-encodes sound that the output's container refuses. Functions return 0 or an AVERROR. */
#ifndef MEDIA_FFMPEG_OUTPUT_AUDIO_CONVERTER_H
#define MEDIA_FFMPEG_OUTPUT_AUDIO_CONVERTER_H

#include "media/modules/ffmpeg/ffmpeg.h"

struct audio_converter;

/* Converts `source` to AAC or Opus, and describes the result in `target`. The caller releases *out
 * with audio_converter_close(), after a failure too. */
int audio_converter_open(struct audio_converter **out, const AVStream *source, enum AVCodecID codec,
                         AVCodecParameters *target);

/* NULL marks the end. Packets that cannot be decoded become silence. */
int audio_converter_send(struct audio_converter *converter, const AVPacket *packet);

/* Gives a packet with its time_base set, or AVERROR(EAGAIN) or AVERROR_EOF when there is none. */
int audio_converter_receive(struct audio_converter *converter, AVPacket *packet);

/* Accepts NULL. */
void audio_converter_close(struct audio_converter *converter);

#endif
