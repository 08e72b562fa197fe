/* Decodes a plain picture with libde265 or dav1d itself: one 8-bit item, neither turned nor
 * cropped. libheif gives HEVC one thread, and takes as long again to copy and convert planes. */
#ifndef MEDIA_MODULES_HEIF_PLAIN_H
#define MEDIA_MODULES_HEIF_PLAIN_H

#include "media/modules/heif/ycbcr.h"
#include "media/still/input.h"

/* Fills the input's picture, which is 8-bit RGB and has its storage. `nclx` holds the container's
 * code points if `is_stated`, and otherwise gets the bitstream's. False, with nothing reported, for
 * any other picture and for any damage. */
bool plain_decode(const struct still_input *input, struct heif_color_profile_nclx *nclx,
                  bool is_stated);

#endif
