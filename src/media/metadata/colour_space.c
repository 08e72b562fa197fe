#include "media/metadata/colour_space.h"

#include <math.h>

/* Code points of ITU-T H.273. */
enum { PRIMARIES_BT709 = 1, TRANSFER_LINEAR = 8, TRANSFER_SRGB = 13, TRANSFER_PQ = 16 };

enum icc_status colour_space_profile(struct blob *profile, const struct colour_space *space,
                                     enum icc_space channels)
{
    const struct png_colour *png = &space->png;
    enum icc_status status = ICC_DONE;
    if (!cicp_is_hdr(space->cicp) && icc_space_of(&space->icc) == channels)
        status = blob_set(profile, space->icc.bytes, space->icc.size) ? ICC_DONE : ICC_NO_MEMORY;
    else if (space->cicp.present)
        status = icc_from_cicp(profile, space->cicp, channels);
    else if (!png->has_srgb && (png->has_gamma || png->has_chromaticities))
        status = icc_from_png(profile, png, channels);
    else if (space->is_adobe_rgb && channels == ICC_RGB)
        return icc_adobe_rgb(profile);
    icc_trim(profile);
    if (profile->size && icc_is_srgb(profile))
        blob_clear(profile);
    return status;
}

/* The signal of ITU-R BT.2100 for light relative to the reference white of BT.2408. */
static double hdr_signal(double light, bool is_pq)
{
    const double nits = 203 * light;
    if (is_pq) {
        const double power = pow(nits / 10000, 0.1593017578125);
        return pow((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power), 78.84375);
    }
    const double scene = pow(nits / 1000, 1 / 1.2);
    return scene <= 1.0 / 12 ? sqrt(3 * scene)
                             : 0.17883277 * log(12 * scene - 0.28466892) + 0.55991073;
}

/* Converts levels from 0 to 1 in place. Grey has only the first. */
static bool convert_from_srgb(double levels[3], struct colour_space space, enum icc_space channels)
{
    /* Our HDR profile rolls highlights off, and inverting that would make white far too bright. */
    const struct cicp coded = space.cicp;
    if (cicp_is_hdr(coded))
        space = (struct colour_space){.cicp = {true, coded.primaries, TRANSFER_LINEAR}};
    uint16_t pixel[3];
    for (int c = 0; c < 3; c++)
        pixel[c] = (uint16_t)lround(levels[c] * UINT16_MAX);
    sc_picture picture = {.width = 1, .height = 1, .depth = 16, .plane[0] = pixel};
    struct blob srgb = {0}, profile = {0};
    enum icc_status status = colour_space_profile(&profile, &space, channels);
    if (status == ICC_DONE && profile.size)
        status =
            icc_from_cicp(&srgb, (struct cicp){true, PRIMARIES_BT709, TRANSFER_SRGB}, channels);
    if (status == ICC_DONE && profile.size)
        status = icc_convert(&srgb, &profile, &picture, false);
    blob_clear(&srgb);
    blob_clear(&profile);
    for (int c = 0; c < 3; c++) {
        levels[c] = (double)pixel[channels == ICC_GREY ? 0 : c] / UINT16_MAX;
        if (cicp_is_hdr(coded))
            levels[c] = hdr_signal(levels[c], coded.transfer == TRANSFER_PQ);
    }
    return status != ICC_NO_MEMORY;
}

static double luma_of(const double rgb[3], struct luma_weights weights)
{
    return weights.red * rgb[0] + (1 - weights.red - weights.blue) * rgb[1] + weights.blue * rgb[2];
}

/* A sample is `zero + span * level`. Levels run from 0 to 1, and chroma's from -0.5 to 0.5. */
struct sample_range {
    double zero, span;
};

static struct sample_range range_of(const sc_picture *shape, const struct colour_space *space,
                                    int channel)
{
    const bool is_limited = shape->flags & SC_LIMITED_RANGE || space->png.is_narrow_range;
    const double step = 1 << (shape->depth - 8), full = (1 << shape->depth) - 1;
    if (shape->colour == SC_YCBCR && channel > 0)
        return (struct sample_range){128 * step, is_limited ? 224 * step : full};
    return is_limited ? (struct sample_range){16 * step, 219 * step}
                      : (struct sample_range){0, full};
}

bool colour_space_paint(struct ground *out, const struct colour_space *space,
                        const sc_picture *shape, uint32_t srgb)
{
    double levels[3];
    for (int c = 0; c < 3; c++)
        levels[c] = (srgb >> (16 - 8 * c) & 0xff) / 255.0;
    if (shape->colour == SC_GREY)
        levels[0] = luma_of(levels, BT601_WEIGHTS);
    if (!convert_from_srgb(levels, *space, shape->colour == SC_GREY ? ICC_GREY : ICC_RGB))
        return false;
    if (shape->colour == SC_YCBCR) {
        const double red = levels[0], luma = luma_of(levels, space->weights);
        levels[0] = luma;
        levels[1] = (levels[2] - luma) / (2 - 2 * space->weights.blue);
        levels[2] = (red - luma) / (2 - 2 * space->weights.red);
    }
    for (int c = 0; c < 3; c++) {
        const struct sample_range range = range_of(shape, space, c);
        out->samples[c] =
            (unsigned)fmin(round(range.zero + range.span * levels[c]), (1 << shape->depth) - 1);
    }
    return true;
}

bool colour_space_convert_fill(sc_params *params, const struct colour_space *space,
                               const sc_picture *shape)
{
    if (params->fill != SC_FILL_COLOUR)
        return true;
    sc_picture in_bytes = *shape;
    in_bytes.depth = 8;
    struct ground paint;
    if (!colour_space_paint(&paint, space, &in_bytes, params->fill_colour))
        return false;
    params->fill_colour = paint.samples[0] << 16 | paint.samples[1] << 8 | paint.samples[2];
    return true;
}

bool colour_space_flatten(sc_picture *picture, const struct colour_space *space,
                          const struct media_output *output, bool *was_transparent)
{
    struct ground ground = ground_white(picture);
    if (output->has_ground && !colour_space_paint(&ground, space, picture, output->ground))
        return false;
    const bool has_changed = convert_flatten(picture, ground);
    if (was_transparent)
        *was_transparent = has_changed;
    return true;
}

void colour_space_decode(double pixel[3], const struct colour_space *space, const sc_picture *shape)
{
    for (int c = 0; c < 3; c++) {
        const struct sample_range range = range_of(shape, space, c);
        pixel[c] = (pixel[c] - range.zero) / range.span;
    }
    if (shape->colour != SC_YCBCR)
        return;
    const struct luma_weights weights = space->weights;
    const double luma = pixel[0], red = luma + pixel[2] * (2 - 2 * weights.red);
    pixel[2] = luma + pixel[1] * (2 - 2 * weights.blue);
    pixel[1] =
        (luma - weights.red * red - weights.blue * pixel[2]) / (1 - weights.red - weights.blue);
    pixel[0] = red;
}

bool colour_space_to_srgb(sc_picture *rgb, const struct colour_space *space,
                          const sc_picture *shape)
{
    const bool is_grey = shape->colour == SC_GREY;
    struct blob profile = {0};
    enum icc_status status = colour_space_profile(&profile, space, is_grey ? ICC_GREY : ICC_RGB);
    if (status == ICC_DONE && profile.size && is_grey)
        status = icc_grey_to_rgb(&profile);
    if (status == ICC_DONE && profile.size)
        status = icc_convert_to_srgb(&profile, rgb, false);
    blob_clear(&profile);
    return status != ICC_NO_MEMORY;
}
