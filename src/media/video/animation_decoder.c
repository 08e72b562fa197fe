#include "media/video/animation_decoder.h"

#include <string.h>

#include <libavutil/intreadwrite.h>

#include "media/module.h"
#include "media/video/animation_canvas.h"
#include "media/video/animation_packed.h"

const struct webp_animation_module *animation_load_webp(struct reporter *reporter)
{
    return module_load_table(reporter, "webp", "seamcarve_webp_animation");
}

static int open_webp(struct animation_decoder *decoder, struct reporter *reporter, uint8_t *bytes,
                     const struct animation_layout *layout, size_t size)
{
    if (!(decoder->webp = animation_load_webp(reporter)))
        return -1;
    /* libwebp reads nothing of a file that is shorter than it claims. */
    AV_WL32(bytes + 4, size - 8);
    if (!(decoder->webp_decoder = decoder->webp->decoder_open(bytes, size)))
        return fail_input(reporter, "is damaged, or too large for the memory");
    decoder->picture->width = (int)layout->width;
    decoder->picture->height = (int)layout->height;
    decoder->picture->linesize[0] = (int)layout->width * 4;
    decoder->picture->format = AV_PIX_FMT_RGBA;
    return 0;
}

int animation_decoder_open(struct animation_decoder *decoder, struct reporter *reporter,
                           enum format_id kind, uint8_t *bytes,
                           const struct animation_layout *layout,
                           const struct animation_frame *last)
{
    decoder->bytes = bytes;
    decoder->layout = layout;
    if (!(decoder->picture = av_frame_alloc()))
        return fail_no_memory(reporter);
    if (kind == FORMAT_WEBP)
        return open_webp(decoder, reporter, bytes, layout, last->bytes.end);

    decoder->needs_canvas = layout->deep && layout->transparent;
    const enum AVCodecID id = kind == FORMAT_GIF ? AV_CODEC_ID_GIF
                              : layout->packed   ? AV_CODEC_ID_PNG
                                                 : AV_CODEC_ID_APNG;
    const AVCodec *codec = avcodec_find_decoder(id);
    if (!codec)
        return fail_input(reporter, "this FFmpeg has no %s decoder", avcodec_get_name(id));
    const size_t header_size = layout->header.end - layout->header.start;
    AVCodecContext *context = decoder->context = avcodec_alloc_context3(codec);
    if (!context || !(context->extradata = av_mallocz(header_size + AV_INPUT_BUFFER_PADDING_SIZE)))
        return fail_no_memory(reporter);
    memcpy(context->extradata, bytes + layout->header.start, header_size);
    context->extradata_size = (int)header_size;
    context->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    /* A second header must not get past the check of the first. Rows are counted padded. */
    context->max_pixels = FFMIN((layout->width + 64) * layout->height, INT_MAX);
    const int status = avcodec_open2(context, codec, NULL);
    return status < 0 ? fail_input(reporter, "cannot start the %s decoder: %s", codec->name,
                                   av_err2str(status))
                      : 0;
}

int animation_decoder_next(struct animation_decoder *decoder, const struct animation_frame *frame)
{
    if (decoder->webp) {
        decoder->picture->data[0] = (uint8_t *)decoder->webp->decode(decoder->webp_decoder);
        return decoder->picture->data[0] ? 0 : AVERROR_INVALIDDATA;
    }
    if (decoder->layout->packed) {
        const int status = packed_decode(decoder, frame);
        return status < 0 ? status
                          : canvas_compose(&decoder->canvas, decoder->picture,
                                           decoder->bytes + frame->bytes.start);
    }
    const size_t size = frame->bytes.end - frame->bytes.start;
    AVPacket *packet = av_packet_alloc();
    int status = packet && size < INT_MAX ? av_new_packet(packet, (int)size) : AVERROR(ENOMEM);
    if (status >= 0) {
        memcpy(packet->data, decoder->bytes + frame->bytes.start, size);
        if (decoder->needs_canvas)
            canvas_ask_for_bare_frame(packet->data);
        av_frame_unref(decoder->picture); /* first, so that the decoder may reuse it */
        status = avcodec_send_packet(decoder->context, packet);
    }
    av_packet_free(&packet);
    if (status >= 0)
        status = avcodec_receive_frame(decoder->context, decoder->picture);
    if (status < 0 || !decoder->needs_canvas)
        return status;
    if (av_pix_fmt_desc_get(decoder->picture->format)->comp[0].depth != 16)
        return AVERROR_INVALIDDATA;
    return canvas_compose(&decoder->canvas, decoder->picture, decoder->bytes + frame->bytes.start);
}

void animation_decoder_close(struct animation_decoder *decoder)
{
    if (decoder->webp_decoder)
        decoder->webp->decoder_close(decoder->webp_decoder);
    avcodec_free_context(&decoder->context);
    av_frame_free(&decoder->canvas);
    av_frame_free(&decoder->picture);
}
