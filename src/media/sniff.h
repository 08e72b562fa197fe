/* Recognises inputs by their content. What is not a still format is left to the video module. */
#ifndef MEDIA_SNIFF_H
#define MEDIA_SNIFF_H

#include <stddef.h>
#include <stdint.h>

#include "media/format.h"

/* FORMAT_NULL unless `head` starts a still format. */
enum format_id sniff_kind(const uint8_t *head, size_t size);

/* Whether `head` starts a video container that may keep its index at the end. */
bool sniff_needs_seeking(const uint8_t *head, size_t size);

/* Whether a file of a still format has more than one frame. */
bool sniff_is_animation(enum format_id kind, int fd);

#endif
