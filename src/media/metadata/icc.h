/* ICC profiles: checking them, making them, and converting pixels through them. */
#ifndef MEDIA_METADATA_ICC_H
#define MEDIA_METADATA_ICC_H

#include "media/metadata/metadata.h"
#include "seamcarve.h"

enum icc_space { ICC_NONE, ICC_GREY, ICC_RGB, ICC_CMYK };

enum icc_status { ICC_DONE, ICC_UNUSABLE, ICC_NO_MEMORY };

/* The pixels that a profile is for, by its header alone; ICC_NONE for other bytes, or none. */
enum icc_space icc_space_of(const struct blob *profile);

/* Drops the padding that some containers leave after a profile. */
void icc_trim(struct blob *profile);

/* Whether converting to sRGB would change nothing that shows. */
bool icc_is_srgb(const struct blob *profile);

/* Converts a packed picture in place. Grey stays grey, and alpha is left alone. For ICC_CMYK the
 * four channels are inks, `inverted` or not, and become three. */
enum icc_status icc_convert_to_srgb(const struct blob *profile, sc_picture *picture, bool inverted);

/* Likewise to another profile, of the same grey or RGB. */
enum icc_status icc_convert(const struct blob *profile, const struct blob *target,
                            sc_picture *picture, bool inverted);

static inline bool cicp_is_hdr(struct cicp cicp)
{
    return cicp.present && (cicp.transfer == 16 || cicp.transfer == 18); /* PQ and HLG */
}

/* These make a profile for grey or RGB pixels. One for HDR rolls the highlights off, so it is only
 * good for converting. */
enum icc_status icc_from_cicp(struct blob *profile, struct cicp cicp, enum icc_space space);
enum icc_status icc_from_png(struct blob *profile, const struct png_colour *colour,
                             enum icc_space space);
enum icc_status icc_adobe_rgb(struct blob *profile);

/* Replaces a grey profile with one for the same greys stored as RGB. */
enum icc_status icc_grey_to_rgb(struct blob *profile);

#endif
