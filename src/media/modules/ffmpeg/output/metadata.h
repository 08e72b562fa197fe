/* Carries XMP, EXIF and credit between videos, animations and photos, by the rules for photos. */
#ifndef MEDIA_FFMPEG_OUTPUT_METADATA_H
#define MEDIA_FFMPEG_OUTPUT_METADATA_H

#include "media/modules/ffmpeg/input/input.h"
#include "media/still/writer.h"

/* What is done to the picture, as far as it matters to what travels beside it. */
enum picture_edit {
    PICTURE_SCALED, /* scaled, or not changed at all */
    PICTURE_CARVED,
    PICTURE_CUT, /* the user has had a part of it removed or cropped */
};

/* Adds to `metadata` the input's EXIF, XMP, IPTC and text, and with `credit_too` CREDIT_TAGS as
 * text. The caller releases it, after a failure too. */
int video_metadata_read(struct still_metadata *metadata, const struct video_input *input,
                        bool credit_too);

/* Updates the metadata to describe the result, keeps what `room` takes, and warns of the rest. */
int video_metadata_fit(struct still_metadata *metadata, const struct destination *destination,
                       const struct still_writer *room, enum picture_edit edit);

/* Sets the tag "xmp" of a video, and its copyright and artist from wherever the input has them. */
int video_metadata_tag(AVFormatContext *output, const struct destination *destination,
                       const struct video_input *input, enum picture_edit edit);

#endif
