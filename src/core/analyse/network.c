#include "core/analyse/network.h"

#include <string.h>

#include "seamcarve.h"

#define MAX_LAYERS 63
#define SHIFT 18
enum { POOL = 0, NOTHING = 255 };

/* Makes tensor n + 1 from earlier ones, where tensor 0 is the input. */
struct layer {
    uint8_t source, added, channels, kernel, stride, unused[3];
};

struct model {
    char magic[7];
    uint8_t layer_count;
    struct layer layers[MAX_LAYERS];
};

/* SC_CONV_CHANNELS channels of a convolution. The blocks of all layers follow the layers. */
struct block {
    int32_t multiplier[SC_CONV_CHANNELS], bias[SC_CONV_CHANNELS],
        added_multiplier[SC_CONV_CHANNELS];
    int8_t weights[];
};

#ifdef SC_MODEL_FILE
__asm__(".pushsection .rodata\n"
        ".balign 64\n"
        "sc_model: .incbin \"" SC_MODEL_FILE "\"\n"
        ".popsection");
extern const struct model sc_model __attribute__((visibility("hidden")));
#else
static const struct model sc_model;
#endif

bool sc_has_model(void)
{
    return sc_model.layer_count;
}

int sc_model_probability(int logit)
{
    /* The logistic function at each half from 0 to 8. */
    static const uint8_t curve[] = {128, 159, 186, 208, 225, 236, 243, 248, 250,
                                    252, 253, 254, 254, 255, 255, 255, 255, 255};
    int distance = abs(logit - 64), low = curve[distance / 4];
    int value = low + (curve[distance / 4 + 1] - low) * (distance % 4) / 4;
    return logit < 64 ? 255 - value : value;
}

static uint8_t *pixel_at(const struct sc_tensor *tensor, int x, int y)
{
    return tensor->data + y * tensor->stride + (ptrdiff_t)x * tensor->channels;
}

static void pool(const struct sc_tensor *target, const struct sc_tensor *source)
{
    int count = source->width * source->height;
    for (int c = 0; c < source->channels; c++) {
        int sum = count / 2;
        for (int y = 0; y < source->height; y++)
            for (int x = 0; x < source->width; x++)
                sum += pixel_at(source, x, y)[c];
        target->data[c] = (uint8_t)(sum / count);
    }
}

/* A tensor that is added has the same size, or half of it, or is a single pixel. */
static int shrunk(int position, int length, int added_length)
{
    return added_length == length ? position : sc_min(position / 2, added_length - 1);
}

static void activate(uint8_t *restrict target, const int32_t *sums, const uint8_t *added,
                     const struct block *block)
{
    for (int c = 0; c < SC_CONV_CHANNELS; c++) {
        /* Unsigned, so that a value far beyond any seen in training wraps and is not undefined. */
        uint32_t value = (uint32_t)sums[c] * (uint32_t)block->multiplier[c] +
                         (uint32_t)block->bias[c] + added[c] * (uint32_t)block->added_multiplier[c];
        target[c] = (uint8_t)sc_clamp((int32_t)value >> SHIFT, 0, 127);
    }
}

/* Returns the next layer's first block. */
static const struct block *run_convolution(const struct sc_tensor *tensors, int index,
                                           const struct block *block, sc_convolve *convolve)
{
    const struct layer *layer = &sc_model.layers[index];
    const struct sc_tensor *source = &tensors[layer->source], *target = &tensors[index + 1];
    /* With nothing to add, the multipliers are 0 and any tensor will do. */
    const struct sc_tensor *added = layer->added == NOTHING ? target : &tensors[layer->added];
    int length = layer->kernel * source->channels, reach = layer->kernel / 2;
    for (int channel = 0; channel < target->channels; channel += SC_CONV_CHANNELS) {
        for (int x = 0, y = 0; y < target->height;) {
            const uint8_t *pixels[SC_CONV_PIXELS], *extras[SC_CONV_PIXELS];
            uint8_t *results[SC_CONV_PIXELS];
            int count = 0;
            for (; count < SC_CONV_PIXELS && y < target->height; count++) {
                pixels[count] =
                    pixel_at(source, x * layer->stride - reach, y * layer->stride - reach);
                extras[count] = pixel_at(added, shrunk(x, target->width, added->width),
                                         shrunk(y, target->height, added->height));
                results[count] = pixel_at(target, x, y);
                if (++x == target->width)
                    x = 0, y++;
            }
            for (int i = count; i < SC_CONV_PIXELS; i++)
                pixels[i] = pixels[0];
            int32_t sums[SC_CONV_PIXELS][SC_CONV_CHANNELS];
            convolve(sums, pixels, source->stride, layer->kernel, length, block->weights);
            for (int i = 0; i < count; i++) {
                uint8_t values[SC_CONV_CHANNELS];
                activate(values, sums[i], extras[i] + channel, block);
                memcpy(results[i] + channel, values, sizeof values);
            }
        }
        block = (const struct block *)(block->weights + layer->kernel * length * SC_CONV_CHANNELS);
    }
    return block;
}

/* Each tensor has a border of zeros, a pixel wide. Returns the bytes that they take. */
static size_t lay_out(struct sc_tensor *tensors, uint8_t *memory)
{
    size_t size = 0;
    for (int i = 0; i <= sc_model.layer_count; i++) {
        struct sc_tensor *tensor = &tensors[i];
        if (i) {
            const struct layer *layer = &sc_model.layers[i - 1];
            const struct sc_tensor *source = &tensors[layer->source];
            tensor->width = layer->kernel == POOL ? 1 : sc_div_up(source->width, layer->stride);
            tensor->height = layer->kernel == POOL ? 1 : sc_div_up(source->height, layer->stride);
            tensor->channels = layer->channels;
        }
        tensor->stride = (tensor->width + 2) * tensor->channels;
        tensor->data = memory ? memory + size + tensor->stride + tensor->channels : NULL;
        size += (size_t)tensor->stride * (tensor->height + 2u);
    }
    return size;
}

int sc_run_model(struct sc_tensor *output, const struct sc_tensor *input, sc_convolve *convolve,
                 struct sc_buffer *memory)
{
    struct sc_tensor tensors[MAX_LAYERS + 1] = {*input};
    size_t size = lay_out(tensors, NULL);
    if (!sc_buffer_reserve(memory, size))
        return SC_ENOMEM;
    lay_out(tensors, memset(memory->data, 0, size));
    for (int y = 0; y < input->height; y++)
        memcpy(pixel_at(&tensors[0], 0, y), pixel_at(input, 0, y),
               (size_t)input->width * SC_MODEL_INPUTS);

    size_t table_size = sc_round_up(sizeof(struct layer) * (sc_model.layer_count + 1u), 64);
    const struct block *block = (const struct block *)((const char *)&sc_model + table_size);
    for (int i = 0; i < sc_model.layer_count; i++)
        if (sc_model.layers[i].kernel == POOL)
            pool(&tensors[i + 1], &tensors[sc_model.layers[i].source]);
        else
            block = run_convolution(tensors, i, block, convolve);
    *output = tensors[sc_model.layer_count];
    return SC_OK;
}
