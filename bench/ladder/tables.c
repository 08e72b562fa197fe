#include "tables.h"

#include <string.h>

#include "core/util/common.h"

#define NEVER_CHEAPEST INT32_MAX

static uint8_t *pixel_row(const struct tables *tables, int y)
{
    return tables->pixels + sc_clamp(y, 0, tables->height - 1) * tables->stride;
}

static void repeat_edges(uint8_t *row, int width)
{
    row[-1] = row[0];
    row[width] = row[width - 1];
}

int tables_open(struct tables *tables, const struct task *task, const struct loops *loops)
{
    size_t stride = sc_round_up((size_t)task->width + 2, SC_ALIGN);
    size_t cells = stride * ((size_t)task->height + 1) + SC_ALIGN;
    *tables = (struct tables){.loops = loops, .height = task->height, .stride = (ptrdiff_t)stride};
    /* The engine's allocator, so that every rung has the same huge pages. */
    uint8_t *memory = sc_buffer_reserve(&tables->memory, cells * (2 + sizeof(int32_t)) +
                                                             task->height * sizeof *tables->seam);
    if (!memory)
        return SC_ENOMEM;
    tables->pixels = memory + SC_ALIGN;
    tables->gradient = memory + cells;
    tables->costs = (int32_t *)(memory + 2 * cells) + SC_ALIGN + stride;
    tables->seam = (int *)(memory + (2 + sizeof(int32_t)) * cells);

    memset(tables_costs(tables, -1) - 1, 0, ((size_t)task->width + 2) * sizeof(int32_t));
    for (int y = 0; y < task->height; y++) {
        memcpy(pixel_row(tables, y), task->pixels + (size_t)y * task->width, (size_t)task->width);
        repeat_edges(pixel_row(tables, y), task->width);
        tables_costs(tables, y)[-1] = NEVER_CHEAPEST;
        tables_end_costs(tables, y, task->width);
    }
    return SC_OK;
}

void tables_close(struct tables *tables, const struct task *task)
{
    size_t width = (size_t)(task->width - task->seams);
    for (int y = 0; y < task->height; y++)
        memcpy(task->result + y * width, pixel_row(tables, y), width);
    sc_buffer_free(&tables->memory);
}

void tables_fill_gradient(const struct tables *tables, int y, int first, int end)
{
    tables->loops->gradient(tables->gradient + y * tables->stride + first,
                            pixel_row(tables, y - 1) + first, pixel_row(tables, y) + first,
                            pixel_row(tables, y + 1) + first, end - first);
}

void tables_fill_costs(const struct tables *tables, int32_t *costs, int y, int first, int end)
{
    tables->loops->costs(costs + first, tables_costs(tables, y - 1) + first,
                         tables->gradient + y * tables->stride + first, end - first);
}

void tables_trace(const struct tables *tables, int width)
{
    const int32_t *last = tables_costs(tables, tables->height - 1);
    int x = 0;
    for (int i = 1; i < width; i++)
        if (last[i] < last[x])
            x = i;
    for (int y = tables->height - 1; y >= 0; y--) {
        tables->seam[y] = x;
        const int32_t *above = tables_costs(tables, y - 1) + x;
        int step = above[-1] < above[0] ? -1 : 0;
        x += above[1] < above[step] ? 1 : step;
    }
}

void tables_remove_pixel(const struct tables *tables, int y, int width)
{
    uint8_t *row = pixel_row(tables, y);
    int x = tables->seam[y];
    memmove(row + x, row + x + 1, (size_t)(width - 1 - x));
    repeat_edges(row, width - 1);
}

void tables_end_costs(const struct tables *tables, int y, int width)
{
    tables_costs(tables, y)[width] = NEVER_CHEAPEST;
}

void charge(int64_t *stage, int64_t *mark)
{
    int64_t now = sc_clock_ns();
    *stage += now - *mark;
    *mark = now;
}
