#include "media/modules/ffmpeg/still/header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/intreadwrite.h>

#include "media/io/further_pictures.h"
#include "media/io/gif_blocks.h"
#include "seamcarve.h"

#define METRES_IN_AN_INCH 0.0254

/* Products of sides within this cannot overflow, and larger ones are refused anyway. */
static bool has_usable_size(const struct still_header *header)
{
    return header->width > 0 && header->width <= SC_MAX_SIDE && header->height > 0 &&
           header->height <= SC_MAX_SIDE;
}

static void expect_bytes(struct still_header *header, int64_t expected, size_t size)
{
    header->cut_short = expected > (int64_t)size;
    header->missing_bytes = header->cut_short ? expected - (int64_t)size : 0;
}

static bool parse_gif(struct still_header *header, const uint8_t *file, size_t size)
{
    header->cut_short = true;
    if (size < GIF_HEADER_BYTES)
        return false;
    header->width = AV_RL16(file + 6);
    header->height = AV_RL16(file + 8);
    header->density = gif_density(file);
    struct span_reader reader = {.file = span_of_memory(file, size)};
    const struct gif_block block = gif_next_image(&reader);
    header->cut_short = !block.end || block.start + GIF_DESCRIPTOR_BYTES >= size;
    /* The decoder reads whole blocks, of up to this many bytes. */
    header->missing_bytes = header->cut_short ? UINT8_MAX + 1 : 0;
    return true;
}

static void parse_bmp_extras(struct still_header *header, const uint8_t *info, size_t available)
{
    enum { V5_SIZE = 124, INFO_OFFSET = 14 };
    const int32_t per_metre_x = (int32_t)AV_RL32(info + 24),
                  per_metre_y = (int32_t)AV_RL32(info + 28);
    if (per_metre_x > 0 && per_metre_y > 0)
        header->density = (struct density){.x = per_metre_x * METRES_IN_AN_INCH,
                                           .y = per_metre_y * METRES_IN_AN_INCH};
    if (AV_RL32(info) < V5_SIZE || available < V5_SIZE || memcmp(info + 56, "DEBM", 4) != 0)
        return;
    const uint64_t icc_offset = AV_RL32(info + 112), icc_size = AV_RL32(info + 116);
    if (icc_offset + icc_size <= available) {
        header->icc_offset = INFO_OFFSET + icc_offset;
        header->icc_size = icc_size;
    }
}

static bool parse_bmp(struct still_header *header, const uint8_t *file, size_t size)
{
    enum { INFO_OFFSET = 14, OS2_SIZE = 12, V3_SIZE = 40, RLE8 = 1, RLE4 = 2 };
    const uint8_t *info = file + INFO_OFFSET;
    const bool is_os2 = size >= INFO_OFFSET + OS2_SIZE && AV_RL32(info) == OS2_SIZE;
    header->cut_short = !is_os2 && size < INFO_OFFSET + V3_SIZE;
    if (header->cut_short)
        return false;
    header->width = is_os2 ? AV_RL16(info + 4) : (int32_t)AV_RL32(info + 4);
    /* Negative when the rows run downwards. */
    header->height = is_os2 ? AV_RL16(info + 6) : llabs((int32_t)AV_RL32(info + 8));
    if (!has_usable_size(header))
        return true;
    const int pixel_bits = AV_RL16(info + (is_os2 ? 10 : 14));
    if (pixel_bits > 32)
        return false;
    const uint32_t compression = is_os2 ? 0 : AV_RL32(info + 16);
    const int64_t pixels_offset = AV_RL32(file + 10);
    if (compression == RLE8 || compression == RLE4) {
        header->cut_short = pixels_offset + AV_RL32(info + 20) > (int64_t)size;
    } else if (pixels_offset > (int64_t)size) {
        header->cut_short = true;
    } else {
        const int64_t row_bytes = (header->width * pixel_bits + 31) / 32 * 4;
        expect_bytes(header, pixels_offset + row_bytes * header->height, size);
    }
    if (!is_os2)
        parse_bmp_extras(header, info, size - INFO_OFFSET);
    return true;
}

static bool parse_pnm(struct still_header *header, const uint8_t *file, size_t size)
{
    struct pnm_header pnm;
    const bool is_valid = pnm_read_header(span_of_memory(file, size), &pnm);
    header->width = pnm.width;
    header->height = pnm.height;
    header->is_text = pnm.is_text;
    header->cut_short = pnm.size >= (int64_t)size;
    if (!is_valid || !has_usable_size(header))
        return is_valid;
    header->has_comment = memchr(file, '#', (size_t)pnm.size);
    while (pnm.maximum >> header->bits)
        header->bits++;
    /* The bits of a plain PBM need no space between them. */
    int64_t missing = pnm.width * pnm.height * pnm.channels;
    for (size_t at = (size_t)pnm.size; pnm.is_text && at < size; at++)
        missing -= isdigit(file[at]) && (pnm.is_bitmap || !isdigit(file[at - 1]));
    expect_bytes(header, pnm.is_text ? (int64_t)size + 2 * missing : pnm.end, size);
    return true;
}

static bool parse_jpeg(struct still_header *header, const uint8_t *file, size_t size)
{
    enum { LOSSLESS_FRAME = 0xc3, FRAME_SIZE = 9 };
    int64_t at;
    header->cut_short = !jpeg_find_frame(span_of_memory(file, size), &at);
    if (!at || at + FRAME_SIZE > (int64_t)size)
        return false;
    header->lossless = file[at + 1] == LOSSLESS_FRAME;
    header->bits = file[at + 4];
    header->height = AV_RB16(file + at + 5);
    header->width = AV_RB16(file + at + 7);
    return true;
}

bool still_header_parse(struct still_header *header, enum format_id format, const uint8_t *file,
                        size_t size)
{
    *header = (struct still_header){.lossless = format != FORMAT_JPEG};
    switch (format) {
    case FORMAT_GIF:
        return parse_gif(header, file, size);
    case FORMAT_BMP:
        return parse_bmp(header, file, size);
    case FORMAT_PNM:
        return parse_pnm(header, file, size);
    default:
        return parse_jpeg(header, file, size);
    }
}
