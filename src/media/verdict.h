/* What becomes of one result: the library's layouts, which come frame by frame, merged into runs.
 */
#ifndef MEDIA_VERDICT_H
#define MEDIA_VERDICT_H

#include "media/types.h"

/* Adds the next frame, which is shown for `span`. Returns false when out of memory. */
bool verdict_add_frame(struct media_verdict *verdict, const sc_layout *layout,
                       struct media_span span);

/* Replaces the objects with a copy of those in a result. Returns false when out of memory. */
bool verdict_keep_objects(struct media_verdict *verdict, const sc_result *result);

void verdict_release(struct media_verdict *verdict);

#endif
