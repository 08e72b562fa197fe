/* The weights of the cost, and the limits of planning. weights.c has the values.
 *
 * Costs have one unit, in which losing the whole scene is about 1. Lengths are shares of the
 * source's, and a scale is a width over the source's width. Times are in microseconds. */
#ifndef SC_CORE_PLAN_WEIGHTS_H
#define SC_CORE_PLAN_WEIGHTS_H

#include "core/analyse/objects.h"

enum sc_thing_kind {
    SC_THING_SUBJECT,
    SC_THING_LONE,
    SC_THING_TEXT,
    SC_THING_FACE,
    SC_THING_PROTECTED,
    SC_THING_KINDS
};

/* Each connected thing counts by the root of its area, so that a small one is not lost to a large
 * one. */
struct sc_thing_weights {
    float value;      /* cost of losing one that is alone of its kind; several share it */
    float full_area;  /* bins; things of this kind that cover less count for less */
    float stiffness;  /* times its value: for a visible change of width */
    float kink;       /* times its value: for a change of scale by 1 inside it */
    float cut;        /* times its value: for an edge of the window through one that could fit */
    float forced_cut; /* likewise, through one that could not */
    float tightest;   /* the least scale at which it is still said to fit */
};

/* The costs of a detected object, whose box is more precise than the bins. */
struct sc_object_weights {
    float value;    /* cost of losing one */
    float cut;      /* cost of an edge of the window through one that could fit */
    float rigidity; /* cost of a change of its width by 1, from the first few hundredths on */
    float doubt;    /* likewise, beyond doubt.unnoticed */
    /* The room that it should have, as shares of its own width and height. */
    float beside, above, below;
    /* For the verdict: the share of it that must be shown, and the change of its proportions. */
    float least_shown, tolerance;
};

