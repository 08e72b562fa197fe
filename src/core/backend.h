/* The table that every backend fills. Core decides what to do; a backend does the per-pixel work.
 */
#ifndef SC_CORE_BACKEND_H
#define SC_CORE_BACKEND_H

#include "core/cascade.h"
#include "core/context.h"
#include "core/map.h"
#include "core/order.h"
#include "core/picture.h"
#include "core/reduction.h"

/* The pixels of a guide. Values between these are partial weights. */
enum { SC_GUIDE_REMOVE = 0, SC_GUIDE_NEUTRAL = 128, SC_GUIDE_PROTECT = 255 };

/* One picture narrowed along one axis. Core keeps all it points to until it is collected. */
struct sc_pass {
    const sc_picture *source, *target;
    enum sc_axis axis;

    int seams;
    const struct sc_plane *weights; /* an extra cost, as sc_weight_at() reads it; or NULL */
    int step_penalty;
    struct sc_piece *pieces;        /* if not NULL, receives the order */
    int progress_from, progress_to; /* this pass's part of the frame's 1000 */

    /* For a search without a target. One on the grid is over before a device could have started it,
     * and only the CPU follows a guide (core/regions.h), which may end the search early. */
    bool on_cpu;
    const sc_picture *guide;
    int *seams_found; /* set if there is a guide */
};

static inline struct sc_seam_rules sc_rules_for(const struct sc_context *context,
                                                const struct sc_pass *pass)
{
    return (struct sc_seam_rules){context->params.energy,
                                  pass->weights || pass->step_penalty || pass->guide,
                                  pass->step_penalty, pass->guide != NULL};
}

static inline int sc_step_penalty(int rigidity)
{
    return rigidity * rigidity / 40;
}

/* A backend's buffers and queue for one pass at a time. Lanes work side by side. */
struct sc_lane;

/* What the lanes of one stream share, and how much of it there is. */
struct sc_engine {
    struct sc_context *context;
    struct sc_device *device; /* NULL on the CPU */
    const struct sc_cuda_module *cuda;
    int lanes;            /* the most that may be open */
    int frames_in_flight; /* how many keep it busy */
};

/* Stages are submitted, and may return before their work is done. What one stage makes for the
 * next stays in the lane, so it need never leave a device.
 *
 * Trouble with a device is described by sc_note_fault(), not logged, because core may get round it:
 * SC_EDEVICE by using the CPU, and SC_EDEVICE_FULL by using fewer lanes. */
struct sc_backend {
    const char *name;
    /* Fills in all but the context. `close` is due whatever it returns. */
    int (*open)(struct sc_engine *engine, const sc_picture *shape);
    int (*close)(struct sc_engine *engine);
    /* `close_lane` is due if *out is not NULL, whatever this returns. */
    int (*open_lane)(struct sc_lane **out, const struct sc_engine *engine);
    /* Waits for any work that was submitted and not collected, and discards its results. */
    int (*close_lane)(struct sc_lane *lane);

    /* Whole seams, in this order. Without a target, apply is left out. */
    int (*analyse)(struct sc_lane *lane, const struct sc_pass *pass); /* source to luma */
    int (*search)(struct sc_lane *lane, const struct sc_pass *pass);  /* luma to order */
    int (*apply)(struct sc_lane *lane, const struct sc_pass *pass);   /* order to map to target */

    /* For an order that core keeps. Only the CPU replays one, into the bits of `map`. */
    int (*replay)(struct sc_lane *lane, const struct sc_order *order, const struct sc_map *map);
    int (*select)(struct sc_lane *lane, const struct sc_pass *pass, const struct sc_map *map);

    /* Squeezed seams: core plans on small copies, and hands back a mesh. */
    int (*reduce)(struct sc_lane *lane, const sc_picture *source,
                  const struct sc_reduction *reductions, int count);
    int (*resample)(struct sc_lane *lane, const struct sc_pass *pass, const struct sc_mesh *mesh);

    /* Core looks for faces itself, with a kernel that only the CPU has. */
    sc_cascade_match *(*face_kernel)(enum sc_simd level);

    /* Waits for all that was submitted, and adds its times to `stats`. */
    int (*collect)(struct sc_lane *lane, sc_stats *stats);
};

/* Adds the times in `part` to `total`, and clears them. */
static inline void sc_move_times(sc_stats *total, sc_stats *part)
{
    total->analyse_ns += part->analyse_ns;
    total->search_ns += part->search_ns;
    total->apply_ns += part->apply_ns;
    total->upload_ns += part->upload_ns;
    total->kernel_ns += part->kernel_ns;
    total->download_ns += part->download_ns;
    total->searches += part->searches;
    *part = (sc_stats){0};
}

#define SC_EDEVICE_FULL (-100) /* never reaches the caller */

/* het needs the CUDA module in its engine; the gpu backend is that module's own. */
extern const struct sc_backend sc_backend_cpu, sc_backend_het;

#endif
