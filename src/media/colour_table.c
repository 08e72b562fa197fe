#include "media/colour_table.h"

#include "core/picture.h"
#include "media/bytes.h"

int colour_table_index(struct colour_table *table, uint32_t colour, int room)
{
    uint32_t slot = colour * 2654435761u >> (32 - TABLE_SLOT_BITS);
    while (table->slots[slot] && table->colours[table->slots[slot] - 1] != colour)
        slot = (slot + 1) % (1 << TABLE_SLOT_BITS);
    if (!table->slots[slot] && table->count < room) {
        table->colours[table->count++] = colour;
        table->slots[slot] = (uint16_t)table->count;
    }
    return table->slots[slot] - 1;
}

static bool index_pixels(struct colour_table *table, const sc_picture *picture, bool overwrite)
{
    const int channels = sc_channel_count(picture);
    for (int y = 0; y < picture->height; y++) {
        uint8_t *row = sc_picture_row(picture, 0, y), *pixel = row;
        for (int x = 0; x < picture->width; x++, pixel += channels) {
            const uint32_t alpha = channels == 4 ? pixel[3] : UINT8_MAX;
            const int index =
                colour_table_index(table, alpha << 24 | big_endian_at(pixel, 3), MAX_TABLE_COLOURS);
            if (index < 0)
                return false;
            if (overwrite)
                row[x] = (uint8_t)index;
        }
    }
    return true;
}

void colour_table_apply(struct colour_table *table, sc_picture *picture)
{
    if (picture->colour != SC_RGB || picture->depth != 8 || !index_pixels(table, picture, false)) {
        *table = (struct colour_table){0};
        return;
    }
    index_pixels(table, picture, true);
    picture->colour = SC_GREY;
    picture->flags = SC_PACKED;
}
