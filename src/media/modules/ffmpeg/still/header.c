#include "media/modules/ffmpeg/still/header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <libavutil/intreadwrite.h>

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
    struct gif_walker walker;
    gif_walk_memory(&walker, file, size);
    struct gif_block block;
    do
        block = gif_next_block(&walker);
    while (block.kind == GIF_EXTENSION);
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

struct words {
    const uint8_t *at, *end;
};

/* Empty at the end. A longer word than fits is cut, and is then no valid number or keyword. */
static void next_word(struct words *words, char word[16])
{
    for (bool in_comment = false; words->at < words->end; words->at++) {
        in_comment = *words->at == '#' || (in_comment && *words->at != '\n');
        if (!in_comment && !isspace(*words->at))
            break;
    }
    int length = 0;
    for (; words->at < words->end && !isspace(*words->at); words->at++)
        if (length < 15)
            word[length++] = (char)*words->at;
    word[length] = '\0';
}

/* -1 if there is none. */
static int64_t next_number(struct words *words)
{
    char word[16], *end;
    next_word(words, word);
    const int64_t number = strtoll(word, &end, 10);
    return word[0] && !*end ? number : -1;
}

static void parse_pam_fields(struct words *words, struct still_header *header, int64_t *channels,
                             int64_t *maximum)
{
    char word[16];
    for (next_word(words, word); word[0] && strcmp(word, "ENDHDR") != 0; next_word(words, word)) {
        int64_t *field = !strcmp(word, "WIDTH")    ? &header->width
                         : !strcmp(word, "HEIGHT") ? &header->height
                         : !strcmp(word, "DEPTH")  ? channels
                         : !strcmp(word, "MAXVAL") ? maximum
                                                   : NULL;
        if (field)
            *field = next_number(words);
    }
}

/* The bits of a plain PBM need no space between them. */
static int64_t count_text_samples(struct words words, bool single_digits)
{
    int64_t count = 0;
    for (; words.at < words.end; words.at++)
        count += isdigit(*words.at) && (single_digits || !isdigit(words.at[-1]));
    return count;
}

static bool parse_pnm(struct still_header *header, const uint8_t *file, size_t size)
{
    if (size < 2)
        return false;
    const int kind = file[1];
    const bool is_bitmap = kind == '1' || kind == '4';
    struct words words = {file + 2, file + size};
    int64_t channels = kind == '3' || kind == '6' ? 3 : 1, maximum = 1;
    if (kind == '7') {
        parse_pam_fields(&words, header, &channels, &maximum);
    } else {
        header->width = next_number(&words);
        header->height = next_number(&words);
        maximum = is_bitmap ? 1 : next_number(&words);
    }
    header->cut_short = words.at == words.end;
    header->has_comment = memchr(file, '#', (size_t)(words.at - file));
    if (header->width < 0 || header->height < 0 || channels < 1 || channels > 4 || maximum < 1 ||
        maximum > UINT16_MAX)
        return false;
    if (!has_usable_size(header))
        return true;
    while (maximum >> header->bits)
        header->bits++;

    const int64_t samples = header->width * header->height * channels;
    header->is_text = kind <= '3';
    if (header->is_text) {
        const int64_t missing_samples = samples - count_text_samples(words, is_bitmap);
        expect_bytes(header, (int64_t)size + 2 * missing_samples, size);
    } else {
        const int64_t bytes = is_bitmap ? (header->width + 7) / 8 * header->height
                                        : samples * (maximum > UINT8_MAX ? 2 : 1);
        expect_bytes(header, words.at + 1 - file + bytes, size);
    }
    return true;
}

static bool is_jpeg_frame_marker(int marker)
{
    enum { DHT = 0xc4, RESERVED = 0xc8, DAC = 0xcc, JPEG_LS_FRAME = 0xf7 };
    return marker == JPEG_LS_FRAME ||
           ((marker & 0xf0) == 0xc0 && marker != DHT && marker != RESERVED && marker != DAC);
}

static bool parse_jpeg(struct still_header *header, const uint8_t *file, size_t size)
{
    enum { FIRST_MARKER = 0xc0, LOSSLESS_FRAME = 0xc3, RST0 = 0xd0, SOI = 0xd8, EOI = 0xd9 };
    bool found = false;
    size_t at = 2;
    while (at + 2 <= size && !(file[at] == 0xff && file[at + 1] == EOI)) {
        const int marker = file[at + 1];
        const bool has_length = file[at] == 0xff && marker >= FIRST_MARKER && marker != 0xff &&
                                (marker < RST0 || marker > SOI);
        if (!has_length || at + 4 > size) {
            at++;
            continue;
        }
        if (!found && is_jpeg_frame_marker(marker) && at + 9 <= size) {
            header->bits = file[at + 4];
            header->height = AV_RB16(file + at + 5);
            header->width = AV_RB16(file + at + 7);
            header->lossless = marker == LOSSLESS_FRAME;
            found = true;
        }
        at += 2 + (size_t)AV_RB16(file + at + 2);
    }
    header->cut_short = at + 2 > size;
    return found;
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
