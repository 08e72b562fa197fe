#define SCALAR_LOOPS
#include "loops_tmpl.h"

const struct loops loops_c = {"scalar", gradient_row, costs_row};
