#include "media/guides.h"

#include <stdlib.h>

#include "media/map_file.h"
#include "media/regions.h"

/* What can go once a frame has been pulled: its map, and the masks that only earlier frames had. */
struct loan {
    struct loan *next;
    struct blob map;
    sc_picture *replaced_masks[REGION_USES];
};

struct guides {
    struct reporter *reporter;
    struct regions *regions;
    struct output_file *saved_maps;
    bool uses_maps;
    struct map_file maps;
    struct blob first_map;
    int64_t frames_lent;
    struct loan *oldest, *newest;
};

static int use_maps(struct guides *guides, const char *path, const struct media_info *input,
                    sc_params *params)
{
    guides->uses_maps = true;
    guides->reporter->channel->map_path = path;
    if (map_file_open(&guides->maps, path, input, guides->reporter->channel) ||
        map_file_read(&guides->maps, &guides->first_map))
        return -1;
    params->map = guides->first_map.bytes;
    params->map_size = guides->first_map.size;
    return 0;
}

int guides_open(struct guides **out, const struct guide_sources *sources, sc_params *params)
{
    struct guides *guides = *out = calloc(1, sizeof *guides);
    if (!guides)
        return fail_no_memory(sources->reporter);
    struct regions *regions = guides->regions = sources->regions;
    guides->reporter = sources->reporter;
    guides->saved_maps = sources->saved_maps;
    if (sources->map_path)
        regions_close(regions);

    params->protect = regions->layers[REGION_PROTECT].fixed;
    params->remove = regions->layers[REGION_REMOVE].fixed;
    params->removal = regions_remove_any(regions) ? &regions->removal : NULL;
    params->saves_maps = guides->saved_maps != NULL;
    params->map = NULL;
    params->map_size = 0;
    return sources->map_path ? use_maps(guides, sources->map_path, sources->input, params) : 0;
}

static void end_oldest_loan(struct guides *guides)
{
    struct loan *loan = guides->oldest;
    guides->oldest = loan->next;
    blob_clear(&loan->map);
    for (int use = 0; use < REGION_USES; use++)
        sc_picture_free(loan->replaced_masks[use]);
    free(loan);
}

void guides_close(struct guides *guides)
{
    if (!guides)
        return;
    while (guides->oldest)
        end_oldest_loan(guides);
    blob_clear(&guides->first_map);
    if (guides->uses_maps)
        map_file_close(&guides->maps);
    free(guides);
}

int guides_lend(struct guides *guides, sc_frame *frame)
{
    struct loan *loan = calloc(1, sizeof *loan);
    if (!loan)
        return fail_no_memory(guides->reporter);
    *(guides->oldest ? &guides->newest->next : &guides->oldest) = loan;
    guides->newest = loan;

    /* The first map is in the parameters, where a lone one serves every frame. */
    const bool has_own_map = guides->frames_lent++ && guides->maps.count > 1;
    if ((has_own_map && map_file_read(&guides->maps, &loan->map)) ||
        regions_advance(guides->regions, frame->time_us, loan->replaced_masks))
        return -1;
    frame->map = loan->map.bytes;
    frame->map_size = loan->map.size;
    frame->protect = guides->regions->layers[REGION_PROTECT].current;
    frame->remove = guides->regions->layers[REGION_REMOVE].current;
    return 0;
}

int guides_settle(struct guides *guides, const sc_result *result)
{
    const int status = guides->saved_maps
                           ? output_file_write(guides->saved_maps, result->map, result->map_size)
                           : 0;
    end_oldest_loan(guides);
    return status;
}
