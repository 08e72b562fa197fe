/* The rewriting of Blu-ray subtitles, and the search for telemetry in those that are text. */
#include <stdlib.h>
#include <string.h>

#include "media/modules/ffmpeg/input/telemetry.h"
#include "media/modules/ffmpeg/output/subtitle_canvas.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *packet = size ? malloc(size) : NULL;
    if (!packet)
        return 0;
    memcpy(packet, data, size);
    struct subtitle_canvas canvas = {.old_shape = 1, .new_shape = (data[size - 1] + 1) / 64.0};
    subtitle_canvas_rewrite_pgs(&canvas, packet, size);
    if (canvas.width > UINT16_MAX || canvas.height > UINT16_MAX)
        abort();
    free(packet);
    cue_tally_add(&(struct cue_tally){0}, AV_CODEC_ID_MOV_TEXT, data, size);
    cue_tally_add(&(struct cue_tally){0}, AV_CODEC_ID_ASS, data, size);
    return 0;
}
