#include "media/io/further_pictures.h"

#include <ctype.h>
#include <string.h>

#include "media/io/boxes.h"
#include "media/io/gif_blocks.h"
#include "media/io/sniff.h"
#include "media/metadata/mpf.h"

/* Each skip function moves a reader past one picture, or returns false if it finds no end. */

static bool skip_to_byte(struct span_reader *reader, int wanted)
{
    for (const uint8_t *bytes; (bytes = span_peek(reader, 1));
         reader->offset = reader->window_end) {
        const uint8_t *found = memchr(bytes, wanted, (size_t)(reader->window_end - reader->offset));
        if (found) {
            reader->offset += found - bytes;
            return true;
        }
    }
    return false;
}

enum { FIRST_MARKER = 0xc0, RST0 = 0xd0, EOI = 0xd9, APP2 = 0xe2 };

static bool is_frame_marker(int code)
{
    enum { DHT = 0xc4, RESERVED = 0xc8, DAC = 0xcc, JPEG_LS_FRAME = 0xf7 };
    return code == JPEG_LS_FRAME ||
           ((code & 0xf0) == 0xc0 && code != DHT && code != RESERVED && code != DAC);
}

/* Segments are skipped whole, since one may hold a thumbnail. */
static bool skip_to_end_of_image(struct span_reader *reader, uint32_t *listed, int64_t *frame)
{
    for (const uint8_t *marker; skip_to_byte(reader, 0xff) && (marker = span_peek(reader, 2));) {
        const int code = marker[1];
        if (code < FIRST_MARKER || code == 0xff || (code >= RST0 && code <= EOI)) {
            reader->offset += code == 0xff ? 1 : 2;
            if (code == EOI)
                return true;
            continue;
        }
        if (!(marker = span_peek(reader, 4)))
            break;
        const unsigned length = big_endian_at(marker + 2, 2);
        const struct span segment = span_part(reader->file, (uint64_t)reader->offset + 2, length);
        char name[4];
        if (code == APP2 && !*listed && span_read(segment, 2, name, 4) && !memcmp(name, "MPF", 4))
            *listed = mpf_read(span_skip(segment, 2 + sizeof name)).count;
        if (is_frame_marker(code) && !*frame)
            *frame = reader->offset;
        reader->offset += 2 + length;
    }
    return false;
}

static bool skip_jpeg(struct span_reader *reader)
{
    uint32_t listed = 0, skipped = 0;
    while (skip_to_end_of_image(reader, &listed, &(int64_t){0}))
        if (++skipped >= listed)
            return true;
    return false;
}

bool jpeg_find_frame(struct span file, int64_t *frame)
{
    *frame = 0;
    return skip_to_end_of_image(&(struct span_reader){.file = file}, &(uint32_t){0}, frame);
}

static void skip_space_and_comments(struct span_reader *reader)
{
    for (int byte; isspace(byte = span_peek_byte(reader)) || byte == '#'; reader->offset++)
        if (byte == '#' && !skip_to_byte(reader, '\n'))
            break;
}

/* -1 if there is none. It stops growing once it is past any limit. */
static int64_t read_number(struct span_reader *reader)
{
    skip_space_and_comments(reader);
    int64_t number = isdigit(span_peek_byte(reader)) ? 0 : -1;
    for (int byte; isdigit(byte = span_peek_byte(reader)); reader->offset++)
        number = number < INT64_MAX / 16 ? number * 10 + byte - '0' : number;
    return number;
}

static bool read_word(struct span_reader *reader, const char *word)
{
    const int length = (int)strlen(word);
    const uint8_t *bytes = span_peek(reader, length);
    if (!bytes || memcmp(bytes, word, (size_t)length) != 0)
        return false;
    reader->offset += length;
    return true;
}

static void read_pam_fields(struct span_reader *reader, struct pnm_header *header)
{
    while (skip_to_byte(reader, '\n')) {
        skip_space_and_comments(reader);
        if (read_word(reader, "WIDTH"))
            header->width = read_number(reader);
        else if (read_word(reader, "HEIGHT"))
            header->height = read_number(reader);
        else if (read_word(reader, "DEPTH"))
            header->channels = read_number(reader);
        else if (read_word(reader, "MAXVAL"))
            header->maximum = read_number(reader);
        else if (read_word(reader, "ENDHDR"))
            break;
    }
}

