/* The pixels of a TIFF page, from strips or tiles. */
#include "media/modules/tiff/decoder.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/thread_pool.h"
#include "media/convert.h"
#include "media/modules/tiff/lab.h"
#include "media/modules/tiff/unpack.h"

enum { INKS = 4, MAX_SAMPLES_PER_PIXEL = 64, USUAL_MAX_TILE_SIDE = 2048 };

struct page {
    struct still_input *input;
    TIFF *tiff;
    uint16_t photometric, samples_per_pixel;
    struct sample_type type;
    bool is_tiled, premultiplied, is_lab;
    int planes, step; /* the second is the samples that a pixel has in each plane */
    int colour_samples;
    int alpha_sample; /* -1: none */
    uint16_t *palette[3];
    int palette_shift;
    int chunk_width, chunk_height; /* of a tile, or of the single rows that strips are read in */
    tmsize_t row_size;             /* of a chunk */
    uint8_t *chunk;
    uint16_t *samples;      /* a row of a chunk */
    sc_picture *lone_alpha; /* from a mask, or from beside four inks, where it has no place */
};

/* 0 for a model that only libtiff's conversion to 8-bit RGBA knows. */
static int count_colour_samples(const struct page *page)
{
    uint16_t ink_set = INKSET_CMYK;
    switch (page->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE:
        return 1;
    case PHOTOMETRIC_RGB:
        return 3;
    case PHOTOMETRIC_SEPARATED:
        TIFFGetField(page->tiff, TIFFTAG_INKSET, &ink_set);
        return ink_set == INKSET_CMYK ? INKS : 0;
    default:
        return !page->is_lab ? 0 : page->samples_per_pixel < 3 ? 1 : 3;
    }
}

static void find_alpha(struct page *page)
{
    uint16_t count = 0, *kinds = NULL;
    TIFFGetField(page->tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    page->alpha_sample = -1;
    for (int i = 0; i < count && page->colour_samples + i < page->samples_per_pixel; i++) {
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED) {
            page->alpha_sample = page->colour_samples + i;
            page->premultiplied = kinds[i] == EXTRASAMPLE_ASSOCALPHA;
            return;
        }
    }
}

static void read_layout(struct page *page)
{
    TIFF *tiff = page->tiff;
    uint16_t compression, configuration;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &page->samples_per_pixel);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &page->type.bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &page->type.format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &configuration);
    page->planes = configuration == PLANARCONFIG_SEPARATE ? page->samples_per_pixel : 1;
    page->step = configuration == PLANARCONFIG_SEPARATE ? 1 : page->samples_per_pixel;
    if (!TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &page->photometric))
        page->photometric = page->samples_per_pixel >= 3 ? PHOTOMETRIC_RGB
                            : page->type.bits == 1       ? PHOTOMETRIC_MINISWHITE
                                                         : PHOTOMETRIC_MINISBLACK;
    if (page->photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        page->planes == 1 && TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        page->photometric = PHOTOMETRIC_RGB;
    page->is_lab =
        page->photometric >= PHOTOMETRIC_CIELAB && page->photometric <= PHOTOMETRIC_ITULAB;
    /* Lab is read as unsigned, since its photometric tag alone says which samples are signed. */
    if (page->is_lab && page->type.format == SAMPLEFORMAT_INT)
        page->type.format = SAMPLEFORMAT_UINT;
    page->colour_samples = count_colour_samples(page);
    find_alpha(page);
}

static int measure_chunks(struct page *page)
{
    const sc_picture *picture = &page->input->picture;
    page->chunk_width = picture->width;
    page->chunk_height = 1;
    page->is_tiled = TIFFIsTiled(page->tiff);
    if (!page->is_tiled)
        return 0;
    uint32_t width = 0, height = 0;
    TIFFGetField(page->tiff, TIFFTAG_TILEWIDTH, &width);
    TIFFGetField(page->tiff, TIFFTAG_TILELENGTH, &height);
    /* A tile is decoded whole, however little of it the picture uses. */
    if (!width || !height || (width > USUAL_MAX_TILE_SIDE && width > 2u * picture->width) ||
        (height > USUAL_MAX_TILE_SIDE && height > 2u * picture->height))
        return fail_input(page->input->reporter, "damaged TIFF: tiles of %ux%u in a %dx%d picture",
                          width, height, picture->width, picture->height);
    page->chunk_width = (int)width;
    page->chunk_height = (int)height;
    return 0;
}

