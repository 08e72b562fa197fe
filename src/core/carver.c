#include "core/carver.h"

#include <stdlib.h>

struct sc_carver {
    struct sc_context *context;
    const struct sc_backend *backend;
    pthread_mutex_t lock;
    int spare_count;
    struct sc_lane *spare[]; /* lanes keep their buffers from frame to frame */
};

int sc_carver_open(struct sc_carver **out, struct sc_context *context,
                   const struct sc_backend *backend)
{
    size_t lanes = (size_t)context->params.threads;
    struct sc_carver *carver = *out = malloc(sizeof *carver + lanes * sizeof(struct sc_lane *));
    if (!carver)
        return sc_fail(context, SC_ENOMEM, "out of memory");
    *carver = (struct sc_carver){
        .context = context, .backend = backend, .lock = PTHREAD_MUTEX_INITIALIZER};
    return SC_OK;
}

void sc_carver_close(struct sc_carver *carver)
{
    if (!carver)
        return;
    for (int i = 0; i < carver->spare_count; i++)
        carver->backend->close_lane(carver->spare[i]);
    pthread_mutex_destroy(&carver->lock);
    free(carver);
}

static int take_lane(struct sc_carver *carver, struct sc_lane **lane)
{
    pthread_mutex_lock(&carver->lock);
    *lane = carver->spare_count ? carver->spare[--carver->spare_count] : NULL;
    pthread_mutex_unlock(&carver->lock);
    return *lane ? SC_OK : carver->backend->open_lane(lane, carver->context);
}

static void return_lane(struct sc_carver *carver, struct sc_lane *lane)
{
    pthread_mutex_lock(&carver->lock);
    carver->spare[carver->spare_count++] = lane;
    pthread_mutex_unlock(&carver->lock);
}

static int run_pass(struct sc_carver *carver, const struct sc_pass *pass, sc_stats *stats)
{
    const struct sc_backend *backend = carver->backend;
    struct sc_lane *lane;
    int status = take_lane(carver, &lane);
    if (status)
        return status;
    status = backend->analyse(lane, pass);
    if (!status)
        status = backend->search(lane, pass);
    if (!status)
        status = backend->apply(lane, pass);
    int collected = backend->collect(lane, stats);
    return_lane(carver, lane);
    return status ? status : collected;
}

static int alloc_sized(struct sc_context *context, sc_picture **out, const sc_picture *format,
                       int width, int height)
{
    sc_picture shape = *format;
    shape.width = width;
    shape.height = height;
    if (sc_picture_alloc(out, &shape))
        return sc_fail(context, SC_ENOMEM, "no memory for a %dx%d picture", width, height);
    return SC_OK;
}

int sc_carver_run(struct sc_carver *carver, sc_picture **out, const sc_picture *source,
                  sc_stats *stats)
{
    struct sc_context *context = carver->context;
    int width = context->params.width, height = context->params.height;
    bool narrower = width != source->width, lower = height != source->height;
    sc_picture *between = NULL;
    int status = alloc_sized(context, out, source, width, height);
    if (!status && narrower && lower)
        status = alloc_sized(context, &between, source, width, source->height);

    int halfway = !lower ? 1000 : !narrower ? 0 : 500;
    struct sc_pass across = {source, between ? between : *out, SC_AXIS_WIDTH, 0, halfway};
    struct sc_pass down = {between ? between : source, *out, SC_AXIS_HEIGHT, halfway, 1000};
    if (!status && narrower)
        status = run_pass(carver, &across, stats);
    if (!status && lower)
        status = run_pass(carver, &down, stats);
    if (!status && !narrower && !lower)
        sc_picture_copy(*out, source);

    sc_picture_free(between);
    if (status) {
        sc_picture_free(*out);
        *out = NULL;
    }
    return status;
}
