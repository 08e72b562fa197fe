/* The all-GPU backend, and the two stages that het adds to it. */
#include <string.h>

#include "core/backend/cuda_module.h"
#include "core/util/buffer.h"
#include "gpu/queue.h"

static size_t plane_size(const struct sc_plane *plane)
{
    return sc_round_up((size_t)plane->stride * plane->height, SC_ALIGN);
}

/* `what` is as in a reduction. */
static struct sc_byte_source bytes_of(const sc_picture *picture, int what)
{
    struct sc_byte_source source = {.depth = picture->depth,
                                    .is_rgb = what < 0 && picture->colour == SC_RGB};
    for (int i = 0; i < (source.is_rgb ? 3 : 1); i++)
        source.channels[i] = sc_picture_channel(picture, what < 0 ? i : what);
    return source;
}

static int prepare(struct sc_queue *opaque, const struct sc_pass *pass)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    queue->luma = sc_byte_plane(NULL, sc_length_along(pass->source, pass->axis),
                                sc_rows_along(pass->source, pass->axis));
    queue->luma.stride = (ptrdiff_t)sc_round_up((size_t)queue->luma.width, SC_GPU_CHUNK);
    sc_reserve_device(&queue->calls, &queue->luma_memory.device, plane_size(&queue->luma));
    queue->luma.data = queue->luma_memory.device.data;
    sc_queue_upload(queue, pass->source);
    if (queue->calls.status)
        return queue->calls.status;
    struct sc_luma_job job = {bytes_of(&queue->source, SC_REDUCE_LUMA), queue->luma, pass->axis};
    SC_TRY(&queue->calls, sc_launch_luma, &job, queue->stream);
    sc_queue_mark(queue, SC_PHASE_ANALYSE);
    return queue->calls.status;
}

static int fetch_luma(struct sc_queue *opaque, const struct sc_plane *luma)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    sc_reserve_mirror(&queue->calls, &queue->luma_memory, plane_size(&queue->luma));
    sc_queue_fetch(queue, &queue->luma_memory, plane_size(&queue->luma));
    sc_queue_deliver(queue, *luma, &queue->luma_memory, &queue->luma);
    sc_queue_wait(queue);
    return queue->calls.status;
}

/* Queues a copy of a table, and returns where it will be. One for each operation. */
static void *send_table(struct sc_gpu_queue *queue, const void *bytes, size_t size)
{
    sc_reserve_mirror(&queue->calls, &queue->table_memory, size);
    if (!queue->calls.status)
        memcpy(queue->table_memory.pinned.data, bytes, size);
    sc_queue_send(queue, &queue->table_memory, size);
    return queue->table_memory.device.data;
}

static void stretch_weights(struct sc_gpu_queue *queue, const struct sc_pass *pass, uint8_t *memory)
{
    struct sc_weights_job job = {.target = queue->luma, .axis = pass->axis};
    job.target.data = memory;
    if (pass->weights) {
        job.source = *pass->weights;
        job.source.data =
            send_table(queue, job.source.data, (size_t)job.source.stride * job.source.height);
    }
    SC_TRY(&queue->calls, sc_launch_weights, &job, queue->stream);
}

static int search(struct sc_queue *opaque, const struct sc_pass *pass)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    struct sc_calls *calls = &queue->calls;
    struct sc_search_job job = {.luma = queue->luma, .rules = sc_rules_for(calls->context, pass)};
    size_t order_size = sc_order_size(job.luma.height, pass->seams);
    size_t weights_size = job.rules.weighted ? plane_size(&job.luma) : 0;
    size_t costs_size = sc_band_count(job.luma.height) * job.luma.stride * sizeof *job.costs;
    if (pass->pieces)
        sc_reserve_mirror(calls, &queue->order_memory, order_size);
    else
        sc_reserve_device(calls, &queue->order_memory.device, order_size);
    sc_reserve_device(calls, &queue->search_memory, weights_size + costs_size);
    if (calls->status)
        return calls->status;

    job.weights = queue->search_memory.data;
    job.costs = (int32_t *)(queue->search_memory.data + weights_size);
    job.order = queue->order =
        (struct sc_order){job.luma.width, job.luma.height, pass->seams,
                          (struct sc_piece *)queue->order_memory.device.data};
    if (job.rules.weighted)
        stretch_weights(queue, pass, job.weights);
    cudaEvent_t ready = sc_queue_mark(queue, SC_PHASE_ANALYSE);
    int64_t start = sc_clock_ns();
    sc_device_search(calls, queue->device, &job, ready);
    queue->times.search_ns += sc_clock_ns() - start;
    sc_queue_mark(queue, SC_PHASE_NONE);

    if (pass->pieces) {
        int seam_size = (int)sc_order_size(job.luma.height, 1);
        struct sc_plane on_device =
            sc_byte_plane((uint8_t *)job.order.pieces, seam_size, pass->seams);
        sc_queue_fetch(queue, &queue->order_memory, order_size);
        sc_queue_deliver(queue, sc_byte_plane((uint8_t *)pass->pieces, seam_size, pass->seams),
                         &queue->order_memory, &on_device);
    }
    return calls->status;
}

