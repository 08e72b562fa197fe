#include "media/modules/ffmpeg/ffmpeg.h"

#include <pthread.h>
#include <stdatomic.h>

static void count_instead_of_printing(void *origin, int level, const char *format, va_list values)
{
    (void)format, (void)values;
    if (level > AV_LOG_ERROR || !origin || *(const AVClass **)origin != avformat_get_class())
        return;
    const AVFormatContext *context = origin;
    if (context->iformat && context->opaque)
        atomic_fetch_add((atomic_int *)context->opaque, 1);
}

static void install(void)
{
    av_log_set_level(AV_LOG_QUIET); /* some encoders pass it on to their own logs */
    av_log_set_callback(count_instead_of_printing);
}

void ffmpeg_silence(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
}

int ffmpeg_open_decoder(AVCodecContext **out, const AVStream *source)
{
    const AVCodec *codec = avcodec_find_decoder(source->codecpar->codec_id);
    if (!codec)
        return AVERROR_DECODER_NOT_FOUND;
    AVCodecContext *decoder = *out = avcodec_alloc_context3(codec);
    if (!decoder || avcodec_parameters_to_context(decoder, source->codecpar) < 0)
        return AVERROR(ENOMEM);
    decoder->pkt_timebase = source->time_base;
    return avcodec_open2(decoder, codec, NULL);
}
