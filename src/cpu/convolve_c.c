#include <string.h>

#include "cpu/kernels.h"

void sc_convolve_c(int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS],
                   const uint8_t *const pixels[SC_CONV_PIXELS], ptrdiff_t stride, int rows,
                   int length, const int8_t *weights)
{
    int32_t totals[SC_CONV_PIXELS][SC_CONV_CHANNELS] = {0};
    for (ptrdiff_t row = 0; rows--; row += stride)
        for (ptrdiff_t i = row; i < row + length; i += 4) {
            /* The weights are sorted by byte, so that the compiler can vectorise over channels. */
            int16_t by_byte[4][SC_CONV_CHANNELS];
            for (int k = 0; k < SC_CONV_CHANNELS; k++, weights += 4) {
                by_byte[0][k] = (int16_t)weights[0];
                by_byte[1][k] = (int16_t)weights[1];
                by_byte[2][k] = (int16_t)weights[2];
                by_byte[3][k] = (int16_t)weights[3];
            }
            for (int p = 0; p < SC_CONV_PIXELS; p++) {
                const uint8_t *bytes = pixels[p] + i;
                const int a = bytes[0], b = bytes[1], c = bytes[2], d = bytes[3];
                /* Two products of 7 by 8 bits fit 16 bits. */
                for (int k = 0; k < SC_CONV_CHANNELS; k++)
                    totals[p][k] += (int16_t)(a * by_byte[0][k] + b * by_byte[1][k]) +
                                    (int16_t)(c * by_byte[2][k] + d * by_byte[3][k]);
            }
        }
    memcpy(sums, totals, sizeof totals);
}
