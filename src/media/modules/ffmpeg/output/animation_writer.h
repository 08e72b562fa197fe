/* Turns carved frames into a GIF, an APNG or an animated WebP. */
#ifndef MEDIA_FFMPEG_OUTPUT_ANIMATION_WRITER_H
#define MEDIA_FFMPEG_OUTPUT_ANIMATION_WRITER_H

#include "media/modules/ffmpeg/animation/format.h"
#include "media/modules/ffmpeg/output/metadata.h"
#include "media/modules/ffmpeg/output/srgb.h"

/* Starts zeroed, must not be moved, and needs animation_writer_close() after a failure too. */
struct animation_writer {
    const struct animation_format *format;
    void *state; /* the format's */
    struct animation_header header;
    struct scaler scaler;
    struct srgb_converter colours;
    struct frame_layout converted, packed; /* a frame after `colours`, and after `scaler` */
    bool warned_of_captions, warned_of_rate;

    const struct animation *same_kind; /* the source, if it has the output's format */
    AVRational source_time_base, time_base;
    int64_t source_start; /* of the part that is written */
    int64_t shortest_delay;

    /* A frame's delay and disposal depend on the next, so the latest is held back. */
    AVFrame *previous, *held;
    struct interval held_source_time;
    int64_t held_start, end;
};

/* NULL for a format that is not an animation. */
const struct animation_format *animation_format_of(const struct format *format);

/* For frames of the layout `carved`. */
int animation_writer_open(struct animation_writer *writer, const struct destination *destination,
                          const struct video_input *input, const struct frame_layout *carved,
                          enum picture_edit edit);

/* Takes `frame`. */
int animation_writer_put(struct animation_writer *writer, AVFrame *frame, struct interval time);

int animation_writer_finish(struct animation_writer *writer);

void animation_writer_close(struct animation_writer *writer);

#endif
