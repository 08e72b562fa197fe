#include "core/findings.h"

#include <stdlib.h>

#include "core/map.h"
#include "core/order.h"

uint64_t sc_finding_size(struct sc_finding_key key, int count)
{
    switch (key.kind) {
    case SC_FINDING_SKETCH:
        return 3 * (uint64_t)count;
    case SC_FINDING_ORDER:
        return (uint64_t)sc_order_size(key.rows, 1) * (uint64_t)count;
    case SC_FINDING_REMOVAL:
        return (uint64_t)sc_map_size(key.length, 1) * (uint64_t)key.rows;
    default:
        return sizeof(struct sc_lock) * (uint64_t)count;
    }
}

struct sc_finding *sc_add_finding(struct sc_findings *findings, struct sc_finding_key key,
                                  int count)
{
    size_t head = sc_round_up(sizeof(struct sc_finding), sizeof(uint64_t));
    struct sc_finding *finding = malloc(head + (size_t)sc_finding_size(key, count));
    if (!finding)
        return NULL;
    *finding = (struct sc_finding){key, count, 0, (uint8_t *)finding + head, findings->first};
    return findings->first = finding;
}

static bool is_same_key(struct sc_finding_key a, struct sc_finding_key b)
{
    return a.kind == b.kind && a.axis == b.axis && a.length == b.length && a.rows == b.rows &&
           a.after == b.after;
}

const struct sc_finding *sc_finding_at(const struct sc_findings *findings,
                                       struct sc_finding_key key)
{
    const struct sc_finding *finding = findings->first;
    while (finding && !is_same_key(finding->key, key))
        finding = finding->next;
    return finding;
}

void sc_findings_clear(struct sc_findings *findings)
{
    for (struct sc_finding *finding; (finding = findings->first);) {
        findings->first = finding->next;
        free(finding);
    }
}
