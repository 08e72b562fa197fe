/* For a file that media_open() refuses: is it a bad photo or video, or something else altogether?
 */
#ifndef MEDIA_RESEMBLANCE_H
#define MEDIA_RESEMBLANCE_H

#include <stdbool.h>

/* `name` is without its folder. */
bool media_is_named_like_media(const char *name);

/* `path` is a regular file. */
bool media_starts_like_picture(const char *path);

#endif
