/* The inner loops of the models: 8-bit weights on 7-bit activations. */
#ifndef SC_CORE_BACKEND_CONVOLUTION_H
#define SC_CORE_BACKEND_CONVOLUTION_H

#include "core/util/common.h"

#define SC_CONV_PIXELS 4
#define SC_CONV_CHANNELS 16

/* For each pixel and output channel, sums the products of the weights with `rows` rows of `length`
 * bytes, a multiple of 4. Weights come in groups: for each channel in turn, those of 4 bytes. */
typedef void sc_convolve(int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS],
                         const uint8_t *const pixels[SC_CONV_PIXELS], ptrdiff_t stride, int rows,
                         int length, const int8_t *weights);

/* Each channel's factors, with SC_CONV_SHIFT fraction bits, laid out as in a model's file. */
#define SC_CONV_SHIFT 18
struct sc_conv_terms {
    int32_t multiplier[SC_CONV_CHANNELS], bias[SC_CONV_CHANNELS],
        added_multiplier[SC_CONV_CHANNELS];
};

/* Scales the sums of `count` pixels, adds `added`, and clips them from 0 to 127. */
typedef void sc_activate(uint8_t *const results[], int32_t sums[][SC_CONV_CHANNELS],
                         const uint8_t *const added[], int count,
                         const struct sc_conv_terms *terms);

/* These always run on the CPU. */
struct sc_analysis_kernels {
    sc_convolve *convolve;
    sc_activate *activate;
};

#endif
