#include "media/modules/ffmpeg/output/subtitle_converter.h"

enum { MAX_CODED_BYTES = 1 << 20 };

static void size_canvas(struct subtitle_converter *converter)
{
    subtitle_canvas_grow(&converter->canvas, converter->decoder->width, converter->decoder->height);
    converter->encoder->width = converter->canvas.width;
    converter->encoder->height = converter->canvas.height;
}

/* DVD's canvas and palette are in the header. DVB's come with each page. */
static void describe_dvd(struct subtitle_converter *converter)
{
    AVCodecContext *decoder = converter->decoder;
    if (decoder->width <= 0 || decoder->height <= 0) {
        decoder->width = converter->canvas.width;
        decoder->height = converter->canvas.height;
    }
    size_canvas(converter);
    const char *palette =
        decoder->extradata ? strstr((char *)decoder->extradata, "palette:") : NULL;
    if (palette)
        av_opt_set(converter->encoder->priv_data, "palette", strchr(palette, ':') + 1, 0);
}

int subtitle_converter_open(struct subtitle_converter *converter, const AVStream *source,
                            enum AVCodecID id, struct subtitle_canvas canvas)
{
    converter->codec = id;
    converter->canvas = canvas;
    if (id == AV_CODEC_ID_HDMV_PGS_SUBTITLE)
        return 0;
    const int status = ffmpeg_open_decoder(&converter->decoder, source);
    const AVCodec *codec = avcodec_find_encoder(id);
    if (status < 0 || !codec)
        return status < 0 ? status : AVERROR_ENCODER_NOT_FOUND;
    const AVCodecContext *decoder = converter->decoder;
    AVCodecContext *encoder = converter->encoder = avcodec_alloc_context3(codec);
    if (!encoder || !(converter->coded = av_malloc(MAX_CODED_BYTES)))
        return AVERROR(ENOMEM);
    encoder->time_base = AV_TIME_BASE_Q;
    if (id == AV_CODEC_ID_DVD_SUBTITLE)
        describe_dvd(converter);
    /* All text passes through ASS, whose styles are in this header. It is read as a string. */
    if (!(encoder->subtitle_header = av_mallocz((size_t)decoder->subtitle_header_size + 1)))
        return AVERROR(ENOMEM);
    if (decoder->subtitle_header)
        memcpy(encoder->subtitle_header, decoder->subtitle_header,
               (size_t)decoder->subtitle_header_size);
    encoder->subtitle_header_size = decoder->subtitle_header_size;
    return avcodec_open2(encoder, codec, NULL);
}

/* Returns the size of what it coded, or an AVERROR. */
static int encode(struct subtitle_converter *converter, AVSubtitle *subtitle)
{
    const bool is_dvb = converter->codec == AV_CODEC_ID_DVB_SUBTITLE;
    if (is_dvb)
        size_canvas(converter);
    else if (!subtitle->num_rects) /* only DVB clears the screen with an empty page */
        return 0;
    for (unsigned i = 0; i < subtitle->num_rects; i++)
        if (subtitle->rects[i]->type == SUBTITLE_BITMAP)
            subtitle_canvas_place(&converter->canvas, &subtitle->rects[i]->x,
                                  &subtitle->rects[i]->y);
    subtitle->start_display_time = 0; /* encoders refuse any other */
    /* mov_text counts in 16 bits, and so does DVD. */
    return avcodec_encode_subtitle(converter->encoder, converter->coded,
                                   is_dvb ? MAX_CODED_BYTES : UINT16_MAX, subtitle);
}

int subtitle_converter_convert(struct subtitle_converter *converter, AVPacket *packet)
{
    if (!converter->decoder) {
        if (av_packet_make_writable(packet) < 0)
            return AVERROR(ENOMEM);
        subtitle_canvas_rewrite_pgs(&converter->canvas, packet->data, (size_t)packet->size);
        return 0;
    }
    AVSubtitle subtitle;
    int decoded = 0;
    int size = avcodec_decode_subtitle2(converter->decoder, &subtitle, &decoded, packet);
    if (size >= 0)
        size = decoded ? encode(converter, &subtitle) : 0;
    if (decoded)
        avsubtitle_free(&subtitle);
    const int64_t start = packet->pts, duration = packet->duration;
    av_packet_unref(packet);
    if (size <= 0)
        return size;

    if (av_new_packet(packet, size) < 0)
        return AVERROR(ENOMEM);
    memcpy(packet->data, converter->coded, (size_t)size);
    packet->pts = packet->dts = start;
    packet->duration = duration;
    packet->flags = AV_PKT_FLAG_KEY;
    return 0;
}

void subtitle_converter_close(struct subtitle_converter *converter)
{
    avcodec_free_context(&converter->decoder);
    avcodec_free_context(&converter->encoder);
    av_freep(&converter->coded);
}
