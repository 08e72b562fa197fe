/* Runs the subject model, a small convolutional network, in integers. See docs/model.md. */
#ifndef SC_CORE_ANALYSE_NETWORK_H
#define SC_CORE_ANALYSE_NETWORK_H

#include "core/backend/convolution.h"
#include "core/util/buffer.h"

/* Values from 0 to 127, with the channels of a pixel together. */
struct sc_tensor {
    uint8_t *data;
    ptrdiff_t stride;
    int width, height, channels;
};

/* The input has Y, Cb and Cr, halved, and 127. */
#define SC_MODEL_INPUTS 4

/* The first channels of the output, which is a quarter as wide and high. They are logits, in
 * eighths about 64. */
enum sc_model_output { SC_MODEL_SUBJECT, SC_MODEL_LIVING, SC_MODEL_HEAD, SC_MODEL_OUTPUTS };

/* Of a logit, from 0 to 255. */
int sc_model_probability(int logit);

/* False in a build with MODEL=0, where the model must not be run. */
bool sc_has_model(void);

/* The output lies in `memory`. Returns SC_OK or SC_ENOMEM. */
int sc_run_model(struct sc_tensor *output, const struct sc_tensor *input, sc_convolve *convolve,
                 struct sc_buffer *memory);

#endif