static int read_palette(struct page *page)
{
    uint16_t **palette = page->palette;
    if (page->type.bits > 16 ||
        !TIFFGetField(page->tiff, TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]))
        return fail_input(page->input->reporter, "damaged TIFF: its palette is missing");
    /* Some programs store 8-bit entries without widening them. */
    for (int i = 0; i < 1 << page->type.bits; i++)
        if ((palette[0][i] | palette[1][i] | palette[2][i]) > UINT8_MAX)
            page->palette_shift = 8;
    return 0;
}

static int allocate_picture(const struct page *page)
{
    struct still_input *input = page->input;
    sc_picture *picture = &input->picture;
    const bool indexed = page->palette[0], inks = page->colour_samples == INKS;
    const int bits = unpacked_bits(page->type);
    picture->colour = page->colour_samples == 1 && !indexed && !page->is_lab ? SC_GREY : SC_RGB;
    picture->flags = SC_PACKED | (page->alpha_sample >= 0 || inks ? SC_ALPHA : 0);
    picture->depth = bits > 8 && !indexed ? 16 : 8;
    input->metadata.has_palette = indexed;
    input->metadata.significant_bits = picture->depth == 16 && bits < 16 ? bits : 0;
    return still_allocate(input, picture->width, picture->height);
}

static bool allocate_chunk(struct page *page, tmsize_t size)
{
    page->chunk = calloc(1, (size_t)size);
    page->samples = calloc((size_t)page->chunk_width * page->step, sizeof(uint16_t));
    return page->chunk && page->samples;
}

static int allocate_scratch(struct page *page)
{
    struct still_input *input = page->input;
    const sc_picture *picture = &input->picture;
    if ((page->colour_samples == INKS || !page->colour_samples) && page->alpha_sample >= 0) {
        const sc_picture shape = {.width = picture->width,
                                  .height = picture->height,
                                  .colour = SC_GREY,
                                  .flags = SC_PACKED,
                                  .depth = 16};
        if (sc_picture_alloc(&page->lone_alpha, &shape) != SC_OK)
            return fail_no_memory(input->reporter);
        memset(page->lone_alpha->plane[0], 0xff,
               (size_t)page->lone_alpha->stride[0] * shape.height);
    }
    page->row_size = page->is_tiled ? TIFFTileRowSize(page->tiff) : TIFFScanlineSize(page->tiff);
    const tmsize_t size = page->is_tiled ? TIFFTileSize(page->tiff) : page->row_size;
    const size_t row_bits = (size_t)page->chunk_width * page->step * page->type.bits;
    if (size < (tmsize_t)((row_bits + 7) / 8 * page->chunk_height))
        return fail_input(input->reporter, "damaged TIFF: its tags contradict each other");
    return allocate_chunk(page, size) ? 0 : fail_no_memory(input->reporter);
}

/* Where the pixels of one row of a chunk go. */
struct run {
    int x, y, length;
};

static void store_channel(const sc_picture *picture, int channel, struct run run,
                          const uint16_t *samples, int step, int bits, unsigned flip)
{
    uint8_t *row = sc_picture_row(picture, 0, run.y);
    const int channels = sc_channel_count(picture), depth = picture->depth;
    for (int i = 0; i < run.length; i++)
        sample_set(row, depth, (run.x + i) * channels + channel,
                   sample_rescale(samples[i * step] ^ flip, bits, depth));
}

static void store_indexed(const struct page *page, struct run run, const uint16_t *indices,
                          int step)
{
    const sc_picture *picture = &page->input->picture;
    const int channels = sc_channel_count(picture);
    uint8_t *pixel = sc_picture_row(picture, 0, run.y) + run.x * channels;
    for (int i = 0; i < run.length; i++, pixel += channels)
        for (int c = 0; c < 3; c++)
            pixel[c] = (uint8_t)(page->palette[c][indices[i * step]] >> page->palette_shift);
}

