#include "media/video/animation_packed.h"

#include <string.h>

#include <libavutil/intreadwrite.h>

#include "media/video/apng_chunk.h"

enum { MAX_GREYS = 16 };
/* In the data of IHDR. */
enum { DEPTH = 8, COLOUR_TYPE = 9, HEADER_BYTES = 13, PALETTE_TYPE = 3 };

static uint32_t checksum_of(const uint8_t *chunk)
{
    return extend_checksum(0, chunk + CHUNK_TAG, (size_t)AV_RB32(chunk) + CHUNK_DATA - CHUNK_TAG);
}

static uint8_t *put_chunk(uint8_t *out, const void *tag, const uint8_t *data, size_t size)
{
    AV_WB32(out, size);
    memcpy(out + CHUNK_TAG, tag, 4);
    memcpy(out + CHUNK_DATA, data, size);
    AV_WB32(out + CHUNK_DATA + size, checksum_of(out));
    return out + CHUNK_OVERHEAD + size;
}

/* Grey is given a palette, so that every frame decodes to the same format. */
static uint8_t *put_header(uint8_t *out, const struct animation_decoder *decoder,
                           const uint8_t *control)
{
    uint8_t header[HEADER_BYTES], greys[MAX_GREYS * 3];
    memcpy(header, decoder->bytes + PNG_SIGNATURE_BYTES + CHUNK_DATA, sizeof header);
    memcpy(header, control + CONTROL_WIDTH, CONTROL_LEFT - CONTROL_WIDTH);
    header[COLOUR_TYPE] = PALETTE_TYPE;
    memcpy(out, decoder->bytes, PNG_SIGNATURE_BYTES);
    out = put_chunk(out + PNG_SIGNATURE_BYTES, "IHDR", header, sizeof header);
    if (!decoder->layout->grey)
        return out;
    const int count = 1 << header[DEPTH];
    for (int i = 0; i < count * 3; i++)
        greys[i] = (uint8_t)(i / 3 * UINT8_MAX / (count - 1));
    return put_chunk(out, "PLTE", greys, (size_t)count * 3);
}

/* Returns NULL if a checksum is wrong. No chunk grows. */
static uint8_t *put_chunks(uint8_t *out, const struct animation_decoder *decoder,
                           struct byte_range range, bool are_pixels)
{
    for (size_t at = range.start; at < range.end;) {
        const uint8_t *chunk = decoder->bytes + at, *tag = chunk + CHUNK_TAG,
                      *data = chunk + CHUNK_DATA;
        const size_t size = AV_RB32(chunk);
        if (checksum_of(chunk) != AV_RB32(data + size))
            return NULL;
        if (are_pixels && !memcmp(tag, "fdAT", 4) && size >= SEQUENCE_BYTES)
            out = put_chunk(out, "IDAT", data + SEQUENCE_BYTES, size - SEQUENCE_BYTES);
        else if (!memcmp(tag, are_pixels ? "IDAT" : "iCCP", 4) ||
                 (!decoder->layout->grey && (!memcmp(tag, "PLTE", 4) || !memcmp(tag, "tRNS", 4))))
            out = put_chunk(out, tag, data, size);
        at += size + CHUNK_OVERHEAD;
    }
    return out;
}

static int send_as_png(struct animation_decoder *decoder, const struct animation_frame *frame)
{
    const struct byte_range header = decoder->layout->header;
    const size_t room = header.end + frame->bytes.end - frame->bytes.start +
                        (size_t)(MAX_GREYS * 3 + CHUNK_OVERHEAD * 2);
    AVPacket *png = av_packet_alloc();
    int status = png && room < INT_MAX ? av_new_packet(png, (int)room) : AVERROR(ENOMEM);
    if (status >= 0) {
        uint8_t *out = put_header(png->data, decoder, decoder->bytes + frame->bytes.start);
        if ((out = put_chunks(out, decoder, header, false)) &&
            (out = put_chunks(out, decoder, frame->bytes, true))) {
            av_shrink_packet(png, (int)(put_chunk(out, "IEND", decoder->bytes, 0) - png->data));
            status = avcodec_send_packet(decoder->context, png);
        } else {
            status = AVERROR_INVALIDDATA;
        }
    }
    av_packet_free(&png);
    return status;
}

static int place(struct animation_decoder *decoder, const AVFrame *part, const uint8_t *control)
{
    const struct animation_layout *layout = decoder->layout;
    const int64_t left = AV_RB32(control + CONTROL_LEFT), top = AV_RB32(control + CONTROL_TOP);
    if (part->format != AV_PIX_FMT_PAL8 || left + part->width > layout->width ||
        top + part->height > layout->height)
        return AVERROR_INVALIDDATA;
    const bool plain_grey = layout->grey && !layout->transparent;
    AVFrame *picture = decoder->picture;
    av_frame_unref(picture);
    picture->format = plain_grey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGBA;
    picture->width = (int)layout->width;
    picture->height = (int)layout->height;
    if (av_frame_get_buffer(picture, 0) < 0 || av_frame_copy_props(picture, part) < 0)
        return AVERROR(ENOMEM);
    for (ptrdiff_t y = 0; y < part->height; y++) {
        uint8_t *row = picture->data[0] + (top + y) * picture->linesize[0];
        for (int x = 0; x < part->width; x++) {
            const int index = part->data[0][y * part->linesize[0] + x];
            const uint32_t argb = AV_RN32(part->data[1] + (ptrdiff_t)index * 4);
            const uint32_t alpha = layout->grey && index == layout->clear_grey ? 0 : argb >> 24;
            if (plain_grey)
                row[left + x] = (uint8_t)argb;
            else
                AV_WB32(row + (left + x) * 4, argb << 8 | alpha);
        }
    }
    return 0;
}

int packed_decode(struct animation_decoder *decoder, const struct animation_frame *frame)
{
    AVFrame *part = av_frame_alloc();
    int status = part ? send_as_png(decoder, frame) : AVERROR(ENOMEM);
    if (status >= 0)
        status = avcodec_receive_frame(decoder->context, part);
    if (status >= 0)
        status = place(decoder, part, decoder->bytes + frame->bytes.start);
    av_frame_free(&part);
    return status;
}
