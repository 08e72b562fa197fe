/* The classic algorithm as docs/classic.md states it, with nothing done for speed. It defines the
 * pixels, and everything else is tested against it. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "core/backend/order.h"
#include "core/picture.h"

/* Removes `seams` seams from the 8-bit plane `luma`, and from `weights` if the rules have them, in
 * place. Writes the column that seam s had in row y, at the time of its removal, to columns[s *
 * height + y]. The first seam that walls block starts with -1. Returns SC_OK or SC_ENOMEM. */
int sc_reference_carve(struct sc_plane luma, struct sc_plane weights, struct sc_seam_rules rules,
                       int seams, int *columns);

#endif
