#include "media/png/chunks.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "media/io/boxes.h"
#include "media/metadata/text.h"

static const double INCHES_IN_A_METRE = 1 / 0.0254;

enum { CHUNK_NAME_SIZE = 5, CICP_SIZE = 4, CLLI_SIZE = 8, MDCV_SIZE = 24 };

png_voidp chunks_allocate(png_structp png, png_alloc_size_t size)
{
    void *memory = malloc(size);
    *(bool *)png_get_mem_ptr(png) |= !memory;
    return memory;
}

static int keep_exif_at(struct still_input *input, int64_t offset, size_t size)
{
    struct blob block = {0}, *exif = &input->metadata.exif;
    const bool failed = source_read_blob(input->source, &block, size, offset) ||
                        still_keep_exif(input, block.bytes, size);
    blob_clear(&block);
    input->orientation = orientation_from_exif(exif->bytes, exif->size);
    return failed ? -1 : 0;
}

static unsigned left_out_with(const struct box *chunk)
{
    /* Critical chunks, kept chunks, and those about how the pixels were stored are no loss. */
    if (isupper((int)(chunk->id >> 24)) ||
        box_is_among(chunk, "tRNSgAMAcHRMsRGBiCCPcICPpHYseXIftEXtzTXtiTXt") ||
        box_is_among(chunk, "mDCVcLLImDCvcLLi") ||
        box_is_among(chunk, "sBITbKGDhISTsPLTtIMEoFFsacTLfcTLfdATiDOTvpAgcaNvorNT"))
        return 0;
    return box_is_among(chunk, "caBX")       ? LEFT_OUT_CREDENTIALS
           : box_is_among(chunk, "gmAPgdAT") ? LEFT_OUT_GAIN_MAP
                                             : LEFT_OUT_APPLICATION_DATA;
}

int chunks_enable(struct still_input *input, png_structp png)
{
    int64_t texts = 0, compressible = 0;
    struct span rest = span_skip(source_span(input->source), PNG_SIGNATURE_BYTES);
    for (struct box chunk; png_next(&rest, &chunk) && !chunk.is_cut && !box_is(&chunk, "IEND");) {
        /* EXIF may follow the pixels, where libpng finds it too late to tell their orientation. */
        if (box_is(&chunk, "eXIf") && span_size(chunk.content) && !input->metadata.exif.size &&
            keep_exif_at(input, chunk.content.start, span_size(chunk.content)))
            return -1;
        texts += box_is_among(&chunk, "tEXtzTXtiTXt");
        compressible += box_is_among(&chunk, "zTXtiTXt");
        input->metadata.left_out |= left_out_with(&chunk);
    }

    /* Compressed chunks can grow a thousandfold, so few are held, and none that is not used. libpng
     * counts cICP, cLLI and mDCV among them, and stops two short of its limit. */
    enum { MAX_COMPRESSIBLE = 60, MAX_TEXTS = 1000, SPARE = 6 };
    const int max_texts = compressible > MAX_COMPRESSIBLE ? MAX_COMPRESSIBLE : MAX_TEXTS;
    if (texts > max_texts)
        input->metadata.left_out |= LEFT_OUT_TEXT;
    png_set_chunk_cache_max(png, max_texts + SPARE);

    static const png_byte skipped[] = "sPLT\0eXIf";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, skipped,
                                sizeof skipped / CHUNK_NAME_SIZE);
    static const png_byte kept[] = "cICP\0cLLI\0mDCV\0cLLi\0mDCv";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, kept, sizeof kept / CHUNK_NAME_SIZE);
    /* Some editors store their whole document in one private chunk. */
    if ((uint64_t)input->source->size > png_get_chunk_malloc_max(png))
        png_set_chunk_malloc_max(png, (png_alloc_size_t)input->source->size);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    return 0;
}

/* Drafts of the standard ended the names of the light levels in a small letter. */
static void read_hdr_chunk(struct still_metadata *metadata, const png_unknown_chunk *chunk)
{
    struct light_levels *light = &metadata->light;
    const struct box name = {.id = png_get_uint_32(chunk->name)};
    if (box_is(&name, "cICP") && chunk->size == CICP_SIZE && !metadata->png.has_cicp) {
        metadata->cicp = (struct cicp){true, chunk->data[0], chunk->data[1]};
        metadata->png.has_cicp = true;
        metadata->png.is_narrow_range = !chunk->data[3];
    } else if (box_is_among(&name, "cLLIcLLi") && chunk->size == CLLI_SIZE) {
        light->max_content = png_get_uint_32(chunk->data);
        light->max_average = png_get_uint_32(chunk->data + 4);
    } else if (box_is_among(&name, "mDCVmDCv") && chunk->size == MDCV_SIZE) {
        for (int i = 0; i < 8; i++)
            light->display_xy[i] = png_get_uint_16(chunk->data + 2 * i);
        light->display_max = png_get_uint_32(chunk->data + 16);
        light->display_min = png_get_uint_32(chunk->data + 20);
    }
}

