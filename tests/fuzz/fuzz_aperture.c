/* The walks to a track's crop in MP4 and Matroska. Any crop that is found lies inside the frame. */
#include <stdlib.h>

#include "media/modules/ffmpeg/input/aperture.h"

enum { WIDTH = 640, HEIGHT = 360 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(struct aperture found)
{
    const struct pixel_rect shown = found.shown;
    if (shown.x < 0 || shown.y < 0 || shown.width < 1 || shown.height < 1 ||
        shown.x + shown.width > WIDTH || shown.y + shown.height > HEIGHT ||
        found.pixel_aspect.num < 0 || found.pixel_aspect.den < 1)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span file = span_of_memory(data, size);
    struct aperture found;
    for (int track = 0; track < 2; track++) {
        if (aperture_from_mp4(&found, file, (uint32_t)track, WIDTH, HEIGHT))
            check(found);
        if (aperture_from_matroska(&found, file, track, WIDTH, HEIGHT))
            check(found);
    }
    return 0;
}
