#include "core/analyse/saved_analysis.h"

#include <stdlib.h>
#include <string.h>

#include "core/analyse/main_objects.h"
#include "core/backend/mesh.h"
#include "core/backend/order.h"

uint64_t sc_record_size(struct sc_record_key key, int count)
{
    static const size_t item_sizes[] = {
        [SC_RECORD_ANALYSIS] = 3,
        [SC_RECORD_LOCKS] = sizeof(struct sc_lock),
        [SC_RECORD_MINIATURE] = 1,
        [SC_RECORD_LINES] = sizeof(struct sc_segment),
        [SC_RECORD_OBJECTS] = sizeof(struct sc_found),
        [SC_RECORD_BORDERS] = sizeof(struct sc_borders),
        [SC_RECORD_FILL] = sizeof(struct sc_shifted_cell),
        [SC_RECORD_SPARED] = sizeof(struct sc_run),
    };
    if (key.kind == SC_RECORD_REMOVAL)
        return (uint64_t)sc_selection_size(key.length, 1) * (uint64_t)key.rows;
    return (key.kind == SC_RECORD_ORDER ? sc_order_size(key.rows, 1) : item_sizes[key.kind]) *
           (uint64_t)count;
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

const struct sc_record *sc_record_at(const struct sc_saved_analysis *saved,
                                     struct sc_record_key key)
{
    const struct sc_record *record = saved->first;
    while (record && memcmp(&record->key, &key, sizeof key) != 0)
        record = record->next;
    return record;
}

static bool save_list(struct sc_saved_analysis *saved, enum sc_record_kind kind,
                      const sc_picture *shape, const void *items, int count)
{
    const struct sc_record *record =
        sc_add_record(saved, sc_key_for(kind, shape, SC_AXIS_WIDTH), count);
    return record && memcpy(record->data, items, (size_t)sc_record_size(record->key, count));
}

/* Returns the count, or -1 if there is no such record. */
static int recall_list(void *items, const struct sc_saved_analysis *saved, enum sc_record_kind kind,
                       const sc_picture *shape)
{
    const struct sc_record *record = sc_record_at(saved, sc_key_for(kind, shape, SC_AXIS_WIDTH));
    if (record)
        memcpy(items, record->data, (size_t)sc_record_size(record->key, record->count));
    return record ? record->count : -1;
}

bool sc_save_analysis(struct sc_saved_analysis *saved, const struct sc_analysis *analysis,
                      const sc_picture *shape)
{
    struct sc_record *record = sc_add_record(
        saved, sc_key_for(SC_RECORD_ANALYSIS, shape, SC_AXIS_WIDTH), sc_cell_count(analysis->grid));
    if (!record)
        return false;
    record->flags = (analysis->has_constraints ? SC_RECORD_HAS_CONSTRAINTS : 0) |
                    (analysis->has_regions ? SC_RECORD_HAS_REGIONS : 0) |
                    (analysis->has_subject ? SC_RECORD_HAS_SUBJECT : 0) |
                    (analysis->is_given ? SC_RECORD_IS_GIVEN : 0) |
                    (unsigned)analysis->focus << SC_RECORD_FOCUS_SHIFT;
    const uint8_t *planes[] = {analysis->luma, analysis->importance, analysis->constraint};
    for (size_t i = 0, count = (size_t)record->count; i < 3; i++)
        memcpy((uint8_t *)record->data + i * count, planes[i], count);
    return !analysis->has_constraints ||
           (save_list(saved, SC_RECORD_LINES, shape, analysis->lines, analysis->line_count) &&
            save_list(saved, SC_RECORD_OBJECTS, shape, analysis->objects.at,
                      analysis->objects.count) &&
            save_list(saved, SC_RECORD_BORDERS, shape, &analysis->borders, 1));
}

bool sc_recall_analysis(struct sc_analysis *analysis, const struct sc_saved_analysis *saved,
                        const sc_picture *shape)
{
    const struct sc_record *record =
        sc_record_at(saved, sc_key_for(SC_RECORD_ANALYSIS, shape, SC_AXIS_WIDTH));
    if (!record)
        return false;
    analysis->grid = sc_grid_for(shape->width, shape->height);
    analysis->has_subject = record->flags & SC_RECORD_HAS_SUBJECT;
    analysis->has_constraints = record->flags & SC_RECORD_HAS_CONSTRAINTS;
    analysis->is_given = record->flags & SC_RECORD_IS_GIVEN;
    analysis->has_regions = record->flags & SC_RECORD_HAS_REGIONS;
    analysis->focus = (int)(record->flags >> SC_RECORD_FOCUS_SHIFT);
    uint8_t *planes[] = {analysis->luma, analysis->importance, analysis->constraint};
    for (size_t i = 0, count = (size_t)record->count; i < 3; i++)
        memcpy(planes[i], (const uint8_t *)record->data + i * count, count);
    record = sc_record_at(saved, sc_key_for(SC_RECORD_MINIATURE, shape, SC_AXIS_WIDTH));
    analysis->miniature = record ? record->data : NULL;
    analysis->line_count = sc_max(recall_list(analysis->lines, saved, SC_RECORD_LINES, shape), 0);
    analysis->borders = (struct sc_borders){.picture = sc_edges_of(SC_WHOLE_AREA)};
    recall_list(&analysis->borders, saved, SC_RECORD_BORDERS, shape);
    const int objects = recall_list(analysis->objects.at, saved, SC_RECORD_OBJECTS, shape);
    analysis->objects.count = sc_max(objects, 0);
    /* A map from before version 3 has its subjects only in the cells. */
    if (objects < 0 && analysis->has_constraints && analysis->has_subject)
        sc_choose_main_objects(analysis, (struct sc_area){0});
    return true;
}

void sc_saved_analysis_clear(struct sc_saved_analysis *saved)
{
    for (struct sc_record *record; (record = saved->first);) {
        saved->first = record->next;
        free(record);
    }
}
