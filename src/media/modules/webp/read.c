#include "media/modules/webp/codec.h"

#include <stdlib.h>
#include <string.h>

#include <webp/decode.h>
#include <webp/demux.h>

#include "media/io/boxes.h"

/* Values of WebPBitstreamFeatures.format, which libwebp leaves unnamed. */
enum { BITSTREAM_LOSSLESS = 2 };

struct webp_decoder {
    uint8_t *file;
    WebPDemuxer *demuxer; /* NULL if the chunks are damaged, though the pixels may not be */
    bool cut_short;
    /* The whole file, unless that is an animation of one frame, which may not fill its canvas. */
    WebPData frame;
    int frame_x, frame_y;
};

static const char *describe(VP8StatusCode status)
{
    return status == VP8_STATUS_SUSPENDED || status == VP8_STATUS_NOT_ENOUGH_DATA
               ? "is cut short"
               : "damaged WebP: its picture cannot be decoded";
}

static int fail_decoding(struct still_input *input, VP8StatusCode status)
{
    return status == VP8_STATUS_OUT_OF_MEMORY ? fail_no_memory(input->reporter)
                                              : fail_input(input->reporter, "%s", describe(status));
}

/* libwebp's demuxer skips a chunk that the header does not announce, and lists none. */
bool webp_read_metadata(struct still_metadata *metadata, const uint8_t *file, size_t size)
{
    struct span whole = span_of_memory(file, size);
    struct box chunk = {0};
    riff_next(&whole, &chunk);
    for (struct span rest = span_skip(chunk.content, 4);
         riff_next(&rest, &chunk) && !chunk.is_cut;) {
        struct blob *block = box_is(&chunk, "ICCP")   ? &metadata->icc
                             : box_is(&chunk, "EXIF") ? &metadata->exif
                             : box_is(&chunk, "XMP ") ? &metadata->xmp
                                                      : NULL;
        if (block && !block->size &&
            !blob_set_exif(block, file + chunk.content.start, span_size(chunk.content)))
            return false;
        if (!block && !box_is_among(&chunk, "VP8 VP8LVP8XALPHANIMANMF"))
            metadata->left_out |=
                box_is(&chunk, "C2PA") ? LEFT_OUT_CREDENTIALS : LEFT_OUT_APPLICATION_DATA;
    }
    return true;
}

static bool select_first_frame(struct webp_decoder *decoder)
{
    WebPIterator frames;
    if (!WebPDemuxGetFrame(decoder->demuxer, 1, &frames))
        return false;
    decoder->frame = frames.fragment;
    decoder->frame_x = frames.x_offset;
    decoder->frame_y = frames.y_offset;
    WebPDemuxReleaseIterator(&frames);
    return true;
}

static int read_header(struct still_input *input)
{
    struct webp_decoder *decoder = input->decoder;
    if (!(decoder->file = source_read_all(input->source)))
        return -1;
    decoder->frame = (WebPData){decoder->file, (size_t)input->source->size};

    WebPBitstreamFeatures features;
    const VP8StatusCode status = WebPGetFeatures(decoder->file, decoder->frame.size, &features);
    if (status != VP8_STATUS_OK)
        return fail_decoding(input, status);
    input->picture.width = features.width;
    input->picture.height = features.height;

    WebPDemuxState state;
    decoder->demuxer = WebPDemuxPartial(&decoder->frame, &state);
    decoder->cut_short = state == WEBP_DEMUX_PARSING_HEADER || state == WEBP_DEMUX_PARSED_HEADER;
    if (features.has_animation && !select_first_frame(decoder))
        return fail_decoding(input, decoder->cut_short ? VP8_STATUS_NOT_ENOUGH_DATA
                                                       : VP8_STATUS_BITSTREAM_ERROR);
    struct still_metadata *metadata = &input->metadata;
    if (!webp_read_metadata(metadata, decoder->file, (size_t)input->source->size))
        return fail_no_memory(input->reporter);
    input->orientation = orientation_from_exif(metadata->exif.bytes, metadata->exif.size);
    if (!decoder->demuxer)
        reporter_log(input->reporter, SC_LOG_WARNING,
                     "its WebP chunks are damaged; metadata may be lost");
    return 0;
}

