#include "loops_tmpl.h"

const struct loops loops_avx2 = {"avx2", gradient_row, costs_row};
