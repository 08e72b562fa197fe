#include "media/modules/heif/read.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/util/thread_pool.h"
#include "media/convert.h"
#include "media/io/boxes.h"
#include "media/io/source.h"
#include "media/metadata/icc.h"
#include "media/modules/heif/plain.h"
#include "media/modules/heif/tone_map.h"

/* The result is ignored: a codec that fails to load is reported when it is needed. */
static void load_codecs(void)
{
    heif_init(NULL);
}

struct heif_context *libheif_new_context(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_codecs);
    return heif_context_alloc();
}

/* Far more than a picture has: EXIF, XMP and a maker's notes. */
enum { MAX_METADATA_BLOCKS = 16 };

struct heif_decoder {
    struct input_cursor cursor; /* first, so that callbacks can cast */
    struct blob meta;           /* is read in place of the file's bytes from `meta_offset` on */
    int64_t meta_offset;
    struct heif_context *context;
    struct heif_image_handle *handle;
    struct heif_image *image;
};

static int64_t tell(void *opaque)
{
    const struct input_cursor *cursor = opaque;
    return cursor->position;
}

static int read_bytes(void *bytes, size_t size, void *opaque)
{
    struct heif_decoder *decoder = opaque;
    const int64_t start = decoder->cursor.position - decoder->meta_offset;
    if (input_cursor_read(&decoder->cursor, bytes, size) != (ptrdiff_t)size)
        return 1;
    for (int64_t at = start < 0 ? 0 : start;
         at < (int64_t)decoder->meta.size && at - start < (int64_t)size; at++)
        ((uint8_t *)bytes)[at - start] = decoder->meta.bytes[at];
    return 0;
}

static int seek(int64_t position, void *opaque)
{
    struct input_cursor *cursor = opaque;
    cursor->position = position;
    return 0;
}

static enum heif_reader_grow_status reach(int64_t size, void *opaque)
{
    struct input_cursor *cursor = opaque;
    if (size <= cursor->source->size)
        return heif_reader_grow_status_size_reached;
    cursor->overran = true;
    return cursor->pads ? heif_reader_grow_status_size_reached
                        : heif_reader_grow_status_size_beyond_eof;
}

static const struct heif_reader callbacks = {
    .reader_api_version = 1,
    .get_position = tell,
    .read = read_bytes,
    .seek = seek,
    .wait_for_file_size = reach,
};

static int fail_decoding(struct still_input *input, struct heif_error error)
{
    const struct heif_decoder *decoder = input->decoder;
    const char *name = input->source->kind == FORMAT_AVIF ? "AVIF" : "HEIC";
    if (error.code == heif_error_Memory_allocation_error &&
        error.subcode != heif_suberror_Security_limit_exceeded)
        return fail_no_memory(input->reporter);
    if (decoder->cursor.overran && error.subcode == heif_suberror_End_of_data)
        return fail_input(input->reporter, "is cut short");
    return fail_input(input->reporter, "cannot decode %s: %.*s", name,
                      (int)strcspn(error.message, "\n"), error.message);
}

static int read_profile(struct still_input *input, const struct heif_image_handle *handle)
{
    struct blob *icc = &input->metadata.icc;
    const size_t size = heif_image_handle_get_raw_color_profile_size(handle);
    if (!size)
        return 0;
    if (!(icc->bytes = malloc(size)))
        return fail_no_memory(input->reporter);
    icc->size = size;
    const struct heif_error error = heif_image_handle_get_raw_color_profile(handle, icc->bytes);
    return error.code ? fail_decoding(input, error) : 0;
}

/* Viewers show all of these as sRGB. */
static bool is_srgb_transfer(enum heif_transfer_characteristics transfer)
{
    return transfer == heif_transfer_characteristic_IEC_61966_2_1 ||
           transfer == heif_transfer_characteristic_unspecified ||
           transfer == heif_transfer_characteristic_ITU_R_BT_709_5 ||
           transfer == heif_transfer_characteristic_ITU_R_BT_601_6;
}

/* Gives the container's, or else those of the decoded `image`, if any. False if neither has any. */
static bool find_code_points(struct heif_color_profile_nclx *nclx,
                             const struct heif_image_handle *handle, const struct heif_image *image)
{
    struct heif_color_profile_nclx *found;
    if (heif_image_handle_get_nclx_color_profile(handle, &found).code &&
        (!image || heif_image_get_nclx_color_profile(image, &found).code))
        return false;
    *nclx = *found;
    heif_nclx_color_profile_free(found);
    return true;
}

