#include "loops_tmpl.h"

const struct loops loops_avx512 = {"avx512", gradient_row, costs_row};
