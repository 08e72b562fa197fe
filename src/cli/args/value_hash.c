#include "cli/args/value_hash.h"

#include <stdio.h>

#include "cli/args/options.h"
#include "cli/path.h"
#include "media/io/temporary.h"

uint32_t hash_with(uint32_t hash, double number)
{
    char text[48];
    snprintf(text, sizeof text, "%x %.17g", hash, number);
    return name_hash(text);
}

static uint32_t with_pair(uint32_t hash, int64_t first, int64_t second)
{
    return hash_with(hash_with(hash, (double)first), (double)second);
}

static uint32_t with_length(uint32_t hash, struct media_length length)
{
    return with_pair(hash, length.value, length.is_percentage);
}

static uint32_t with_area(uint32_t hash, const struct media_rect *rect, struct media_span span)
{
    hash = with_length(with_length(hash, rect->width), rect->height);
    return with_pair(with_length(with_length(hash, rect->x), rect->y), span.start_us, span.end_us);
}

uint32_t hash_flag(const void *field)
{
    return *(const bool *)field;
}

uint32_t hash_name(const void *field)
{
    return name_hash(*(const char *const *)field);
}

uint32_t hash_byte_count(const void *field)
{
    return hash_with(0, (double)*(const int64_t *)field);
}

uint32_t hash_lengths(const void *field)
{
    const struct length_list *list = field;
    uint32_t hash = 0;
    for (int i = 0; i < list->count; i++)
        hash = with_length(hash, list->items[i]);
    return hash;
}

uint32_t hash_aspects(const void *field)
{
    const struct shape_list *list = field;
    uint32_t hash = 0;
    for (int i = 0; i < list->count; i++)
        hash = hash_with(hash, (double)list->items[i].width / (double)list->items[i].height);
    return hash;
}

uint32_t hash_slots(const void *field)
{
    const struct shape_list *list = field;
    uint32_t hash = 0;
    for (int i = 0; i < list->count; i++)
        hash = with_pair(hash, list->items[i].width, list->items[i].height);
    return hash;
}

uint32_t hash_bounds(const void *field)
{
    const struct size *size = field;
    return with_pair(0, size->width, size->height);
}

uint32_t hash_fill(const void *field)
{
    const struct fill_option *fill = field;
    return with_pair(0, fill->kind, fill->colour);
}

uint32_t hash_format(const void *field)
{
    return name_hash((*(const struct media_format *const *)field)->name);
}

uint32_t hash_rate(const void *field)
{
    const struct media_reading *reading = field;
    return with_pair(0, reading->fps_num, reading->fps_den);
}

uint32_t hash_time(const void *field)
{
    const struct media_reading *reading = field;
    return with_pair(0, reading->start_us, reading->length_us);
}

uint32_t hash_crop(const void *field)
{
    const struct media_reading *reading = field;
    return reading->crop == MEDIA_CROP_BARS
               ? 0
               : with_area(0, &reading->crop_rect, (struct media_span){0});
}

/* Regions are summed, since their order has no effect. A mask counts by its name alone, because
 * its folder has many spellings; the record of -u adds its size and time. */
uint32_t hash_regions(const void *field)
{
    const struct region_list *list = field;
    uint32_t sum = 0;
    for (const struct media_region *it = list->items; it < list->items + list->count; it++) {
        const uint32_t name = it->mask_path ? name_hash(path_name(it->mask_path)) : 0;
        sum += with_area(hash_with(name, it->use), &it->rect, it->span);
    }
    return sum;
}

uint32_t hash_focus(const void *field)
{
    const struct focus_list *list = field;
    uint32_t sum = 0;
    for (int i = 0; i < list->count; i++)
        sum += with_area(0, &list->items[i].rect, list->items[i].span);
    return sum;
}
