/* Comments and IPTC seldom name their encoding. Text is taken as UTF-8 if it is valid as that, and
 * otherwise as Windows-1252, which is what writers mean by Latin-1. */
#ifndef MEDIA_METADATA_UTF8_H
#define MEDIA_METADATA_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool is_utf8(const uint8_t *text, size_t size);

/* A string from malloc(), without the control codes that XML forbids; NULL when out of memory. */
char *utf8_from(const uint8_t *text, size_t size);

#endif
