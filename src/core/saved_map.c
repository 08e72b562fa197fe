#include "core/saved_map.h"

#include <stdlib.h>
#include <string.h>

#include "core/order.h"
#include "core/steady.h"

#define VERSION 1
#define MAGIC "\x89SCMAP\r\n"
/* Enough for SC_MOST_SIZES, and few enough that looking one up is no work. */
#define MOST_FINDINGS 1024

/* Offsets in a map's header, and in a finding's. */
enum {
    AT_VERSION = 8,
    AT_CHECKSUM = 12,
    AT_SIZE = 16,
    AT_WIDTH = 24,
    AT_HEIGHT = 28,
    AT_TIME = 32,
    AT_LOOK = 40,
    AT_ENERGY,
    AT_FACES,
    AT_TEMPORAL,
    AT_RIGIDITY,
    AT_AMOUNT,
    AT_FRAMES_AHEAD
};
enum {
    AT_KIND,
    AT_AXIS,
    AT_FLAGS,
    AT_LENGTH = 4,
    AT_ROWS = 8,
    AT_AFTER = 12,
    AT_COUNT = 16,
    FINDING_HEADER_SIZE = 20
};

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the data of findings is copied as it is, and maps are little-endian"
#endif

static uint64_t get(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

static void put(uint8_t *bytes, size_t size, uint64_t value)
{
    memcpy(bytes, &value, size);
}

/* Adler-32, of all that follows it. */
static uint32_t checksum(const uint8_t *map, size_t size)
{
    enum { MODULUS = 65521, LONGEST_RUN = 5552 };
    uint32_t low = 1, high = 0;
    for (size_t at = AT_SIZE; at < size; low %= MODULUS, high %= MODULUS)
        for (size_t end = size - at > LONGEST_RUN ? at + LONGEST_RUN : size; at < end; at++)
            high += low += map[at];
    return high << 16 | low;
}

void sc_seal_map(void *bytes, size_t size)
{
    uint8_t *map = bytes;
    put(map + AT_SIZE, 8, size);
    put(map + AT_CHECKSUM, 4, checksum(map, size));
}

static size_t stored_size(const struct sc_finding *finding)
{
    return FINDING_HEADER_SIZE + (size_t)sc_finding_size(finding->key, finding->count);
}

static void write_finding(uint8_t *bytes, const struct sc_finding *finding)
{
    bytes[AT_KIND] = (uint8_t)finding->key.kind;
    bytes[AT_AXIS] = (uint8_t)finding->key.axis;
    put(bytes + AT_FLAGS, 2, finding->flags);
    put(bytes + AT_LENGTH, 4, (uint64_t)finding->key.length);
    put(bytes + AT_ROWS, 4, (uint64_t)finding->key.rows);
    put(bytes + AT_AFTER, 4, (uint64_t)finding->key.after);
    put(bytes + AT_COUNT, 4, (uint64_t)finding->count);
    memcpy(bytes + FINDING_HEADER_SIZE, finding->data, stored_size(finding) - FINDING_HEADER_SIZE);
}

void *sc_write_map(size_t *size, const struct sc_map_heading *heading,
                   const struct sc_findings *findings)
{
    *size = SC_MAP_HEADER_SIZE;
    for (const struct sc_finding *finding = findings->first; finding; finding = finding->next)
        *size += stored_size(finding);
    uint8_t *map = calloc(*size, 1);
    if (!map)
        return NULL;
    memcpy(map, MAGIC, sizeof MAGIC - 1);
    put(map + AT_VERSION, 4, VERSION);
    put(map + AT_FRAMES_AHEAD, 2, (uint64_t)heading->frames_ahead);
    put(map + AT_WIDTH, 4, (uint64_t)heading->width);
    put(map + AT_HEIGHT, 4, (uint64_t)heading->height);
    put(map + AT_TIME, 8, (uint64_t)heading->time_us);
    map[AT_LOOK] = (uint8_t)heading->look;
    map[AT_ENERGY] = (uint8_t)heading->energy;
    map[AT_FACES] = (uint8_t)heading->faces;
    map[AT_TEMPORAL] = (uint8_t)heading->temporal;
    map[AT_RIGIDITY] = (uint8_t)heading->rigidity;
    map[AT_AMOUNT] = (uint8_t)heading->amount;
    /* The list has the newest first, and the file the oldest. */
    uint8_t *at = map + *size;
    for (const struct sc_finding *finding = findings->first; finding; finding = finding->next)
        write_finding(at -= stored_size(finding), finding);
    sc_seal_map(map, *size);
    return map;
}

/* -1 for what is too large to be a side. */
static int get_side(const uint8_t *bytes)
{
    return get(bytes, 4) <= SC_MAX_SIDE ? (int)get(bytes, 4) : -1;
}

int sc_map_header(const void *header, uint64_t *map_size, int *width, int *height)
{
    const uint8_t *map = header;
    if (memcmp(map, MAGIC, sizeof MAGIC - 1) != 0 || !get(map + AT_VERSION, 4))
        return SC_EINVAL;
    if (get(map + AT_VERSION, 4) > VERSION)
        return SC_EUNSUPPORTED;
    *map_size = get(map + AT_SIZE, 8);
    *width = get_side(map + AT_WIDTH);
    *height = get_side(map + AT_HEIGHT);
    return *map_size >= SC_MAP_HEADER_SIZE && *width > 0 && *height > 0 ? SC_OK : SC_EINVAL;
}

static bool is_within(int value, int low, int high)
{
    return value >= low && value <= high;
}

static bool read_heading(struct sc_map_heading *heading, const uint8_t *map)
{
    heading->time_us = (int64_t)get(map + AT_TIME, 8);
    heading->frames_ahead = (int)get(map + AT_FRAMES_AHEAD, 2);
    heading->look = map[AT_LOOK];
    heading->energy = map[AT_ENERGY];
    heading->faces = map[AT_FACES];
    heading->temporal = map[AT_TEMPORAL];
    heading->rigidity = map[AT_RIGIDITY];
    heading->amount = map[AT_AMOUNT];
    return is_within(heading->frames_ahead, 1, SC_MOST_FRAMES_AHEAD) &&
           map[AT_LOOK] <= SC_LOOK_CLASSIC &&
           is_within(map[AT_ENERGY], SC_ENERGY_FORWARD, SC_ENERGY_GRADIENT) &&
           is_within(map[AT_FACES], SC_FACES_IGNORE, SC_FACES_PROTECT) &&
           is_within(map[AT_TEMPORAL], SC_TEMPORAL_STEADY, SC_TEMPORAL_OFF) &&
           heading->rigidity <= 100 && heading->amount <= 100;
}

static bool is_sound_sketch(const struct sc_finding *finding)
{
    const uint8_t *claims = (const uint8_t *)finding->data + 2 * (size_t)finding->count;
    for (int i = 0; i < finding->count; i++)
        if (claims[i] > SC_CLAIM_FIRST)
            return false;
    return finding->count == sc_cell_count(sc_grid_for(finding->key.length, finding->key.rows));
}

static bool is_sound_order(const struct sc_finding *finding)
{
    const struct sc_piece *pieces = finding->data;
    for (int seam = 0; seam < finding->count; seam++)
        for (int band = 0; band < sc_band_count(finding->key.rows); band++) {
            struct sc_piece piece = *pieces++;
            for (int rows = sc_band_rows(finding->key.rows, band); rows--; sc_piece_climb(&piece))
                if (!is_within(piece.column, 0, finding->key.length - seam - 1) ||
                    (piece.steps & 3) == 3)
                    return false;
        }
    return finding->count < finding->key.length;
}

static bool is_sound_removal(const struct sc_finding *finding)
{
    int length = finding->key.length, words = sc_map_row_words(length);
    const uint64_t *row = finding->data;
    for (int y = 0; y < finding->key.rows; y++, row += words) {
        int kept = 0;
        for (int i = 0; i < words; i++)
            kept += __builtin_popcountll(row[i]);
        if (kept != length - finding->count || (length % 64 && row[words - 1] >> length % 64))
            return false;
    }
    return is_within(finding->count, 1, length - 1);
}

static bool are_sound_locks(const struct sc_finding *finding)
{
    const struct sc_lock *locks = finding->data;
    for (int i = 0; i < finding->count; i++)
        if (locks[i].first <= (i ? locks[i - 1].end : -1) || locks[i].end <= locks[i].first ||
            locks[i].end > finding->key.length)
            return false;
    return true;
}

/* Moves *at past the finding. */
static int read_finding(struct sc_findings *findings, const uint8_t **at, const uint8_t *end)
{
    static bool (*const is_sound[])(const struct sc_finding *) = {
        [SC_FINDING_SKETCH] = is_sound_sketch,
        [SC_FINDING_ORDER] = is_sound_order,
        [SC_FINDING_REMOVAL] = is_sound_removal,
        [SC_FINDING_LOCKS] = are_sound_locks,
    };
    const uint8_t *bytes = *at;
    if (end - bytes < FINDING_HEADER_SIZE ||
        !is_within(bytes[AT_KIND], SC_FINDING_SKETCH, SC_FINDING_LOCKS) ||
        bytes[AT_AXIS] > SC_AXIS_HEIGHT)
        return SC_EINVAL;
    struct sc_finding_key key = {bytes[AT_KIND], bytes[AT_AXIS], get_side(bytes + AT_LENGTH),
                                 get_side(bytes + AT_ROWS), get_side(bytes + AT_AFTER)};
    int count = get_side(bytes + AT_COUNT);
    if (key.length < 1 || key.rows < 1 || key.after < 0 || count < 0 ||
        sc_finding_size(key, count) > (uint64_t)(end - bytes - FINDING_HEADER_SIZE))
        return SC_EINVAL;
    struct sc_finding *finding = sc_add_finding(findings, key, count);
    if (!finding)
        return SC_ENOMEM;
    finding->flags = (unsigned)get(bytes + AT_FLAGS, 2);
    memcpy(finding->data, bytes + FINDING_HEADER_SIZE, stored_size(finding) - FINDING_HEADER_SIZE);
    *at += stored_size(finding);
    return is_sound[key.kind](finding) ? SC_OK : SC_EINVAL;
}

int sc_read_map(struct sc_context *context, struct sc_map_heading *heading,
                struct sc_findings *findings, const void *bytes, size_t size)
{
    const uint8_t *map = bytes;
    uint64_t stated = 0;
    findings->from_map = true;
    int status = size < SC_MAP_HEADER_SIZE
                     ? SC_EINVAL
                     : sc_map_header(map, &stated, &heading->width, &heading->height);
    if (status == SC_EUNSUPPORTED)
        return sc_fail(context, status, "the seam map needs a newer seamcarve");
    if (!status && (stated != size || get(map + AT_CHECKSUM, 4) != checksum(map, size) ||
                    !read_heading(heading, map)))
        status = SC_EINVAL;
    const sc_picture *shape = &context->shape;
    if (!status && (heading->width != shape->width || heading->height != shape->height))
        return sc_fail(context, SC_EINVAL, "the seam map is for %dx%d, not %dx%d", heading->width,
                       heading->height, shape->width, shape->height);
    const uint8_t *at = map + (status ? size : SC_MAP_HEADER_SIZE);
    for (int count = 0; !status && at < map + size; count++)
        status = count < MOST_FINDINGS ? read_finding(findings, &at, map + size) : SC_EINVAL;
    if (status == SC_ENOMEM)
        return sc_no_memory(context);
    return status ? sc_fail(context, status, "the seam map is damaged") : SC_OK;
}