/* Gives a picture on the device for the result of a pass. */
static sc_picture begin_result(struct sc_gpu_queue *queue, const struct sc_pass *pass)
{
    sc_picture result = *pass->target;
    sc_reserve_mirror(&queue->calls, &queue->result_memory, sc_picture_lay_out(&result, NULL));
    sc_picture_lay_out(&result, queue->result_memory.device.data);
    return result;
}

static struct sc_channel_job channel_job(const struct sc_gpu_queue *queue, const sc_picture *result,
                                         enum sc_axis axis, int channel)
{
    return (struct sc_channel_job){sc_picture_channel(&queue->source, channel),
                                   sc_picture_channel(result, channel), axis, result->depth};
}

static int end_result(struct sc_gpu_queue *queue, const struct sc_pass *pass, sc_picture result)
{
    sc_queue_mark(queue, SC_PHASE_APPLY);
    for (int i = 0; i < sc_plane_count(&result); i++) {
        struct sc_plane on_device = sc_picture_plane(&result, i);
        sc_queue_deliver(queue, sc_picture_plane(pass->target, i), &queue->result_memory,
                         &on_device);
    }
    sc_queue_fetch(queue, &queue->result_memory, sc_picture_lay_out(&result, NULL));
    return queue->calls.status;
}

/* `selection` is on the device. */
static int select_pixels(struct sc_gpu_queue *queue, const struct sc_pass *pass,
                         struct sc_selection selection)
{
    sc_picture result = begin_result(queue, pass);
    sc_reserve_device(&queue->calls, &queue->position_memory,
                      (size_t)selection.width * selection.height * sizeof(int32_t));
    bool across = pass->axis == SC_AXIS_WIDTH;
    struct sc_expand_job expand = {selection,
                                   {(int32_t *)queue->position_memory.data,
                                    across ? 1 : selection.height, across ? selection.width : 1,
                                    selection.width, selection.height}};
    SC_TRY(&queue->calls, sc_launch_expand, &expand, queue->stream);
    for (int channel = 0; channel < sc_channel_count(&result) && !queue->calls.status; channel++) {
        struct sc_select_job job = {channel_job(queue, &result, pass->axis, channel),
                                    expand.positions};
        SC_TRY(&queue->calls, sc_launch_select, &job, queue->stream);
    }
    return end_result(queue, pass, result);
}

static int apply(struct sc_queue *opaque, const struct sc_pass *pass)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    struct sc_order order = queue->order;
    size_t selection_size = sc_selection_size(order.width, order.height);
    size_t trees_size = (sc_selection_row_words(order.width) + 1u) * sizeof(int32_t) * order.height;
    sc_reserve_device(&queue->calls, &queue->selection_memory, selection_size + trees_size);
    if (queue->calls.status)
        return queue->calls.status;
    uint8_t *memory = queue->selection_memory.data;
    struct sc_replay_job job = {
        order,
        {order.width, order.width - order.seams, order.height, (uint64_t *)memory},
        (int32_t *)(memory + selection_size)};
    SC_TRY(&queue->calls, sc_launch_replay, &job, queue->stream);
    return select_pixels(queue, pass, job.selection);
}

static int apply_selection(struct sc_queue *opaque, const struct sc_pass *pass,
                           const struct sc_selection *selection)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    struct sc_selection on_device = *selection;
    on_device.kept = send_table(queue, selection->kept,
                                sc_selection_size(selection->source_width, selection->height));
    return select_pixels(queue, pass, on_device);
}

static int upload_and_select(struct sc_queue *opaque, const struct sc_pass *pass,
                             const struct sc_selection *selection)
{
    sc_queue_upload(sc_gpu_queue(opaque), pass->source);
    return apply_selection(opaque, pass, selection);
}

