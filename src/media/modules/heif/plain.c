#include "media/modules/heif/plain.h"

#include <stdlib.h>

#include <dav1d/dav1d.h>
#include <libde265/de265.h>

#include "core/util/thread_pool.h"
#include "media/io/boxes.h"

struct decoding {
    const struct still_input *input;
    struct heif_color_profile_nclx *nclx;
    bool is_stated;
    struct box configuration;
    struct span item;
};

/* Finds the codec configuration. If there is only one, and no property changes the pixels, there is
 * no need to look up which item has which property. */
static bool find_configuration(struct box *configuration, struct span meta)
{
    struct span rest = box_find(box_find(meta, "iprp"), "ipco");
    int count = 0;
    for (struct box property; box_next(&rest, &property);) {
        if (box_is_among(&property, "hvcCav1C")) {
            *configuration = property;
            count++;
        } else if (!box_is_among(&property, "ispecolrpixipasp")) {
            return false;
        }
    }
    return count == 1;
}

static uint64_t take_number(struct span *rest, int size)
{
    const uint64_t number = span_number(*rest, 0, sc_min(size, 8), true);
    *rest = span_skip(*rest, (uint64_t)size);
    return number;
}

/* The main item's bytes, if they are one run of the file; see ISO 14496-12, 8.11.3. */
static struct span find_item(struct span file, struct span meta)
{
    const struct span primary = box_find(meta, "pitm");
    const uint64_t wanted = span_number(primary, 4, span_number(primary, 0, 1, true) ? 4 : 2, true);
    struct span rest = box_find(meta, "iloc");
    const int version = (int)(take_number(&rest, 4) >> 24), sizes = (int)take_number(&rest, 2);
    const int id_size = version < 2 ? 2 : 4;
    for (uint64_t items = take_number(&rest, id_size); items && span_size(rest); items--) {
        const uint64_t id = take_number(&rest, id_size);
        const bool is_elsewhere = take_number(&rest, version ? 4 : 2);
        const uint64_t base = take_number(&rest, sizes >> 4 & 15);
        if (take_number(&rest, 2) != 1)
            break;
        take_number(&rest, version ? sizes & 15 : 0);
        const uint64_t offset = take_number(&rest, sizes >> 12);
        const uint64_t length = take_number(&rest, sizes >> 8 & 15);
        const struct span item = span_part(file, base + offset, length);
        if (id == wanted && !is_elsewhere && span_size(item) == length)
            return item;
    }
    return (struct span){0};
}

/* `coded` has the bitstream's code points. */
static bool convert(const struct decoding *decoding, const struct ycbcr *planes, int width,
                    int height, struct heif_color_profile_nclx coded)
{
    const sc_picture *picture = &decoding->input->picture;
    if (!decoding->is_stated)
        *decoding->nclx = coded;
    if (width != picture->width || height != picture->height || !ycbcr_knows_matrix(decoding->nclx))
        return false;
    ycbcr_convert(picture, planes, decoding->nclx, decoding->input->threads);
    return true;
}

/* Takes a NAL unit, which follows its length, off `rest`. */
static bool push_unit(de265_decoder_context *context, struct span *rest, int length_size)
{
    const uint64_t size = take_number(rest, length_size);
    uint8_t *unit = size && size <= span_size(*rest) && size <= INT32_MAX ? malloc(size) : NULL;
    const bool is_pushed = unit && span_read(*rest, 0, unit, size) &&
                           de265_push_NAL(context, unit, (int)size, 0, NULL) == DE265_OK;
    free(unit);
    *rest = span_skip(*rest, size);
    return is_pushed;
}

/* See ISO 14496-15, 8.3.3.1. */
static bool push_hevc(de265_decoder_context *context, const struct decoding *decoding)
{
    enum { AT_LENGTH_SIZE = 21, AT_UNIT_COUNT = 1 };
    struct span rest = span_skip(decoding->configuration.content, AT_LENGTH_SIZE);
    const int length_size = (int)(take_number(&rest, 1) & 3) + 1;
    for (uint64_t arrays = take_number(&rest, 1); arrays; arrays--) {
        rest = span_skip(rest, AT_UNIT_COUNT);
        for (uint64_t units = take_number(&rest, 2); units; units--)
            if (!push_unit(context, &rest, 2))
                return false;
    }
    for (rest = decoding->item; span_size(rest);)
        if (!push_unit(context, &rest, length_size))
            return false;
    return de265_flush_data(context) == DE265_OK;
}

