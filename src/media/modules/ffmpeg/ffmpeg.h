/* FFmpeg's headers, every difference between its releases from 5.1 on, and its process-wide log. */
#ifndef MEDIA_FFMPEG_FFMPEG_H
#define MEDIA_FFMPEG_FFMPEG_H

#include <stdbool.h>
#include <string.h>

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

/* Empty when there is none. */
struct side_data {
    const void *bytes;
    size_t size;
};

static inline struct side_data compat_stream_side_data(const AVStream *stream,
                                                       enum AVPacketSideDataType type)
{
#if LIBAVCODEC_VERSION_MAJOR >= 61
    const AVCodecParameters *codec = stream->codecpar;
    const AVPacketSideData *side =
        av_packet_side_data_get(codec->coded_side_data, codec->nb_coded_side_data, type);
    return side ? (struct side_data){side->data, side->size} : (struct side_data){0};
#else
    size_t size = 0;
    const void *bytes = av_stream_get_side_data(stream, type, &size);
    return (struct side_data){bytes, size};
#endif
}

/* Returns 0 or AVERROR(ENOMEM). */
static inline int compat_add_side_data(AVStream *stream, enum AVPacketSideDataType type,
                                       struct side_data data)
{
#if LIBAVCODEC_VERSION_MAJOR >= 61
    AVCodecParameters *codec = stream->codecpar;
    const AVPacketSideData *side = av_packet_side_data_new(
        &codec->coded_side_data, &codec->nb_coded_side_data, type, data.size, 0);
    uint8_t *bytes = side ? side->data : NULL;
#else
    uint8_t *bytes = av_stream_new_side_data(stream, type, data.size);
#endif
    if (!bytes)
        return AVERROR(ENOMEM);
    memcpy(bytes, data.bytes, data.size);
    return 0;
}

/* What an AVIOContext's write callback is given. */
#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t *compat_written_bytes;
#else
typedef uint8_t *compat_written_bytes;
#endif

/* AV_FIELD_TT, AV_FIELD_BB or AV_FIELD_PROGRESSIVE. */
static inline enum AVFieldOrder compat_field_order(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool interlaced = frame->flags & AV_FRAME_FLAG_INTERLACED;
    const bool top_first = frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    const bool interlaced = frame->interlaced_frame, top_first = frame->top_field_first;
#endif
    return !interlaced ? AV_FIELD_PROGRESSIVE : top_first ? AV_FIELD_TT : AV_FIELD_BB;
}

static inline bool compat_is_key_frame(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_KEY
    return frame->flags & AV_FRAME_FLAG_KEY;
#else
    return frame->key_frame;
#endif
}

static inline int64_t compat_frame_duration(const AVFrame *frame)
{
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return frame->duration;
#else
    return frame->pkt_duration;
#endif
}

/* Ends with AV_PIX_FMT_NONE; NULL when the encoder does not say. */
static inline const enum AVPixelFormat *compat_pixel_formats(const AVCodec *encoder)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
    const void *formats = NULL;
    avcodec_get_supported_config(NULL, encoder, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, NULL);
    return formats;
#else
    return encoder->pix_fmts;
#endif
}

static inline void compat_set_field_order(AVFrame *frame, enum AVFieldOrder order)
{
    const bool top_first = order == AV_FIELD_TT, interlaced = top_first || order == AV_FIELD_BB;
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
    frame->flags |= (interlaced ? AV_FRAME_FLAG_INTERLACED : 0) |
                    (top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame->interlaced_frame = interlaced;
    frame->top_field_first = top_first;
#endif
}

/* Lets a decoder's own threads ask for buffers, as they always do from FFmpeg 6 on. */
static inline void compat_allow_threaded_callbacks(AVCodecContext *context)
{
    (void)context;
#if LIBAVCODEC_VERSION_MAJOR < 60
    AV_NOWARN_DEPRECATED(context->thread_safe_callbacks = 1;)
#endif
}

/* Keeps FFmpeg from printing. The errors that a demuxer logs are counted instead, if its `opaque`
 * points to an atomic_int. Any thread, any number of times. */
void ffmpeg_silence(void);

/* For a stream other than the picture. Returns 0 or an AVERROR. The caller frees *out, after a
 * failure too. */
int ffmpeg_open_decoder(AVCodecContext **out, const AVStream *source);

#endif
