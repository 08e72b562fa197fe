#include <string.h>

#include "rung.h"

static void copy_result(const struct task *task, const sc_picture *picture)
{
    size_t width = (size_t)picture->width;
    for (int y = 0; y < picture->height; y++)
        memcpy(task->result + y * width,
               (const uint8_t *)picture->plane[0] + y * picture->stride[0], width);
}

int carve_with_engine(const struct task *task, enum sc_backend_id backend, struct split *split)
{
    const sc_picture source = {.width = task->width,
                               .height = task->height,
                               .colour = SC_GREY,
                               .depth = 8,
                               .plane = {(void *)task->pixels},
                               .stride = {task->width}};
    const sc_params params = SC_PARAMS(.width = task->width - task->seams, .look = SC_LOOK_CLASSIC,
                                       .energy = SC_ENERGY_GRADIENT, .threads = task->threads,
                                       .frames = 1, .backend = backend);
    sc_stream *stream;
    const sc_result *result;
    int status = sc_stream_open(&stream, &source, &params);
    if (status || (status = sc_stream_push(stream, &source, 0, NULL)))
        goto done;
    sc_stream_flush(stream);
    if ((status = sc_stream_pull(stream, &result)))
        goto done;
    copy_result(task, result->picture);
    sc_picture_free(result->picture);
    const sc_stats *stats = sc_stream_stats(stream);
    *split =
        (struct split){.table = stats->analyse_ns + stats->search_ns, .resize = stats->apply_ns};
done:
    sc_stream_close(stream);
    return status;
}
