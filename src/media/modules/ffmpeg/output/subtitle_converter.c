#include "media/modules/ffmpeg/output/subtitle_converter.h"

#include <string.h>

#include "media/modules/ffmpeg/ffmpeg.h"

struct subtitle_converter {
    AVCodecContext *decoder, *encoder;
    uint8_t text[UINT16_MAX]; /* the most that mov_text can count */
};

static int open_encoder(struct subtitle_converter *converter, enum AVCodecID id)
{
    const AVCodecContext *decoder = converter->decoder;
    const AVCodec *codec = avcodec_find_encoder(id);
    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = converter->encoder = avcodec_alloc_context3(codec);
    if (!encoder)
        return AVERROR(ENOMEM);
    encoder->time_base = AV_TIME_BASE_Q;
    /* All text passes through ASS, whose styles are in this header. It is read as a string. */
    if (!(encoder->subtitle_header = av_mallocz((size_t)decoder->subtitle_header_size + 1)))
        return AVERROR(ENOMEM);
    if (decoder->subtitle_header)
        memcpy(encoder->subtitle_header, decoder->subtitle_header,
               (size_t)decoder->subtitle_header_size);
    encoder->subtitle_header_size = decoder->subtitle_header_size;
    return avcodec_open2(encoder, codec, NULL);
}

int subtitle_converter_open(struct subtitle_converter **out, const AVStream *source,
                            enum AVCodecID codec, AVCodecParameters *target)
{
    struct subtitle_converter *converter = *out = av_mallocz(sizeof *converter);
    if (!converter)
        return AVERROR(ENOMEM);
    int status = ffmpeg_open_decoder(&converter->decoder, source);
    if (status >= 0)
        status = open_encoder(converter, codec);
    return status < 0 ? status : avcodec_parameters_from_context(target, converter->encoder);
}

int subtitle_converter_convert(struct subtitle_converter *converter, AVPacket *packet,
                               AVPacket *converted)
{
    AVSubtitle subtitle;
    int decoded = 0;
    int size = avcodec_decode_subtitle2(converter->decoder, &subtitle, &decoded, packet);
    if (size >= 0)
        size = decoded && subtitle.num_rects
                   ? avcodec_encode_subtitle(converter->encoder, converter->text,
                                             sizeof converter->text, &subtitle)
                   : 0;
    if (decoded)
        avsubtitle_free(&subtitle);
    if (size <= 0)
        return !size || size == AVERROR(ENOMEM) ? size : AVERROR_INVALIDDATA;

    const int status = av_new_packet(converted, size);
    if (status < 0)
        return status;
    memcpy(converted->data, converter->text, (size_t)size);
    converted->pts = converted->dts = packet->pts;
    converted->duration = packet->duration;
    converted->flags = AV_PKT_FLAG_KEY;
    return 0;
}

void subtitle_converter_close(struct subtitle_converter *converter)
{
    if (!converter)
        return;
    avcodec_free_context(&converter->decoder);
    avcodec_free_context(&converter->encoder);
    av_free(converter);
}
