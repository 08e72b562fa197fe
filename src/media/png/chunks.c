#include "media/png/chunks.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XMP_KEYWORD "XML:com.adobe.xmp"

static const double INCHES_IN_A_METRE = 1 / 0.0254;

enum { CHUNK_NAME_SIZE = 5, CICP_SIZE = 4 };

void chunks_enable(const struct still_input *input, png_structp png)
{
    /* Compressed chunks can grow a thousandfold, so few are held, and none that is not used. */
    enum { MAX_CHUNKS_HELD = 64 };
    static const png_byte skipped[] = "tEXt\0zTXt\0sPLT\0eXIf";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, skipped,
                                sizeof skipped / CHUNK_NAME_SIZE);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "cICP", 1);
    png_set_chunk_cache_max(png, MAX_CHUNKS_HELD);
    /* Some editors store their whole document in one private chunk. */
    if ((uint64_t)input->source->size > png_get_chunk_malloc_max(png))
        png_set_chunk_malloc_max(png, (png_alloc_size_t)input->source->size);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
}

static int keep_exif_at(struct still_input *input, int64_t offset, size_t size)
{
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return fail_no_memory(input->reporter);
    const int status = pread(input->fd, bytes, size, offset) == (ssize_t)size
                           ? still_keep_exif(input, bytes, size, EXIF_TURNS_PIXELS)
                           : 0;
    free(bytes);
    return status;
}

/* EXIF may follow the pixels, where libpng would find it too late to tell the picture's shape. */
static int read_exif(struct still_input *input)
{
    enum { SIGNATURE_SIZE = 8, CRC_SIZE = 4 };
    struct {
        png_byte length[4], name[4];
    } head;
    int64_t offset = SIGNATURE_SIZE;
    while (pread(input->fd, &head, sizeof head, offset) == sizeof head && isalpha(head.name[0]) &&
           memcmp(head.name, "IEND", 4) != 0) {
        const int64_t length = png_get_uint_32(head.length);
        offset += (int64_t)sizeof head;
        if (!memcmp(head.name, "eXIf", 4) && length && length <= input->source->size - offset)
            return keep_exif_at(input, offset, (size_t)length);
        offset += length + CRC_SIZE;
    }
    return 0;
}

static int read_colour(struct still_input *input, png_structp png, png_infop info)
{
    struct png_colour *colour = &input->metadata.png;
    int32_t *xy = colour->chromaticities;
    colour->has_gamma = png_get_gAMA_fixed(png, info, &colour->gamma);
    colour->has_chromaticities = png_get_cHRM_fixed(png, info, &xy[0], &xy[1], &xy[2], &xy[3],
                                                    &xy[4], &xy[5], &xy[6], &xy[7]);
    colour->has_srgb = png_get_sRGB(png, info, &colour->srgb_intent);

    png_unknown_chunkp chunks;
    const int count = png_get_unknown_chunks(png, info, &chunks);
    for (int i = 0; i < count && !colour->has_cicp; i++) {
        colour->has_cicp = !memcmp(chunks[i].name, "cICP", 4) && chunks[i].size == CICP_SIZE;
        if (colour->has_cicp) {
            input->metadata.cicp = (struct cicp){true, chunks[i].data[0], chunks[i].data[1]};
            colour->is_narrow_range = !chunks[i].data[3];
        }
    }

    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    int compression;
    return png_get_iCCP(png, info, &name, &compression, &profile, &size)
               ? still_keep(input, &input->metadata.icc, profile, size)
               : 0;
}

static struct density read_density(png_structp png, png_infop info)
{
    png_uint_32 x, y;
    int unit;
    if (!png_get_pHYs(png, info, &x, &y, &unit))
        return (struct density){0};
    if (unit == PNG_RESOLUTION_METER)
        return (struct density){.x = x / INCHES_IN_A_METRE, .y = y / INCHES_IN_A_METRE};
    return (struct density){x, y, .is_relative = true};
}

int chunks_read_early(struct still_input *input, png_structp png, png_infop info)
{
    input->metadata.density = read_density(png, info);
    return read_colour(input, png, info) ? -1 : read_exif(input);
}

int chunks_read_late(struct still_input *input, png_structp png, png_infop info)
{
    png_textp texts;
    const int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count; i++)
        if (!strcmp(texts[i].key, XMP_KEYWORD))
            return still_keep(input, &input->metadata.xmp, texts[i].text, texts[i].itxt_length);
    return 0;
}

static void set_colour(png_structp png, png_infop info, const struct still_metadata *metadata,
                       struct reporter *reporter)
{
    const struct png_colour *colour = &metadata->png;
    const int32_t *xy = colour->chromaticities;
    /* A profile that libpng dislikes is then left out, and does not cost the picture. */
    png_set_benign_errors(png, 1);
    if (metadata->icc.size) {
        png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, metadata->icc.bytes,
                     (png_uint_32)metadata->icc.size);
        if (!png_get_valid(png, info, PNG_INFO_iCCP))
            reporter_log(reporter, SC_LOG_WARNING, "png cannot hold the colour profile (left out)");
    } else if (colour->has_srgb) {
        png_set_sRGB(png, info, colour->srgb_intent);
    }
    if (colour->has_gamma)
        png_set_gAMA_fixed(png, info, colour->gamma);
    if (colour->has_chromaticities)
        png_set_cHRM_fixed(png, info, xy[0], xy[1], xy[2], xy[3], xy[4], xy[5], xy[6], xy[7]);
}

static void set_density(png_structp png, png_infop info, struct density density)
{
    const double scale = density.is_relative ? 1 : INCHES_IN_A_METRE;
    const double x = round(density.x * scale), y = round(density.y * scale);
    if (x >= 1 && y >= 1 && x <= PNG_UINT_31_MAX && y <= PNG_UINT_31_MAX)
        png_set_pHYs(png, info, (png_uint_32)x, (png_uint_32)y,
                     density.is_relative ? PNG_RESOLUTION_UNKNOWN : PNG_RESOLUTION_METER);
}

static void write_xmp(png_structp png, const struct blob *xmp)
{
    /* Uncompressed, with no language and no translated keyword. */
    static const png_byte head[] = XMP_KEYWORD "\0\0\0\0";
    png_write_chunk_start(png, (png_const_bytep) "iTXt", (png_uint_32)(sizeof head + xmp->size));
    png_write_chunk_data(png, head, sizeof head);
    png_write_chunk_data(png, xmp->bytes, xmp->size);
    png_write_chunk_end(png);
}

void chunks_write(png_structp png, png_infop info, const struct still_metadata *metadata,
                  struct reporter *reporter)
{
    set_colour(png, info, metadata, reporter);
    set_density(png, info, metadata->density);
    png_write_info(png, info);
    const png_byte cicp[CICP_SIZE] = {metadata->cicp.primaries, metadata->cicp.transfer,
                                      0 /* RGB */, !metadata->png.is_narrow_range};
    if (metadata->cicp.present)
        png_write_chunk(png, (png_const_bytep) "cICP", cicp, sizeof cicp);
    if (metadata->exif.size)
        png_write_chunk(png, (png_const_bytep) "eXIf", metadata->exif.bytes, metadata->exif.size);
    if (metadata->xmp.size)
        write_xmp(png, &metadata->xmp);
}
