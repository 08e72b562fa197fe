/* High dynamic range: its tags, and its mastering-display and light-level data. */
#ifndef MEDIA_VIDEO_HDR_H
#define MEDIA_VIDEO_HDR_H

#include <libavutil/bprint.h>

#include "media/video/coding.h"

static inline bool hdr_is_signalled(const struct video_coding *coding)
{
    return coding->transfer == AVCOL_TRC_SMPTE2084 || coding->transfer == AVCOL_TRC_ARIB_STD_B67;
}

/* How an encoder's own parameters spell the data, which FFmpeg 5.1 does not pass on. */
struct hdr_syntax {
    const char *display_key, *light_key; /* NULL: it has no such parameters */
    bool fractions;                      /* rather than the standard's whole units */
};

/* Appends ":key=value" for each thing that `coding` has. */
void hdr_append_parameters(AVBPrint *parameters, const struct hdr_syntax *syntax,
                           const struct video_coding *coding);

#endif