static bool is_stored_as_is(const struct page *page)
{
    const sc_picture *picture = &page->input->picture;
    return page->planes == 1 && !page->palette[0] && !page->lone_alpha && !page->is_lab &&
           page->photometric != PHOTOMETRIC_MINISWHITE && page->type.format == SAMPLEFORMAT_UINT &&
           page->type.bits == picture->depth &&
           page->samples_per_pixel == sc_channel_count(picture);
}

static void store_run(const struct page *page, const uint8_t *row, int plane, struct run run)
{
    const sc_picture *picture = &page->input->picture;
    if (is_stored_as_is(page)) {
        const size_t pixel_bytes = (size_t)sc_pixel_size(picture);
        memcpy(sc_picture_row(picture, 0, run.y) + run.x * pixel_bytes, row,
               run.length * pixel_bytes);
        return;
    }
    const int step = page->step, bits = unpacked_bits(page->type);
    unpack_samples(page->samples, row, run.length * step, page->type);
    for (int i = 0; i < step; i++) {
        const int sample = plane + i;
        const uint16_t *samples = page->samples + i;
        if (sample == page->alpha_sample) {
            const sc_picture *target = page->lone_alpha ? page->lone_alpha : picture;
            store_channel(target, sc_channel_count(target) - 1, run, samples, step, bits, 0);
        } else if (sample < page->colour_samples && page->palette[0]) {
            store_indexed(page, run, samples, step);
        } else if (sample < page->colour_samples) {
            const bool is_signed = page->photometric == PHOTOMETRIC_CIELAB && sample;
            const unsigned flip = page->photometric == PHOTOMETRIC_MINISWHITE ? (1u << bits) - 1
                                  : is_signed                                 ? 1u << (bits - 1)
                                                                              : 0;
            store_channel(picture, sample, run, samples, step, bits, flip);
        }
    }
}

static void store_chunk(const struct page *page, int plane, int left, int top)
{
    const sc_picture *picture = &page->input->picture;
    const int length = sc_min(page->chunk_width, picture->width - left);
    for (int y = 0; y < sc_min(page->chunk_height, picture->height - top); y++)
        store_run(page, page->chunk + y * page->row_size, plane,
                  (struct run){left, top + y, length});
}

/* Gives 0 if decoding may go on. */
static int check_damage(struct still_input *input, bool decoded)
{
    const struct tiff_file *file = input->decoder;
    if (file->cursor.overran)
        return still_damage(input, "is cut short");
    if (decoded)
        return 0;
    return still_damage(input, "damaged TIFF: %s",
                        file->error[0] ? file->error : "its pixels are corrupt");
}

static int read_in_order(const struct page *page, int plane)
{
    const sc_picture *picture = &page->input->picture;
    uint32_t strip_rows = UINT32_MAX;
    TIFFGetField(page->tiff, TIFFTAG_ROWSPERSTRIP, &strip_rows);
    bool decoded = true;
    for (int y = 0; y < picture->height; y += page->chunk_height) {
        /* After damage in a strip, only the next one can be decoded again. */
        if (!decoded && !page->is_tiled && y % strip_rows)
            continue;
        for (int x = 0; x < picture->width; x += page->chunk_width) {
            decoded = page->is_tiled ? TIFFReadTile(page->tiff, page->chunk, x, y, 0, plane) >= 0
                                     : TIFFReadScanline(page->tiff, page->chunk, y, plane) >= 0;
            if (check_damage(page->input, decoded))
                return -1;
            if (decoded)
                store_chunk(page, plane, x, y);
        }
    }
    return 0;
}

/* Strips or tiles that threads decode whole, each with a handle of its own on the file. */
struct team {
    const struct page *page;
    int chunk_height, across, down;
    tmsize_t chunk_size;
    atomic_bool failed;
    struct worker {
        struct tiff_file file;
        struct page page;
    } workers[SC_MAX_SHARES];
};

static bool start_worker(struct worker *worker, const struct team *team)
{
    struct page *page = &worker->page;
    *page = *team->page;
    page->chunk_height = team->chunk_height;
    page->tiff = tiff_open(&worker->file, page->input->source, "rm");
    if (page->tiff)
        read_layout(page); /* for the colour mode that it sets on the handle */
    return allocate_chunk(page, team->chunk_size) && page->tiff;
}

