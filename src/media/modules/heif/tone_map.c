#include "media/modules/heif/tone_map.h"

#include <string.h>

#include "media/bytes.h"

enum { BOX_HEADER = 8, VERSION_AND_FLAGS = 4 };

struct box {
    uint8_t *start, *content, *end;
};

/* The one at `at`, if it ends by `limit`. */
static bool read_box(struct box *box, uint8_t *at, const uint8_t *limit)
{
    if (limit - at < BOX_HEADER)
        return false;
    const size_t size = big_endian_at(at, 4);
    if (size < BOX_HEADER || size > (size_t)(limit - at))
        return false;
    *box = (struct box){at, at + BOX_HEADER, at + size};
    return true;
}

static bool find_box(struct box *box, uint8_t *at, const uint8_t *limit, const char *type)
{
    for (; read_box(box, at, limit); at = box->end)
        if (!memcmp(box->start + 4, type, 4) && box->end - box->content >= VERSION_AND_FLAGS)
            return true;
    return false;
}

static void put_number(uint8_t *bytes, int size, size_t number)
{
    for (int i = size - 1; i >= 0; i--, number >>= 8)
        bytes[i] = (uint8_t)number;
}

static bool find_tone_map(const struct box *items, uint32_t *id)
{
    const int head = VERSION_AND_FLAGS + (items->content[0] ? 4 : 2);
    if (items->end - items->content < head)
        return false;
    struct box item = {.end = items->content + head};
    while (find_box(&item, item.end, items->end, "infe")) {
        const int version = item.content[0], id_size = version == 2 ? 2 : 4;
        const int at_type = VERSION_AND_FLAGS + id_size + 2;
        if (version >= 2 && item.end - item.content >= at_type + 4 &&
            !memcmp(item.content + at_type, "tmap", 4)) {
            *id = big_endian_at(item.content + VERSION_AND_FLAGS, id_size);
            return true;
        }
    }
    return false;
}

/* A reference is its source, a count and the targets. Gives the bytes that are left of it, and
 * moves them to `to` unless that is NULL. */
static size_t filter(const struct box *reference, int id_size, uint32_t id, uint8_t *to)
{
    const size_t head = BOX_HEADER + (size_t)id_size + 2;
    if ((size_t)(reference->end - reference->start) < head ||
        big_endian_at(reference->content, id_size) == id)
        return 0;
    size_t size = head;
    if (to)
        memmove(to, reference->start, head);
    for (uint8_t *target = reference->start + head; reference->end - target >= id_size;
         target += id_size) {
        if (big_endian_at(target, id_size) == id)
            continue;
        if (to)
            memmove(to + size, target, (size_t)id_size);
        size += (size_t)id_size;
    }
    if (to) {
        put_number(to, 4, size);
        put_number(to + head - 2, 2, (size - head) / (size_t)id_size);
    }
    return size > head ? size : 0;
}

/* Gives where the references that stay will end. */
static uint8_t *filter_all(const struct box *references, uint32_t id, bool in_earnest)
{
    const int id_size = references->content[0] ? 4 : 2;
    uint8_t *end = references->content + VERSION_AND_FLAGS;
    for (struct box reference = {.end = end}; read_box(&reference, reference.end, references->end);)
        end += filter(&reference, id_size, id, in_earnest ? end : NULL);
    return end;
}

bool tone_map_detach(uint8_t *meta, size_t size)
{
    struct box items, references;
    uint32_t id;
    if (size < VERSION_AND_FLAGS ||
        !find_box(&items, meta + VERSION_AND_FLAGS, meta + size, "iinf") ||
        !find_tone_map(&items, &id))
        return false;
    /* The item's own reference to the photo leaves room for a box of padding. */
    if (find_box(&references, meta + VERSION_AND_FLAGS, meta + size, "iref") &&
        references.end - filter_all(&references, id, false) >= BOX_HEADER) {
        uint8_t *end = filter_all(&references, id, true);
        put_number(references.start, 4, (size_t)(end - references.start));
        put_number(end, 4, (size_t)(references.end - end));
        memcpy(end + 4, (const uint8_t[]){'f', 'r', 'e', 'e'}, 4);
    }
    return true;
}
