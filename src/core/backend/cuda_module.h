/* The one table that modules/cuda.so exports. It is loaded only by a job that wants a GPU. */
#ifndef SC_CORE_BACKEND_CUDA_MODULE_H
#define SC_CORE_BACKEND_CUDA_MODULE_H

#include "core/backend/backend.h"

struct sc_cuda_module {
    const char *version; /* SC_VERSION; nothing else may be read unless it matches */
    /* As sc_probe_device(). */
    int (*probe)(char *text, size_t size);
    struct sc_backend gpu;
    /* What het needs in place of the gpu backend's own search. `fetch_luma` follows `prepare` and
     * returns with the plane filled; `apply_selection` stands for `apply`. */
    int (*fetch_luma)(struct sc_queue *queue, const struct sc_plane *luma);
    int (*apply_selection)(struct sc_queue *queue, const struct sc_pass *pass,
                           const struct sc_selection *selection);
};

/* Returns NULL and says why if there is no module that fits. It is never unloaded: CUDA's runtime
 * has threads and exit handlers. */
const struct sc_cuda_module *sc_load_cuda(char *why, size_t size);

#endif
