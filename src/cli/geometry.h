/* Lengths, shapes and rectangles as a user writes them. */
#ifndef CLI_GEOMETRY_H
#define CLI_GEOMETRY_H

#include <stdbool.h>

#include "cli/size.h"
#include "media/media.h"

/* "1280", "66.67%" or "50%,66%,800". */
bool geometry_parse_lengths(const char *text, struct length_list *out);

/* "16:9" or "2.39:1". */
bool geometry_parse_aspect(const char *text, struct aspect *out);

/* "1080x1350". */
bool geometry_parse_size(const char *text, struct size *out);

/* "300x200+40+0"; each term may be a percentage instead. */
bool geometry_parse_rect(const char *text, struct media_rect *out);

/* Whether a text is meant as a rectangle, well written or not, rather than as a file's name. */
bool geometry_resembles_rect(const char *text);

#endif
