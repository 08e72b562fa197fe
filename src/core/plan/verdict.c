#include "core/plan/verdict.h"

#define SAMPLES 16

struct spot {
    bool is_shown;
    float position, scale, shear;
};

static struct spot spot_at(const struct sc_landing *landing, float along, float across)
{
    if (!landing)
        return (struct spot){true, along, 1, 0};
    const float reach = 0.5f / SC_BINS, position = sc_land_point(landing, along, across);
    const float low = sc_maxf(along - reach, 0), high = sc_minf(along + reach, 1);
    return (struct spot){
        position >= 0 && position <= landing->length, sc_clampf(position / landing->length, 0, 1),
        (sc_land_point(landing, high, across) - sc_land_point(landing, low, across)) / (high - low),
        fabsf(sc_land_point(landing, along, across + reach) -
              sc_land_point(landing, along, across - reach)) /
            (2 * reach)};
}

/* A subject's box has background in its corners, and carving that is no harm. */
static bool is_part_of(const struct sc_found *object, const struct sc_analysis *frame, float x,
                       float y)
{
    return !sc_is_guess(object) ||
           frame->importance[sc_cell_at(frame->grid, x, y)] >= SC_SUBJECT_IMPORTANCE;
}

static void note_harm(struct sc_verdict *verdict, const struct sc_found *object, float shown,
                      bool is_deformed)
{
    const float least = sc_weights_of(object)->least_shown;
    verdict->deforms_a_bystander |= !object->is_main && is_deformed && shown > 0.5f;
    if (object->is_main && (shown < least || is_deformed))
        verdict->faults[verdict->count++] =
            (struct sc_harm){shown < sc_weights.verdict.lost ? SC_FAULT_LOST
                             : shown < least                 ? SC_FAULT_CUT
                                                             : SC_FAULT_DEFORMED,
                             *object};
}

void sc_judge(struct sc_verdict *verdict, const struct sc_objects *objects,
              const struct sc_analysis *frame, const struct sc_mapping *mapping, float leniency)
{
    verdict->count = 0;
    verdict->deforms_a_bystander = false;
    SC_FOR_EACH_OBJECT (own, objects) {
        const struct sc_object_weights *weights = sc_weights_of(own);
        const struct sc_area area = sc_area_of(own->edges);
        int shown = 0, strained = 0;
        for (int row = 0; row < SAMPLES && weights->tolerance > 0; row++)
            for (int column = 0; column < SAMPLES; column++) {
                const float x =
                    area.at[0][0] + sc_extent(area, 0) * ((float)column + 0.5f) / SAMPLES;
                const float y = area.at[0][1] + sc_extent(area, 1) * ((float)row + 0.5f) / SAMPLES;
                const struct spot across = spot_at(mapping->landings[0], x, y);
                const struct spot down =
                    spot_at(mapping->landings[1], y, mapping->is_in_turn ? across.position : x);
                const float wide = across.scale * mapping->scales[0],
                            tall = down.scale * mapping->scales[1];
                const float strain =
                    sc_maxf(1 - sc_minf(wide, tall) / sc_maxf(sc_maxf(wide, tall), 1e-6f),
                            sc_maxf(across.shear, down.shear));
                shown += across.is_shown && down.is_shown;
                strained += across.is_shown && down.is_shown &&
                            strain > leniency * weights->tolerance && is_part_of(own, frame, x, y);
            }
        note_harm(verdict, own, (float)shown / (SAMPLES * SAMPLES),
                  (float)strained > sc_weights.verdict.strained * (float)shown);
    }
}

void sc_judge_windows(struct sc_verdict *verdict, const struct sc_objects *objects,
                      const struct sc_area *windows, int count)
{
    verdict->count = 0;
    verdict->deforms_a_bystander = false;
    SC_FOR_EACH_OBJECT (own, objects) {
        float shown = 0;
        for (int i = 0; i < count; i++)
            shown = sc_maxf(shown, sc_share_in(sc_area_of(own->edges), windows[i]));
        note_harm(verdict, own, shown, false);
    }
}
