#include "media/still/output.h"

#include <stdio.h>

#include "media/convert.h"
#include "media/metadata/colour_space.h"
#include "media/still/byte_limit.h"
#include "media/still/input.h"
#include "media/still/tags.h"

struct conversion {
    const struct destination *destination;
    const struct still_writer *writer;
    sc_picture *picture;
    struct still_metadata *metadata;
    struct exif_changes changes;
    struct losses losses;
};

static enum icc_space space_of(const sc_picture *picture)
{
    return picture->colour == SC_GREY ? ICC_GREY : ICC_RGB;
}

static enum icc_status convert_to_srgb(struct conversion *conversion, const char *loss)
{
    struct still_metadata *metadata = conversion->metadata;
    enum icc_status status = ICC_DONE;
    if (!icc_is_srgb(&metadata->icc)) {
        if (conversion->picture->colour == SC_YCBCR)
            convert_ycbcr_to_rgb(conversion->picture);
        status = icc_convert_to_srgb(&metadata->icc, conversion->picture, false);
        conversion->changes.made_srgb = status == ICC_DONE;
        losses_note(&conversion->losses,
                    status == ICC_DONE ? loss : "the colour profile (left out)");
    }
    blob_clear(&metadata->icc);
    metadata->png = (struct png_colour){0};
    return status;
}

/* Makes an ICC profile for colours that the input describes in a way that the output cannot. */
static enum icc_status describe_by_profile(struct conversion *conversion, bool is_adobe_rgb)
{
    const struct still_writer *writer = conversion->writer;
    struct still_metadata *metadata = conversion->metadata;
    const struct png_colour *png = &metadata->png;
    struct blob *icc = &metadata->icc;
    const enum icc_space space = space_of(conversion->picture);
    const struct cicp cicp = metadata->cicp;
    /* Few readers of PNG know cICP, so a PNG gains it only where no profile would do. */
    if (cicp.present && writer->takes_cicp &&
        (!writer->takes_png_colour || png->has_cicp || cicp_is_hdr(cicp)))
        return ICC_DONE;
    metadata->cicp.present = false;

    if (cicp_is_hdr(cicp)) {
        const enum icc_status status = icc_from_cicp(icc, cicp, space);
        return status == ICC_DONE ? convert_to_srgb(conversion, "HDR (tone-mapped to sRGB)")
                                  : status;
    }
    const bool keeps_png_colour =
        writer->takes_png_colour && !cicp.present && (png->has_gamma || png->has_chromaticities);
    if (icc->size || png->has_srgb || keeps_png_colour)
        return ICC_DONE;
    const struct colour_space described = {.cicp = cicp, .png = *png, .is_adobe_rgb = is_adobe_rgb};
    return colour_space_profile(icc, &described, space);
}

/* False when out of memory. */
static bool fit_colour(struct conversion *conversion)
{
    const struct destination *destination = conversion->destination;
    const struct still_writer *writer = conversion->writer;
    struct still_metadata *metadata = conversion->metadata;
    struct blob *icc = &metadata->icc;
    if (metadata->png.is_narrow_range && !writer->takes_png_colour)
        convert_to_full_range(conversion->picture);
    /* Viewers ignore a profile for another colour model, and some writers refuse it. */
    icc_trim(icc);
    if (icc->size && icc_space_of(icc) != space_of(conversion->picture)) {
        reporter_log(destination->reporter, SC_LOG_INFO,
                     "the colour profile is damaged or for other pixels, and is left out");
        blob_clear(icc);
    }
    if (describe_by_profile(conversion, still_is_adobe_rgb(destination, metadata)) == ICC_NO_MEMORY)
        return false;

    const enum icc_space written = writer->takes_grey ? space_of(conversion->picture) : ICC_RGB;
    if (icc->size && writer->takes_icc && icc_space_of(icc) != written &&
        icc_grey_to_rgb(icc) == ICC_NO_MEMORY)
        return false;
    if (icc->size && (!writer_takes(writer->takes_icc, writer->max_icc_size, icc) ||
                      icc_space_of(icc) != written)) {
        if (metadata->cicp.present)
            blob_clear(icc);
        else if (convert_to_srgb(conversion, "the colour profile (converted to sRGB)") ==
                 ICC_NO_MEMORY)
            return false;
    }
    if (icc->size && destination->output->strip && icc_is_srgb(icc))
        blob_clear(icc);
    return true;
}