static void read_code_points(struct still_metadata *metadata,
                             const struct heif_color_profile_nclx *nclx)
{
    /* Nothing declares a file lossless, but only such a file has reason to keep RGB. */
    metadata->lossless = nclx->matrix_coefficients == heif_matrix_coefficients_RGB_GBR;
    const int primaries = nclx->color_primaries == heif_color_primaries_unspecified
                              ? heif_color_primaries_ITU_R_BT_709_5
                              : nclx->color_primaries;
    const int transfer = is_srgb_transfer(nclx->transfer_characteristics)
                             ? heif_transfer_characteristic_IEC_61966_2_1
                             : nclx->transfer_characteristics;
    const bool is_srgb = primaries == heif_color_primaries_ITU_R_BT_709_5 &&
                         transfer == heif_transfer_characteristic_IEC_61966_2_1;
    if (!is_srgb && !metadata->icc.size)
        metadata->cicp = (struct cicp){true, (uint8_t)primaries, (uint8_t)transfer};
}

static void read_light_levels(struct light_levels *light, const struct heif_image *image)
{
    struct heif_content_light_level content = {0};
    struct heif_mastering_display_colour_volume display = {0};
    if (heif_image_has_content_light_level(image))
        heif_image_get_content_light_level(image, &content);
    if (heif_image_has_mastering_display_colour_volume(image))
        heif_image_get_mastering_display_colour_volume(image, &display);
    /* HEIF's primaries are green, blue and red. */
    const uint16_t *x = display.display_primaries_x, *y = display.display_primaries_y;
    *light = (struct light_levels){
        .max_content = content.max_content_light_level * NIT,
        .max_average = content.max_pic_average_light_level * NIT,
        .display_max = display.max_display_mastering_luminance,
        .display_min = display.min_display_mastering_luminance,
        .display_xy = {x[2], y[2], x[0], y[0], x[1], y[1], display.white_point_x,
                       display.white_point_y},
    };
}

/* libheif has turned the pixels already, so the orientation in the EXIF is not used. */
static int read_metadata_block(struct still_input *input, const struct heif_image_handle *handle,
                               heif_item_id id)
{
    const bool is_exif = !strcmp(heif_image_handle_get_metadata_type(handle, id), "Exif");
    const bool is_xmp =
        !strcmp(heif_image_handle_get_metadata_content_type(handle, id), "application/rdf+xml");
    const size_t size = heif_image_handle_get_metadata_size(handle, id);
    if (size && !is_exif && !is_xmp)
        input->metadata.left_out |= LEFT_OUT_APPLICATION_DATA;
    if (!size || !(is_exif || is_xmp))
        return 0;
    uint8_t *block = malloc(size);
    if (!block)
        return fail_no_memory(input->reporter);
    const struct heif_error error = heif_image_handle_get_metadata(handle, id, block);
    const int status = error.code ? fail_decoding(input, error)
                       : is_exif  ? still_keep_exif_box(input, block, size)
                                  : still_keep(input, &input->metadata.xmp, block, size);
    free(block);
    return status;
}

/* HEVC decodes as far as its data goes. An AV1 decoder gives all or nothing. */
static bool can_salvage(const struct still_input *input)
{
    return input->source->rules.salvage && input->source->kind == FORMAT_HEIC;
}

/* libheif 1.15 tells the shape of a pixel only after decoding, and does not turn it. */
static void read_pixel_shape(struct density *density, struct span meta)
{
    const struct span properties = box_find(box_find(span_skip(meta, 4), "iprp"), "ipco");
    const struct span spacings = box_find(properties, "pasp");
    const bool turned = span_number(box_find(properties, "irot"), 0, 1, true) & 1;
    const double width = (double)span_number(spacings, turned ? 4 : 0, 4, true);
    const double height = (double)span_number(spacings, turned ? 0 : 4, 4, true);
    if (width != height)
        *density = (struct density){height, width, .is_relative = true};
}

/* Errors are ignored here, since libheif describes the damage better. */
static int read_meta_box(struct still_input *input, struct heif_decoder *decoder)
{
    enum { MAX_SIZE = 16 << 20, FIRST_TO_READ_TONE_MAPS = 0x01120200 };
    const struct span meta = box_find(source_span(input->source), "meta");
    const size_t size = (size_t)span_size(meta);
    read_pixel_shape(&input->metadata.density, meta);
    if (!size || size > MAX_SIZE)
        return 0;
    decoder->meta_offset = meta.start;
    if (source_read_blob(input->source, &decoder->meta, size, meta.start))
        return -1;
    const bool has_tone_map = tone_map_detach(decoder->meta.bytes, size);
    input->metadata.left_out |= has_tone_map ? LEFT_OUT_GAIN_MAP : 0;
    if (!has_tone_map || heif_get_version_number() >= FIRST_TO_READ_TONE_MAPS)
        blob_clear(&decoder->meta);
    return 0;
}