bool pnm_read_header(struct span file, struct pnm_header *header)
{
    struct span_reader reader = {.file = file, .offset = 2};
    const int kind = (int)span_number(file, 1, 1, true);
    *header = (struct pnm_header){.channels = kind == '3' || kind == '6' ? 3 : 1,
                                  .maximum = 1,
                                  .is_bitmap = kind == '1' || kind == '4',
                                  .is_text = kind <= '3'};
    if (kind == '7') {
        read_pam_fields(&reader, header);
    } else {
        header->width = read_number(&reader);
        header->height = read_number(&reader);
        header->maximum = header->is_bitmap ? 1 : read_number(&reader);
    }
    header->size = reader.offset;
    if (header->width < 0 || header->height < 0 || header->channels < 1 || header->channels > 4 ||
        header->maximum < 1 || header->maximum > UINT16_MAX)
        return false;
    const int64_t pixel_bytes = header->channels * (header->maximum > UINT8_MAX ? 2 : 1);
    if (header->width <= SC_MAX_SIDE && header->height <= SC_MAX_SIDE && !header->is_text)
        header->end = header->size + 1 +
                      header->height * (header->is_bitmap ? (header->width + 7) / 8
                                                          : header->width * pixel_bytes);
    return true;
}

static bool skip_pnm(struct span_reader *reader)
{
    struct pnm_header header;
    if (!pnm_read_header(reader->file, &header))
        return false;
    reader->offset = header.is_text ? header.size : header.end;
    /* The plain types are nothing but numbers. */
    while (header.is_text && read_number(reader) >= 0)
        continue;
    return reader->offset;
}

static bool skip_png(struct span_reader *reader)
{
    struct span rest = span_skip(reader->file, PNG_SIGNATURE_BYTES);
    struct box chunk = {0};
    while (!box_is(&chunk, "IEND") && png_next(&rest, &chunk))
        continue;
    reader->offset = rest.start;
    return box_is(&chunk, "IEND");
}

static bool skip_gif(struct span_reader *reader)
{
    struct gif_block block;
    while ((block = gif_next_image(reader)).kind == GIF_IMAGE && block.end)
        continue;
    return block.kind == GIF_TRAILER;
}

/* A motion photo keeps its video in a box of its own, which counts as the trailer. */
static bool skip_boxes(struct span_reader *reader)
{
    struct span rest = reader->file;
    for (struct box box; box_next(&rest, &box) && (!box.is_cut || box_is(&box, "mdat"));
         reader->offset = rest.start)
        if (box.start && box_is_among(&box, "ftypmpvdsefd"))
            break;
    return true;
}

static bool skip_picture(struct span_reader *reader, enum format_id kind)
{
    switch (kind) {
    case FORMAT_JPEG:
        return skip_jpeg(reader);
    case FORMAT_PNG:
        return skip_png(reader);
    case FORMAT_PNM:
        return skip_pnm(reader);
    case FORMAT_GIF:
        return skip_gif(reader);
    case FORMAT_BMP: /* this and the next have their length in their header */
        reader->offset = (int64_t)span_number(reader->file, 2, 4, false);
        return true;
    case FORMAT_WEBP:
        reader->offset = (int64_t)span_number(reader->file, 4, 4, false) + 8;
        return true;
    case FORMAT_AVIF:
    case FORMAT_HEIC:
        return skip_boxes(reader);
    default:
        return false;
    }
}

unsigned trailer_of(enum format_id kind, struct span file)
{
    struct span_reader reader = {.file = file};
    if (!skip_picture(&reader, kind))
        return 0;
    /* Cameras pad files with 0x00 or 0xff, but a box or a JPEG can begin with those bytes too. */
    const int64_t end = reader.offset;
    for (int byte; !(byte = span_peek_byte(&reader)) || isspace(byte);)
        reader.offset++;
    uint8_t head[SNIFF_HEAD_BYTES];
    const struct span next =
        span_part(file, (uint64_t)(kind == FORMAT_JPEG || kind == FORMAT_PNM ? reader.offset : end),
                  sizeof head);
    if (span_read(next, 0, head, span_size(next)) &&
        sniff_kind(head, span_size(next)) != FORMAT_NULL)
        return LEFT_OUT_PICTURES;
    while (span_peek_byte(&reader) == 0xff)
        reader.offset++;
    /* Writers often get the length of a BMP wrong, and readers ignore it. */
    if (span_peek_byte(&reader) < 0 || kind == FORMAT_BMP)
        return 0;
    /* Each maker wraps a motion photo's MP4 differently, so this searches for its first box. */
    for (; skip_to_byte(&reader, 'f'); reader.offset++)
        if (read_word(&reader, "ftyp"))
            return LEFT_OUT_FILM;
    return LEFT_OUT_APPLICATION_DATA;
}
