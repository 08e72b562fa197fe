/* Decodes the APNGs that FFmpeg cannot: it does not blend 16-bit alpha, refuses 1-bit grey, and
 * garbles 2 and 4 bits where a frame does not cover the canvas. Each frame is decoded as a PNG of
 * its own, and then drawn. */
#include <libavutil/intreadwrite.h>

#include "media/io/boxes.h"
#include "media/modules/ffmpeg/animation/format.h"
#include "media/modules/ffmpeg/animation/reader.h"
#include "media/modules/ffmpeg/frame.h"

enum { MAX_GREYS = 16, DISPOSE_NONE = 0, DISPOSE_BACKGROUND = 1 };
/* In the data of IHDR. */
enum { DEPTH = 8, COLOUR_TYPE = 9, HEADER_BYTES = 13, PALETTE_TYPE = 3 };
/* From the start of the fcTL chunk that begins each frame. */
enum {
    CONTROL_SIZE = 12,
    CONTROL_LEFT = 20,
    CONTROL_TOP = 24,
    CONTROL_DISPOSAL = 32,
    CONTROL_BLENDS = 33
};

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

/* Packed grey is given a palette, so that every frame decodes to the same format. */
static bool needs_palette(const struct animation_layout *layout)
{
    return layout->packed && layout->grey;
}

static uint8_t *put_header(uint8_t *out, const struct animation *animation, const uint8_t *control)
{
    uint8_t header[HEADER_BYTES], greys[MAX_GREYS * 3];
    memcpy(header, animation->bytes + PNG_SIGNATURE_BYTES + CHUNK_DATA, sizeof header);
    memcpy(header, control + CONTROL_SIZE, CONTROL_LEFT - CONTROL_SIZE);
    if (animation->layout.packed)
        header[COLOUR_TYPE] = PALETTE_TYPE;
    memcpy(out, animation->bytes, PNG_SIGNATURE_BYTES);
    out = put_chunk(out + PNG_SIGNATURE_BYTES, "IHDR", header, sizeof header);
    if (!needs_palette(&animation->layout))
        return out;
    const int count = 1 << header[DEPTH];
    for (int i = 0; i < count * 3; i++)
        greys[i] = (uint8_t)(i / 3 * UINT8_MAX / (count - 1));
    return put_chunk(out, "PLTE", greys, (size_t)count * 3);
}

/* Returns NULL if a checksum is wrong. No chunk grows. */
static uint8_t *put_chunks(uint8_t *out, const struct animation *animation, struct byte_range range,
                           bool are_pixels)
{
    struct span rest = span_skip(span_of_memory(animation->bytes, range.end), range.start);
    for (struct box chunk; png_next(&rest, &chunk);) {
        const uint8_t *start = animation->bytes + chunk.start, *data = start + CHUNK_DATA;
        const size_t size = span_size(chunk.content);
        if (checksum_of(start) != AV_RB32(data + size))
            return NULL;
        if (are_pixels && box_is(&chunk, "fdAT") && size >= SEQUENCE_BYTES)
            out = put_chunk(out, "IDAT", data + SEQUENCE_BYTES, size - SEQUENCE_BYTES);
        else if (box_is(&chunk, are_pixels ? "IDAT" : "iCCP") ||
                 (box_is_among(&chunk, "PLTEtRNS") && !needs_palette(&animation->layout)))
            out = put_chunk(out, start + CHUNK_TAG, data, size);
    }
    return out;
}

static int send_as_png(struct animation *animation, struct byte_range frame)
{
    /* The chunks that describe colours may follow the first fcTL, but not the first IDAT. */
    struct byte_range header = animation->layout.header;
    struct span rest = span_of_memory(animation->bytes, animation->frames[0].bytes.end);
    rest = span_skip(rest, header.start);
    const struct span pixels = box_seek(png_next, &rest, MKBETAG('I', 'D', 'A', 'T'));
    if (pixels.start)
        header.end = (size_t)pixels.start - CHUNK_DATA;

    const size_t room = header.end + frame.end - frame.start + MAX_GREYS * 3 + CHUNK_OVERHEAD * 2;
    AVPacket *png = animation->packet;
    if (room >= INT_MAX || av_new_packet(png, (int)room) < 0)
        return AVERROR(ENOMEM);
    uint8_t *out = put_header(png->data, animation, animation->bytes + frame.start);
    if (!(out = put_chunks(out, animation, header, false)) ||
        !(out = put_chunks(out, animation, frame, true)))
        return AVERROR_INVALIDDATA;
    av_shrink_packet(png, (int)(put_chunk(out, "IEND", animation->bytes, 0) - png->data));
    return avcodec_send_packet(animation->decoder, png);
}

