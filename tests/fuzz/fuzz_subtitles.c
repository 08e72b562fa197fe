/* The rewriting of Blu-ray subtitles, and the search for a position in those that are text. */
#include <stdlib.h>
#include <string.h>

#include "media/modules/ffmpeg/output/position.h"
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
    text_tells_position(data, size);
    return 0;
}
