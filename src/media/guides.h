/* What steers the carving of each frame besides its pixels: masks and saved seam maps. One thread
 * at a time, which is the one that drives the stream:
 *
 *     sc_frame frame = SC_FRAME(.picture = &picture, .time_us = time_us);
 *     guides_lend(guides, &frame), once, and then sc_stream_push_frame() until it is taken
 *     sc_stream_pull(stream, &result), and then guides_settle(guides, result)
 *
 * Close the stream before the job returns, and whatever is still lent is released. Failures are
 * reported. */
#ifndef MEDIA_GUIDES_H
#define MEDIA_GUIDES_H

#include "media/destination.h"

struct guides;
struct regions;

/* All borrowed. */
struct guide_sources {
    struct reporter *reporter;
    const struct media_info *input;
    struct regions *regions;        /* emptied if there is a map, which takes their place */
    const char *map_path;           /* of the maps that are used, or NULL */
    struct output_file *saved_maps; /* or NULL */
};

/* Sets the masks, the removal and the maps in `params`. guides_close() is due after a failure too,
 * and accepts NULL. */
int guides_open(struct guides **out, const struct guide_sources *sources, sc_params *params);
void guides_close(struct guides *guides);

/* Gives the next picture that is pushed, be it a frame or a field, its masks and map. Its time_us
 * counts from the start of the part that is read. */
int guides_lend(struct guides *guides, sc_frame *frame);

/* Takes back what the oldest picture was lent, and appends its result's map to the map file. */
int guides_settle(struct guides *guides, const sc_result *result);

#endif
