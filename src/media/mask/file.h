/* A mask that is read from a photo or a video, and laid over a picture that may have another size
 * or have been cropped. Failures blame the mask. */
#ifndef MEDIA_MASK_FILE_H
#define MEDIA_MASK_FILE_H

#include "media/input_file.h"
#include "media/mask/weights.h"

/* It points into itself, so it must not be moved. */
struct mask_file {
    struct mask_file *next; /* in a layer's list */
    struct reporter reporter;
    struct input_file file;
    struct crop fit; /* the picture that it was made for, and the part of that which is carved */
    enum mask_use use;
    enum mask_levels levels;
    sc_picture *weights; /* of the frame that was read last */
    int64_t until_us;    /* when another takes its place; INT64_MAX for never */
    int64_t end_us;      /* where a mask video ended too early, or 0 */
    int peak;            /* the greatest weight that it has laid on the picture */
};

/* Puts a mask at the head of `list`, where it may be after a failure too, and checks that it fits
 * the picture of `input`. */
int mask_file_push(struct mask_file **list, const struct media_region *region,
                   const struct source *input);
/* Closes the mask at the head of `list`. */
void mask_file_pop(struct mask_file **list);

/* Raises `merged` to the mask's weights at `time_us`, which must never decrease. */
int mask_file_merge(struct mask_file *mask, int64_t time_us, const sc_picture *merged);

int mask_file_rewind(struct mask_file *mask);

/* After its last use: warns if it marked nothing, or if it was out of step with `video`. */
void mask_file_warn_if_unmarked(struct mask_file *mask);
void mask_file_warn_if_out_of_step(struct mask_file *mask, const struct media_info *video);

#endif
