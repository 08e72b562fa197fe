#include "core/backend/self_check.h"

#include <string.h>

enum { WIDTH = 46, HEIGHT = 18, NARROWED = 40, CELLS = 5 };

struct answers {
    uint8_t carved[HEIGHT][NARROWED], squeezed[HEIGHT][NARROWED], reduced[CELLS][CELLS];
};

static sc_picture grey_picture(void *pixels, int width)
{
    return (sc_picture){
        .width = width, .height = HEIGHT, .depth = 8, .plane = {pixels}, .stride = {width}};
}

static int answer(struct sc_queues *queues, struct answers *answers)
{
    uint8_t pixels[HEIGHT * WIDTH];
    for (unsigned i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i * 2654435761u >> 24);
    int32_t edges[NARROWED + 1];
    for (int x = 0; x <= NARROWED; x++)
        edges[x] = sc_part_start(x, NARROWED, WIDTH * SC_SUBPIXEL);

    sc_picture source = grey_picture(pixels, WIDTH);
    sc_picture carved = grey_picture(answers->carved, NARROWED);
    sc_picture squeezed = grey_picture(answers->squeezed, NARROWED);
    struct sc_pass carve = {.source = &source, .target = &carved, .seams = WIDTH - NARROWED};
    struct sc_pass squeeze = {.source = &source, .target = &squeezed};
    struct sc_mesh mesh = {WIDTH, NARROWED, HEIGHT, 1, edges, false};
    struct sc_reduction luma = {SC_REDUCE_LUMA, sc_byte_plane(answers->reduced[0], CELLS, CELLS)};
    const struct sc_operation operations[] = {
        {SC_OP_CARVE, .pass = &carve},
        {SC_OP_RESAMPLE, &squeeze, .mesh = &mesh},
        {SC_OP_REDUCE, &squeeze, .reductions = &luma, .reduction_count = 1},
    };
    sc_stats ignored = {0};
    int status = SC_OK;
    for (size_t i = 0; i < sizeof operations / sizeof *operations && !status; i++)
        status = sc_queues_run(queues, &operations[i], &ignored);
    return status;
}

int sc_check_device(struct sc_dispatch *dispatch)
{
    struct answers expected = {0}, actual = {0};
    int status = answer(&dispatch->cpu, &expected);
    if (!status)
        status = answer(&dispatch->device, &actual);
    if (status || !memcmp(&expected, &actual, sizeof actual))
        return status;
    sc_note_fault(dispatch->context, "it gave wrong pixels for a test picture", NULL);
    return SC_EDEVICE;
}