static bool read_chunk(struct worker *worker, const struct team *team, int index)
{
    const struct page *page = &worker->page;
    if (!page->input && !start_worker(worker, team))
        return false;
    const int top = index / team->across % team->down * page->chunk_height;
    const int rows = sc_min(page->chunk_height, page->input->picture.height - top);
    const tmsize_t size = (page->is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
        page->tiff, (uint32_t)index, page->chunk, team->chunk_size);
    if (size < rows * page->row_size || worker->file.cursor.overran)
        return false;
    store_chunk(page, index / team->across / team->down, index % team->across * page->chunk_width,
                top);
    return true;
}

static void share_chunk(void *opaque, int index, int share)
{
    struct team *team = opaque;
    if (!team->failed && !read_chunk(&team->workers[share], team, index))
        team->failed = true;
}

/* Also the faster way on one thread, since libtiff gives only whole strips to libdeflate. False,
 * with nothing reported, if the page has to be read in order: it is damaged, or its strips would
 * take much memory. */
static bool read_in_parallel(const struct page *page)
{
    enum { MAX_CHUNK_BYTES = 16 << 20 };
    const sc_picture *picture = &page->input->picture;
    TIFF *tiff = page->tiff;
    struct team team = {.page = page,
                        .chunk_size = page->is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff)};
    if (page->input->source->rules.salvage || page->row_size <= 0 ||
        team.chunk_size < page->row_size || team.chunk_size > MAX_CHUNK_BYTES)
        return false;
    team.chunk_height = (int)(team.chunk_size / page->row_size);
    team.across = sc_div_up(picture->width, page->chunk_width);
    team.down = sc_div_up(picture->height, team.chunk_height);
    const int64_t count = (int64_t)team.across * team.down * page->planes;
    if (count > INT_MAX ||
        count != (page->is_tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)))
        return false;
    sc_parallel_for_once((int)count, sc_clamp(page->input->threads, 1, SC_MAX_SHARES), share_chunk,
                         &team);
    for (struct worker *worker = team.workers; worker < team.workers + SC_MAX_SHARES; worker++) {
        tiff_close(&worker->file);
        free(worker->page.chunk);
        free(worker->page.samples);
    }
    return !team.failed;
}

static int attach_alpha(struct still_input *input, const sc_picture *alpha)
{
    if (still_replace_pixels(input, convert_add_alpha(&input->picture)))
        return -1;
    const sc_picture *picture = &input->picture;
    for (int y = 0; y < picture->height; y++)
        store_channel(picture, sc_channel_count(picture) - 1, (struct run){0, y, picture->width},
                      (const uint16_t *)sc_picture_row(alpha, 0, y), 1, 16, 0);
    return 0;
}

static int read_samples(struct page *page)
{
    struct still_input *input = page->input;
    if (page->samples_per_pixel < page->colour_samples || !unpack_knows(page->type))
        return fail_input(input->reporter, "TIFF with %d samples of %d bits is not supported",
                          page->samples_per_pixel, page->type.bits);
    /* TIFF defines no range for floating-point Lab, and the programs that write it disagree. */
    if (page->is_lab && page->type.format == SAMPLEFORMAT_IEEEFP)
        return fail_input(input->reporter, "TIFF in floating-point Lab is not supported");
    if ((page->photometric == PHOTOMETRIC_PALETTE && read_palette(page)) ||
        allocate_picture(page) || allocate_scratch(page))
        return -1;
    const bool is_read = read_in_parallel(page);
    for (int plane = 0; !is_read && plane < page->planes; plane++)
        if (read_in_order(page, plane))
            return -1;
    if (page->samples_per_pixel > page->colour_samples + (page->alpha_sample >= 0))
        input->metadata.left_out |= LEFT_OUT_CHANNELS;
    if (page->type.format == SAMPLEFORMAT_IEEEFP || page->type.bits > 16)
        reporter_log(input->reporter, SC_LOG_WARNING, "its %d-bit %s samples become 16-bit ones",
                     page->type.bits,
                     page->type.format == SAMPLEFORMAT_IEEEFP ? "floating-point" : "integer");

    if (page->colour_samples == INKS) {
        if (still_convert_cmyk(input, false))
            return -1;
        return page->lone_alpha ? attach_alpha(input, page->lone_alpha) : 0;
    }
    if (page->is_lab) {
        lab_convert_to_srgb(&input->picture, page->tiff, page->colour_samples,
                            unpacked_bits(page->type));
        blob_clear(&input->metadata.icc);
    }
    if (page->premultiplied)
        samples_unpremultiply(&input->picture);
    return 0;
}

