#include "core/saved_map.h"

#include <stdlib.h>
#include <string.h>

#include "core/analyse/saliency.h"
#include "core/analyse/timeline.h"
#include "core/backend/order.h"
#include "core/passes/pinch.h"

#define VERSION 3
#define MAGIC "\x89SCMAP\r\n"
/* The limit leaves room for SC_MOST_SIZES sizes, and keeps the linear look-up cheap. */
#define MAX_RECORDS 1024

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "headers and records are copied as they are, and maps are little-endian"
#endif

struct header {
    char magic[8];
    uint32_t version, checksum;
    uint64_t size;
    struct sc_map_settings settings;
};

struct record_header {
    uint8_t kind, axis;
    uint16_t flags;
    int32_t length, rows, after, count;
};

_Static_assert(sizeof(struct header) == SC_MAP_HEADER_SIZE && sizeof(struct record_header) == 20,
               "the headers must have no padding");

/* A map may lie at any address, so its header is copied. */
static struct header header_of(const void *map)
{
    struct header header;
    memcpy(&header, map, sizeof header);
    return header;
}

/* The checksum is Adler-32 of the bytes after it. From version 3 on it is seeded with the version,
 * so that a damaged version field is noticed too. */
static uint32_t checksum(const uint8_t *map, size_t size)
{
    enum { MODULUS = 65521, LONGEST_RUN = 5552 };
    const uint32_t version = map[offsetof(struct header, version)];
    uint32_t low = version < 3 ? 1 : version, high = 0;
    for (size_t at = offsetof(struct header, size); at < size; low %= MODULUS, high %= MODULUS)
        for (size_t end = size - at > LONGEST_RUN ? at + LONGEST_RUN : size; at < end; at++)
            high += low += map[at];
    return high << 16 | low;
}

void sc_seal_map(void *bytes, size_t size)
{
    uint8_t *map = bytes;
    memcpy(map + offsetof(struct header, size), &(uint64_t){size}, sizeof(uint64_t));
    const uint32_t sum = checksum(map, size);
    memcpy(map + offsetof(struct header, checksum), &sum, sizeof sum);
}

void *sc_write_map(size_t *size, const struct sc_context *context,
                   const struct sc_saved_analysis *saved, int64_t time_us, bool is_only_frame)
{
    const sc_params *params = &context->params;
    /* A photo's map says that steadying is off. That does not change the photo, and makes the map
     * carve every frame of a video exactly as it carved the photo. */
    const bool is_photo = is_only_frame && sc_seeks_subject(context);
    struct header header = {.version = VERSION,
                            .settings = {.width = context->shape.width,
                                         .height = context->shape.height,
                                         .time_us = time_us,
                                         .look = params->look,
                                         .energy = params->energy,
                                         .faces = params->faces,
                                         .temporal = is_photo ? SC_TEMPORAL_OFF : params->temporal,
                                         .rigidity = context->method.rigidity,
                                         .amount = context->method.amount,
                                         .frames_ahead = context->frames_ahead,
                                         .method = context->method.named}};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    *size = sizeof header;
    for (const struct sc_record *record = saved->first; record; record = record->next)
        *size += sizeof(struct record_header) + (size_t)sc_record_size(record->key, record->count);
    uint8_t *map = malloc(*size);
    if (!map)
        return NULL;
    memcpy(map, &header, sizeof header);
    /* The list has the newest first, and the file the oldest. */
    uint8_t *at = map + *size;
    for (const struct sc_record *record = saved->first; record; record = record->next) {
        const struct sc_record_key key = record->key;
        const struct record_header head = {key.kind, key.axis,  record->flags, key.length,
                                           key.rows, key.after, record->count};
        const size_t data_size = (size_t)sc_record_size(key, record->count);
        at -= sizeof head + data_size;
        memcpy(at, &head, sizeof head);
        memcpy(at + sizeof head, record->data, data_size);
    }
    sc_seal_map(map, *size);
    return map;
}

int sc_map_header(const void *header, uint64_t *map_size, int *width, int *height)
{
    const struct header own = header_of(header);
    if (memcmp(own.magic, MAGIC, sizeof own.magic) != 0 || !own.version)
        return SC_EINVAL;
    if (own.version > VERSION)
        return SC_EUNSUPPORTED;
    *map_size = own.size;
    *width = sc_is_within(own.settings.width, 0, SC_MAX_SIDE) ? own.settings.width : -1;
    *height = sc_is_within(own.settings.height, 0, SC_MAX_SIDE) ? own.settings.height : -1;
    return own.size >= sizeof own && *width > 0 && *height > 0 ? SC_OK : SC_EINVAL;
}

