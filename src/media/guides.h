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

/* Gives the next picture that is pushed, be it a frame or a field, its masks and map. Its time_us
 * counts from the start of the part that is read. */
int guides_lend(struct guides *guides, sc_frame *frame);

/* Takes back what the oldest picture was lent, and appends its result's map to the map file. */
int guides_settle(struct guides *guides, const sc_result *result);

#endif
