/* Encoding at the best quality that fits in --max-bytes. */
#ifndef MEDIA_STILL_BYTE_LIMIT_H
#define MEDIA_STILL_BYTE_LIMIT_H

#include "media/still/writer.h"

/* Of the file that is written; 0: any size. A view is a diagram, and has no limit. */
static inline int64_t byte_limit_of(const struct destination *destination)
{
    return destination->is_view ? 0 : destination->output->max_bytes;
}

/* For a writer that has encode(). The quality is never above the one that is used with no limit. */
int encode_within_limit(const struct destination *destination, const sc_picture *picture,
                        const struct still_metadata *metadata, struct lossy_file *file);

#endif