int64_t sc_map_time(const void *header)
{
    return header_of(header).settings.time_us;
}

static bool are_valid_settings(const struct sc_map_settings *settings)
{
    return sc_is_within(settings->frames_ahead, 1, SC_MAX_FRAMES_AHEAD) &&
           settings->look <= SC_LOOK_CLASSIC && settings->method <= SC_METHOD_FIT &&
           sc_is_within(settings->energy, SC_ENERGY_FORWARD, SC_ENERGY_GRADIENT) &&
           sc_is_within(settings->faces, SC_FACES_IGNORE, SC_FACES_PROTECT) &&
           sc_is_within(settings->temporal, SC_TEMPORAL_STEADY, SC_TEMPORAL_OFF) &&
           settings->rigidity <= 100 && settings->amount <= 100;
}

static bool are_valid_constraints(const struct sc_record *record)
{
    const uint8_t *constraints = (const uint8_t *)record->data + 2 * (size_t)record->count;
    for (int i = 0; i < record->count; i++)
        if (constraints[i] > SC_CONSTRAINT_PROTECTED)
            return false;
    return true;
}

static bool is_valid_order(const struct sc_record *record)
{
    const struct sc_piece *pieces = record->data;
    for (int seam = 0; seam < record->count; seam++)
        for (int band = 0; band < sc_band_count(record->key.rows); band++) {
            struct sc_piece piece = *pieces++;
            for (int rows = sc_band_rows(record->key.rows, band); rows--; sc_piece_climb(&piece))
                if (!sc_is_within(piece.column, 0, record->key.length - seam - 1) ||
                    (piece.steps & 3) == 3)
                    return false;
        }
    return record->count < record->key.length;
}

static bool is_valid_removal(const struct sc_record *record)
{
    int length = record->key.length, words = sc_selection_row_words(length);
    const uint64_t *row = record->data;
    for (int y = 0; y < record->key.rows; y++, row += words) {
        int kept = 0;
        for (int i = 0; i < words; i++)
            kept += __builtin_popcountll(row[i]);
        if (kept != length - record->count || (length % 64 && row[words - 1] >> length % 64))
            return false;
    }
    return sc_is_within(record->count, 1, length - 1);
}

static bool are_valid_locks(const struct sc_record *record)
{
    const struct sc_lock *locks = record->data;
    for (int i = 0; i < record->count; i++)
        if (locks[i].first <= (i ? locks[i - 1].end : -1) || locks[i].end <= locks[i].first ||
            locks[i].end > record->key.length)
            return false;
    return true;
}

static bool are_valid_objects(const struct sc_record *record)
{
    const struct sc_found *objects = record->data;
    for (int i = 0; i < record->count; i++)
        if (!sc_object_name(objects[i].kind))
            return false;
    return record->count <= SC_MAX_OBJECTS;
}

/* Cells must be sorted by row and column, which rules out duplicates. */
static bool is_valid_fill(const struct sc_record *record)
{
    const int side = sc_max((int)record->flags, 1);
    const int right = (record->key.length - 1) / side, bottom = (record->key.rows - 1) / side;
    const struct sc_shifted_cell *cells = record->data;
    for (const struct sc_shifted_cell *at = cells; at < cells + record->count; at++)
        if (!sc_is_within(at->x, 0, right) || !sc_is_within(at->x + at->across, 0, right) ||
            !sc_is_within(at->y, 0, bottom) || !sc_is_within(at->y + at->down, 0, bottom) ||
            (at > cells && (at->y < at[-1].y || (at->y == at[-1].y && at->x <= at[-1].x))))
            return false;
    return record->count &&
           sc_is_within((int)record->flags, 1, sc_max(record->key.length, record->key.rows));
}

static bool are_valid_runs(const struct sc_record *record)
{
    const struct sc_run *runs = record->data;
    for (const struct sc_run *run = runs; run < runs + record->count; run++)
        if (!sc_is_within(run->y, 0, record->key.rows - 1) ||
            !sc_is_within(run->first, 0, record->key.length - 1) ||
            !sc_is_within(run->end, run->first + 1, record->key.length))
            return false;
    return true;
}