static void note_auxiliary_pictures(struct still_metadata *metadata,
                                    const struct heif_image_handle *handle)
{
    if (heif_image_handle_has_depth_image(handle))
        metadata->left_out |= LEFT_OUT_DEPTH_MAP;
    const int others = heif_image_handle_get_number_of_auxiliary_images(
        handle, LIBHEIF_AUX_IMAGE_FILTER_OMIT_ALPHA | LIBHEIF_AUX_IMAGE_FILTER_OMIT_DEPTH);
    if (others > (metadata->left_out & LEFT_OUT_GAIN_MAP ? 1 : 0))
        metadata->left_out |= LEFT_OUT_AUXILIARY_PICTURES;
}

static struct heif_error find_main_picture(struct heif_decoder *decoder)
{
    heif_context_free(decoder->context);
    if (!(decoder->context = libheif_new_context()))
        return (struct heif_error){.code = heif_error_Memory_allocation_error};
    const struct heif_error error =
        heif_context_read_from_reader(decoder->context, &callbacks, &decoder->cursor, NULL);
    return error.code ? error
                      : heif_context_get_primary_image_handle(decoder->context, &decoder->handle);
}

static int read_header(struct still_input *input)
{
    struct heif_decoder *decoder = input->decoder;
    decoder->cursor.source = input->source;
    if (read_meta_box(input, decoder))
        return -1;
    struct heif_error error = find_main_picture(decoder);
    if (error.subcode == heif_suberror_End_of_data && can_salvage(input)) {
        decoder->cursor = (struct input_cursor){.source = input->source, .pads = true};
        error = find_main_picture(decoder);
    }
    if (error.code)
        return fail_decoding(input, error);
    input->picture.width = heif_image_handle_get_width(decoder->handle);
    input->picture.height = heif_image_handle_get_height(decoder->handle);
    /* All of a cropped picture is decoded. */
    if (source_check_size(input->source, heif_image_handle_get_ispe_width(decoder->handle),
                          heif_image_handle_get_ispe_height(decoder->handle)))
        return -1;

    if (heif_context_get_number_of_top_level_images(decoder->context) > 1)
        input->metadata.left_out |= LEFT_OUT_PICTURES;
    note_auxiliary_pictures(&input->metadata, decoder->handle);
    heif_item_id blocks[MAX_METADATA_BLOCKS];
    const int count = heif_image_handle_get_list_of_metadata_block_IDs(decoder->handle, NULL,
                                                                       blocks, MAX_METADATA_BLOCKS);
    for (int i = 0; i < count; i++)
        if (read_metadata_block(input, decoder->handle, blocks[i]))
            return -1;
    return read_profile(input, decoder->handle);
}

/* It asks for planes, since libheif would interleave them in a further copy of the picture. */
static int decode(struct still_input *input)
{
    struct heif_decoder *decoder = input->decoder;
    /* libheif finds the last box by reading past it. */
    decoder->cursor.overran = false;
    decoder->cursor.pads = can_salvage(input);
    const struct heif_error error = heif_decode_image(decoder->handle, &decoder->image,
                                                      heif_colorspace_RGB, heif_chroma_444, NULL);
    if (error.code && decoder->cursor.overran)
        return fail_input(input->reporter, "is cut short");
    if (error.code)
        return fail_decoding(input, error);
    return decoder->cursor.overran ? still_damage(input, "is cut short") : 0;
}

/* Red, green, blue and alpha, or grey and alpha, as libheif gives them. */
struct planes {
    const sc_picture *picture;
    const uint8_t *samples[4];
    int strides[4], bits[4];
};

static int find_planes(struct planes *planes, struct still_input *input)
{
    static const enum heif_channel rgba[] = {heif_channel_R, heif_channel_G, heif_channel_B,
                                             heif_channel_Alpha};
    const struct heif_image *image = ((const struct heif_decoder *)input->decoder)->image;
    const sc_picture *picture = planes->picture = &input->picture;
    const int count = sc_channel_count(picture);
    for (int c = 0; c < count; c++) {
        const bool is_alpha = picture->flags & SC_ALPHA && c == count - 1;
        const enum heif_channel channel = rgba[is_alpha ? 3 : c];
        if (heif_image_get_width(image, channel) != picture->width ||
            heif_image_get_height(image, channel) != picture->height)
            return fail_input(input->reporter,
                              "is damaged: its picture is not of the declared size");
        planes->samples[c] = heif_image_get_plane_readonly(image, channel, &planes->strides[c]);
        const int bits = planes->bits[c] = heif_image_get_bits_per_pixel_range(image, channel);
        if (!planes->samples[c] || bits < 8 || bits > 16 ||
            (!is_alpha && (bits > 8) != (picture->depth > 8)))
            return fail_input(input->reporter,
                              "is damaged: its picture is not of the declared depth");
    }
    return 0;
}

