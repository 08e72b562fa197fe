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

/* Each skip function moves this past one picture, or returns false if it finds no end. */
struct walker {
    struct span file;
    int64_t offset;
    int64_t window_start, window_end; /* of the bytes in the buffer */
    uint8_t buffer[16384];
};

/* The next `count` bytes, or NULL if the file ends first. */
static const uint8_t *look(struct walker *walker, int count)
{
    if (walker->offset < walker->window_start || walker->offset + count > walker->window_end) {
        const ssize_t size =
            pread(walker->file.fd, walker->buffer, sizeof walker->buffer, walker->offset);
        walker->window_start = walker->offset;
        walker->window_end = walker->offset + (size > 0 ? size : 0);
        if (size < count)
            return NULL;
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

enum { RST0 = 0xd0, EOI = 0xd9, APP2 = 0xe2 };

/* Segments are skipped whole, since one may hold a thumbnail. */
static bool skip_to_end_of_image(struct walker *walker, uint32_t *listed)
{
    for (const uint8_t *marker; skip_to_byte(walker, 0xff) && (marker = look(walker, 2));) {
        const int code = marker[1];
        if (code <= 1 || code == 0xff || (code >= RST0 && code <= EOI)) {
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

/* ---- Netpbm ---- */

static void skip_space_and_comments(struct walker *walker)
{
    for (int byte; isspace(byte = look_at_byte(walker)) || byte == '#'; walker->offset++)
        if (byte == '#' && !skip_to_byte(walker, '\n'))
            break;
}

/* 0 if there is none, or it is too large to be meant. */
static int64_t read_number(struct walker *walker)
{
    skip_space_and_comments(walker);
    int64_t number = 0;
    for (int byte; isdigit(byte = look_at_byte(walker)); walker->offset++)
        if ((number = number * 10 + byte - '0') > 1 << 18)
            return 0;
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

static bool skip_pam(struct walker *walker)
{
    int64_t width = 0, height = 0, depth = 0, peak = 0;
    while (skip_to_byte(walker, '\n')) {
        skip_space_and_comments(walker);
        if (read_word(walker, "WIDTH"))
            width = read_number(walker);
        else if (read_word(walker, "HEIGHT"))
            height = read_number(walker);
        else if (read_word(walker, "DEPTH"))
            depth = read_number(walker);
        else if (read_word(walker, "MAXVAL"))
            peak = read_number(walker);
        else if (read_word(walker, "ENDHDR\n")) {
            walker->offset += width * height * depth * (peak > UINT8_MAX ? 2 : 1);
            return true;
        }
    }
    return false;
}

static bool skip_pnm(struct walker *walker)
{
    const uint8_t *magic = look(walker, 2);
    const int type = magic ? magic[1] - '0' : 0;
    walker->offset += 2;
    if (type == 7)
        return skip_pam(walker);
    /* The plain types are nothing but numbers. */
    if (type <= 3) {
        for (skip_space_and_comments(walker); isdigit(look_at_byte(walker));
             skip_space_and_comments(walker))
            walker->offset++;
        return true;
    }
    const int64_t width = read_number(walker), height = read_number(walker);
    const int64_t row =
        type == 4 ? (width + 7) / 8
                  : width * (type == 6 ? 3 : 1) * (read_number(walker) > UINT8_MAX ? 2 : 1);
    walker->offset += 1 + row * height;
    return row && height;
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

struct trailer trailer_of(enum format_id kind, int fd, int64_t size)
{
    struct walker walker = {.file = span_of_file(fd, size)};
    if (!skip_picture(&walker, kind))
        return (struct trailer){0};
    /* Cameras pad their files, but a box begins with zeros and a JPEG with ones. */
    const int64_t end = walker.offset;
    for (int byte; !(byte = look_at_byte(&walker)) || isspace(byte);)
        walker.offset++;
    uint8_t head[SNIFF_HEAD_BYTES];
    const ssize_t count = pread(fd, head, sizeof head,
                                kind == FORMAT_JPEG || kind == FORMAT_PNM ? walker.offset : end);
    if (count > 0 && sniff_kind(head, (size_t)count) != FORMAT_NULL)
        return (struct trailer){.is_picture = true};
    while (look_at_byte(&walker) == 0xff)
        walker.offset++;
    return (struct trailer){.left_out = look_at_byte(&walker) == EOF ? 0
                                        : finds_video(&walker)       ? LEFT_OUT_FILM
                                                                     : LEFT_OUT_APPLICATION_DATA};
}