struct sc_weights {
    struct sc_thing_weights kinds[SC_THING_KINDS];
    struct sc_object_weights main_objects[SC_OBJECT_TEXT + 1], other_objects[SC_OBJECT_TEXT + 1];
    struct sc_object_weights exact_subject;
    struct {
        float scene_share;     /* scales the background's value in a slot */
        float cramped;         /* the share of a cut that an edge costs in an object's room */
        float least_room;      /* the share of that room that is kept even if it takes margins */
        float thinnest_margin; /* as a share of the result */
        float closest;         /* the least share of the picture's length that a zoom shows */
        float close_border;    /* round a zoom's target, as a share of its longer side */
        float shoulders;       /* shown below a face, as a share of its height */
    } view;
    struct {
        float lost;     /* the share of an object that is shown, below which it is lost */
        float strained; /* the share of it that may be beyond its tolerance */
    } verdict;
    /* A layout's cost is the share of its result that is margin, plus the costs here. */
    struct {
        float split;          /* cost of a second picture */
        float shown_twice;    /* times the share of each window that is on the other's side */
        float strip;          /* cost of a strip for captions, and of giving one up */
        float parted;         /* times a margin that lies between the picture and that strip */
        float loose_captions; /* cost of captions in a narrow window */
        float clear_saving;   /* cost that a new layout must save, if the old one still holds */
        int between_reviews;
        int wrong_for;        /* how long a layout must be wrong to be changed */
        int settled;          /* its least age if it is changed only to save cost */
        int backoff;          /* multiplies `settled` after each such change that failed */
        int notice;           /* how long before it goes wrong a layout may be changed */
        int between_captions; /* how long a strip waits for the next */
        float held;           /* the share of what a pane must show that counts as all of it */
        float fleeting;       /* the share of the time for which objects may have too little room */
        float nearly_whole;   /* the share of the picture from which all of it is shown */
        float missed;         /* the share of a subject's width that its map may stop short of */
        float elbow_room;     /* beside people, where there are margins anyway */
        float docked;         /* a picture that fills this share touches its strip */
        float crushed;        /* the share of its detail that a held carving may turn to streaks */
        float most_carved;    /* the widest margin that a carving is tried in place of */
        float widest_split;   /* the result's width over its height */
        float least_pane;     /* as a share of the result's height */
        float tallest_strip;  /* likewise */
        float most_heads;     /* a person's pane shows no more than so many heights of the head */
        float pane_room;      /* and at least so many times the least window that holds it */
        float closest;        /* and at least this share of the largest window */
        float inset_frame;    /* the share of a face camera that is left out at each side */
        float page_border;    /* round the writing of a slide */
        float caption_slack;  /* round captions */
        float off_centre;     /* how far the middle of subtitles may be from the frame's */
        float subtitle_width, subtitle_height; /* the least that their strip shows */
    } layout;
    /* For each knot of a pane's path. */
    struct {
        float pull;       /* times the square of an object's distance from its place, in windows */
        float head_level; /* that place for a face, as a share of the window's height */
        float room;       /* cost of losing all the room round an object */
        float sharpness;  /* an object counts as cut once 1 over this is lost */
        float glimpse;    /* and once this share of it is shown */
        float writing;    /* times the costs of writing, which must not displace a face */
        float intruder;   /* cost of showing what another pane shows */
        float importance; /* cost of losing the whole subject map, where there is no object */
        float head_gain;  /* times the importance of an animal's head */
        float waiting;    /* cost of an empty pane straying by the source's width */
        float inertia;    /* times the cost of any movement */
        float start;      /* cost of starting to pan */
    } pan;
    struct {
        float certain;     /* the mean square importance, of 1, that gives a thing its value */
        float border_loss; /* the share of its value that a subject lacks at the border */
        float top_gain;    /* the share that its top gains and its foot loses, along the height */
        float face_gain;   /* times the value of a face, along the height */
        float pull;        /* times its value and the square of its distance from its place */
        float off_centre;  /* the share of its distance from the middle that it should keep */
        float thin_share;  /* of its stiffness, which is spread by column rather than by area */
        float grazing_cut; /* the share of a cut that an edge just beside it costs */
        float visible_change; /* of width, as a share, that costs a thing its stiffness */
        float slight_change;  /* of width, as a share, that is free even in a face */
        float faint_change;   /* times the stiffness and any change: keeps a subject unfiltered */
    } subject;
    /* The subject model misses parts of subjects, but seldom gives them no importance at all. */
    struct {
        float value;     /* cost of losing all that is too faint to be a subject */
        float stiffness; /* times that value: for a change of width of 1 beyond `unnoticed` */
        float halo;      /* likewise, times the value of the subjects beside it */
        float halo_fade; /* the share of the halo that is left one bin further away */
        float unnoticed; /* the change of width, as a share, that is free */
    } doubt;
    struct {
        float value;        /* cost of trimming the whole width, whatever it shows */
        float crush;        /* cost of squeezing all of a busy picture's detail to nothing */
        float streaky;      /* the scale below which detail turns to streaks */
        float streaks;      /* times `crush`: for that, at a scale of 0 */
        float kink;         /* cost of a change of scale by 1 within average detail */
        float curve;        /* cost of its square, which rounds off such a change */
        float shear;        /* cost of sliding all the detail's rows apart at 45 degrees */
        float noise;        /* levels of difference between pixels that are not detail */
        float unlike;       /* cost of outlines everywhere at twice the usual scale, or at none */
        float trimmed_mean; /* the least scale that counts as usual where trimming is allowed */
        float outline;      /* levels a pixel: the gradient at which an outline counts half */
        float outlined;     /* the share of a column's height in outlines at which it counts half */
        float slant;        /* cost of a change of scale by 1 in a column full of slanting edges */
    } ground;
    struct {
        float bend;        /* cost of a line that strays by a hundredth of the height */
        float full_length; /* in heights; a shorter line may be part of a curve, and counts less */
    } lines;
    /* For a carving that may not trim. */
    struct {
        float stiffness; /* times that of things */
        float doubt;     /* the share of doubt's stiffness and halo that counts */
        float bends;     /* the most that all bent lines cost, in a picture that is narrowed */
        float streaky;   /* as for the ground, but as a share of the picture's mean scale */
        float streaks;
    } untrimmed;
    /* The seam search adds these to a pixel's energy, which is about 10 in a busy picture. */
    struct {
        int subject;   /* at full importance */
        int doubt;     /* at the importance from which a pixel is a subject's */
        int writing;   /* in text, faces and protected regions */
        int clearance; /* where a subject may yet go */
        int outline;   /* on the clearest outline */
        int line;      /* on an upright line */
        int border;    /* seams along the border would be a crop */
        int crowding;  /* beside each pixel that an earlier seam took */
        int stray;     /* away from held seams, since all that lies between old and new will move */
    } search;
    /* The first five are the costs of seams that remove the picture's whole area. */
    struct {
        float outline;     /* for taking it out of outlines */
        float writing;     /* for taking it out of text or faces */
        float clearance;   /* for taking it from where a subject may yet go */
        float notch;       /* for each level of mismatch between rows, on an outline */
        float gap;         /* for each level of detail that seams side by side take */
        float preference;  /* credit for all the width being taken by seams, under `auto` */
        float insistence;  /* likewise, under `--method seams` */
        float least_share; /* of the change, that `--method seams` makes by seams */
        float stop_step;   /* the share of the searched width from one stop to the next */
        float most;        /* the share of it that `auto` may take by seams */
        float hopeless;    /* cost above the best stop's at which no later one is priced */
        float smooth_take; /* the share of its pixel that a smooth seam takes */
    } seams;
    struct {
        int between_keys, between_knots, between_reviews, glide;
        int lead;          /* a window is placed for this much later, to leave room ahead */
        int lasting;       /* how long a fault must last to be warned of */
        float close_face;  /* the share of the height from which a face is always held rigid */
        float leniency;    /* times the tolerances of the verdict: what moves shows a change less */
        float clear_share; /* of the cost, that a new carving must save */
        float clear_saving;   /* cost that it must save as well */
        float seam_shift;     /* cost of new seams that move the whole picture by its width */
        float clearance;      /* how far a subject may stray after the look-ahead */
        int stir;             /* levels by which a cell changes when something in it moves */
        float seam_harm;      /* rise in the cost of held seams at which they are given up */
        float fixed_inertia;  /* times the cost of any movement, beside a fixed background */
        float fixed_start;    /* cost of starting to pan there, so that a subject is waited for */
        float live_jolt;      /* times `jolt` with no look-ahead, where plans change often */
        int still_travel;     /* 256ths of a cell a frame, below which a live camera is fixed */
        float unseen;         /* stiffness of a passer-by who is not yet in the look-ahead */
        float unseen_risk;    /* cost that a hard squeeze must save where one may come */
        float passing_kink;   /* times the stiffness or detail that moves through a kink */
        float fleeting_doubt; /* the share of doubt that counts under a moving camera */
        /* The costs for each knot of the window's path, with speeds in window widths per knot. */
        float travel, start, change, jolt; /* of speed, starting, acceleration, its square */
        /* For a profile that is carried along with its subjects. */
        struct {
            int reach;         /* a knot serves this long before and after its time */
            int lead;          /* and allows for what comes this much later still */
            int glide;         /* of seams, which must keep up with the profile */
            int linger;        /* how long it is still carried after a subject has crossed */
            float crossing;    /* how far a subject must go to move a fixed background */
            float stride;      /* the most that it may go from one key frame to the next */
            float clearance;   /* round a subject, where there is no look-ahead */
            float rigidity;    /* times the stiffness of subjects */
            float crush, kink; /* as for the ground, but whatever it shows */
            float text;        /* times those two, in columns with text */
            float inertia; /* times the mean square of a knot's shift, in lengths of the result */
            float clear_share, clear_saving; /* as above, for a new knot */
            float brisk;   /* cells a second: slower movement multiplies reach, inertia, saving */
            float calmest; /* the most that it multiplies them by */
        } carry;
    } video;
};

extern const struct sc_weights sc_weights;
#define SC_LAYOUT (sc_weights.layout)
#define SC_VIDEO (sc_weights.video)

static inline const struct sc_object_weights *sc_weights_of(const struct sc_found *object)
{
    if (object->kind == SC_OBJECT_SUBJECT && object->is_exact)
        return &sc_weights.exact_subject;
    return &(object->is_main ? sc_weights.main_objects : sc_weights.other_objects)[object->kind];
}

/* An object's area with a share of the room that it should have. */
static inline struct sc_area sc_with_room(const struct sc_found *object, float share)
{
    const struct sc_object_weights *own = sc_weights_of(object);
    const struct sc_area area = sc_area_of(object->edges);
    const float width = share * sc_extent(area, 0), height = share * sc_extent(area, 1);
    return (struct sc_area){
        {{area.at[0][0] - own->beside * width, area.at[0][1] - own->above * height},
         {area.at[1][0] + own->beside * width, area.at[1][1] + own->below * height}}};
}

#endif
