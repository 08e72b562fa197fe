#include "media/modules/ffmpeg/captions.h"

enum { IS_VALID = 0x04, IS_CEA_708 = 0x02, WITHOUT_PARITY = 0x7f };

AVBufferRef *captions_take(AVFrame *frame)
{
    AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
    if (!side)
        return NULL;
    AVBufferRef *captions = side->buf;
    side->buf = NULL;
    av_frame_remove_side_data(frame, AV_FRAME_DATA_A53_CC);
    return captions;
}

int captions_append(AVFrame *frame, const AVBufferRef *captions)
{
    if (!captions)
        return 0;
    AVBufferRef *earlier = captions_take(frame);
    const size_t start = earlier ? earlier->size : 0;
    const AVFrameSideData *side =
        av_frame_new_side_data(frame, AV_FRAME_DATA_A53_CC, start + captions->size);
    if (side && earlier)
        memcpy(side->data, earlier->data, start);
    if (side)
        memcpy(side->data + start, captions->data, captions->size);
    av_buffer_unref(&earlier);
    return side ? 0 : AVERROR(ENOMEM);
}

/* CEA-708 marks a unit as unused, and CEA-608 sends a pair of zeros. */
bool caption_is_padding(const uint8_t unit[CAPTION_UNIT])
{
    return !(unit[0] & IS_VALID) ||
           (!(unit[0] & IS_CEA_708) && !((unit[1] | unit[2]) & WITHOUT_PARITY));
}

bool captions_are_present(const AVFrame *frame)
{
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
    for (size_t at = 0; side && at + CAPTION_UNIT <= side->size; at += CAPTION_UNIT)
        if (!caption_is_padding(side->data + at) && (side->data[at + 1] || side->data[at + 2]))
            return true;
    return false;
}
