/* Decides how far each seam is squeezed. */
#ifndef SC_CORE_PLAN_WIDTHS_H
#define SC_CORE_PLAN_WIDTHS_H

#include "core/plan/steady_classic/seams.h"

/* The width of a seam that is left alone. */
#define SC_FULL_WIDTH 4096

/* Aims for a mean width of `wanted`. Returns false if it stopped short to spare the subject, in
 * which case the rest is for an even squeeze. `cautious` is as in struct sc_squeeze. */
bool sc_choose_widths(int32_t *widths, const struct sc_seams *seams, int wanted, bool cautious);

#endif
