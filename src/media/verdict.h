/* Merges the layouts that the library gives frame by frame into runs of shots and faults. */
#ifndef MEDIA_VERDICT_H
#define MEDIA_VERDICT_H

#include "media/types.h"

/* Adds the next frame, which is shown for `span`. Returns false when out of memory. */
bool verdict_add_frame(struct media_verdict *verdict, const sc_layout *layout,
                       struct media_span span);

/* The time from the first frame to the end of the last. The verdict must have a frame. */
static inline struct media_span verdict_span(const struct media_verdict *verdict)
{
    return (struct media_span){verdict->shots[0].span.start_us,
                               verdict->shots[verdict->shot_count - 1].span.end_us};
}

void verdict_release(struct media_verdict *verdict);

#endif