static bool is_valid_record(const struct sc_record *record)
{
    const int cells = sc_cell_count(sc_grid_for(record->key.length, record->key.rows));
    const struct sc_borders *borders = record->data;
    switch (record->key.kind) {
    case SC_RECORD_ANALYSIS:
        return record->count == cells && are_valid_constraints(record);
    case SC_RECORD_ORDER:
        return is_valid_order(record);
    case SC_RECORD_REMOVAL:
        return is_valid_removal(record);
    case SC_RECORD_LOCKS:
        return are_valid_locks(record);
    case SC_RECORD_MINIATURE:
        return record->count == cells * SC_CELL_PIXELS * SC_CELL_PIXELS;
    case SC_RECORD_LINES:
        return record->count <= SC_MAX_LINES;
    case SC_RECORD_OBJECTS:
        return are_valid_objects(record);
    case SC_RECORD_BORDERS:
        return record->count == 1 && sc_size_of(sc_area_of(borders->picture)) > 0;
    case SC_RECORD_FILL:
        return is_valid_fill(record);
    case SC_RECORD_SPARED:
        return are_valid_runs(record);
    }
    return false;
}

int sc_count_removals(const struct sc_saved_analysis *saved, const sc_picture *shape)
{
    bool has_fill = false, has_seams = false;
    for (const struct sc_record *record = saved->first; record; record = record->next) {
        has_fill |= record->key.kind == SC_RECORD_FILL;
        has_seams |= record->key.kind == SC_RECORD_REMOVAL;
    }
    return has_fill + has_seams + sc_has_pinch(saved, shape);
}

/* A version 1 map implies the warp method, and stores importance on the colour cues' scale. */
static void migrate(struct sc_map_settings *settings, const struct sc_saved_analysis *saved)
{
    settings->method = SC_METHOD_WARP;
    for (struct sc_record *record = saved->first; record; record = record->next) {
        if (record->key.kind != SC_RECORD_ANALYSIS)
            continue;
        record->flags |= SC_RECORD_HAS_SUBJECT;
        uint8_t *importance = (uint8_t *)record->data + record->count;
        for (int i = 0; i < record->count; i++)
            importance[i] = (uint8_t)sc_importance_of_cues(importance[i]);
    }
}

/* Moves *at past the record. */
static int read_record(struct sc_saved_analysis *saved, const uint8_t **at, const uint8_t *end)
{
    struct record_header head;
    if ((size_t)(end - *at) < sizeof head)
        return SC_EINVAL;
    memcpy(&head, *at, sizeof head);
    *at += sizeof head;
    if (!sc_is_within(head.kind, SC_RECORD_ANALYSIS, SC_RECORD_SPARED) ||
        head.axis > SC_AXIS_HEIGHT || !sc_is_within(head.length, 1, SC_MAX_SIDE) ||
        !sc_is_within(head.rows, 1, SC_MAX_SIDE) || !sc_is_within(head.after, 0, SC_MAX_SIDE) ||
        head.count < 0)
        return SC_EINVAL;
    const struct sc_record_key key = {head.kind, head.axis, head.length, head.rows, head.after};
    const uint64_t size = sc_record_size(key, head.count);
    if (size > (uint64_t)(end - *at))
        return SC_EINVAL;
    struct sc_record *record = sc_add_record(saved, key, head.count);
    if (!record)
        return SC_ENOMEM;
    record->flags = head.flags;
    memcpy(record->data, *at, (size_t)size);
    *at += size;
    return is_valid_record(record) ? SC_OK : SC_EINVAL;
}

int sc_read_map(struct sc_context *context, struct sc_map_settings *settings,
                struct sc_saved_analysis *saved, const void *bytes, size_t size)
{
    const uint8_t *map = bytes;
    const struct header header = size < sizeof header ? (struct header){0} : header_of(map);
    uint64_t stated;
    int width, height, status = sc_map_header(&header, &stated, &width, &height);
    *settings = header.settings;
    saved->from_map = true;
    if (status == SC_EUNSUPPORTED)
        return sc_fail(context, status, "the seam map needs a newer seamcarve");
    if (status || stated != size || header.checksum != checksum(map, size) ||
        !are_valid_settings(settings))
        return sc_fail(context, SC_EINVAL, "the seam map is damaged");
    if (width != context->shape.width || height != context->shape.height)
        return sc_fail(context, SC_EINVAL, "the seam map is for %dx%d, not %dx%d", width, height,
                       context->shape.width, context->shape.height);
    const uint8_t *at = map + sizeof header;
    for (int count = 0; !status && at < map + size; count++)
        status = count < MAX_RECORDS ? read_record(saved, &at, map + size) : SC_EINVAL;
    if (!status && sc_count_removals(saved, &context->shape) > 1)
        status = SC_EINVAL;
    if (!status && header.version == 1 && settings->look == SC_LOOK_DEFAULT)
        migrate(settings, saved);
    if (status == SC_ENOMEM)
        return sc_no_memory(context);
    return status ? sc_fail(context, status, "the seam map is damaged") : SC_OK;
}
