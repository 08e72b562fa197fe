/* The all-GPU backend, and the two stages that het adds to it. */
#include <string.h>

#include "core/buffer.h"
#include "core/cuda_module.h"
#include "gpu/lane.h"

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

static int analyse(struct sc_lane *opaque, const struct sc_pass *pass)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    lane->luma = sc_byte_plane(NULL, sc_length_along(pass->source, pass->axis),
                               sc_rows_along(pass->source, pass->axis));
    lane->luma.stride = (ptrdiff_t)sc_round_up((size_t)lane->luma.width, SC_GPU_CHUNK);
    sc_reserve_device(&lane->calls, &lane->luma_memory.device, plane_size(&lane->luma));
    lane->luma.data = lane->luma_memory.device.data;
    sc_lane_upload(lane, pass->source);
    if (lane->calls.status)
        return lane->calls.status;
    struct sc_luma_job job = {bytes_of(&lane->source, SC_REDUCE_LUMA), lane->luma, pass->axis};
    SC_TRY(&lane->calls, sc_launch_luma, &job, lane->stream);
    sc_lane_mark(lane, SC_PHASE_ANALYSE);
    return lane->calls.status;
}

static int fetch_luma(struct sc_lane *opaque, const struct sc_plane *luma)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    sc_reserve_mirror(&lane->calls, &lane->luma_memory, plane_size(&lane->luma));
    sc_lane_fetch(lane, &lane->luma_memory, plane_size(&lane->luma));
    sc_lane_deliver(lane, *luma, &lane->luma_memory, &lane->luma);
    sc_lane_wait(lane);
    return lane->calls.status;
}

/* Queues a copy of a table, and returns where it will be. One to a request. */
static void *send_table(struct sc_gpu_lane *lane, const void *bytes, size_t size)
{
    sc_reserve_mirror(&lane->calls, &lane->table_memory, size);
    if (!lane->calls.status)
        memcpy(lane->table_memory.pinned.data, bytes, size);
    sc_lane_send(lane, &lane->table_memory, size);
    return lane->table_memory.device.data;
}

static void stretch_weights(struct sc_gpu_lane *lane, const struct sc_pass *pass, uint8_t *memory)
{
    struct sc_weights_job job = {.target = lane->luma, .axis = pass->axis};
    job.target.data = memory;
    if (pass->weights) {
        job.source = *pass->weights;
        job.source.data =
            send_table(lane, job.source.data, (size_t)job.source.stride * job.source.height);
    }
    SC_TRY(&lane->calls, sc_launch_weights, &job, lane->stream);
}

static int search(struct sc_lane *opaque, const struct sc_pass *pass)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    struct sc_calls *calls = &lane->calls;
    struct sc_search_job job = {.luma = lane->luma, .rules = sc_rules_for(calls->context, pass)};
    size_t order_size = sc_order_size(job.luma.height, pass->seams);
    size_t weights_size = job.rules.weighted ? plane_size(&job.luma) : 0;
    size_t costs_size = sc_band_count(job.luma.height) * job.luma.stride * sizeof *job.costs;
    if (pass->pieces)
        sc_reserve_mirror(calls, &lane->order_memory, order_size);
    else
        sc_reserve_device(calls, &lane->order_memory.device, order_size);
    sc_reserve_device(calls, &lane->search_memory, weights_size + costs_size);
    if (calls->status)
        return calls->status;

    job.weights = lane->search_memory.data;
    job.costs = (int32_t *)(lane->search_memory.data + weights_size);
    job.order = lane->order = (struct sc_order){job.luma.width, job.luma.height, pass->seams,
                                                (struct sc_piece *)lane->order_memory.device.data};
    if (job.rules.weighted)
        stretch_weights(lane, pass, job.weights);
    cudaEvent_t ready = sc_lane_mark(lane, SC_PHASE_ANALYSE);
    int64_t start = sc_clock_ns();
    sc_device_search(calls, lane->device, &job, ready);
    lane->times.search_ns += sc_clock_ns() - start;
    sc_lane_mark(lane, SC_PHASE_NONE);

    if (pass->pieces) {
        int seam_size = (int)sc_order_size(job.luma.height, 1);
        struct sc_plane on_device =
            sc_byte_plane((uint8_t *)job.order.pieces, seam_size, pass->seams);
        sc_lane_fetch(lane, &lane->order_memory, order_size);
        sc_lane_deliver(lane, sc_byte_plane((uint8_t *)pass->pieces, seam_size, pass->seams),
                        &lane->order_memory, &on_device);
    }
    return calls->status;
}

