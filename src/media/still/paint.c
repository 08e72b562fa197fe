#include "media/still/paint.h"

#include "media/metadata/colour_space.h"
#include "media/still/output.h"

bool destination_may_hold_alpha(const struct destination *destination)
{
    const enum format_id id = destination->format->id;
    return destination->still_writer ? destination->still_writer->takes_alpha
                                     : id != FORMAT_MP4 && id != FORMAT_Y4M;
}

static int gain_colour(struct still_input *input)
{
    struct still_metadata *metadata = &input->metadata;
    icc_trim(&metadata->icc);
    enum icc_status status = ICC_UNUSABLE;
    if (icc_space_of(&metadata->icc) == ICC_GREY &&
        (status = icc_grey_to_rgb(&metadata->icc)) == ICC_UNUSABLE &&
        icc_convert_to_srgb(&metadata->icc, &input->picture, false) == ICC_NO_MEMORY)
        status = ICC_NO_MEMORY;
    if (status == ICC_NO_MEMORY)
        return fail_no_memory(input->reporter);
    if (status == ICC_UNUSABLE)
        blob_clear(&metadata->icc);
    /* A grey JPEG has no tables for chroma. */
    metadata->jpeg = (struct jpeg_coding){0};
    return still_replace_pixels(input, convert_grey_to_rgb(&input->picture));
}

int paint_prepare(struct still_input *input, const struct destination *result, sc_params *params)
{
    sc_picture *picture = &input->picture;
    const bool has_alpha = picture->flags & SC_ALPHA;
    const bool holds_alpha = destination_may_hold_alpha(result);
    if (params->fill == SC_FILL_TRANSPARENT && !has_alpha) {
        if (holds_alpha)
            return still_replace_pixels(input, convert_add_alpha(picture));
        params->fill = SC_FILL_COLOUR;
        params->fill_colour = MEDIA_WHITE;
    }
    const bool shows_paint = params->fill == SC_FILL_COLOUR || (has_alpha && !holds_alpha);
    if (picture->colour == SC_GREY && shows_paint &&
        paint_is_coloured(media_ground_of(result->output)) && gain_colour(input))
        return -1;
    if (params->fill != SC_FILL_COLOUR)
        return 0;

    struct colour_space space = colour_space_of(&input->metadata);
    space.is_adobe_rgb = still_is_adobe_rgb(result, &input->metadata);
    return colour_space_convert_fill(params, &space, picture) ? 0 : fail_no_memory(input->reporter);
}
