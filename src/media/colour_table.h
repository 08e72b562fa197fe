/* The exact palette of a picture that has few colours. */
#ifndef MEDIA_COLOUR_TABLE_H
#define MEDIA_COLOUR_TABLE_H

#include <stdbool.h>

#include "seamcarve.h"

enum { MAX_TABLE_COLOURS = 256, TABLE_SLOT_BITS = 10 };

/* Starts zeroed. */
struct colour_table {
    uint32_t colours[MAX_TABLE_COLOURS]; /* 0xAARRGGBB */
    int count;
    uint16_t slots[1 << TABLE_SLOT_BITS]; /* a hash table of indices plus one */
};

/* Adds the colour if it is new. Gives -1 if that would make more than `room` of them. */
int colour_table_index(struct colour_table *table, uint32_t colour, int room);

/* Overwrites packed 8-bit RGB, with or without alpha, by its indices, which are described as grey.
 * Any other picture, or one with too many colours, is left alone, and the table empty. */
void colour_table_apply(struct colour_table *table, sc_picture *picture);

#endif
