#include <string.h>

#include "cpu/kernels.h"

void sc_convolve_c(int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS],
                   const uint8_t *const pixels[SC_CONV_PIXELS], ptrdiff_t stride, int rows,
                   int length, const int8_t *weights)
{
    enum { GROUP = 4 * SC_CONV_CHANNELS };
    for (int p = 0; p < SC_CONV_PIXELS; p++) {
        /* A sum for each weight of a group, which the compiler can vectorise. */
        int32_t parts[GROUP] = {0};
        const int8_t *group = weights;
        for (int y = 0; y < rows; y++)
            for (int i = 0; i < length; i += 4, group += GROUP) {
                uint8_t repeated[GROUP];
#pragma GCC unroll 16
                for (int c = 0; c < GROUP; c += 4)
                    memcpy(repeated + c, pixels[p] + y * stride + i, 4);
                for (int k = 0; k < GROUP; k++)
                    parts[k] += (int16_t)(repeated[k] * group[k]);
            }
        for (int c = 0; c < SC_CONV_CHANNELS; c++)
            sums[p][c] = parts[4 * c] + parts[4 * c + 1] + parts[4 * c + 2] + parts[4 * c + 3];
    }
}
