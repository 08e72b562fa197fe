/* A still file is one packet to its decoder, so no demuxer is involved. */
#include "media/modules/ffmpeg/still/read.h"

#include <libswscale/swscale.h>

#include "media/convert.h"
#include "media/io/gif_blocks.h"
#include "media/modules/ffmpeg/frame.h"
#include "media/modules/ffmpeg/pixel_format.h"
#include "media/modules/ffmpeg/still/header.h"

/* FFmpeg pads a frame before it counts its pixels, and swscale may write past a row's end. */
enum { FRAME_PADDING = 128, ROW_PADDING = 16 };

#define MAX_PACKET_SIZE (INT_MAX - AV_INPUT_BUFFER_PADDING_SIZE)

struct packet_decoder {
    struct still_header header;
    AVPacket *packet;
    AVFrame *frame;
};

static const struct {
    const char *name;
    enum AVCodecID codec;
} formats[FORMAT_COUNT] = {
    [FORMAT_GIF] = {"GIF", AV_CODEC_ID_GIF},
    [FORMAT_BMP] = {"BMP", AV_CODEC_ID_BMP},
    [FORMAT_PNM] = {"PNM", AV_CODEC_ID_PAM}, /* each of the PNM decoders reads the whole family */
    [FORMAT_JPEG] = {"JPEG", AV_CODEC_ID_MJPEG},
};

static int read_header(struct still_input *input)
{
    ffmpeg_silence();
    struct packet_decoder *decoder = input->decoder;
    const char *name = formats[input->source->kind].name;
    if (input->source->size >= MAX_PACKET_SIZE)
        return fail_input(input->reporter, "a %s file of 2 GB is too large", name);
    const size_t size = (size_t)input->source->size;
    if (!(decoder->packet = av_packet_alloc()) || av_new_packet(decoder->packet, (int)size) < 0)
        return fail_no_memory(input->reporter);
    uint8_t *file = decoder->packet->data;
    if (source_read_at(input->source, file, size, 0))
        return -1;

    struct still_header *header = &decoder->header;
    if (!still_header_parse(header, input->source->kind, file, size))
        return header->cut_short
                   ? fail_input(input->reporter, "is cut short")
                   : fail_input(input->reporter, "damaged %s: its header is invalid", name);
    if (source_check_size(input->source, header->width, header->height))
        return -1;
    input->picture.width = (int)header->width;
    input->picture.height = (int)header->height;
    input->metadata.lossless = header->lossless;
    if (header->density.x > 0)
        input->metadata.density = header->density;
    input->metadata.left_out |= header->has_comment ? LEFT_OUT_TEXT : 0;
    if (input->source->kind == FORMAT_GIF && !gif_read_metadata(&input->metadata, file, size))
        return fail_no_memory(input->reporter);
    if (!header->icc_size)
        return 0;
    return still_keep(input, &input->metadata.icc, file + header->icc_offset, header->icc_size);
}

/* The decoders of uncompressed formats refuse a short file outright. Returns 0 or an AVERROR. */
static int pad_missing_bytes(AVPacket *packet, const struct still_header *header)
{
    const int size = packet->size;
    /* A plain PNM need not end in the space that ends its last number. */
    const int64_t added = header->missing_bytes + header->is_text;
    if (added > MAX_PACKET_SIZE - size || av_grow_packet(packet, (int)added) < 0)
        return AVERROR(ENOMEM);
    for (int i = 0; i < added; i++)
        packet->data[size + i] = !header->is_text ? 0 : i % 2 ? '0' : ' ';
    return 0;
}

static int decode_packet(struct packet_decoder *decoder, enum format_id format, bool strict)
{
    const AVCodec *codec = avcodec_find_decoder(formats[format].codec);
    AVCodecContext *context = codec ? avcodec_alloc_context3(codec) : NULL;
    if (!context)
        return codec ? AVERROR(ENOMEM) : AVERROR_DECODER_NOT_FOUND;
    const struct still_header *header = &decoder->header;
    context->max_pixels =
        FFMIN((header->width + FRAME_PADDING) * (header->height + FRAME_PADDING), INT_MAX);
    context->err_recognition = strict ? AV_EF_EXPLODE : 0;
    int status = avcodec_open2(context, codec, NULL);
    if (status >= 0)
        status = avcodec_send_packet(context, decoder->packet);
    if (status >= 0)
        status = avcodec_receive_frame(context, decoder->frame);
    avcodec_free_context(&context);
    return status;
}

