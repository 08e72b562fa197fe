/* Decodes, retimes, prepares and halves the frames of an input, for either of its readings. */
#ifndef MEDIA_FFMPEG_PIPELINE_PICTURE_READER_H
#define MEDIA_FFMPEG_PIPELINE_PICTURE_READER_H

#include "media/modules/ffmpeg/pipeline/state.h"

/* Decodes the first frame into reader->next, unless the frame reader pauses or ends first. */
int picture_reader_open(struct picture_reader *reader, struct video_input *input, int threads);

/* Settles the input's coding by that frame. */
int picture_reader_start(struct picture_reader *reader);

/* On success *out is the caller's, or NULL at the end. */
int picture_reader_next(struct picture_reader *reader, const struct pipeline *pipeline,
                        struct pipeline_item **out);

/* Adds the time that it took to the report. */
void picture_reader_close(struct picture_reader *reader, struct media_report *report);

#endif
