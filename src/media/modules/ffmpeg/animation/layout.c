#include "media/modules/ffmpeg/animation/layout.h"

#include <limits.h>
#include <string.h>

#include "media/bytes.h"
#include "media/io/gif_blocks.h"
#include "media/modules/ffmpeg/animation/apng_chunk.h"

struct parser {
    const uint8_t *bytes;
    size_t size;
    struct animation_layout layout; /* cut short until its end is found */
    struct animation_frame *frames;
};

static bool holds(const struct parser *parser, size_t offset, uint64_t count)
{
    return offset <= parser->size && count <= parser->size - offset;
}

static bool is_tag(const uint8_t *bytes, const char *tag)
{
    return !memcmp(bytes, tag, strlen(tag));
}

static void add_frame(struct parser *parser, struct animation_frame frame)
{
    if (parser->frames)
        parser->frames[parser->layout.frame_count] = frame;
    parser->layout.frame_count++;
}

/* ---- GIF ---- */

static void read_gif_loop(struct animation_layout *layout, const uint8_t *extension, size_t size)
{
    if (size < 19 || extension[1] != 0xff || extension[2] != 11 || extension[14] != 3 ||
        extension[15] != 1 ||
        !(is_tag(extension + 3, "NETSCAPE2.0") || is_tag(extension + 3, "ANIMEXTS1.0")))
        return;
    const int repeats = (int)little_endian_at(extension + 16, 2);
    layout->plays = repeats ? repeats + 1 : 0;
}

/* In a later frame, transparent pixels only let the earlier ones through. */
static bool gif_frame_uncovers(const struct animation_layout *layout, const uint8_t *descriptor,
                               int control_flags)
{
    const bool transparent = control_flags & 1;
    const int disposal = control_flags >> 2 & 7;
    if (layout->frame_count)
        return transparent && disposal == 2;
    return transparent || disposal >= 2 || little_endian_at(descriptor + 5, 2) < layout->width ||
           little_endian_at(descriptor + 7, 2) < layout->height;
}

static void parse_gif(struct parser *parser)
{
    const uint8_t *bytes = parser->bytes;
    struct animation_layout *layout = &parser->layout;
    if (!holds(parser, 0, GIF_HEADER_BYTES))
        return;
    layout->width = little_endian_at(bytes + 6, 2);
    layout->height = little_endian_at(bytes + 8, 2);
    layout->plays = 1;

    struct animation_frame frame = {.delay_den = 100};
    int control_flags = 0;
    struct gif_walker walker;
    gif_walk_memory(&walker, bytes, parser->size);
    struct gif_block block;
    while ((block = gif_next_block(&walker)).kind != GIF_NO_MORE_BYTES &&
           block.kind != GIF_TRAILER) {
        const uint8_t *data = bytes + block.start;
        if (!block.end)
            return;
        if (block.kind == GIF_EXTENSION) {
            read_gif_loop(layout, data, block.end - block.start);
            if (data[1] == 0xf9 && data[2] == 4) {
                control_flags = data[3];
                frame.delay_num = (int)little_endian_at(data + 4, 2);
            }
        } else if (block.kind == GIF_IMAGE) {
            frame.pixels_start = block.pixels_start;
            frame.bytes.end = block.end;
            layout->transparent |= gif_frame_uncovers(layout, data, control_flags);
            add_frame(parser, frame);
            frame = (struct animation_frame){.bytes.start = block.end, .delay_den = 100};
            control_flags = 0;
        } else if (!block.kind && block.start == frame.bytes.start) {
            frame.bytes.start = block.end; /* some writers end a frame twice */
        } else {
            layout->state = ANIMATION_DAMAGED;
            return;
        }
    }
    layout->unterminated = block.start == parser->size && block.start == frame.bytes.start;
    if (block.kind == GIF_TRAILER || layout->unterminated)
        layout->state = ANIMATION_WHOLE;
}

/* ---- APNG ---- */

enum { PNG_COLOUR = 2, PNG_ALPHA = 4 };
enum { PNG_GREY = 0, PNG_PALETTE = 3 };

static void read_png_header(struct animation_layout *layout, const uint8_t *data)
{
    layout->width = big_endian_at(data, 4);
    layout->height = big_endian_at(data + 4, 4);
    layout->deep = data[8] == 16;
    layout->packed = (data[8] == 1 || data[8] == 2 || data[8] == 4) &&
                     (data[9] == PNG_GREY || data[9] == PNG_PALETTE);
    layout->clear_grey = -1;
    layout->grey = !(data[9] & PNG_COLOUR);
    layout->transparent = data[9] & PNG_ALPHA;
}

static struct animation_frame read_png_frame_control(const uint8_t *data, size_t offset)
{
    const int denominator = (int)big_endian_at(data + 22, 2);
    return (struct animation_frame){.bytes.start = offset,
                                    .delay_num = (int)big_endian_at(data + 20, 2),
                                    .delay_den = denominator ? denominator : 100};
}

