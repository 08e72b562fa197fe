/* The differences between FFmpeg's releases in how frames are labelled. */
#ifndef MEDIA_VIDEO_FFMPEG_SETTERS_H
#define MEDIA_VIDEO_FFMPEG_SETTERS_H

#include "media/video/ffmpeg.h"

static inline void compat_set_field_order(AVFrame *frame, enum AVFieldOrder order)
{
    const bool top_first = order == AV_FIELD_TT, interlaced = top_first || order == AV_FIELD_BB;
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
    frame->flags |= (interlaced ? AV_FRAME_FLAG_INTERLACED : 0) |
                    (top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame->interlaced_frame = interlaced;
    frame->top_field_first = top_first;
#endif
}

#endif
