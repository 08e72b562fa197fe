/* The results of analysing and searching one frame, as records. Every size reuses them, and a seam
 * map stores them. */
#ifndef SC_CORE_ANALYSE_SAVED_ANALYSIS_H
#define SC_CORE_ANALYSE_SAVED_ANALYSIS_H

#include "core/analyse/analysis.h"
#include "core/backend/shifted_cell.h"

/* These numbers are in map files. */
enum sc_record_kind {
    SC_RECORD_ANALYSIS = 1,  /* luma, importance and constraints, of `count` cells each */
    SC_RECORD_ORDER = 2,     /* the pieces of `count` seams */
    SC_RECORD_REMOVAL = 3,   /* the bits of a selection that takes `count` pixels from each row */
    SC_RECORD_LOCKS = 4,     /* `count` of struct sc_lock, rising and apart */
    SC_RECORD_MINIATURE = 5, /* `count` bytes of luma */
    SC_RECORD_LINES = 6,     /* `count` of struct sc_segment */
    SC_RECORD_OBJECTS = 7,   /* `count` of struct sc_found */
    SC_RECORD_BORDERS = 8,   /* one struct sc_borders */
    SC_RECORD_FILL = 9,      /* `count` of struct sc_shifted_cell, whose side is in the flags */
    SC_RECORD_SPARED = 10,   /* `count` of struct sc_run, which a fill must leave as they are */
};

enum sc_record_flag {
    SC_RECORD_HAS_CONSTRAINTS = 1 << 0, /* of an analysis */
    SC_RECORD_HAS_REGIONS = 1 << 1,
    /* Protected pixels blocked a seam. An order stops there, and a removal cuts them. */
    SC_RECORD_BLOCKED = 1 << 2,
    SC_RECORD_HAS_SUBJECT = 1 << 3, /* of an analysis */
    SC_RECORD_IS_GIVEN = 1 << 4,
};

/* Above its flags, an analysis has its `focus`. */
#define SC_RECORD_FOCUS_SHIFT 8

/* Positions first <= x < end of an axis, each of which has a protected pixel in some row. */
struct sc_lock {
    int32_t first, end;
};

/* Pixels first <= x < end of a row. */
struct sc_run {
    int32_t y, first, end;
};

struct sc_record_key {
    enum sc_record_kind kind;
    enum sc_axis axis;
    int length, rows; /* of the picture that was looked at */
    int after;        /* 0 unless its other axis was carved first; then a length that tells how */
};

struct sc_record {
    struct sc_record_key key;
    int count;
    unsigned flags;
    void *data;
    struct sc_record *next;
};

/* Zeroed, it is empty. */
struct sc_saved_analysis {
    struct sc_record *first;
    bool from_map; /* the records are all there is; the pixels must not be analysed */
};

static inline struct sc_record_key sc_key_for(enum sc_record_kind kind, const sc_picture *picture,
                                              enum sc_axis axis)
{
    return (struct sc_record_key){kind, axis, sc_length_along(picture, axis),
                                  sc_rows_along(picture, axis), 0};
}

uint64_t sc_record_size(struct sc_record_key key, int count);

/* Adds one with uninitialised data, which hides any other with that key. NULL if out of memory. */
struct sc_record *sc_add_record(struct sc_saved_analysis *saved, struct sc_record_key key,
                                int count);

const struct sc_record *sc_record_at(const struct sc_saved_analysis *saved,
                                     struct sc_record_key key);

/* The locks along an axis of a picture of this size, or NULL if nothing is protected. */
static inline const struct sc_record *sc_saved_locks(const struct sc_saved_analysis *saved,
                                                     const sc_picture *shape, enum sc_axis axis)
{
    const struct sc_record *locks = sc_record_at(saved, sc_key_for(SC_RECORD_LOCKS, shape, axis));
    return locks && locks->count ? locks : NULL;
}

/* Adds all of the analysis of a picture of this shape but its miniature. False if out of memory. */
bool sc_save_analysis(struct sc_saved_analysis *saved, const struct sc_analysis *analysis,
                      const sc_picture *shape);

/* False if there is none. The miniature is borrowed from the records. */
bool sc_recall_analysis(struct sc_analysis *analysis, const struct sc_saved_analysis *saved,
                        const sc_picture *shape);

void sc_saved_analysis_clear(struct sc_saved_analysis *saved);

#endif
