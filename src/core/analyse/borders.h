/* What lies round a picture: black bars, and plain ground. */
#ifndef SC_CORE_ANALYSE_BORDERS_H
#define SC_CORE_ANALYSE_BORDERS_H

#include "core/analyse/network.h"
#include "core/analyse/objects.h"

/* How many pixels are above `brightest`, in the line `depth` in from an end of an axis. */
int sc_count_lit(const struct sc_plane *luma, enum sc_axis axis, int end, int depth, int brightest);

struct sc_borders sc_find_borders(const struct sc_small_picture *picture);

/* For a picture that is plain on three sides or more, the area of all that stands out from that
 * ground. Otherwise one with no size. */
struct sc_area sc_find_content(const struct sc_small_picture *picture,
                               const struct sc_borders *borders);

/* For a cut-out, the area of all that is not transparent, whatever colour the rest hides. Otherwise
 * one with no size. */
struct sc_area sc_find_cut_out(const struct sc_plane *alpha);

#endif
