/* An input's rectangles and masks, merged into one mask for each use. */
#ifndef MEDIA_MASK_SET_H
#define MEDIA_MASK_SET_H

#include "media/mask/file.h"

/* All the regions of one use. */
struct mask_layer {
    sc_picture *fixed;        /* photos, and rectangles with no time; NULL without any */
    struct mask_file *moving; /* a list of the mask videos */
    bool has_times;           /* some rectangles hold only for a time */
    int64_t times_until_us;   /* when one of those next comes or goes */
    sc_picture *current;      /* if it changes: all of it, as of the latest mask_set_advance() */
};

static inline bool mask_layer_changes(const struct mask_layer *layer)
{
    return layer->moving || layer->has_times;
}

static inline bool mask_layer_is_used(const struct mask_layer *layer)
{
    return layer->fixed || mask_layer_changes(layer);
}

/* Starts zeroed, which is no regions. */
struct mask_set {
    const struct input_file *input;
    const struct media_region *regions; /* borrowed */
    int region_count;
    struct mask_layer layers[MASK_USES];
    sc_removal removal;
};

/* Reads the regions and measures the removal. Call mask_set_close() even after a failure. */
int mask_set_open(struct mask_set *masks, const struct input_file *input,
                  const struct media_region *list, int count);
void mask_set_close(struct mask_set *masks);

/* Brings the first `uses` layers up to a time in the part of the input that is read. The caller
 * zeroes `replaced`, and gets there the masks that this replaces, after a failure too. */
int mask_set_advance(struct mask_set *masks, int uses, int64_t time_us, sc_picture **replaced);

/* After the last frame: warns of mask videos that marked nothing, or were out of step. */
void mask_set_conclude(struct mask_set *masks);

#endif