static int decode(struct still_input *input)
{
    struct packet_decoder *decoder = input->decoder;
    const struct still_header *header = &decoder->header;
    const enum format_id format = input->source->kind;
    const char *name = formats[format].name;
    if (header->cut_short && still_damage(input, "is cut short"))
        return -1;
    if (!(decoder->frame = av_frame_alloc()) || pad_missing_bytes(decoder->packet, header))
        return fail_no_memory(input->reporter);

    int status = decode_packet(decoder, format, true);
    if (status == AVERROR_INVALIDDATA && input->source->rules.salvage) {
        status = decode_packet(decoder, format, false);
        if (status >= 0)
            status = still_damage(input, "damaged %s: its pixels are corrupt", name);
    }
    if (status == AVERROR(ENOMEM))
        return fail_no_memory(input->reporter);
    if (status < 0)
        return fail_input(input->reporter, "cannot decode %s: %s", name, av_err2str(status));
    if (decoder->frame->width != header->width || decoder->frame->height != header->height)
        return fail_input(input->reporter, "is damaged: its picture is not of the declared size");
    av_packet_unref(decoder->packet);
    return 0;
}

static bool has_grey_palette(const AVFrame *frame)
{
    const uint32_t *palette = (const uint32_t *)frame->data[1];
    for (int i = 0; i < AVPALETTE_COUNT; i++)
        if ((palette[i] & 0xffffff) != (palette[i] & 0xff) * 0x010101)
            return false;
    return true;
}

static int convert_frame(struct still_input *input, const AVFrame *frame)
{
    const sc_picture *picture = &input->picture;
    if (frame->format == AV_PIX_FMT_PAL8 && picture->colour == SC_GREY) {
        const uint32_t *palette = (const uint32_t *)frame->data[1];
        for (int y = 0; y < picture->height; y++) {
            const uint8_t *indices = frame_row(frame, 0, y);
            uint8_t *row = sc_picture_row(picture, 0, y);
            for (int x = 0; x < picture->width; x++)
                row[x] = (uint8_t)palette[indices[x]];
        }
        return 0;
    }
    /* From FFmpeg 8 on, bilinear scaling gives wrong colours for deep subsampled chroma. */
    struct SwsContext *scaler =
        sws_getContext(frame->width, frame->height, frame->format, frame->width, frame->height,
                       pixel_format_of_packed(picture),
                       SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND, NULL, NULL, NULL);
    if (!scaler)
        return fail_input(input->reporter, "cannot convert its %s pixels",
                          av_get_pix_fmt_name(frame->format));
    /* JPEG uses BT.601, at full range unless tagged otherwise. swscale takes all grey as full. */
    const bool is_limited = frame->color_range == AVCOL_RANGE_MPEG &&
                            !(av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_RGB);
    const bool is_grey = picture->colour == SC_GREY;
    const int *matrix = sws_getCoefficients(SWS_CS_ITU601);
    sws_setColorspaceDetails(scaler, matrix, !is_limited || is_grey, matrix, true, 0, 1 << 16,
                             1 << 16);
    const int rows =
        sws_scale(scaler, (const uint8_t *const *)frame->data, frame->linesize, 0, frame->height,
                  (uint8_t *[4]){picture->plane[0]}, (int[4]){(int)picture->stride[0]});
    sws_freeContext(scaler);
    if (is_limited && is_grey)
        convert_to_full_range(&input->picture);
    return rows == frame->height ? 0 : fail_no_memory(input->reporter);
}

static int read_pixels(struct still_input *input)
{
    const struct packet_decoder *decoder = input->decoder;
    if (decode(input))
        return -1;
    sc_picture *picture = &input->picture;
    const AVFrame *frame = decoder->frame;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const bool is_indexed = frame->format == AV_PIX_FMT_PAL8;
    const bool is_grey = is_indexed ? has_grey_palette(frame) : format->nb_components <= 2;
    picture->colour = is_grey ? SC_GREY : SC_RGB;
    picture->flags =
        SC_PACKED | (!is_indexed && format->flags & AV_PIX_FMT_FLAG_ALPHA ? SC_ALPHA : 0);
    picture->depth = format->comp[0].depth > 8 ? 16 : 8;
    input->metadata.has_palette = is_indexed || input->source->kind == FORMAT_GIF;
    const int bits = decoder->header.bits;
    input->metadata.significant_bits = picture->depth == 16 && bits > 8 && bits < 16 ? bits : 0;
    if (still_allocate(input, FFMIN(picture->width + ROW_PADDING, SC_MAX_SIDE), picture->height) ||
        convert_frame(input, frame))
        return -1;
    /* The GIF decoder gives alpha whether or not the file has any. */
    if (frame->format == AV_PIX_FMT_RGB32 && sc_picture_is_opaque(picture))
        convert_flatten(picture, ground_white(picture));
    return 0;
}

static void close_decoder(void *opaque)
{
    struct packet_decoder *decoder = opaque;
    av_frame_free(&decoder->frame);
    av_packet_free(&decoder->packet);
}

const struct still_reader still_ffmpeg_reader = {
    .decoder_size = sizeof(struct packet_decoder),
    .read_header = read_header,
    .read_pixels = read_pixels,
    .close = close_decoder,
};
