/* Interlaced video. The two fields of a frame show different moments, so each is made into a
 * whole picture, carved as the other is, and gives its own rows to the result. */
#ifndef MEDIA_FFMPEG_INPUT_FIELDS_H
#define MEDIA_FFMPEG_INPUT_FIELDS_H

#include "media/modules/ffmpeg/ffmpeg.h"

/* The parity of a field's rows. */
enum field { FIELD_TOP, FIELD_BOTTOM };

static inline enum field first_field(enum AVFieldOrder order)
{
    return order == AV_FIELD_BB ? FIELD_BOTTOM : FIELD_TOP;
}

static inline enum field other_field(enum field field)
{
    return field == FIELD_TOP ? FIELD_BOTTOM : FIELD_TOP;
}

/* A new frame that has the field's rows as they are, and the others interpolated from them. If it
 * is to be woven again they are repeated instead, so that what carving moves by an odd number of
 * rows is still copied, and stays in its own field. NULL when out of memory. */
AVFrame *field_expand(const AVFrame *frame, enum field field, bool is_woven);

/* Copies one field between frames of the same size and planar format. */
void field_weave(AVFrame *target, const AVFrame *source, enum field field);

#endif
