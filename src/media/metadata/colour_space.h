/* What the samples of a picture mean, for painting an sRGB colour into it or showing it in sRGB. */
#ifndef MEDIA_METADATA_COLOUR_SPACE_H
#define MEDIA_METADATA_COLOUR_SPACE_H

#include "media/convert.h"
#include "media/metadata/icc.h"
#include "media/types.h"

/* The shares of red and blue in the Y of YCbCr. */
struct luma_weights {
    double red, blue;
};

#define BT601_WEIGHTS ((struct luma_weights){0.299, 0.114})

/* It borrows the profile. Whatever is unusable or for other pixels counts as sRGB. */
struct colour_space {
    struct luma_weights weights;
    struct blob icc;
    struct cicp cicp; /* outranks the profile if it is HDR, and otherwise stands in for it */
    struct png_colour png;
    bool is_adobe_rgb; /* if nothing else says what it is */
};

static inline struct colour_space colour_space_of(const struct still_metadata *metadata)
{
    return (struct colour_space){BT601_WEIGHTS, metadata->icc, metadata->cicp, metadata->png,
                                 .is_adobe_rgb = false};
}

/* Gives a profile of the space for grey or RGB pixels, and leaves `profile` empty for sRGB. */
enum icc_status colour_space_profile(struct blob *profile, const struct colour_space *space,
                                     enum icc_space channels);

/* Gives the samples that show the sRGB colour 0xRRGGBB in a picture of this format. Grey gets the
 * colour's luma. Returns false when out of memory. */
bool colour_space_paint(struct ground *out, const struct colour_space *space,
                        const sc_picture *shape, uint32_t srgb);

/* Replaces the sRGB colour in `params` with the one that the library needs for such a picture. */
bool colour_space_convert_fill(sc_params *params, const struct colour_space *space,
                               const sc_picture *shape);

/* As convert_flatten(), on the output's ground. Returns false when out of memory.
 * `was_transparent` may be NULL. */
bool colour_space_flatten(sc_picture *picture, const struct colour_space *space,
                          const struct media_output *output, bool *was_transparent);

/* Turns the samples of a pixel into red, green and blue from 0 to 1, still in that space. Grey
 * comes as three equal samples. */
void colour_space_decode(double pixel[3], const struct colour_space *space,
                         const sc_picture *shape);

/* Converts packed RGB that was so decoded from a picture of `shape`. False when out of memory. */
bool colour_space_to_srgb(sc_picture *rgb, const struct colour_space *space,
                          const sc_picture *shape);

#endif