/* Incrementally, since that leaves the rows that came before any damage. */
static int decode_frame(struct still_input *input, WebPDecoderConfig *config)
{
    const struct webp_decoder *decoder = input->decoder;
    const sc_picture *picture = &input->picture;
    const size_t pixel_bytes = (size_t)sc_pixel_size(picture);
    config->output.colorspace = picture->flags & SC_ALPHA ? MODE_RGBA : MODE_RGB;
    config->output.is_external_memory = 1;
    config->output.u.RGBA = (WebPRGBABuffer){
        .rgba = sc_picture_row(picture, 0, decoder->frame_y) + decoder->frame_x * pixel_bytes,
        .stride = (int)picture->stride[0],
        .size = (size_t)picture->stride[0] * (picture->height - decoder->frame_y) -
                decoder->frame_x * pixel_bytes,
    };
    config->options.use_threads = input->threads > 1;
    WebPIDecoder *incremental = WebPIDecode(NULL, 0, config);
    if (!incremental)
        return fail_no_memory(input->reporter);
    VP8StatusCode status = WebPIUpdate(incremental, decoder->frame.bytes, decoder->frame.size);
    int rows = 0;
    WebPIDecGetRGB(incremental, &rows, NULL, NULL, NULL);
    WebPIDelete(incremental);

    if (status == VP8_STATUS_OK && decoder->cut_short)
        status = VP8_STATUS_NOT_ENOUGH_DATA;
    if (status == VP8_STATUS_OK)
        return 0;
    return rows && status != VP8_STATUS_OUT_OF_MEMORY ? still_damage(input, "%s", describe(status))
                                                      : fail_decoding(input, status);
}

static int read_pixels(struct still_input *input)
{
    const struct webp_decoder *decoder = input->decoder;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return fail_input(input->reporter, "libwebp is not the version that was built against");
    const WebPBitstreamFeatures *frame = &config.input;
    const VP8StatusCode status =
        WebPGetFeatures(decoder->frame.bytes, decoder->frame.size, &config.input);
    if (status != VP8_STATUS_OK)
        return fail_decoding(input, status);
    input->metadata.lossless = frame->format == BITSTREAM_LOSSLESS;

    sc_picture *picture = &input->picture;
    if (decoder->frame_x + frame->width > picture->width ||
        decoder->frame_y + frame->height > picture->height)
        return fail_decoding(input, VP8_STATUS_BITSTREAM_ERROR);
    const bool has_margin = frame->width < picture->width || frame->height < picture->height;
    picture->colour = SC_RGB;
    picture->flags = SC_PACKED | (frame->has_alpha || has_margin ? SC_ALPHA : 0);
    picture->depth = 8;
    input->is_reduced =
        input->max_reduction > 1 && !input->metadata.lossless && !(picture->flags & SC_ALPHA);
    if (input->is_reduced) {
        config.options.use_scaling = 1;
        config.options.scaled_width = picture->width =
            sc_div_up(picture->width, input->max_reduction);
        config.options.scaled_height = picture->height =
            sc_div_up(picture->height, input->max_reduction);
    }
    if (still_allocate(input, picture->width, picture->height))
        return -1;
    if (has_margin)
        memset(picture->plane[0], 0, (size_t)picture->stride[0] * picture->height);
    return decode_frame(input, &config);
}

static void close_decoder(void *opaque)
{
    struct webp_decoder *decoder = opaque;
    WebPDemuxDelete(decoder->demuxer);
    free(decoder->file);
}

const struct still_reader still_webp_reader = {
    .decoder_size = sizeof(struct webp_decoder),
    .read_header = read_header,
    .read_pixels = read_pixels,
    .close = close_decoder,
};
