#include <sched.h>
#include <stdatomic.h>

#include "core/util/thread_pool.h"
#include "tables.h"

/* A row takes under a microsecond, so after this many looks the other thread is not running. */
#define PATIENT_LOOKS 4096

struct member {
    _Alignas(SC_ALIGN) _Atomic int64_t steps_done;
    _Alignas(SC_ALIGN) struct team *team;
    int index;
    pthread_t thread;
    struct split split;
};

struct team {
    const struct task *task;
    struct tables tables;
    atomic_int size; /* 0 until it is known how many threads could be started */
    struct member members[SC_MAX_SHARES];
};

/* Waits until the members within `reach` of this one have come as far. Sleeping on a pthread
 * barrier would take many times longer than a row does. */
static void meet(struct member *self, int size, int reach)
{
    int64_t step = atomic_load_explicit(&self->steps_done, memory_order_relaxed) + 1;
    atomic_store_explicit(&self->steps_done, step, memory_order_release);
    for (int i = sc_max(self->index - reach, 0); i < sc_min(self->index + reach + 1, size); i++) {
        _Atomic int64_t *other = &self->team->members[i].steps_done;
        for (int64_t looks = 0; atomic_load_explicit(other, memory_order_acquire) < step; looks++)
            if (looks > PATIENT_LOOKS)
                sched_yield();
    }
}

static void take_seam(struct member *self, int size, int width)
{
    const struct tables *tables = &self->team->tables;
    const int index = self->index, height = tables->height;
    const int first = sc_part_start(index, size, width),
              end = sc_part_start(index + 1, size, width);
    int64_t mark = sc_clock_ns();

    for (int y = 0; y < height; y++)
        tables_fill_gradient(tables, y, first, end);
    charge(&self->split.gradient, &mark);

    for (int y = 0; y < height; y++) {
        tables_fill_costs(tables, tables_costs(tables, y), y, first, end);
        if (end == width)
            tables_end_costs(tables, y, width);
        meet(self, size, y + 1 < height ? 1 : size);
    }
    charge(&self->split.table, &mark);

    if (!index)
        tables_trace(tables, width);
    meet(self, size, size);
    const int end_row = sc_part_start(index + 1, size, height);
    for (int y = sc_part_start(index, size, height); y < end_row; y++)
        tables_remove_pixel(tables, y, width);
    meet(self, size, size);
    charge(&self->split.resize, &mark);
}

static void *take_seams(void *member)
{
    struct member *self = member;
    const struct task *task = self->team->task;
    int size;
    while (!(size = self->team->size))
        sched_yield();
    for (int seam = 0; seam < task->seams; seam++)
        take_seam(self, size, task->width - seam);
    return NULL;
}

int carve_recomputing(const struct task *task, const struct loops *loops, struct split *split)
{
    struct team team = {.task = task};
    if (tables_open(&team.tables, task, loops))
        return SC_ENOMEM;
    team.members[0].team = &team;
    int size = 1;
    for (; size < task->threads; size++) {
        struct member *member = &team.members[size];
        member->team = &team;
        member->index = size;
        if (!sc_start_thread(&member->thread, take_seams, member))
            break;
    }
    team.size = size;
    take_seams(&team.members[0]);
    for (int i = 1; i < size; i++)
        pthread_join(team.members[i].thread, NULL);
    *split = team.members[0].split;
    tables_close(&team.tables, task);
    return size == task->threads ? SC_OK : SC_ENOMEM;
}
