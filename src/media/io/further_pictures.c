#include "media/io/further_pictures.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "media/io/boxes.h"
#include "media/io/gif_blocks.h"
#include "media/io/sniff.h"
#include "media/metadata/metadata.h"
#include "media/metadata/mpf.h"
#include "seamcarve.h"

/* Each skip function moves this past one picture, or returns false if it finds no end. */
struct walker {
    struct span file;
    int64_t offset;
    int64_t frame;                    /* where a JPEG has its first frame header */
    int64_t window_start, window_end; /* of the bytes in the buffer */
    uint8_t buffer[16384];
};

/* The next `count` bytes, or NULL if the file ends first. */
static const uint8_t *look(struct walker *walker, int count)
{
    if (walker->offset < walker->window_start || walker->offset + count > walker->window_end) {
        const struct span window =
            span_part(walker->file, (uint64_t)walker->offset, sizeof walker->buffer);
        if (span_size(window) < (unsigned)count ||
            !span_read(window, 0, walker->buffer, span_size(window)))
            return NULL;
        walker->window_start = window.start;
        walker->window_end = window.end;
    }
    return walker->buffer + (walker->offset - walker->window_start);
}

static int look_at_byte(struct walker *walker)
{
    const uint8_t *byte = look(walker, 1);
    return byte ? *byte : EOF;
}

static bool skip_to_byte(struct walker *walker, int wanted)
{
    for (const uint8_t *bytes; (bytes = look(walker, 1)); walker->offset = walker->window_end) {
        const uint8_t *found = memchr(bytes, wanted, (size_t)(walker->window_end - walker->offset));
        if (found) {
            walker->offset += found - bytes;
            return true;
        }
    }
    return false;
}

/* ---- JPEG ---- */

enum { FIRST_MARKER = 0xc0, RST0 = 0xd0, EOI = 0xd9, APP2 = 0xe2 };

static bool is_frame_marker(int code)
{
    enum { DHT = 0xc4, RESERVED = 0xc8, DAC = 0xcc, JPEG_LS_FRAME = 0xf7 };
    return code == JPEG_LS_FRAME ||
           ((code & 0xf0) == 0xc0 && code != DHT && code != RESERVED && code != DAC);
}

/* Segments are skipped whole, since one may hold a thumbnail. */
static bool skip_to_end_of_image(struct walker *walker, uint32_t *listed)
{
    for (const uint8_t *marker; skip_to_byte(walker, 0xff) && (marker = look(walker, 2));) {
        const int code = marker[1];
        if (code < FIRST_MARKER || code == 0xff || (code >= RST0 && code <= EOI)) {
            walker->offset += code == 0xff ? 1 : 2;
            if (code == EOI)
                return true;
            continue;
        }
        if (!(marker = look(walker, 4)))
            break;
        const unsigned length = big_endian_at(marker + 2, 2);
        const struct span segment = span_part(walker->file, (uint64_t)walker->offset + 2, length);
        char name[4];
        if (code == APP2 && !*listed && span_read(segment, 2, name, 4) && !memcmp(name, "MPF", 4))
            *listed = mpf_read(span_skip(segment, 2 + sizeof name)).count;
        if (is_frame_marker(code) && !walker->frame)
            walker->frame = walker->offset;
        walker->offset += 2 + length;
    }
    return false;
}

static bool skip_jpeg(struct walker *walker)
{
    uint32_t listed = 0, skipped = 0;
    while (skip_to_end_of_image(walker, &listed))
        if (++skipped >= listed)
            return true;
    return false;
}

bool jpeg_find_frame(struct span file, int64_t *frame)
{
    struct walker walker = {.file = file};
    const bool is_whole = skip_to_end_of_image(&walker, &(uint32_t){0});
    *frame = walker.frame;
    return is_whole;
}

/* ---- Netpbm ---- */

static void skip_space_and_comments(struct walker *walker)
{
    for (int byte; isspace(byte = look_at_byte(walker)) || byte == '#'; walker->offset++)
        if (byte == '#' && !skip_to_byte(walker, '\n'))
            break;
}

/* -1 if there is none. It stops growing once it is past any limit. */
static int64_t read_number(struct walker *walker)
{
    skip_space_and_comments(walker);
    int64_t number = isdigit(look_at_byte(walker)) ? 0 : -1;
    for (int byte; isdigit(byte = look_at_byte(walker)); walker->offset++)
        number = number < INT64_MAX / 16 ? number * 10 + byte - '0' : number;
    return number;
}

static bool read_word(struct walker *walker, const char *word)
{
    const int length = (int)strlen(word);
    const uint8_t *bytes = look(walker, length);
    if (!bytes || memcmp(bytes, word, (size_t)length) != 0)
        return false;
    walker->offset += length;
    return true;
}

