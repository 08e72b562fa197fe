#include "cpu/kernels.h"

#ifdef __x86_64__
#include "cpu/vector/avx2.h"

#include "cpu/search_tmpl.h"

void sc_search_kernels_init_avx2(struct sc_kernels *kernels)
{
    init_from_template(kernels);
    /* Before Zen 3, AMD's pdep takes hundreds of cycles. */
    if (!__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h"))
        kernels->replay = sc_replay_avx2;
}
#endif
