#include "core/analyse/saved_analysis.h"

#include <stdlib.h>

#include "core/backend/mesh.h"
#include "core/backend/order.h"

uint64_t sc_record_size(struct sc_record_key key, int count)
{
    switch (key.kind) {
    case SC_RECORD_ANALYSIS:
        return 3 * (uint64_t)count;
    case SC_RECORD_ORDER:
        return (uint64_t)sc_order_size(key.rows, 1) * (uint64_t)count;
    case SC_RECORD_REMOVAL:
        return (uint64_t)sc_selection_size(key.length, 1) * (uint64_t)key.rows;
    default:
        return sizeof(struct sc_lock) * (uint64_t)count;
    }
}

struct sc_record *sc_add_record(struct sc_saved_analysis *saved, struct sc_record_key key,
                                int count)
{
    size_t head = sc_round_up(sizeof(struct sc_record), sizeof(uint64_t));
    struct sc_record *record = malloc(head + (size_t)sc_record_size(key, count));
    if (!record)
        return NULL;
    *record = (struct sc_record){key, count, 0, (uint8_t *)record + head, saved->first};
    return saved->first = record;
}

static bool is_same_key(struct sc_record_key a, struct sc_record_key b)
{
    return a.kind == b.kind && a.axis == b.axis && a.length == b.length && a.rows == b.rows &&
           a.after == b.after;
}

const struct sc_record *sc_record_at(const struct sc_saved_analysis *saved,
                                     struct sc_record_key key)
{
    const struct sc_record *record = saved->first;
    while (record && !is_same_key(record->key, key))
        record = record->next;
    return record;
}

void sc_saved_analysis_clear(struct sc_saved_analysis *saved)
{
    for (struct sc_record *record; (record = saved->first);) {
        saved->first = record->next;
        free(record);
    }
}