static bool convert_hevc(const struct decoding *decoding, const struct de265_image *image)
{
    const enum de265_chroma chroma = de265_get_chroma_format(image);
    if (chroma != de265_chroma_420 && chroma != de265_chroma_444)
        return false;
    struct ycbcr planes = {.chroma_shift = chroma == de265_chroma_420};
    for (int c = 0; c < 3; c++) {
        int stride;
        planes.planes[c] = de265_get_image_plane(image, c, &stride);
        planes.strides[c] = stride;
        if (de265_get_bits_per_pixel(image, c) != 8)
            return false;
    }
    return convert(decoding, &planes, de265_get_image_width(image, 0),
                   de265_get_image_height(image, 0),
                   (struct heif_color_profile_nclx){
                       .color_primaries = de265_get_image_colour_primaries(image),
                       .transfer_characteristics = de265_get_image_transfer_characteristics(image),
                       .matrix_coefficients = de265_get_image_matrix_coefficients(image),
                       .full_range_flag = (uint8_t)de265_get_image_full_range_flag(image)});
}

/* libde265 also warns when it cannot use threads, which is no sign of damage. */
static bool has_warned(de265_decoder_context *context)
{
    de265_error warning;
    while ((warning = de265_get_warning(context)) == DE265_WARNING_NO_WPP_CANNOT_USE_MULTITHREADING)
        continue;
    return warning != DE265_OK;
}

static bool decode_hevc(const struct decoding *decoding, int threads)
{
    de265_decoder_context *context = de265_new_decoder();
    if (!context)
        return false;
    bool is_sound =
        de265_start_worker_threads(context, threads) == DE265_OK && push_hevc(context, decoding);
    const struct de265_image *image = NULL;
    for (int more = 1; is_sound && more && !image; image = de265_peek_next_picture(context))
        is_sound = de265_decode(context, &more) == DE265_OK && !has_warned(context);
    is_sound = is_sound && image && convert_hevc(decoding, image);
    de265_free_decoder(context);
    return is_sound;
}

static bool convert_av1(const struct decoding *decoding, const Dav1dPicture *image)
{
    const bool is_subsampled = image->p.layout == DAV1D_PIXEL_LAYOUT_I420;
    const struct ycbcr planes = {.planes = {image->data[0], image->data[1], image->data[2]},
                                 .strides = {image->stride[0], image->stride[1], image->stride[1]},
                                 .chroma_shift = is_subsampled};
    const Dav1dSequenceHeader *header = image->seq_hdr;
    return image->p.bpc == 8 && (is_subsampled || image->p.layout == DAV1D_PIXEL_LAYOUT_I444) &&
           convert(decoding, &planes, image->p.w, image->p.h,
                   (struct heif_color_profile_nclx){.color_primaries = (int)header->pri,
                                                    .transfer_characteristics = (int)header->trc,
                                                    .matrix_coefficients = (int)header->mtrx,
                                                    .full_range_flag = header->color_range != 0});
}

static bool decode_av1(const struct decoding *decoding, int threads)
{
    const sc_picture *picture = &decoding->input->picture;
    Dav1dSettings settings;
    dav1d_default_settings(&settings);
    settings.n_threads = threads;
    settings.max_frame_delay = 1;
    settings.all_layers = 0;
    settings.frame_size_limit = (unsigned)picture->width * (unsigned)picture->height;
    settings.logger.callback = NULL;
    Dav1dContext *context = NULL;
    Dav1dData data = {0};
    Dav1dPicture image = {0};
    uint8_t *bytes = dav1d_data_create(&data, (size_t)span_size(decoding->item));
    const bool is_sound = bytes && span_read(decoding->item, 0, bytes, data.sz) &&
                          !dav1d_open(&context, &settings) && !dav1d_send_data(context, &data) &&
                          !dav1d_get_picture(context, &image) && convert_av1(decoding, &image);
    dav1d_picture_unref(&image);
    dav1d_data_unref(&data);
    dav1d_close(&context);
    return is_sound;
}

bool plain_decode(const struct still_input *input, struct heif_color_profile_nclx *nclx,
                  bool is_stated)
{
    const struct span file = source_span(input->source);
    const struct span meta = span_skip(box_find(file, "meta"), 4);
    struct decoding decoding = {
        .input = input, .nclx = nclx, .is_stated = is_stated, .item = find_item(file, meta)};
    if (!span_size(decoding.item) || !find_configuration(&decoding.configuration, meta) ||
        (is_stated && !ycbcr_knows_matrix(nclx)))
        return false;
    const int threads = sc_clamp(input->threads, 1, SC_MAX_SHARES);
    return box_is(&decoding.configuration, "hvcC") ? decode_hevc(&decoding, threads)
                                                   : decode_av1(&decoding, threads);
}
