#include "core/analyse/detector.h"

#include "core/analyse/parts.h"

/* The network's input has up to this many pixels. With fewer, small text is missed. */
#define MOST_PIXELS 74000
#define STRIDE 8
#define LEAST_SIDE (2 * STRIDE)
#define MAX_CANDIDATES (MOST_PIXELS / (STRIDE * STRIDE))
#define MOST_OF_A_KIND 20
/* Probabilities, of 255. */
enum {
    FAINT_HEAT = 40,
    FAINTEST_FACE = 62,
    FAINTEST_PERSON = 80,
    FAINT_TEXT = 128,
    SURE_TEXT = 180
};

/* Channels of the output. A heat is followed by the distances to the left, top, right and bottom of
 * its box. Writing has one for each quarter of a cell. */
enum { FACE_HEAT = 0, PERSON_HEAT = 5, TEXT = 10 };

struct candidate {
    struct sc_area area;
    int heat;
};

static int list_candidates(struct candidate *candidates, const struct sc_tensor *output,
                           int channel)
{
    /* A distance is exp(logit / 3 + 3) pixels. Multiplying, unlike expf(), is alike everywhere. */
    float distances[128] = {1.3956124f};
    for (int i = 1; i < 128; i++)
        distances[i] = distances[i - 1] * 1.0425469f;
    const int sides[2] = {output->width * STRIDE, output->height * STRIDE};
    int count = 0;
    for (int y = 0; y < output->height; y++)
        for (int x = 0; x < output->width; x++) {
            const uint8_t *logits = sc_tensor_pixel(output, x, y) + channel;
            struct candidate candidate = {.heat = sc_model_probability(logits[0])};
            if (candidate.heat < FAINT_HEAT)
                continue;
            for (int i = 0; i < 4; i++)
                candidate.area.at[i / 2][i % 2] =
                    (((float)(i % 2 ? y : x) + 0.5f) * STRIDE +
                     (i / 2 ? 1.0f : -1.0f) * distances[logits[1 + i]]) /
                    (float)sides[i % 2];
            candidates[count++] = candidate;
        }
    return count;
}

static float intersection_over_union(struct sc_area a, struct sc_area b)
{
    const float shared = sc_size_of(sc_overlap(a, b));
    return shared / (sc_size_of(a) + sc_size_of(b) - shared);
}

/* Suppresses non-maxima: each object is the mean of the boxes that overlap the hottest one left. */
static void add_boxes(struct sc_objects *objects, enum sc_object_kind kind,
                      const struct sc_tensor *output, int channel)
{
    struct candidate candidates[MAX_CANDIDATES];
    int count = list_candidates(candidates, output, channel);
    for (int found = 0; count && found < MOST_OF_A_KIND; found++) {
        struct candidate best = candidates[0];
        for (int i = 1; i < count; i++)
            best = candidates[i].heat > best.heat ? candidates[i] : best;
        if (best.heat < (kind == SC_OBJECT_FACE ? FAINTEST_FACE : FAINTEST_PERSON))
            break;
        struct sc_area mean = best.area;
        int left = 0, heat = 0;
        for (int i = 0; i < count; i++) {
            const struct candidate candidate = candidates[i];
            const float overlap = intersection_over_union(candidate.area, best.area);
            heat += overlap > 0.5f ? candidate.heat : 0;
            for (int edge = 0; edge < 4 && overlap > 0.5f; edge++) {
                float *own = &mean.at[edge / 2][edge % 2];
                *own += (candidate.area.at[edge / 2][edge % 2] - *own) * (float)candidate.heat /
                        (float)heat;
            }
            /* One person may stand before another, but no face lies within a face. */
            const bool is_nested = sc_share_in(candidate.area, best.area) > 0.6f ||
                                   sc_share_in(best.area, candidate.area) > 0.6f;
            if (kind == SC_OBJECT_FACE ? overlap < 0.3f && !is_nested : overlap < 0.45f)
                candidates[left++] = candidate;
        }
        count = left;
        sc_add_object(objects, kind, mean, best.heat);
    }
}

static void add_text(struct sc_objects *objects, const struct sc_tensor *output)
{
    uint8_t text[4 * MAX_CANDIDATES];
    const struct sc_grid size = {2 * output->width, 2 * output->height};
    for (int y = 0; y < size.rows; y++)
        for (int x = 0; x < size.columns; x++)
            text[y * size.columns + x] = (uint8_t)sc_model_probability(
                sc_tensor_pixel(output, x / 2, y / 2)[TEXT + y % 2 * 2 + x % 2]);
    struct sc_part part;
    for (int from = 0; sc_take_part(&part, text, size, SURE_TEXT, FAINT_TEXT, &from);)
        if (part.mean >= SURE_TEXT && part.count >= 3)
            sc_add_object(objects, SC_OBJECT_TEXT, part.area, part.mean);
}

int sc_detect(struct sc_objects *objects, const struct sc_small_picture *picture,
              const struct sc_analysis_kernels *kernels, struct sc_buffer *memory)
{
    /* A small picture is not enlarged. */
    const int width = picture->luma.width, height = picture->luma.height;
    const int scale =
        sc_min(sc_square_root(((uint64_t)MOST_PIXELS << 20) / (uint64_t)(width * height)), 1024);
    const struct sc_grid size = {width * scale / 1024 / STRIDE * STRIDE,
                                 height * scale / 1024 / STRIDE * STRIDE};
    if (!sc_has_models() || sc_min(size.columns, size.rows) < LEAST_SIDE)
        return SC_OK;
    struct sc_tensor output;
    if (sc_run_model(&output, SC_DETECTOR, picture, size, kernels, memory))
        return SC_ENOMEM;
    add_boxes(objects, SC_OBJECT_FACE, &output, FACE_HEAT);
    add_boxes(objects, SC_OBJECT_PERSON, &output, PERSON_HEAT);
    add_text(objects, &output);
    return SC_OK;
}
