#include "cpu/kernels.h"

#ifdef __x86_64__
#include "cpu/vector_avx512.h"

#include "cpu/search_tmpl.h"

void sc_search_kernels_init_avx512(struct sc_kernels *kernels)
{
    init_from_template(kernels);
}
#endif
