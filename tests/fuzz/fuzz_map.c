/* Seam maps, read and then used. The header is made right, since chance would never get past it. */
#include <stdlib.h>
#include <string.h>

#include "core/saved_map.h"

enum { LONGEST_SIDE = 96 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint64_t stated;
    int width, height;
    if (size < SC_MAP_HEADER_SIZE || sc_map_header(data, &stated, &width, &height) ||
        width > LONGEST_SIDE || height > LONGEST_SIDE)
        return 0;
    uint8_t *map = memcpy(malloc(size), data, size);
    sc_seal_map(map, size);

    /* The bytes that sealing replaced choose the size. */
    static uint8_t pixels[LONGEST_SIDE * LONGEST_SIDE];
    const sc_picture source = {
        .width = width, .height = height, .depth = 8, .plane = {pixels}, .stride = {width}};
    const sc_params params =
        SC_PARAMS(.width = data[12] % (3 * width), .height = data[13] % (3 * height), .threads = 1,
                  .map = map, .map_size = size);
    sc_picture *result;
    if (sc_carve(&result, &source, &params) == SC_OK &&
        result->width != (params.width ? params.width : width))
        abort();
    sc_picture_free(result);
    free(map);
    return 0;
}
