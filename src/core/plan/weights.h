/* The cost's weights, which are all the tuning that there is for a picture. cost.c has the table.
 */
#ifndef SC_CORE_PLAN_WEIGHTS_H
#define SC_CORE_PLAN_WEIGHTS_H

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
    float value;     /* of a thing that is alone of its kind; several share it by their squares */
    float small;     /* if their area in bins is less than this, they count for less */
    float stiffness; /* this and the next three are for each unit of a thing's value */
    float kink;
    float cut;        /* for an edge through one that could have fitted */
    float forced_cut; /* and through one that could not */
    float tightest;   /* the scale at which it would still be said to fit */
};

struct sc_weights {
    struct sc_thing_weights kinds[SC_THING_KINDS];
    float certain; /* the mean square importance, of 1, that gives a thing its whole value */
    float central; /* the share of its value that a subject lacks at the border */
    float top;     /* the share that its top gains, and its foot loses, along the height */
    float head;    /* likewise, the multiple for a face: a body is nothing without it */
    float pull;    /* towards a subject's own place in the frame */
    float visible; /* the change of width that costs a thing its stiffness */

    float doubtful;  /* the value of what is too faint to be a subject, if there is no other */
    float doubt;     /* for deforming that, for each unit of its value */
    float halo;      /* and for deforming what lies beside a subject */
    float halo_fade; /* the share of that which is left a bin further away */
    float unnoticed; /* the change of width that both are allowed */

    float scene;   /* the value of the whole width, whatever it shows */
    float crush;   /* for squeezing detail, as much as a busy picture has */
    float streaky; /* the scale below which it turns to streaks */
    float streaks; /* which cost so many times more */
    float kink;    /* for a change of scale in it */
    float shear;   /* for sliding its rows apart */
    float bend;    /* for a line that strays by a hundredth of the height */
};

extern const struct sc_weights sc_weights;

#endif
