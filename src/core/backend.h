/* The table that every backend fills. Core decides what to do; a backend does the per-pixel work.
 */
#ifndef SC_CORE_BACKEND_H
#define SC_CORE_BACKEND_H

#include "core/context.h"
#include "core/map.h"
#include "core/order.h"
#include "core/picture.h"

/* One picture narrowed along one axis. Core keeps all it points to until it is collected. */
struct sc_pass {
    const sc_picture *source, *target;
    enum sc_axis axis;

    int seams;
    const struct sc_plane *weights; /* an extra cost, as sc_weight_at() reads it; or NULL */
    struct sc_piece *pieces;        /* if not NULL, receives the order */
    int progress_from, progress_to; /* this pass's part of the frame's 1000 */
};

static inline struct sc_seam_rules sc_rules_for(const struct sc_context *context,
                                                const struct sc_pass *pass)
{
    int rigidity = context->params.rigidity;
    return (struct sc_seam_rules){context->params.energy, pass->weights || rigidity,
                                  rigidity * rigidity / 40};
}

/* What can be averaged down, apart from a channel, which goes by its number. */
enum { SC_REDUCE_LUMA = -1, SC_REDUCE_INK = -2 };

/* Ink is 255 where the luma of a pixel's left and right neighbours differs by more than this, and
 * 0 elsewhere and in the first and last column. */
#define SC_INK_CONTRAST 96

/* Each byte of `target` becomes the rounded mean of the top 8 bits of its part of the source. Parts
 * start at sc_part_start(), and have at least one pixel. */
struct sc_reduction {
    int what;
    struct sc_plane target;
};

/* A backend's buffers and queue for one pass at a time. Lanes work side by side. */
struct sc_lane;

/* Stages are submitted, and may return before their work is done. What one stage makes for the
 * next stays in the lane, so it need never leave a device. */
struct sc_backend {
    const char *name;
    /* How many frames keep it busy. */
    int (*frames_in_flight)(const struct sc_context *context);
    int (*open_lane)(struct sc_lane **out, struct sc_context *context);
    void (*close_lane)(struct sc_lane *lane);

    /* Whole seams, in this order. Without a target, apply is left out. */
    int (*analyse)(struct sc_lane *lane, const struct sc_pass *pass); /* source to luma */
    int (*search)(struct sc_lane *lane, const struct sc_pass *pass);  /* luma to order */
    int (*apply)(struct sc_lane *lane, const struct sc_pass *pass);   /* order to map to target */

    /* Squeezed seams: core plans on small copies, and hands back a mesh. */
    int (*reduce)(struct sc_lane *lane, const sc_picture *source,
                  const struct sc_reduction *reductions, int count);
    int (*resample)(struct sc_lane *lane, const struct sc_pass *pass, const struct sc_mesh *mesh);

    /* Waits for all that was submitted, and adds its times to `stats`. */
    int (*collect)(struct sc_lane *lane, sc_stats *stats);
};

extern const struct sc_backend sc_backend_cpu;

#endif
