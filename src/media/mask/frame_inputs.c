#include "media/mask/frame_inputs.h"

#include <stdlib.h>

/* Masks that only earlier frames used, to be freed once this frame has been pulled. */
struct pending_frame {
    struct pending_frame *next;
    sc_picture *replaced_masks[MASK_USES];
};

/* A still that is made of a video's frame at --time takes that frame's map. */
static int seek_to_still(struct map_file *maps, const struct media_info *input, int64_t start_us)
{
    if (input->video || input->whole_frames < 2 || maps->count < 2 || !start_us)
        return 0;
    const double interval_us = (double)input->whole_duration_us / (double)input->whole_frames;
    const struct map_excerpt excerpt = {.start_us = start_us,
                                        .end_us = INT64_MAX,
                                        .interval_us =
                                            maps->count == input->whole_frames ? interval_us : 0};
    return map_file_seek(maps, &excerpt);
}

static int use_maps(struct frame_inputs *inputs, sc_params *params)
{
    const char *path = inputs->map_path;
    const struct input_file *input = inputs->input;
    inputs->reporter->channel->map_path = path;
    if (map_file_open(&inputs->maps, path, &input->info, inputs->reporter->channel) ||
        seek_to_still(&inputs->maps, &input->info, input->source.rules.start_us) ||
        map_file_read(&inputs->maps, &inputs->first_map))
        return -1;
    if (params->focus_periods && input->info.video && inputs->maps.count == 1)
        return fail_input(&inputs->maps.reporter,
                          "is one map for every frame, so --focus takes no time");
    inputs->maps.offset = 0;
    params->map = inputs->first_map.bytes;
    params->map_size = inputs->first_map.size;
    return 0;
}

/* The library gives a still no time, so keep only the --focus boxes that hold for its frame. */
static void focus_on_still(struct frame_inputs *inputs, sc_params *params)
{
    const int64_t time_us = inputs->input->source.rules.start_us + MEDIA_TIME_SLACK_US;
    int count = 0;
    for (int i = 0; i < params->focus_count; i++)
        if (params->focus_periods[i].start_us <= time_us &&
            time_us < params->focus_periods[i].end_us)
            inputs->still_focus[count++] = params->focus[i];
    params->focus = inputs->still_focus;
    params->focus_count = count;
    params->focus_periods = NULL;
}

int frame_inputs_open(struct frame_inputs *inputs, sc_params *params)
{
    struct mask_set *masks = inputs->masks;
    /* Beside a map, this only lets the library warn if the map removes nothing. */
    params->removal = mask_layer_is_used(&masks->layers[MASK_REMOVE]) ? &masks->removal : NULL;
    if (inputs->map_path)
        mask_set_close(masks);
    if (params->focus_periods && !inputs->input->info.video)
        focus_on_still(inputs, params);

    params->protect = masks->layers[MASK_PROTECT].fixed;
    params->remove = masks->layers[MASK_REMOVE].fixed;
    params->importance = masks->layers[MASK_IMPORTANCE].fixed;
    params->saves_maps = inputs->saved_maps != NULL;
    params->map = NULL;
    params->map_size = 0;
    return inputs->map_path ? use_maps(inputs, params) : 0;
}

void frame_inputs_release(struct frame_inputs *inputs)
{
    struct pending_frame *pending = inputs->oldest;
    inputs->oldest = pending->next;
    for (int use = 0; use < MASK_USES; use++)
        sc_picture_free(pending->replaced_masks[use]);
    free(pending);
}

void frame_inputs_close(struct frame_inputs *inputs)
{
    if (!inputs->reporter->channel->failed)
        mask_set_conclude(inputs->masks);
    while (inputs->oldest)
        frame_inputs_release(inputs);
    blob_clear(&inputs->first_map);
    if (inputs->map_path)
        source_close(&inputs->maps.source);
}

struct map_file *frame_inputs_maps(struct frame_inputs *inputs)
{
    return inputs->maps.count > 1 ? &inputs->maps : NULL;
}

bool frame_inputs_protect_any(const struct frame_inputs *inputs)
{
    return mask_layer_is_used(&inputs->masks->layers[MASK_PROTECT]);
}

int frame_inputs_attach(struct frame_inputs *inputs, sc_frame *frame)
{
    struct pending_frame *pending = calloc(1, sizeof *pending);
    if (!pending)
        return fail_no_memory(inputs->reporter);
    *(inputs->oldest ? &inputs->newest->next : &inputs->oldest) = pending;
    inputs->newest = pending;

    if (mask_set_advance(inputs->masks, MASK_USES, frame->time_us, pending->replaced_masks))
        return -1;
    frame->protect = inputs->masks->layers[MASK_PROTECT].current;
    frame->remove = inputs->masks->layers[MASK_REMOVE].current;
    frame->importance = inputs->masks->layers[MASK_IMPORTANCE].current;
    return 0;
}

int frame_inputs_save_map(const struct frame_inputs *inputs, const sc_result *result)
{
    return inputs->saved_maps ? output_file_write(inputs->saved_maps, result->map, result->map_size)
                              : 0;
}
