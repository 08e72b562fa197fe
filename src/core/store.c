#include "core/store.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/buffer.h"
#include "core/picture.h"

struct owned_picture {
    sc_picture picture; /* first, so that the caller's pointer leads back here */
    struct sc_buffer pixels;
    struct sc_store *store; /* or NULL */
    struct owned_picture *next;
};

struct sc_store {
    pthread_mutex_t lock;
    struct owned_picture *spare;
    int lent;
    bool closed;
};

struct sc_store *sc_store_create(void)
{
    struct sc_store *store = malloc(sizeof *store);
    if (store)
        *store = (struct sc_store){.lock = PTHREAD_MUTEX_INITIALIZER};
    return store;
}

static void free_list(struct owned_picture *list)
{
    for (struct owned_picture *owned; (owned = list);) {
        list = owned->next;
        sc_buffer_free(&owned->pixels);
        free(owned);
    }
}

/* A closed store keeps nothing, and goes when its last picture is back. */
static void unlock_and_tidy(struct sc_store *store)
{
    struct owned_picture *unwanted = store->closed ? store->spare : NULL;
    bool is_over = store->closed && !store->lent;
    if (unwanted)
        store->spare = NULL;
    pthread_mutex_unlock(&store->lock);
    free_list(unwanted);
    if (is_over) {
        pthread_mutex_destroy(&store->lock);
        free(store);
    }
}

void sc_store_close(struct sc_store *store)
{
    if (!store)
        return;
    pthread_mutex_lock(&store->lock);
    store->closed = true;
    unlock_and_tidy(store);
}

static struct owned_picture *lend(struct sc_store *store)
{
    pthread_mutex_lock(&store->lock);
    struct owned_picture *owned = store->spare ? store->spare : calloc(1, sizeof *owned);
    if (owned) {
        store->spare = owned->next;
        store->lent++;
        owned->store = store;
    }
    pthread_mutex_unlock(&store->lock);
    return owned;
}

int sc_store_take(struct sc_store *store, sc_picture **out, const sc_picture *shape)
{
    *out = NULL;
    if (sc_shape_fault(shape))
        return SC_EINVAL;
    struct owned_picture *owned = store ? lend(store) : calloc(1, sizeof *owned);
    if (!owned)
        return SC_ENOMEM;
    owned->picture = *shape;
    /* Encoders read whole vectors, which can end past the last row. */
    size_t size = sc_picture_lay_out(&owned->picture, NULL) + SC_ALIGN;
    if (!sc_buffer_reserve(&owned->pixels, size)) {
        sc_picture_free(&owned->picture);
        return SC_ENOMEM;
    }
    sc_picture_lay_out(&owned->picture, owned->pixels.data);
    *out = &owned->picture;
    return SC_OK;
}

int sc_picture_alloc(sc_picture **out, const sc_picture *shape)
{
    return sc_store_take(NULL, out, shape);
}

void sc_picture_free(sc_picture *picture)
{
    struct owned_picture *owned = (struct owned_picture *)picture;
    if (!owned || !owned->store) {
        free_list(owned);
        return;
    }
    struct sc_store *store = owned->store;
    pthread_mutex_lock(&store->lock);
    owned->next = store->spare;
    store->spare = owned;
    store->lent--;
    unlock_and_tidy(store);
}
