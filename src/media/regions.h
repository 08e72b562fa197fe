/* An input's rectangles and masks, merged into one mask to protect and one to remove. */
#ifndef MEDIA_REGIONS_H
#define MEDIA_REGIONS_H

#include "media/mask_file.h"

enum region_use { REGION_PROTECT, REGION_REMOVE, REGION_USES };

struct moving_mask;

/* All the regions of one use. */
struct region_layer {
    sc_picture *fixed;          /* rectangles and photos; NULL without any */
    struct moving_mask *moving; /* a list of the mask videos */
    sc_picture *current;        /* with those: all of it, as of the latest regions_advance() */
};

/* Starts zeroed, which is no regions. */
struct regions {
    const struct input_file *input;
    struct region_layer layers[REGION_USES];
    sc_removal removal;
};

/* Reads them, and measures the removal. regions_close() is due after a failure too. */
int regions_open(struct regions *regions, const struct input_file *input,
                 const struct media_region *list, int count);
void regions_close(struct regions *regions);

/* Brings each `current` up to a time in the part of the input that is read. The caller gets the
 * masks that this replaces, or NULL, after a failure too. */
int regions_advance(struct regions *regions, int64_t time_us, sc_picture *replaced[REGION_USES]);

static inline bool regions_remove_any(const struct regions *regions)
{
    return regions->layers[REGION_REMOVE].fixed || regions->layers[REGION_REMOVE].moving;
}

#endif
