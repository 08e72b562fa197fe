#include "core/plan/weights.h"

/* clang-format off */
const struct sc_weights sc_weights = {
    .kinds = {
        [SC_THING_SUBJECT] = {.value = 2, .full_area = 20, .stiffness = 0.5f, .kink = 0.03f,
                              .cut = 0.45f, .forced_cut = 0.02f, .tightest = 0.86f},
        [SC_THING_LONE] = {.value = 0.25f, .full_area = 30, .stiffness = 1, .kink = 0.1f,
                           .cut = 0.5f, .forced_cut = 0.1f, .tightest = 0.84f},
        [SC_THING_TEXT] = {.value = 1, .full_area = 200, .stiffness = 0.1f, .kink = 2,
                           .cut = 3, .forced_cut = 0.15f, .tightest = 0.3f},
        [SC_THING_FACE] = {.value = 0.2f, .full_area = 30, .stiffness = 3, .kink = 1,
                           .cut = 6, .forced_cut = 1, .tightest = 0.9f},
        [SC_THING_PROTECTED] = {.value = 100, .full_area = 1, .stiffness = 1, .kink = 0,
                                .cut = 1, .forced_cut = 1, .tightest = 1},
    },
    .subject = {.certain = 0.7f, .border_loss = 0.5f, .top_gain = 0.8f, .face_gain = 20,
                .pull = 0.85f, .off_centre = 0.7f, .thin_share = 0.4f, .grazing_cut = 0.3f,
                .visible_change = 0.205f, .faint_change = 0.02f},
    .doubt = {.value = 0.7f, .stiffness = 24, .halo = 0.05f, .halo_fade = 0.77f, .unnoticed = 0.19f},
    .ground = {.value = 1.6f, .crush = 0.1f, .streaky = 0.28f, .streaks = 12, .kink = 0.015f,
               .curve = 0.05f, .shear = 2.5f, .noise = 0.7f, .unlike = 2, .trimmed_mean = 0.66f,
               .outline = 5, .outlined = 0.15f, .slant = 0.08f},
    .lines = {.bend = 0.19f, .full_length = 0.4f},
    .untrimmed = {.stiffness = 2, .doubt = 0.22f, .bends = 0.9f, .streaky = 0.7f, .streaks = 30},
    .search = {.subject = 120, .doubt = 10, .writing = 250, .berth = 40, .outline = 24, .line = 110, .border = 32,
               .crowding = 12, .stray = 60},
    .seams = {.outline = 2.5f, .writing = 20, .berth = 4, .notch = 0.045f, .gap = 0.04f, .preference = 1.7f,
              .insistence = 0.7f, .least_share = 0.34f, .stop_step = 0.056f, .most = 0.35f,
              .hopeless = 0.1f, .smooth_take = 0.8f},
    .video = {.between_keys = 100000, .between_knots = 200000, .between_reviews = 500000,
              .glide = 1500000, .lead = 50000, .lasting = 1000000,
              .clear_share = 0.2f, .clear_saving = 0.04f, .seam_shift = 15, .berth = 0.1f, .stir = 24, .seam_harm = 0.2f,
              .fixed_inertia = 5, .fixed_start = 4, .live_jolt = 3, .still_travel = 8,
              .unseen = 0.6f, .unseen_risk = 0.5f, .passing_kink = 0.25f, .fleeting_doubt = 0.15f,
              .travel = 0.5f, .start = 0.03f, .change = 1.5f, .jolt = 70},
};
/* clang-format on */
