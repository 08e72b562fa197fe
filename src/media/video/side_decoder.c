#include "media/video/side_decoder.h"

int side_decoder_open(AVCodecContext **out, const AVStream *source)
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
