/* Makes decoded frames into pictures that can be carved: upright, progressive, cropped, and all of
 * one size and format. A frame that is so already is passed on untouched. */
#ifndef MEDIA_FFMPEG_INPUT_PREPARER_H
#define MEDIA_FFMPEG_INPUT_PREPARER_H

#include "media/modules/ffmpeg/input/input.h"
#include "media/modules/ffmpeg/scaler.h"

/* Starts zeroed, and needs preparer_close() after a failure too. */
struct preparer {
    const struct video_input *input;
    struct scaler scaler, fitter; /* to a format that can be carved; to the size of the rest */
    /* A recording may change these midway. */
    bool has_own_orientation;
    struct orientation own_orientation;
    AVRational usual_pixel_aspect, pixel_aspect;
    enum AVFieldOrder stored_order; /* what the stream declares */
    bool frames_declare_fields;     /* once one has, an unflagged frame is progressive */
    bool keeps_fields;
    bool warned_of_shape, warned_of_fields, warned_of_bars;
};

/* Settles input->coding, which encoders may read from then on. `first_frame` may be NULL. */
int preparer_open(struct preparer *preparer, struct video_input *input, const AVFrame *first_frame);

/* Replaces *frame with its picture. With keeps_fields that is the earlier field, and *second is set
 * to the later. The caller frees both, after a failure too. */
int preparer_convert(struct preparer *preparer, AVFrame **frame, AVFrame **second);

/* Only replaces *frame with one of the layout input->upright. For this, setting `input` is all the
 * opening that a preparer needs. */
int preparer_make_upright(struct preparer *preparer, AVFrame **frame);

void preparer_close(struct preparer *preparer);

#endif
