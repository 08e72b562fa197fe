/* Recognises inputs by their content. What is not a still format is left to the video module. */
#ifndef MEDIA_IO_SNIFF_H
#define MEDIA_IO_SNIFF_H

#include "media/bytes.h"
#include "media/format.h"

/* How much of a file's start is looked at. */
#define SNIFF_HEAD_BYTES 512

/* FORMAT_NULL unless `head` starts a still format. */
enum format_id sniff_kind(const uint8_t *head, size_t size);

/* Whether `head` starts a video container that may keep its index at the end. */
bool sniff_needs_seeking(const uint8_t *head, size_t size);

/* Whether a file of a still format has more than one frame. */
bool sniff_is_animation(enum format_id kind, struct span file);

/* These tell a damaged photo or video from a file that is something else altogether. `name` is
 * without its folder, and `path` is a regular file. */
bool sniff_has_media_name(const char *name);
bool sniff_is_still_file(const char *path);

#endif
