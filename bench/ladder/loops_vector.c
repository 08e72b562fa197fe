#include "loops_tmpl.h"

const struct loops loops_vector = {"sse2 or neon", gradient_row, costs_row};
