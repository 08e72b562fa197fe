#include "core/analyse/parts.h"

bool sc_take_part(struct sc_part *part, uint8_t *values, struct sc_grid size, int seed, int least,
                  int *from)
{
    while (*from < sc_cell_count(size) && values[*from] < seed)
        ++*from;
    if (*from == sc_cell_count(size))
        return false;
    uint16_t cells[SC_MAX_CELLS];
    int count = 0, sum = values[*from], low[2] = {size.columns, size.rows}, high[2] = {0};
    cells[count++] = (uint16_t)*from;
    values[*from] = 0;
    for (int done = 0; done < count; done++) {
        const int cell = cells[done], at[2] = {cell % size.columns, cell / size.columns};
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = sc_min(low[axis], at[axis]);
            high[axis] = sc_max(high[axis], at[axis] + 1);
        }
        const int beside[] = {at[0] ? cell - 1 : cell, at[0] + 1 < size.columns ? cell + 1 : cell,
                              at[1] ? cell - size.columns : cell,
                              at[1] + 1 < size.rows ? cell + size.columns : cell};
        for (int i = 0; i < 4; i++)
            if (values[beside[i]] >= least) {
                sum += values[beside[i]];
                values[beside[i]] = 0;
                cells[count++] = (uint16_t)beside[i];
            }
    }
    const float columns = (float)size.columns, rows = (float)size.rows;
    *part = (struct sc_part){{{{(float)low[0] / columns, (float)low[1] / rows},
                               {(float)high[0] / columns, (float)high[1] / rows}}},
                             count,
                             sum / count};
    return true;
}
