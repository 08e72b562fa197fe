/* All that was learnt by looking at one frame. Each size draws on it, so that nothing is sought
 * twice, and it is what a seam map stores. */
#ifndef SC_CORE_FINDINGS_H
#define SC_CORE_FINDINGS_H

#include "core/picture.h"

/* These numbers are in map files. */
enum sc_finding_kind {
    SC_FINDING_SKETCH = 1,  /* luma, importance and claims, of `count` cells each */
    SC_FINDING_ORDER = 2,   /* the pieces of `count` seams */
    SC_FINDING_REMOVAL = 3, /* the bits of a map that takes `count` pixels from each row */
    SC_FINDING_LOCKS = 4,   /* `count` of struct sc_lock, rising and apart */
};

enum sc_finding_flag {
    SC_FINDING_HAS_CLAIMS = 1 << 0, /* of a sketch */
    SC_FINDING_HAS_REGIONS = 1 << 1,
    SC_FINDING_BLOCKED = 1 << 2, /* of an order: protected pixels leave no way for another seam */
};

/* Positions first <= x < end of an axis, each of which has a protected pixel in some row. */
struct sc_lock {
    int32_t first, end;
};

struct sc_finding_key {
    enum sc_finding_kind kind;
    enum sc_axis axis;
    int length, rows; /* of the picture that was looked at */
    int after;        /* 0 unless its other axis was carved first; then a length that tells how */
};

struct sc_finding {
    struct sc_finding_key key;
    int count;
    unsigned flags;
    void *data;
    struct sc_finding *next;
};

/* Zeroed, it is empty. */
struct sc_findings {
    struct sc_finding *first;
    bool from_map; /* so the frame itself must not be looked at */
};

static inline struct sc_finding_key sc_key_for(enum sc_finding_kind kind, const sc_picture *picture,
                                               enum sc_axis axis)
{
    return (struct sc_finding_key){kind, axis, sc_length_along(picture, axis),
                                   sc_rows_along(picture, axis), 0};
}

/* The bytes of a finding's data. */
uint64_t sc_finding_size(struct sc_finding_key key, int count);

/* Adds one with uninitialised data, which hides any other with that key. NULL if out of memory. */
struct sc_finding *sc_add_finding(struct sc_findings *findings, struct sc_finding_key key,
                                  int count);

/* NULL if there is none. */
const struct sc_finding *sc_finding_at(const struct sc_findings *findings,
                                       struct sc_finding_key key);

void sc_findings_clear(struct sc_findings *findings);

#endif