static void fit_light_levels(struct conversion *conversion)
{
    const struct still_writer *writer = conversion->writer;
    const struct light_levels *light = &conversion->metadata->light;
    const bool has_more_than_peak = light->max_average || light->display_max;
    if (writer->takes_peak_light && has_more_than_peak)
        losses_note(&conversion->losses, "HDR light levels other than the peak (left out)");
    else if (!writer->takes_peak_light && !writer->takes_light_levels &&
             (has_more_than_peak || light->max_content))
        losses_note(&conversion->losses, "HDR light levels (left out)");
}

/* False when out of memory. */
static bool fit_samples(struct conversion *conversion)
{
    const struct still_writer *writer = conversion->writer;
    sc_picture *picture = conversion->picture;
    if (picture->colour == SC_YCBCR && !writer->takes_ycbcr)
        convert_ycbcr_to_rgb(picture);
    if (picture->depth > 8 && !writer->takes_16_bits) {
        if (convert_to_8_bits(picture))
            losses_note(&conversion->losses, "more than 8 bits (rounded)");
        conversion->metadata->significant_bits = 0;
    }
    if (!(picture->flags & SC_ALPHA) || writer->takes_alpha)
        return true;

    const struct media_output *output = conversion->destination->output;
    struct colour_space space = colour_space_of(conversion->metadata);
    space.png.is_narrow_range &= writer->takes_png_colour;
    bool was_transparent;
    if (!colour_space_flatten(picture, &space, output, &was_transparent))
        return false;
    /* No warning about flattening if the user chose the background colour. */
    if (was_transparent && !output->has_ground)
        losses_note(&conversion->losses, "transparency (flattened on white)");
    return true;
}

static void fit_density(struct density *density, struct exif_changes changes, bool strip)
{
    if (changes.transposed)
        *density = (struct density){density->y, density->x, density->is_relative};
    if (changes.made_square)
        density->y = density->x;
    /* Without its density, a picture whose pixels are not square would be squashed. */
    if (strip && !density_is_anamorphic(*density))
        *density = (struct density){0};
}

static int write_picture(struct conversion *conversion, const sc_picture *picture)
{
    const struct destination *destination = conversion->destination;
    const struct still_metadata *metadata = conversion->metadata;
    if (!conversion->writer->encode)
        return conversion->writer->write(destination, picture, metadata);
    struct lossy_file file = {0};
    int status = encode_within_limit(destination, picture, metadata, &file);
    if (!status)
        status = output_file_write(destination->file, file.bytes.bytes, file.bytes.size);
    blob_clear(&file.bytes);
    if (byte_limit_of(destination))
        destination->output->verdict->quality = sc_min(file.quality, 100);
    const int bits = picture->depth > 8 && metadata->significant_bits ? metadata->significant_bits
                                                                      : picture->depth;
    if (file.bits && file.bits < bits) {
        char loss[48];
        snprintf(loss, sizeof loss, "%d bits; %d are kept", bits, file.bits);
        losses_note(&conversion->losses, loss);
    }
    return status;
}

bool still_is_adobe_rgb(const struct destination *destination,
                        const struct still_metadata *metadata)
{
    const bool stays_as_it_was = metadata->jpeg.component_count && destination->still_writer &&
                                 destination->still_writer->takes_ycbcr &&
                                 !destination->output->strip;
    return !stays_as_it_was && exif_is_adobe_rgb(&metadata->exif);
}

int still_write(const struct destination *destination, sc_picture *picture,
                struct still_metadata *metadata, struct exif_changes changes)
{
    if (byte_limit_of(destination) && !destination->still_writer->encode)
        return fail_output(destination->reporter,
                           "--max-bytes needs a lossy format, which %s is not; try jpeg or webp",
                           destination->output->format->name);
    changes.width = picture->width;
    changes.height = picture->height;
    changes.made_anonymous = destination->output->strip_private;
    const struct still_writer *writer = destination->still_writer;
    const bool strip = destination->output->strip;
    struct conversion conversion = {destination, writer, picture, metadata, .changes = changes};
    fit_density(&metadata->density, changes, strip);
    if (!fit_colour(&conversion))
        return fail_no_memory(destination->reporter);
    fit_light_levels(&conversion);
    if (!fit_samples(&conversion) ||
        !tags_fit(metadata, writer, conversion.changes, strip, &conversion.losses))
        return fail_no_memory(destination->reporter);

    sc_picture *rgb = NULL;
    if (picture->colour == SC_GREY && !writer->takes_grey && !(rgb = convert_grey_to_rgb(picture)))
        return fail_no_memory(destination->reporter);
    const int status = write_picture(&conversion, rgb ? rgb : picture);
    sc_picture_free(rgb);
    if (!status && !destination->is_repeat)
        losses_warn(&conversion.losses, destination);
    return status;
}
