/* Finds the black bars around a photo, or around every one of several frames. */
#ifndef MEDIA_BARS_H
#define MEDIA_BARS_H

#include "media/crop.h"

enum bar_side { BAR_LEFT, BAR_RIGHT, BAR_TOP, BAR_BOTTOM, BAR_SIDES };

/* Starts zeroed. */
struct bars {
    bool has_seen_content;
    int depth[BAR_SIDES];     /* lines that were black in every picture */
    bool has_edge[BAR_SIDES]; /* a picture began right there, and did not just fade in */
};

/* Takes any format. All pictures have one size; those that are wholly black tell nothing. */
void bars_examine(struct bars *bars, const sc_picture *picture);

/* What lies between the bars of pictures of that size: never nothing, and all if there are none. */
struct pixel_rect bars_content(const struct bars *bars, int width, int height);

#endif