int chunks_read_early(struct still_input *input, png_structp png, png_infop info)
{
    png_uint_32 x, y;
    int unit;
    if (png_get_pHYs(png, info, &x, &y, &unit)) {
        const bool is_relative = unit != PNG_RESOLUTION_METER;
        const double scale = is_relative ? 1 : INCHES_IN_A_METRE;
        input->metadata.density = (struct density){x / scale, y / scale, is_relative};
    }

    struct png_colour *colour = &input->metadata.png;
    int32_t *xy = colour->chromaticities;
    colour->has_gamma = png_get_gAMA_fixed(png, info, &colour->gamma);
    colour->has_chromaticities = png_get_cHRM_fixed(png, info, &xy[0], &xy[1], &xy[2], &xy[3],
                                                    &xy[4], &xy[5], &xy[6], &xy[7]);
    colour->has_srgb = png_get_sRGB(png, info, &colour->srgb_intent);

    png_unknown_chunkp chunks;
    const int count = png_get_unknown_chunks(png, info, &chunks);
    for (int i = 0; i < count; i++)
        read_hdr_chunk(&input->metadata, &chunks[i]);

    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    int compression;
    return png_get_iCCP(png, info, &name, &compression, &profile, &size)
               ? still_keep(input, &input->metadata.icc, profile, size)
               : 0;
}

int chunks_read_late(struct still_input *input, png_structp png, png_infop info)
{
    enum { MAX_TEXT_GROWTH = 8 << 20 };
    png_textp texts;
    const int count = png_get_text(png, info, &texts, NULL);
    size_t budget = (size_t)input->source->size + MAX_TEXT_GROWTH;
    for (const png_text *read = texts; read < texts + count; read++) {
        const struct text_entry text = {read->key, read->lang ? read->lang : "",
                                        read->lang_key ? read->lang_key : "", read->text, 0};
        const size_t size = strlen(text.value);
        if (size > budget)
            input->metadata.left_out |= LEFT_OUT_TEXT;
        else if (metadata_add_png_text(&input->metadata, &text))
            budget -= size;
        else
            return fail_no_memory(input->reporter);
    }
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

static int write_chunk(void *png, const struct png_chunk *chunk)
{
    png_write_chunk_start(png, (png_const_bytep)chunk->name,
                          (png_uint_32)(chunk->head_size + chunk->body_size));
    png_write_chunk_data(png, chunk->head, chunk->head_size);
    png_write_chunk_data(png, chunk->body, chunk->body_size);
    png_write_chunk_end(png);
    return 0;
}

static void write_light_levels(png_structp png, const struct light_levels *light)
{
    png_byte content[CLLI_SIZE], display[MDCV_SIZE];
    png_save_uint_32(content, light->max_content);
    png_save_uint_32(content + 4, light->max_average);
    if (light->max_content || light->max_average)
        png_write_chunk(png, (png_const_bytep) "cLLI", content, sizeof content);
    for (int i = 0; i < 8; i++)
        png_save_uint_16(display + 2 * i, light->display_xy[i]);
    png_save_uint_32(display + 16, light->display_max);
    png_save_uint_32(display + 20, light->display_min);
    if (light->display_max)
        png_write_chunk(png, (png_const_bytep) "mDCV", display, sizeof display);
}

void chunks_write(png_structp png, png_infop info, const struct still_metadata *metadata,
                  struct reporter *reporter)
{
    set_colour(png, info, metadata, reporter);
    set_density(png, info, metadata->density);
    png_write_info_before_PLTE(png, info);
    const png_byte cicp[CICP_SIZE] = {metadata->cicp.primaries, metadata->cicp.transfer,
                                      0 /* RGB */, !metadata->png.is_narrow_range};
    if (metadata->cicp.present)
        png_write_chunk(png, (png_const_bytep) "cICP", cicp, sizeof cicp);
    write_light_levels(png, &metadata->light);
    png_write_info(png, info);
    metadata_write_png_chunks(metadata, write_chunk, png);
}
