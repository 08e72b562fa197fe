#include "media/io/sniff.h"

#include <ctype.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "media/io/boxes.h"
#include "media/io/gif_blocks.h"
#include "media/io/io.h"
#include "media/metadata/names.h"

#define HAS(offset, bytes) has(head, size, offset, bytes, sizeof(bytes) - 1)

static bool has(const uint8_t *head, size_t size, size_t offset, const char *bytes, size_t count)
{
    return size >= offset + count && !memcmp(head + offset, bytes, count);
}

/* An ISO file lists every standard that it follows. */
static bool has_brand(const uint8_t *head, size_t size, const char *brand)
{
    if (!HAS(4, "ftyp"))
        return false;
    for (size_t offset = 8; offset < size && offset < big_endian_at(head, 4); offset += 4)
        if (has(head, size, offset, brand, 4))
            return true;
    return false;
}

enum format_id sniff_kind(const uint8_t *head, size_t size)
{
    if (HAS(0, "\xff\xd8\xff"))
        return FORMAT_JPEG;
    /* Only the letters, so that libpng can name the damage when the rest is mangled. */
    if (HAS(1, "PNG") || HAS(12, "IHDR"))
        return FORMAT_PNG;
    if (HAS(0, "GIF8"))
        return FORMAT_GIF;
    if (HAS(0, "RIFF") && HAS(8, "WEBP"))
        return FORMAT_WEBP;
    if (HAS(0, "II*\0") || HAS(0, "MM\0*") || HAS(0, "II+\0") || HAS(0, "MM\0+"))
        return FORMAT_TIFF;
    if (HAS(0, "\xff\x0a") || HAS(0, "\0\0\0\x0cJXL \r\n\x87\n"))
        return FORMAT_JXL;
    /* Two letters prove little, so the length of the second header must be plausible too. */
    if (HAS(0, "BM") && HAS(15, "\0\0\0") && head[14] >= 12 && head[14] <= 124)
        return FORMAT_BMP;
    if (size >= 3 && head[0] == 'P' && head[1] >= '1' && head[1] <= '7' && isspace(head[2]))
        return FORMAT_PNM;
    /* An AVIF sequence is an MP4 as well, and is read as one. */
    if (HAS(4, "ftypavis"))
        return FORMAT_NULL;
    if (has_brand(head, size, "avif"))
        return FORMAT_AVIF;
    if (has_brand(head, size, "mif1") || has_brand(head, size, "heic") ||
        has_brand(head, size, "heix"))
        return FORMAT_HEIC;
    return FORMAT_NULL;
}

bool sniff_needs_seeking(const uint8_t *head, size_t size)
{
    return HAS(4, "ftyp") || HAS(4, "moov") || HAS(4, "mdat") || HAS(4, "free") || HAS(4, "wide") ||
           HAS(4, "skip") || HAS(0, "RIFF") || HAS(0, "\x06\x0e\x2b\x34") /* MXF */;
}

bool sniff_is_animation(enum format_id kind, struct span file)
{
    if (kind == FORMAT_GIF) {
        struct span_reader reader = {.file = file};
        const struct gif_block first = gif_next_image(&reader);
        return first.kind == GIF_IMAGE && gif_next_image(&reader).kind == GIF_IMAGE;
    }
    if (kind == FORMAT_PNG) {
        struct span rest = span_skip(file, PNG_SIGNATURE_BYTES);
        for (struct box chunk; png_next(&rest, &chunk) && !box_is(&chunk, "IDAT");)
            if (box_is(&chunk, "acTL"))
                return span_number(chunk.content, 0, 4, true) > 1;
    }
    enum { AT_WEBP_FLAGS = 20, ANIMATED = 0x02 };
    uint8_t head[AT_WEBP_FLAGS + 1];
    const size_t size = sizeof head;
    return kind == FORMAT_WEBP && span_read(file, 0, head, size) && HAS(12, "VP8X") &&
           head[AT_WEBP_FLAGS] & ANIMATED;
}

bool sniff_has_media_name(const char *name)
{
    /* "ts" and "mts" are left out, because TypeScript uses them too. */
    static const char only_read[] =
        "3g2,3gp,asf,avi,dv,flv,ivf,m2ts,mpeg,mpg,mxf,ogv,rm,vob,wmv,"
        /* Camera raw, which is refused by name */
        "3fr,arw,cr2,cr3,crw,dng,iiq,mrw,nef,nrw,orf,pef,raf,rw2,srw,x3f";
    const char *dot = strrchr(name, '.');
    /* On a foreign disk, macOS keeps the attributes of NAME in ._NAME. */
    if (!dot || dot == name || strncmp(name, "._", 2) == 0)
        return false;
    return name_is_among(dot + 1, only_read) || media_format_by_path(name);
}

bool sniff_is_still_file(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    uint8_t head[SNIFF_HEAD_BYTES];
    const ptrdiff_t size = io_read(fd, head, sizeof head);
    close(fd);
    return size > 0 && sniff_kind(head, (size_t)size) != FORMAT_NULL;
}