/* Alpha is the last of the big-endian samples. */
static void blend_pixel(uint8_t *over, const uint8_t *under, int pixel_bytes, int sample_bytes)
{
    const int alpha_at = pixel_bytes - sample_bytes;
    const uint64_t opaque = sample_bytes == 2 ? UINT16_MAX : UINT8_MAX;
    const uint64_t over_alpha = big_endian_at(over + alpha_at, sample_bytes);
    const uint64_t over_weight = over_alpha * opaque;
    const uint64_t under_weight =
        (opaque - over_alpha) * big_endian_at(under + alpha_at, sample_bytes);
    const uint64_t total = over_weight + under_weight;
    if (!over_alpha)
        memcpy(over, under, (size_t)pixel_bytes);
    if (!over_alpha || over_alpha == opaque)
        return;
    for (int at = 0; at <= alpha_at; at += sample_bytes) {
        const uint64_t sum = big_endian_at(over + at, sample_bytes) * over_weight +
                             big_endian_at(under + at, sample_bytes) * under_weight;
        const uint64_t value =
            at < alpha_at ? (sum + total / 2) / total : (total + opaque / 2) / opaque;
        if (sample_bytes == 2)
            AV_WB16(over + at, value);
        else
            over[at] = (uint8_t)value;
    }
}

/* Gives a row of the decoded frame the canvas's format, which has `pixel_bytes`. */
static void unpack_row(uint8_t *out, const struct animation_layout *layout, const AVFrame *part,
                       int y, int pixel_bytes)
{
    const uint8_t *row = frame_row(part, 0, y);
    if (!layout->packed)
        memcpy(out, row, (size_t)part->width * (size_t)pixel_bytes);
    for (ptrdiff_t x = 0; layout->packed && x < part->width; x++) {
        const uint32_t argb = ((const uint32_t *)part->data[1])[row[x]];
        const uint32_t alpha = layout->grey && row[x] == layout->clear_grey ? 0 : argb >> 24;
        if (pixel_bytes == 1)
            out[x] = (uint8_t)argb;
        else
            AV_WB32(out + x * 4, argb << 8 | alpha);
    }
}

static int draw(struct animation *animation, const AVFrame *part, const uint8_t *control)
{
    const struct animation_layout *layout = &animation->layout;
    const int64_t left = AV_RB32(control + CONTROL_LEFT), top = AV_RB32(control + CONTROL_TOP);
    const enum AVPixelFormat unpacked =
        layout->grey && !layout->transparent ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGBA;
    const enum AVPixelFormat id = layout->packed ? unpacked : part->format;
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(id);
    const int pixel_bytes = format->comp[0].step, sample_bytes = format->comp[0].depth / 8;
    if (!animation->canvas) {
        av_frame_free(&animation->picture);
        animation->picture = animation_blank_frame((int)layout->width, (int)layout->height, id);
        animation->canvas = animation_blank_frame((int)layout->width, (int)layout->height, id);
        if (!animation->picture || !animation->canvas ||
            av_frame_copy_props(animation->picture, part) < 0)
            return AVERROR(ENOMEM);
    }
    if ((layout->packed ? part->format != AV_PIX_FMT_PAL8 : sample_bytes != 2) ||
        id != animation->canvas->format || left + part->width > layout->width ||
        top + part->height > layout->height)
        return AVERROR_INVALIDDATA;

    av_frame_copy(animation->picture, animation->canvas);
    const bool blends = control[CONTROL_BLENDS] && format->flags & AV_PIX_FMT_FLAG_ALPHA;
    const size_t size = (size_t)part->width * (size_t)pixel_bytes;
    for (int y = 0; y < part->height; y++) {
        uint8_t *shown = frame_row(animation->picture, 0, (int)top + y) + left * pixel_bytes;
        uint8_t *kept = frame_row(animation->canvas, 0, (int)top + y) + left * pixel_bytes;
        unpack_row(shown, layout, part, y, pixel_bytes);
        for (size_t at = 0; blends && at < size; at += (size_t)pixel_bytes)
            blend_pixel(shown + at, kept + at, pixel_bytes, sample_bytes);
        if (control[CONTROL_DISPOSAL] == DISPOSE_NONE)
            memcpy(kept, shown, size);
        else if (control[CONTROL_DISPOSAL] == DISPOSE_BACKGROUND)
            memset(kept, 0, size);
    }
    return 0;
}

int animation_draw_on_canvas(struct animation *animation, struct byte_range frame)
{
    AVFrame *part = av_frame_alloc();
    int status = part ? send_as_png(animation, frame) : AVERROR(ENOMEM);
    if (status >= 0)
        status = avcodec_receive_frame(animation->decoder, part);
    if (status >= 0)
        status = draw(animation, part, animation->bytes + frame.start);
    av_frame_free(&part);
    return status;
}
