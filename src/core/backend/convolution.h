/* The inner loop of the subject model: 8-bit weights on 7-bit activations. */
#ifndef SC_CORE_BACKEND_CONVOLUTION_H
#define SC_CORE_BACKEND_CONVOLUTION_H

#include "core/util/common.h"

#define SC_CONV_PIXELS 4
#define SC_CONV_CHANNELS 16

/* For each pixel and output channel, sums the products of the weights with `rows` rows of `length`
 * bytes, a multiple of 4. The weights come in groups: for each channel in turn, those of 4 bytes.
 */
typedef void sc_convolve(int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS],
                         const uint8_t *const pixels[SC_CONV_PIXELS], ptrdiff_t stride, int rows,
                         int length, const int8_t *weights);

#endif
