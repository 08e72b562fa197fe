/* Finds straight line segments, which an uneven squeeze would bend. */
#ifndef SC_CORE_ANALYSE_LINES_H
#define SC_CORE_ANALYSE_LINES_H

#include "core/analyse/grid.h"

#define SC_MAX_LINES 64
#define SC_LINE_UNIT 65535

/* Its two ends, by axis, with SC_LINE_UNIT to each side of the picture. As in a map file. */
struct sc_segment {
    uint16_t ends[2][2];
};

struct sc_line_scratch {
    int16_t gradients[SC_MAX_MINIATURE / 4][2];
    int32_t region[SC_MAX_MINIATURE / 4];
};

/* `luma` is the miniature halved. Returns how many it found; of too many, the longest are kept. */
int sc_find_lines(struct sc_segment lines[SC_MAX_LINES], const struct sc_plane *luma,
                  struct sc_line_scratch *scratch);

#endif
