/* Reuses the memory of a stream's results: fresh pages for each frame cost as much as applying its
 * map. sc_picture_free() gives a picture back, from any thread and even after the store is closed.
 */
#ifndef SC_CORE_STORE_H
#define SC_CORE_STORE_H

#include "seamcarve.h"

struct sc_store;

/* NULL if out of memory. */
struct sc_store *sc_store_create(void);

/* Accepts NULL. */
void sc_store_close(struct sc_store *store);

/* As sc_picture_alloc(). */
int sc_store_take(struct sc_store *store, sc_picture **out, const sc_picture *shape);

#endif