static void read_pam_fields(struct walker *walker, struct pnm_header *header)
{
    while (skip_to_byte(walker, '\n')) {
        skip_space_and_comments(walker);
        if (read_word(walker, "WIDTH"))
            header->width = read_number(walker);
        else if (read_word(walker, "HEIGHT"))
            header->height = read_number(walker);
        else if (read_word(walker, "DEPTH"))
            header->channels = read_number(walker);
        else if (read_word(walker, "MAXVAL"))
            header->maximum = read_number(walker);
        else if (read_word(walker, "ENDHDR"))
            break;
    }
}

bool pnm_read_header(struct span file, struct pnm_header *header)
{
    struct walker walker = {.file = file, .offset = 2};
    const int kind = (int)span_number(file, 1, 1, true);
    *header = (struct pnm_header){.channels = kind == '3' || kind == '6' ? 3 : 1,
                                  .maximum = 1,
                                  .is_bitmap = kind == '1' || kind == '4',
                                  .is_text = kind <= '3'};
    if (kind == '7') {
        read_pam_fields(&walker, header);
    } else {
        header->width = read_number(&walker);
        header->height = read_number(&walker);
        header->maximum = header->is_bitmap ? 1 : read_number(&walker);
    }
    header->size = walker.offset;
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

static bool skip_pnm(struct walker *walker)
{
    struct pnm_header header;
    if (!pnm_read_header(walker->file, &header))
        return false;
    walker->offset = header.is_text ? header.size : header.end;
    /* The plain types are nothing but numbers. */
    while (header.is_text && read_number(walker) >= 0)
        continue;
    return walker->offset;
}

/* ---- Formats that state their lengths ---- */

static bool skip_png(struct walker *walker)
{
    walker->offset += 8;
    for (const uint8_t *chunk; (chunk = look(walker, 8)) && isalpha(chunk[4]);) {
        walker->offset += (int64_t)big_endian_at(chunk, 4) + 12;
        if (!memcmp(chunk + 4, "IEND", 4))
            return true;
    }
    return false;
}

static bool skip_gif(struct walker *walker)
{
    struct gif_walker gif;
    gif_walk_file(&gif, walker->file.fd);
    struct gif_block block;
    do
        block = gif_next_block(&gif);
    while (block.end && (block.kind == GIF_IMAGE || block.kind == GIF_EXTENSION));
    walker->offset = (int64_t)block.start + 1;
    return block.kind == GIF_TRAILER;
}

/* The length is at `at`, and leaves out `uncounted` bytes. */
static bool skip_by_header(struct walker *walker, int at, int uncounted)
{
    const uint8_t *header = look(walker, at + 4);
    if (header)
        walker->offset = (int64_t)little_endian_at(header + at, 4) + uncounted;
    return header;
}

/* A motion photo has its video in a box of its own, which is left as the trailer. */
static bool skip_boxes(struct walker *walker)
{
    struct span rest = walker->file;
    for (struct box box; box_next(&rest, &box) && (!box.is_cut || box_is(&box, "mdat"));
         walker->offset = rest.start)
        if (box.start && (box_is(&box, "ftyp") || box_is(&box, "mpvd") || box_is(&box, "sefd")))
            break;
    return true;
}

static bool skip_picture(struct walker *walker, enum format_id kind)
{
    switch (kind) {
    case FORMAT_JPEG:
        return skip_jpeg(walker);
    case FORMAT_PNG:
        return skip_png(walker);
    case FORMAT_PNM:
        return skip_pnm(walker);
    case FORMAT_GIF:
        return skip_gif(walker);
    case FORMAT_BMP:
        return skip_by_header(walker, 2, 0);
    case FORMAT_WEBP:
        return skip_by_header(walker, 4, 8);
    case FORMAT_AVIF:
    case FORMAT_HEIC:
        return skip_boxes(walker);
    default:
        return false;
    }
}

/* Makers wrap the MP4 of a motion photo each in their own way, so its first box is looked for. */
static bool finds_video(struct walker *walker)
{
    for (; skip_to_byte(walker, 'f'); walker->offset++)
        if (read_word(walker, "ftyp"))
            return true;
    return false;
}

unsigned trailer_of(enum format_id kind, int fd, int64_t size)
{
    struct walker walker = {.file = span_of_file(fd, size)};
    if (!skip_picture(&walker, kind))
        return 0;
    /* Cameras pad their files with zeros or ones, but a box or a JPEG begins with those too. */
    const int64_t end = walker.offset;
    for (int byte; !(byte = look_at_byte(&walker)) || isspace(byte);)
        walker.offset++;
    uint8_t head[SNIFF_HEAD_BYTES];
    const ssize_t count = pread(fd, head, sizeof head,
                                kind == FORMAT_JPEG || kind == FORMAT_PNM ? walker.offset : end);
    if (count > 0 && sniff_kind(head, (size_t)count) != FORMAT_NULL)
        return LEFT_OUT_PICTURES;
    while (look_at_byte(&walker) == 0xff)
        walker.offset++;
    /* Writers often get the length of a BMP wrong, and readers ignore it. */
    return look_at_byte(&walker) == EOF || kind == FORMAT_BMP ? 0
           : finds_video(&walker)                             ? LEFT_OUT_FILM
                                                              : LEFT_OUT_APPLICATION_DATA;
}