/* libtiff has filled the picture's storage with words of ABGR. */
static void drop_alpha_from_words(sc_picture *picture)
{
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y);
        for (int x = 0; x < picture->width; x++) {
            uint32_t word;
            memcpy(&word, row + 4 * x, sizeof word);
            memcpy(row + 3 * x, (uint8_t[]){TIFFGetR(word), TIFFGetG(word), TIFFGetB(word)}, 3);
        }
    }
    picture->flags = SC_PACKED;
}

/* Uncompressed YCbCr, old-style JPEG and LogLuv. */
static int read_converted(const struct page *page)
{
    struct still_input *input = page->input;
    TIFFRGBAImage image;
    char cause[1024]; /* as libtiff's interface requires */
    if (!TIFFRGBAImageBegin(&image, page->tiff, !input->source->rules.salvage, cause))
        return fail_input(input->reporter, "this kind of TIFF is not supported: %s", cause);
    /* libtiff cannot transpose, so it gets no orientation, and still_decode() applies it all. */
    image.orientation = image.req_orientation = ORIENTATION_TOPLEFT;
    if (page->photometric != PHOTOMETRIC_YCBCR)
        blob_clear(&input->metadata.icc);

    sc_picture *picture = &input->picture;
    picture->colour = SC_RGB;
    picture->flags = SC_PACKED | SC_ALPHA;
    picture->depth = 8;
    int status = still_allocate(input, picture->width, picture->height);
    if (!status) {
        const struct tiff_file *file = input->decoder;
        /* TIFFRGBAImageGet() writes rows without padding. */
        picture->stride[0] = (ptrdiff_t)picture->width * 4;
        const bool decoded =
            TIFFRGBAImageGet(&image, picture->plane[0], picture->width, picture->height);
        status = check_damage(input, decoded && !file->error[0]);
    }
    TIFFRGBAImageEnd(&image);
    if (!status)
        drop_alpha_from_words(picture);
    return status;
}

static void release(struct page *page)
{
    free(page->chunk);
    free(page->samples);
    sc_picture_free(page->lone_alpha);
}

/* A mask is a page of its own, whose one sample is taken for alpha. */
static int read_mask(struct still_input *input, const struct tiff_decoder *decoder)
{
    const sc_picture *picture = &input->picture;
    struct page page = {.input = input, .tiff = decoder->file.tiff};
    uint32_t width = 0, height = 0;
    if (TIFFSetDirectory(page.tiff, (tdir_t)decoder->mask_directory)) {
        TIFFGetField(page.tiff, TIFFTAG_IMAGEWIDTH, &width);
        TIFFGetField(page.tiff, TIFFTAG_IMAGELENGTH, &height);
        read_layout(&page);
    }
    if (width != (uint32_t)picture->width || height != (uint32_t)picture->height ||
        page.samples_per_pixel != 1 || !unpack_knows(page.type) || picture->flags & SC_ALPHA) {
        input->metadata.left_out |= LEFT_OUT_CHANNELS;
        return 0;
    }
    page.colour_samples = page.alpha_sample = 0;
    const bool failed = measure_chunks(&page) || allocate_scratch(&page) ||
                        read_in_order(&page, 0) || attach_alpha(input, page.lone_alpha);
    release(&page);
    return failed ? -1 : 0;
}

int tiff_decode_pixels(struct still_input *input)
{
    struct tiff_decoder *decoder = input->decoder;
    struct page page = {.input = input, .tiff = decoder->file.tiff};
    read_layout(&page);
    if (page.samples_per_pixel > MAX_SAMPLES_PER_PIXEL)
        return fail_input(input->reporter, "TIFF with %d samples in a pixel is not supported",
                          page.samples_per_pixel);
    if (measure_chunks(&page))
        return -1;
    decoder->file.error[0] = '\0';
    decoder->file.cursor.pads = input->source->rules.salvage;
    const int status = page.colour_samples ? read_samples(&page) : read_converted(&page);
    release(&page);
    return !status && decoder->mask_directory ? read_mask(input, decoder) : status;
}
