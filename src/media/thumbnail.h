/* Small JPEG files of pictures, for a report. */
#ifndef MEDIA_THUMBNAIL_H
#define MEDIA_THUMBNAIL_H

#include "media/io/destination.h"
#include "media/metadata/colour_space.h"

/* Makes one in sRGB of a picture in any format, within the `thumbnail_side` of the destination's
 * output. Transparency shows as a chequerboard, unless it `is_flattened` as in that output.
 * Returns 0, or -1 with the failure reported. */
int thumbnail_make(struct media_thumbnail *out, const struct destination *destination,
                   const sc_picture *picture, const struct colour_space *space, bool is_flattened);

#endif
