#include "media/modules/ffmpeg/captions.h"

/* They come in threes: a byte of flags, and two of data. */
enum { TRIPLET = 3, IS_VALID = 0x04, IS_CEA_708 = 0x02, WITHOUT_PARITY = 0x7f };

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

bool captions_are_present(const AVFrame *frame)
{
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
    for (size_t at = 0; side && at + TRIPLET <= side->size; at += TRIPLET) {
        const uint8_t *triplet = side->data + at;
        const int data = triplet[1] | triplet[2];
        if (triplet[0] & IS_VALID && (triplet[0] & IS_CEA_708 ? data : data & WITHOUT_PARITY))
            return true;
    }
    return false;
}
