#include "cpu/kernels.h"

#ifdef __x86_64__
#include "cpu/plain_search_tmpl.h"

void sc_wide_kernels_init_avx512(struct sc_kernels *kernels)
{
    init_wide_search(kernels);
}
#endif