static void parse_apng(struct parser *parser)
{
    struct animation_layout *layout = &parser->layout;
    struct animation_frame frame = {0};
    uint32_t promised_frames = 0;
    layout->header.start = layout->header.end = PNG_SIGNATURE_BYTES;
    for (size_t offset = PNG_SIGNATURE_BYTES; holds(parser, offset, 8);) {
        const uint8_t *tag = parser->bytes + offset + 4, *data = tag + 4;
        const uint64_t length = big_endian_at(tag - 4, 4);
        if ((is_tag(tag, "fcTL") || is_tag(tag, "IEND")) && frame.bytes.end) {
            add_frame(parser, frame);
            frame = (struct animation_frame){0};
        }
        if (!holds(parser, offset, length + CHUNK_OVERHEAD))
            return;
        const size_t end = offset + (size_t)length + CHUNK_OVERHEAD;
        if (is_tag(tag, "IHDR") && length == 13 && offset == PNG_SIGNATURE_BYTES) {
            read_png_header(layout, data);
        } else if (is_tag(tag, "tRNS")) {
            layout->transparent = true;
            if (length == 2)
                layout->clear_grey = (int)big_endian_at(data, 2);
        } else if (is_tag(tag, "acTL") && length == 8) {
            promised_frames = big_endian_at(data, 4);
            layout->plays = (int)(big_endian_at(data + 4, 4) & INT_MAX);
        } else if (is_tag(tag, "fcTL") && length == 26) {
            frame = read_png_frame_control(data, offset);
        } else if ((is_tag(tag, "IDAT") || is_tag(tag, "fdAT")) && frame.bytes.start) {
            frame.bytes.end = end;
        } else if (is_tag(tag, "IEND")) {
            layout->state =
                layout->frame_count < promised_frames ? ANIMATION_DAMAGED : ANIMATION_WHOLE;
            return;
        }
        if (!frame.bytes.start && !layout->frame_count)
            layout->header.end = end;
        offset = end;
    }
}

/* ---- WebP ---- */

enum { RIFF_HEADER_BYTES = 12, RIFF_CHUNK_OVERHEAD = 8, WEBP_FRAME_HEADER_BYTES = 16 };

static void read_webp_frame(struct parser *parser, struct byte_range chunk)
{
    enum { DISPOSES = 1 };
    struct animation_layout *layout = &parser->layout;
    const uint8_t *data = parser->bytes + chunk.start + RIFF_CHUNK_OVERHEAD;
    layout->lossy |= !is_tag(data + WEBP_FRAME_HEADER_BYTES, "VP8L");
    const bool covers = little_endian_at(data + 6, 3) + 1 >= layout->width &&
                        little_endian_at(data + 9, 3) + 1 >= layout->height;
    layout->transparent |= data[15] & DISPOSES || (!layout->frame_count && !covers);
    add_frame(parser, (struct animation_frame){.bytes = chunk,
                                               .delay_num = (int)little_endian_at(data + 12, 3),
                                               .delay_den = 1000});
}

static void parse_webp(struct parser *parser)
{
    enum { HAS_ALPHA = 0x10 };
    struct animation_layout *layout = &parser->layout;
    if (!holds(parser, 0, RIFF_HEADER_BYTES))
        return;
    const uint64_t promised_size = (uint64_t)little_endian_at(parser->bytes + 4, 4) + 8;
    for (size_t offset = RIFF_HEADER_BYTES; offset < promised_size;) {
        if (!holds(parser, offset, RIFF_CHUNK_OVERHEAD))
            return;
        const uint8_t *tag = parser->bytes + offset, *data = tag + RIFF_CHUNK_OVERHEAD;
        const uint64_t length = little_endian_at(tag + 4, 4);
        const size_t start = offset + RIFF_CHUNK_OVERHEAD;
        if (!holds(parser, start, length + length % 2))
            return;
        const struct byte_range content = {start, start + (size_t)length};
        const size_t end = content.end + length % 2;
        if (is_tag(tag, "VP8X") && length >= 10 && offset == RIFF_HEADER_BYTES) {
            layout->transparent = data[0] & HAS_ALPHA;
            layout->width = little_endian_at(data + 4, 3) + 1;
            layout->height = little_endian_at(data + 7, 3) + 1;
        } else if (is_tag(tag, "ANIM") && length >= 6) {
            layout->plays = (int)little_endian_at(data + 4, 2);
        } else if (is_tag(tag, "ANMF") && length >= WEBP_FRAME_HEADER_BYTES + RIFF_CHUNK_OVERHEAD) {
            read_webp_frame(parser, (struct byte_range){offset, end});
        } else if (is_tag(tag, "ICCP")) {
            layout->icc_profile = content;
        } else if (is_tag(tag, "EXIF")) {
            layout->exif = content;
        }
        offset = end;
    }
    layout->state = ANIMATION_WHOLE;
}

struct animation_layout animation_layout_of(enum format_id kind, const uint8_t *bytes, size_t size,
                                            struct animation_frame *frames)
{
    struct parser parser = {bytes, size, {.state = ANIMATION_CUT_SHORT}, frames};
    if (kind == FORMAT_GIF)
        parse_gif(&parser);
    else if (kind == FORMAT_PNG)
        parse_apng(&parser);
    else
        parse_webp(&parser);
    return parser.layout;
}