static void interleave_row(const struct planes *planes, int y)
{
    const sc_picture *picture = planes->picture;
    const int count = sc_channel_count(picture), width = picture->width, depth = picture->depth;
    uint8_t *out = sc_picture_row(picture, 0, y);
    for (int c = 0; c < count; c++) {
        const uint8_t *in = planes->samples[c] + (ptrdiff_t)y * planes->strides[c];
        const int bits = planes->bits[c];
        if (bits == 8 && depth == 8) {
#pragma GCC unroll 4
            for (ptrdiff_t x = 0; x < width; x++)
                out[x * count + c] = in[x];
        } else {
            for (int x = 0; x < width; x++)
                sample_set(out, depth, x * count + c,
                           sample_rescale(sample_get(in, bits, x), bits, depth));
        }
    }
}

static void interleave_band(void *opaque, int band, int share)
{
    (void)share;
    const struct planes *planes = opaque;
    for (int y = band * BAND_ROWS; y < sc_min((band + 1) * BAND_ROWS, planes->picture->height); y++)
        interleave_row(planes, y);
}

static void expand_luma(const sc_picture *picture, const struct heif_image *stored)
{
    int stride;
    const uint8_t *luma = heif_image_get_plane_readonly(stored, heif_channel_Y, &stride);
    const int bits = heif_image_get_bits_per_pixel_range(stored, heif_channel_Y);
    if (!luma || bits < 8 || bits > 16 ||
        heif_image_get_width(stored, heif_channel_Y) != picture->width ||
        heif_image_get_height(stored, heif_channel_Y) != picture->height)
        return;
    const int channels = sc_channel_count(picture), colours = picture->colour == SC_GREY ? 1 : 3;
    for (int y = 0; y < picture->height; y++, luma += stride)
        for (int x = 0; x < picture->width; x++)
            for (int c = 0; c < colours; c++)
                sample_set(sc_picture_row(picture, 0, y), picture->depth, x * channels + c,
                           sample_to_full_range(sample_get(luma, bits, x), bits, picture->depth));
}

/* libheif 1.15 ignores the range of a monochrome picture, and tells that one is so only by decoding
 * it. So a picture without colour is decoded once more, as it is stored. */
static void correct_limited_grey(const struct heif_decoder *decoder, const sc_picture *picture)
{
    struct heif_image *stored;
    if (!samples_are_grey(picture) ||
        heif_decode_image(decoder->handle, &stored, heif_colorspace_undefined,
                          heif_chroma_undefined, NULL)
            .code)
        return;
    struct heif_color_profile_nclx nclx;
    if (heif_image_get_chroma_format(stored) == heif_chroma_monochrome &&
        find_code_points(&nclx, decoder->handle, stored) && !nclx.full_range_flag)
        expand_luma(picture, stored);
    heif_image_release(stored);
}

static int read_pixels(struct still_input *input)
{
    const struct heif_decoder *decoder = input->decoder;
    const bool alpha = heif_image_handle_has_alpha_channel(decoder->handle);
    const bool deep = heif_image_handle_get_luma_bits_per_pixel(decoder->handle) > 8;
    sc_picture *picture = &input->picture;
    /* libheif does not tell that a picture is grey, but a grey profile fits nothing else. */
    picture->colour = icc_space_of(&input->metadata.icc) == ICC_GREY ? SC_GREY : SC_RGB;
    picture->flags = SC_PACKED | (alpha ? SC_ALPHA : 0);
    picture->depth = deep ? 16 : 8;
    if (still_allocate(input, picture->width, picture->height))
        return -1;
    struct heif_color_profile_nclx nclx;
    const bool is_stated = find_code_points(&nclx, decoder->handle, NULL);
    if (sc_pixel_size(picture) == 3 && plain_decode(input, &nclx, is_stated)) {
        read_code_points(&input->metadata, &nclx);
        return 0;
    }

    struct planes planes = {0};
    if (decode(input) || find_planes(&planes, input))
        return -1;
    if (find_code_points(&nclx, decoder->handle, decoder->image))
        read_code_points(&input->metadata, &nclx);
    read_light_levels(&input->metadata.light, decoder->image);
    input->metadata.significant_bits = deep && planes.bits[0] < 16 ? planes.bits[0] : 0;
    sc_parallel_for_once(sc_div_up(picture->height, BAND_ROWS), input->threads, interleave_band,
                         &planes);
    correct_limited_grey(decoder, picture);
    if (alpha && heif_image_handle_is_premultiplied_alpha(decoder->handle))
        samples_unpremultiply(picture);
    return 0;
}

static void close_decoder(void *opaque)
{
    struct heif_decoder *decoder = opaque;
    heif_image_release(decoder->image);
    heif_image_handle_release(decoder->handle);
    heif_context_free(decoder->context);
    blob_clear(&decoder->meta);
}

const struct still_reader still_heif_reader = {
    .decoder_size = sizeof(struct heif_decoder),
    .read_header = read_header,
    .read_pixels = read_pixels,
    .close = close_decoder,
};
