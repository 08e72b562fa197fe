/* Reads JPEG XL photos, and the first frame of an animation. */
#ifndef MEDIA_JXL_READ_H
#define MEDIA_JXL_READ_H

#include <jxl/color_encoding.h>
#include <jxl/types.h>

#include "media/metadata/icc.h"
#include "media/still/input.h"

enum { DISPLAY_P3 = 12 }; /* among the primaries of H.273 */

extern const struct still_reader still_jxl_reader;

/* The peak brightness, in nits, that stands in the header of a file that knows none. */
static inline float jxl_usual_peak(struct cicp cicp)
{
    return !cicp_is_hdr(cicp) ? 255 : cicp.transfer == JXL_TRANSFER_FUNCTION_PQ ? 10000 : 1000;
}

/* How libjxl names the rows of a packed picture. For the writer too. */
static inline JxlPixelFormat jxl_format_of(const sc_picture *picture)
{
    return (JxlPixelFormat){
        .num_channels = (uint32_t)sc_channel_count(picture),
        .data_type = picture->depth > 8 ? JXL_TYPE_UINT16 : JXL_TYPE_UINT8,
        .endianness = JXL_NATIVE_ENDIAN,
        .align = (size_t)picture->stride[0],
    };
}

#endif