/* Gives a picture on the device for the result of a pass. */
static sc_picture begin_result(struct sc_gpu_lane *lane, const struct sc_pass *pass)
{
    sc_picture result = *pass->target;
    sc_reserve_mirror(&lane->calls, &lane->result_memory, sc_picture_lay_out(&result, NULL));
    sc_picture_lay_out(&result, lane->result_memory.device.data);
    return result;
}

static struct sc_channel_job channel_job(const struct sc_gpu_lane *lane, const sc_picture *result,
                                         enum sc_axis axis, int channel)
{
    return (struct sc_channel_job){sc_picture_channel(&lane->source, channel),
                                   sc_picture_channel(result, channel), axis, result->depth};
}

static int end_result(struct sc_gpu_lane *lane, const struct sc_pass *pass, sc_picture result)
{
    sc_lane_mark(lane, SC_PHASE_APPLY);
    for (int i = 0; i < sc_plane_count(&result); i++) {
        struct sc_plane on_device = sc_picture_plane(&result, i);
        sc_lane_deliver(lane, sc_picture_plane(pass->target, i), &lane->result_memory, &on_device);
    }
    sc_lane_fetch(lane, &lane->result_memory, sc_picture_lay_out(&result, NULL));
    return lane->calls.status;
}

/* `map` is on the device. */
static int select_pixels(struct sc_gpu_lane *lane, const struct sc_pass *pass, struct sc_map map)
{
    sc_picture result = begin_result(lane, pass);
    sc_reserve_device(&lane->calls, &lane->position_memory,
                      (size_t)map.width * map.height * sizeof(int32_t));
    bool across = pass->axis == SC_AXIS_WIDTH;
    struct sc_expand_job expand = {map,
                                   {(int32_t *)lane->position_memory.data, across ? 1 : map.height,
                                    across ? map.width : 1, map.width, map.height}};
    SC_TRY(&lane->calls, sc_launch_expand, &expand, lane->stream);
    for (int channel = 0; channel < sc_channel_count(&result) && !lane->calls.status; channel++) {
        struct sc_select_job job = {channel_job(lane, &result, pass->axis, channel),
                                    expand.positions};
        SC_TRY(&lane->calls, sc_launch_select, &job, lane->stream);
    }
    return end_result(lane, pass, result);
}

static int apply(struct sc_lane *opaque, const struct sc_pass *pass)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    struct sc_order order = lane->order;
    size_t map_size = sc_map_size(order.width, order.height);
    size_t trees_size = (sc_map_row_words(order.width) + 1u) * sizeof(int32_t) * order.height;
    sc_reserve_device(&lane->calls, &lane->map_memory, map_size + trees_size);
    if (lane->calls.status)
        return lane->calls.status;
    uint8_t *memory = lane->map_memory.data;
    struct sc_replay_job job = {
        order,
        {order.width, order.width - order.seams, order.height, (uint64_t *)memory},
        (int32_t *)(memory + map_size)};
    SC_TRY(&lane->calls, sc_launch_replay, &job, lane->stream);
    return select_pixels(lane, pass, job.map);
}

static int apply_map(struct sc_lane *opaque, const struct sc_pass *pass, const struct sc_map *map)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    struct sc_map on_device = *map;
    on_device.kept = send_table(lane, map->kept, sc_map_size(map->source_width, map->height));
    return select_pixels(lane, pass, on_device);
}

static int upload_and_select(struct sc_lane *opaque, const struct sc_pass *pass,
                             const struct sc_map *map)
{
    sc_lane_upload(sc_gpu_lane(opaque), pass->source);
    return apply_map(opaque, pass, map);
}

