#include "cpu/kernels.h"

#ifdef SC_HAVE_NEON
#include "cpu/vector/neon.h"

#include "cpu/search_tmpl.h"

void sc_search_kernels_init_neon(struct sc_kernels *kernels)
{
    init_from_template(kernels);
}
#endif