static int reduce(struct sc_queue *opaque, const sc_picture *source,
                  const struct sc_reduction *reductions, int count)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += plane_size(&reductions[i].target);
    sc_reserve_mirror(&queue->calls, &queue->result_memory, size);
    sc_queue_upload(queue, source);
    uint8_t *memory = queue->result_memory.device.data;
    for (int i = 0; i < count && !queue->calls.status; i++) {
        int what = reductions[i].what;
        struct sc_reduce_job job = {bytes_of(&queue->source, what), reductions[i].target,
                                    what == SC_REDUCE_INK ? sc_ink_contrast(source) : 0};
        job.target.data = memory;
        memory += plane_size(&job.target);
        SC_TRY(&queue->calls, sc_launch_reduce, &job, queue->stream);
        sc_queue_deliver(queue, reductions[i].target, &queue->result_memory, &job.target);
    }
    sc_queue_mark(queue, SC_PHASE_ANALYSE);
    sc_queue_fetch(queue, &queue->result_memory, size);
    return queue->calls.status;
}

/* Fills a table in pinned memory, and returns it as the device will see it. */
static struct sc_tap_table make_taps(const struct sc_mirror *mirror, size_t offset,
                                     const struct sc_mesh *mesh, int shift)
{
    struct sc_tap_table table = sc_tap_table_fill(mirror->pinned.data + offset, mesh, shift);
    ptrdiff_t weights_offset = (uint8_t *)table.weights - mirror->pinned.data;
    return (struct sc_tap_table){(struct sc_taps *)(mirror->device.data + offset),
                                 (int16_t *)(mirror->device.data + weights_offset)};
}

static void blend_channels(struct sc_gpu_queue *queue, const sc_picture *result, enum sc_axis axis,
                           const struct sc_mesh *mesh)
{
    int shift = axis == SC_AXIS_WIDTH ? result->chroma_shift_x : result->chroma_shift_y;
    size_t full_size = sc_tap_table_size(mesh, 0);
    size_t size = full_size + (shift ? sc_tap_table_size(mesh, shift) : 0);
    sc_reserve_mirror(&queue->calls, &queue->table_memory, size);
    if (queue->calls.status)
        return;
    struct sc_tap_table full = make_taps(&queue->table_memory, 0, mesh, 0);
    struct sc_tap_table chroma =
        shift ? make_taps(&queue->table_memory, full_size, mesh, shift) : full;
    sc_queue_send(queue, &queue->table_memory, size);
    for (int channel = 0; channel < sc_channel_count(result); channel++) {
        struct sc_blend_job job = {channel_job(queue, result, axis, channel),
                                   channel == 1 || channel == 2 ? chroma : full};
        SC_TRY(&queue->calls, sc_launch_blend, &job, queue->stream);
    }
}

static void filter_channels(struct sc_gpu_queue *queue, const sc_picture *result, enum sc_axis axis,
                            const struct sc_mesh *mesh)
{
    struct sc_filter_job job = {.mesh = *mesh};
    job.mesh.edges = send_table(queue, mesh->edges, sc_mesh_size(mesh->width, mesh->rows));
    int last = sc_channel_count(result) - 1;
    for (int channel = 0; channel <= last && !queue->calls.status; channel++) {
        bool weighed = mesh->weighs_alpha && channel != last;
        job.channel = channel_job(queue, result, axis, channel);
        job.alpha = weighed ? sc_picture_channel(&queue->source, last) : (struct sc_plane){0};
        SC_TRY(&queue->calls, sc_launch_filter, &job, queue->stream);
    }
}

static int resample(struct sc_queue *opaque, const struct sc_pass *pass, const struct sc_mesh *mesh)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    sc_picture result = begin_result(queue, pass);
    sc_queue_upload(queue, pass->source);
    if (sc_shares_taps(mesh))
        blend_channels(queue, &result, pass->axis, mesh);
    else
        filter_channels(queue, &result, pass->axis, mesh);
    return end_result(queue, pass, result);
}

static int collect(struct sc_queue *opaque, sc_stats *stats)
{
    struct sc_gpu_queue *queue = sc_gpu_queue(opaque);
    sc_queue_wait(queue);
    sc_move_times(stats, &queue->times);
    return queue->calls.status;
}

__attribute__((visibility("default"))) const struct sc_cuda_module seamcarve_cuda_module = {
    .version = SC_VERSION,
    .probe = sc_device_probe,
    .gpu =
        {
            .name = "gpu",
            .open = sc_device_open,
            .close = sc_device_close,
            .open_queue = sc_queue_open,
            .close_queue = sc_queue_close,
            .prepare = prepare,
            .search = search,
            .apply = apply,
            .select = upload_and_select,
            .reduce = reduce,
            .resample = resample,
            .collect = collect,
        },
    .fetch_luma = fetch_luma,
    .apply_selection = apply_selection,
};
