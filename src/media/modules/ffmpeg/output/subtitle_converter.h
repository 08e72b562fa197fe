/* Rewrites text subtitles in a new codec, and bitmaps for a new shape. Errors are AVERRORs. */
#ifndef MEDIA_FFMPEG_OUTPUT_SUBTITLE_CONVERTER_H
#define MEDIA_FFMPEG_OUTPUT_SUBTITLE_CONVERTER_H

#include "media/modules/ffmpeg/ffmpeg.h"
#include "media/modules/ffmpeg/output/subtitle_canvas.h"

/* Starts zeroed, and needs subtitle_converter_close() after a failure too. */
struct subtitle_converter {
    enum AVCodecID codec;              /* of the result */
    AVCodecContext *decoder, *encoder; /* NULL for PGS */
    struct subtitle_canvas canvas;
    uint8_t *coded;
};

/* `canvas` has the shapes, and the size to assume where bitmaps declare none. */
int subtitle_converter_open(struct subtitle_converter *converter, const AVStream *source,
                            enum AVCodecID id, struct subtitle_canvas canvas);

/* Rewrites the packet, which is left empty if there is nothing to show. Any error but
 * AVERROR(ENOMEM) loses only this subtitle. */
int subtitle_converter_convert(struct subtitle_converter *converter, AVPacket *packet);

void subtitle_converter_close(struct subtitle_converter *converter);

#endif
