/* Chooses a stream's backend. */
#ifndef SC_CORE_BACKEND_CHOICE_H
#define SC_CORE_BACKEND_CHOICE_H

#include "core/backend/dispatch.h"

/* Opens the backends of a zeroed `dispatch`, and the context's thread pool to suit them. */
int sc_choose_backend(struct sc_dispatch *dispatch, struct sc_context *context,
                      const sc_picture *shape);

#endif
