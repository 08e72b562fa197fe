#include "cpu/pixels_tmpl.h"

#define FOR_EACH_PIXEL_SIZE(DO) DO(1) DO(2) DO(3) DO(4) DO(6) DO(8)

#define DEFINE(size)                                                                               \
    static void select_##size(uint8_t *target, const uint8_t *source, const uint64_t *kept,        \
                              int width)                                                           \
    {                                                                                              \
        select_rest(target, source, kept, 0, width, size);                                         \
    }                                                                                              \
    static void transpose_##size(const struct sc_plane *target, const struct sc_plane *source)     \
    {                                                                                              \
        transpose_plainly(target, source, size);                                                   \
    }
FOR_EACH_PIXEL_SIZE(DEFINE)

void sc_pixel_kernels_init_c(struct sc_kernels *kernels)
{
    init_from_template(kernels);
#define REGISTER(size)                                                                             \
    kernels->select[size] = select_##size;                                                         \
    kernels->transpose[size] = transpose_##size;
    FOR_EACH_PIXEL_SIZE(REGISTER)
}
