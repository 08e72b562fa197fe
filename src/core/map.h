/* Where each pixel of a result comes from, for one size along one axis. */
#ifndef SC_CORE_MAP_H
#define SC_CORE_MAP_H

#include "core/common.h"

/* Whole-pixel positions, stored as a bit for each source pixel that stays. */
struct sc_map {
    int source_width, width, height;
    uint64_t *kept; /* borrowed; bits past source_width are clear */
};

static inline int sc_map_row_words(int source_width)
{
    return sc_div_up(source_width, 64);
}

static inline size_t sc_map_size(int source_width, int height)
{
    return (size_t)sc_map_row_words(source_width) * (size_t)height * sizeof(uint64_t);
}

static inline uint64_t *sc_map_row(const struct sc_map *map, int y)
{
    return map->kept + (size_t)y * (size_t)sc_map_row_words(map->source_width);
}

#endif