static int reduce(struct sc_lane *opaque, const sc_picture *source,
                  const struct sc_reduction *reductions, int count)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += plane_size(&reductions[i].target);
    sc_reserve_mirror(&lane->calls, &lane->result_memory, size);
    sc_lane_upload(lane, source);
    uint8_t *memory = lane->result_memory.device.data;
    for (int i = 0; i < count && !lane->calls.status; i++) {
        int what = reductions[i].what;
        struct sc_reduce_job job = {bytes_of(&lane->source, what), reductions[i].target,
                                    what == SC_REDUCE_INK};
        job.target.data = memory;
        memory += plane_size(&job.target);
        SC_TRY(&lane->calls, sc_launch_reduce, &job, lane->stream);
        sc_lane_deliver(lane, reductions[i].target, &lane->result_memory, &job.target);
    }
    sc_lane_mark(lane, SC_PHASE_ANALYSE);
    sc_lane_fetch(lane, &lane->result_memory, size);
    return lane->calls.status;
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

static void blend_channels(struct sc_gpu_lane *lane, const sc_picture *result, enum sc_axis axis,
                           const struct sc_mesh *mesh)
{
    int shift = axis == SC_AXIS_WIDTH ? result->chroma_shift_x : result->chroma_shift_y;
    size_t full_size = sc_tap_table_size(mesh, 0);
    size_t size = full_size + (shift ? sc_tap_table_size(mesh, shift) : 0);
    sc_reserve_mirror(&lane->calls, &lane->table_memory, size);
    if (lane->calls.status)
        return;
    struct sc_tap_table full = make_taps(&lane->table_memory, 0, mesh, 0);
    struct sc_tap_table chroma =
        shift ? make_taps(&lane->table_memory, full_size, mesh, shift) : full;
    sc_lane_send(lane, &lane->table_memory, size);
    for (int channel = 0; channel < sc_channel_count(result); channel++) {
        struct sc_blend_job job = {channel_job(lane, result, axis, channel),
                                   channel == 1 || channel == 2 ? chroma : full};
        SC_TRY(&lane->calls, sc_launch_blend, &job, lane->stream);
    }
}

static void filter_channels(struct sc_gpu_lane *lane, const sc_picture *result, enum sc_axis axis,
                            const struct sc_mesh *mesh)
{
    struct sc_filter_job job = {.mesh = *mesh};
    job.mesh.edges = send_table(lane, mesh->edges, sc_mesh_size(mesh->width, mesh->rows));
    int last = sc_channel_count(result) - 1;
    for (int channel = 0; channel <= last && !lane->calls.status; channel++) {
        bool weighed = mesh->weighs_alpha && channel != last;
        job.channel = channel_job(lane, result, axis, channel);
        job.alpha = weighed ? sc_picture_channel(&lane->source, last) : (struct sc_plane){0};
        SC_TRY(&lane->calls, sc_launch_filter, &job, lane->stream);
    }
}

static int resample(struct sc_lane *opaque, const struct sc_pass *pass, const struct sc_mesh *mesh)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    sc_picture result = begin_result(lane, pass);
    sc_lane_upload(lane, pass->source);
    if (sc_shares_taps(mesh))
        blend_channels(lane, &result, pass->axis, mesh);
    else
        filter_channels(lane, &result, pass->axis, mesh);
    return end_result(lane, pass, result);
}

static int collect(struct sc_lane *opaque, sc_stats *stats)
{
    struct sc_gpu_lane *lane = sc_gpu_lane(opaque);
    sc_lane_wait(lane);
    sc_move_times(stats, &lane->times);
    return lane->calls.status;
}

__attribute__((visibility("default"))) const struct sc_cuda_module seamcarve_cuda_module = {
    .version = SC_VERSION,
    .probe = sc_device_probe,
    .gpu =
        {
            .name = "gpu",
            .open = sc_device_open,
            .close = sc_device_close,
            .open_lane = sc_lane_open,
            .close_lane = sc_lane_close,
            .analyse = analyse,
            .search = search,
            .apply = apply,
            .select = upload_and_select,
            .reduce = reduce,
            .resample = resample,
            .collect = collect,
        },
    .fetch_luma = fetch_luma,
    .apply_map = apply_map,
};
