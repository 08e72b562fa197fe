/* The table that every backend fills. Core decides what to do; a backend does the per-pixel work.
 */
#ifndef SC_CORE_BACKEND_H
#define SC_CORE_BACKEND_H

#include "core/context.h"
#include "core/picture.h"

/* One picture narrowed along one axis. Core keeps both pictures until they are collected. */
struct sc_pass {
    const sc_picture *source, *target;
    enum sc_axis axis;
    int progress_from, progress_to; /* this pass's part of the frame's 1000 */
};

/* A backend's buffers and queue for one pass at a time. Lanes work side by side. */
struct sc_lane;

/* The stages are submitted in this order, and may return before their work is done. What one
 * stage makes for the next stays in the lane, so it need never leave a device. */
struct sc_backend {
    const char *name;
    /* How many frames keep it busy. */
    int (*frames_in_flight)(const struct sc_context *context);
    int (*open_lane)(struct sc_lane **out, struct sc_context *context);
    void (*close_lane)(struct sc_lane *lane);
    int (*analyse)(struct sc_lane *lane, const struct sc_pass *pass); /* source to luma */
    int (*search)(struct sc_lane *lane, const struct sc_pass *pass);  /* luma to order */
    int (*apply)(struct sc_lane *lane, const struct sc_pass *pass);   /* order to map to target */
    /* Waits for all that was submitted, and adds its times to `stats`. */
    int (*collect)(struct sc_lane *lane, sc_stats *stats);
};

extern const struct sc_backend sc_backend_cpu;

#endif
