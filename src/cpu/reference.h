/* The classic algorithm as docs/classic.md states it, with nothing done for speed. It defines the
 * pixels, and everything else is tested against it. */
#ifndef SC_CPU_REFERENCE_H
#define SC_CPU_REFERENCE_H

#include "core/picture.h"

/* Removes `seams` seams from the 8-bit plane `luma`, in place, and writes the column that seam s
 * had in row y, at the time of its removal, to columns[s * height + y].
 * Returns SC_OK or SC_ENOMEM. */
int sc_reference_carve(struct sc_plane luma, enum sc_energy energy, int seams, int *columns);

#endif
