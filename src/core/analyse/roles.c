/* A shot is about its people; failing them, its writing; and failing that, what moves or stands
 * out. The detector errs in single surveys, so a lead must be seen in several. Lengths are shares
 * of the frame's. */
#include "core/analyse/roles.h"

#include <math.h>

#define LASTING_SHARE 0.45f /* of the surveys, in which a doubtful actor must be seen */
#define SURE_FACE 150       /* the confidence from which a face needs to be seen only twice */
#define DOUBTFUL_FACE 118   /* the confidence below which one needs a body, and may give way */
#define SURER_BY 20         /* to a face whose confidence is higher by this much */
#define SURE_NO_HAND 165    /* the confidence below which a face under another is a hand */
#define LESSER_FACE 0.45f   /* the least share of the tallest face's height that still leads */
#define LESSER_BODY 0.65f   /* likewise, of the tallest body's */
#define CLOSE_FACE 0.16f    /* the height from which what is behind a face is only its background */
#define SURE_BODY 112       /* the least confidence of a body that leads */
#define CLOSE_BODY 0.95f    /* the height from which its box is only a part of a close-up */
#define MOST_FACES 12       /* with more, the shot is of a crowd */
#define MOST_FACELESS 3     /* likewise, of bodies */
#define FIGURE_ASPECT 0.45f /* a standing person's width over height */
#define BUST_SHARE 0.35f    /* the share of that height that is head and shoulders */
#define STRAY 0.04f         /* how far writing that stays put may seem to move */
#define NEAR_EDGE 0.015f    /* writing that comes this near a side may run off it */
#define SURE_TEXT 200       /* the least confidence of a caption */
#define CAPTION_TOP 0.58f   /* the highest that a caption reaches */
#define TALLEST_CAPTION 0.24f /* its greatest height */
#define LINE_ASPECT 2.5f      /* its least width over height */
#define OFF_CENTRE 0.05f      /* how far the middle of a subtitle may be from the frame's */
#define LEAST_SUBTITLE 0.1f   /* the least width of a caption that is centred */
#define LEAST_HEADLINE 0.3f   /* and of any other */
#define CORNER 0.27f          /* how far in from two edges an overlay's middle may lie */
#define LARGEST_OVERLAY 0.03f /* its greatest area */
#define SLIDE_WRITING 0.12f   /* the area of writing that makes a slide */
#define TOUCHING 0.3f         /* the share of a box, or of its time, that ties it to another */
#define MERGED 0.4f           /* the share of its time on leads from which a body is part of them */
#define INSIDE 0.9f           /* the share of a box that counts as all of it */
#define ON_CAPTION 0.7f       /* the share of a subject that lies on captions, if it is only them */
#define MOST_MOVERS 4         /* with more, it is the scenery that moves */

#define FOR_EACH_OF(actor, cast, wanted_kind, wanted_role)                                         \
    SC_FOR_EACH_ACTOR (actor, cast)                                                                \
        if ((actor)->kind == (wanted_kind) && (actor)->role == (wanted_role))

static bool is_often(const struct sc_cast *cast, int count)
{
    return (float)count >= LASTING_SHARE * (float)cast->survey_count;
}

/* An actor must be seen twice, unless the shot has only one or two surveys. */
static bool is_confirmed(const struct sc_cast *cast, int count)
{
    return count >= (cast->survey_count > 2 ? 2 : 1);
}

/* The share of the time that `part` is there for which `relation` holds between the two. */
static float share_of_time(const struct sc_actor *part, const struct sc_actor *other,
                           bool (*relation)(struct sc_area part, struct sc_area other))
{
    int count = 0;
    for (int i = sc_max(part->first, other->first); i <= sc_min(part->last, other->last); i++)
        count += relation(part->at[i], other->at[i]);
    return (float)count / (float)(part->last - part->first + 1);
}

static bool is_below_face(struct sc_area hand, struct sc_area face)
{
    const float below = (sc_middle(hand, 1) - sc_middle(face, 1)) / sc_extent(face, 1);
    return below > 0.5f && fabsf(sc_middle(hand, 0) - sc_middle(face, 0)) < 3 * sc_extent(face, 0);
}

static bool overlaps(struct sc_area a, struct sc_area b)
{
    return sc_share_in(a, b) > TOUCHING || sc_share_in(b, a) > 0.5f;
}

static bool are_both_there(struct sc_area a, struct sc_area b)
{
    return sc_size_of(a) > 0 && sc_size_of(b) > 0;
}

static bool is_about_as_near(struct sc_area own, struct sc_area other)
{
    return sc_extent(own, 1) >= LESSER_FACE * sc_extent(other, 1);
}

static int count_leads(struct sc_cast *cast, int kind)
{
    int count = 0;
    FOR_EACH_OF (actor, cast, kind, SC_ROLE_LEAD)
        count++;
    return count;
}

/* With more than `most` leads of a kind, all become extras. */
static void limit_leads(struct sc_cast *cast, int kind, int most)
{
    const int count = count_leads(cast, kind);
    FOR_EACH_OF (actor, cast, kind, SC_ROLE_LEAD)
        actor->role = count > most ? SC_ROLE_EXTRA : SC_ROLE_LEAD;
}

/* Faces that are sure or that last become leads, unless another lead shows one to be a hand, a
 * bystander or an error. Returns the height of the tallest. */
static float cast_faces(struct sc_cast *cast)
{
    FOR_EACH_OF (face, cast, SC_OBJECT_FACE, SC_ROLE_EXTRA) {
        const bool is_sure = face->confidence >= SURE_FACE && is_confirmed(cast, face->votes);
        bool is_likely = face->confidence >= DOUBTFUL_FACE;
        FOR_EACH_OF (body, cast, SC_OBJECT_PERSON, SC_ROLE_EXTRA)
            is_likely |= share_of_time(face, body, overlaps) > TOUCHING;
        const bool lasts = is_likely && is_often(cast, face->last - face->first + 1) &&
                           is_often(cast, 2 * face->votes) && is_confirmed(cast, face->votes);
        if ((2 * face->votes >= face->sightings && (is_sure || lasts)) ||
            (face->confidence >= SURE_NO_HAND && is_often(cast, face->sightings)))
            face->role = SC_ROLE_LEAD;
    }
    limit_leads(cast, SC_OBJECT_FACE, MOST_FACES);
    float tallest = 0;
    FOR_EACH_OF (face, cast, SC_OBJECT_FACE, SC_ROLE_LEAD) {
        FOR_EACH_OF (other, cast, SC_OBJECT_FACE, SC_ROLE_LEAD) {
            const bool is_hand = face->confidence < SURE_NO_HAND &&
                                 other->confidence > face->confidence &&
                                 share_of_time(face, other, is_below_face) > 0.5f;
            const bool is_bystander = other->sightings >= face->sightings &&
                                      other->first <= face->first && other->last >= face->last &&
                                      share_of_time(face, other, is_about_as_near) < 0.5f;
            const bool is_doubtful = face->confidence < DOUBTFUL_FACE &&
                                     other->confidence >= face->confidence + SURER_BY &&
                                     other->sightings >= face->sightings;
            const bool is_rare = 3 * face->sightings <= face->last - face->first + 1 &&
                                 other->sightings > 2 * face->sightings;
            const bool is_error = (is_doubtful || is_rare) && other->first <= face->last &&
                                  other->last >= face->first;
            if (other != face && (is_hand || is_bystander || is_error))
                face->role = SC_ROLE_EXTRA;
        }
        if (face->role == SC_ROLE_LEAD)
            tallest = sc_maxf(tallest, sc_extent(face->mean, 1));
    }
    return tallest;
}

/* Chooses leads among people whose faces are turned away or too small. Beside a close face, or two
 * faces, they are onlookers. A box shrinks to the trunk, or beside faces to head and shoulders. */
static void cast_bodies(struct sc_cast *cast, float tallest_face)
{
    int faces = 0;
    FOR_EACH_OF (face, cast, SC_OBJECT_FACE, SC_ROLE_LEAD)
        faces += is_often(cast, face->last - face->first + 1);
    float tallest = 0;
    bool has_face[SC_MAX_ACTORS] = {0};
    FOR_EACH_OF (body, cast, SC_OBJECT_PERSON, SC_ROLE_EXTRA) {
        if (is_often(cast, body->sightings))
            tallest = sc_maxf(tallest, sc_extent(body->mean, 1));
        FOR_EACH_OF (face, cast, SC_OBJECT_FACE, SC_ROLE_LEAD)
            has_face[body - cast->actors] |= share_of_time(body, face, overlaps) > 0.5f;
    }
    FOR_EACH_OF (body, cast, SC_OBJECT_PERSON, SC_ROLE_EXTRA) {
        const float height = sc_extent(body->mean, 1);
        if (tallest_face >= CLOSE_FACE || faces >= 2 || !is_often(cast, body->sightings) ||
            body->confidence < SURE_BODY || height < LESSER_BODY * tallest || height >= CLOSE_BODY)
            continue;
        /* The detector may give one person several boxes, of which only some hold the face. */
        float on_leads = 0;
        SC_FOR_EACH_ACTOR (other, cast)
            if (other != body && other->kind != SC_OBJECT_TEXT &&
                (other->role == SC_ROLE_LEAD || has_face[other - cast->actors]))
                on_leads += share_of_time(body, other, overlaps);
        body->role = on_leads > MERGED ? SC_ROLE_EXTRA : SC_ROLE_LEAD;
    }
    limit_leads(cast, SC_OBJECT_PERSON, MOST_FACELESS);
    FOR_EACH_OF (body, cast, SC_OBJECT_PERSON, SC_ROLE_LEAD)
        for (struct sc_area *area = body->at + body->first; area <= body->at + body->last; area++) {
            const float height = sc_extent(*area, 1);
            *area = sc_grown(
                *area, sc_minf(FIGURE_ASPECT * height / cast->aspect - sc_extent(*area, 0), 0) / 2,
                0);
            area->at[1][1] -= tallest_face > 0 ? (1 - BUST_SHARE) * height : 0;
        }
}

static void cast_movers(struct sc_cast *cast)
{
    FOR_EACH_OF (mover, cast, SC_OBJECT_MOVER, SC_ROLE_EXTRA)
        if (is_often(cast, mover->sightings) && mover->sightings > 2)
            mover->role = SC_ROLE_LEAD;
    limit_leads(cast, SC_OBJECT_MOVER, MOST_MOVERS);
    /* A player who stands still for a moment has not left. */
    FOR_EACH_OF (mover, cast, SC_OBJECT_MOVER, SC_ROLE_LEAD) {
        const struct sc_actor found = *mover;
        mover->first = 0;
        mover->last = cast->survey_count - 1;
        for (int i = 0; i < cast->survey_count; i++)
            mover->at[i] = sc_grown(sc_actor_in(&found, i), STRAY / 2, 0);
    }
}

/* A line of subtitles changes its length, so it is enough that one edge or the middle stays. */
static bool stays_put(const struct sc_actor *text, int axis)
{
    float low[3] = {1, 1, 1}, high[3] = {0};
    for (int i = text->first; i <= text->last; i++)
        for (int j = 0; j < 3; j++) {
            const float at = j < 2 ? text->at[i].at[j][axis] : sc_middle(text->at[i], axis);
            low[j] = sc_minf(low[j], at);
            high[j] = sc_maxf(high[j], at);
        }
    return high[0] - low[0] <= STRAY || high[1] - low[1] <= STRAY || high[2] - low[2] <= STRAY;
}

static bool is_caption(const struct sc_cast *cast, const struct sc_actor *text)
{
    const struct sc_area area = text->mean;
    const float width = sc_extent(area, 0), height = sc_extent(area, 1);
    const bool is_centred = fabsf(sc_middle(area, 0) - 0.5f) <= OFF_CENTRE;
    return text->confidence >= SURE_TEXT && area.at[0][1] >= CAPTION_TOP &&
           height <= TALLEST_CAPTION && width * cast->aspect >= LINE_ASPECT * height &&
           stays_put(text, SC_AXIS_HEIGHT) &&
           width >= (is_centred ? LEAST_SUBTITLE : LEAST_HEADLINE);
}

static bool is_in_a_corner(struct sc_area area)
{
    return fabsf(sc_middle(area, 0) - 0.5f) >= 0.5f - CORNER &&
           fabsf(sc_middle(area, 1) - 0.5f) >= 0.5f - CORNER;
}

/* Writing that runs off the side is part of the scenery. */
static bool is_readable(const struct sc_cast *cast, const struct sc_actor *text)
{
    return is_confirmed(cast, text->sightings) && text->mean.at[0][0] > NEAR_EDGE &&
           text->mean.at[1][0] < 1 - NEAR_EDGE;
}

/* The greatest area of writing in any survey, leaving out what is low enough to be a caption. */
static float area_of_writing(struct sc_cast *cast)
{
    float most = 0;
    for (int i = 0; i < cast->survey_count; i++) {
        float sum = 0;
        FOR_EACH_OF (text, cast, SC_OBJECT_TEXT, SC_ROLE_EXTRA)
            if (i >= text->first && i <= text->last && is_readable(cast, text) &&
                text->at[i].at[0][1] < CAPTION_TOP)
                sum += sc_size_of(text->at[i]);
        most = sc_maxf(most, sum);
    }
    return most;
}

/* The detector may part a caption at a gap between words, so writing in line with one joins it. */
static void gather_captions(struct sc_cast *cast)
{
    struct sc_area band = {0};
    FOR_EACH_OF (text, cast, SC_OBJECT_TEXT, SC_ROLE_CAPTION)
        band = sc_hull(band, text->hull);
    const struct sc_area near = sc_grown(band, 2 * STRAY, STRAY / 2);
    FOR_EACH_OF (text, cast, SC_OBJECT_TEXT, SC_ROLE_EXTRA) {
        const struct sc_area area = text->hull, shared = sc_overlap(area, near);
        if (sc_size_of(band) > 0 && sc_extent(shared, 0) > 0 &&
            sc_extent(shared, 1) >= sc_extent(area, 1))
            text->role = SC_ROLE_CAPTION;
    }
    FOR_EACH_OF (text, cast, SC_OBJECT_TEXT, SC_ROLE_CAPTION)
        cast->captions = sc_hull(cast->captions, text->hull);
}

/* On a slide, a title card or a screen, all the writing leads. */
static void cast_text(struct sc_cast *cast)
{
    const bool is_slide = area_of_writing(cast) >= SLIDE_WRITING;
    FOR_EACH_OF (text, cast, SC_OBJECT_TEXT, SC_ROLE_EXTRA)
        if (!is_slide && is_readable(cast, text) && is_caption(cast, text))
            text->role = SC_ROLE_CAPTION;
    gather_captions(cast);
    FOR_EACH_OF (text, cast, SC_OBJECT_TEXT, SC_ROLE_EXTRA) {
        const struct sc_area area = text->mean;
        const bool is_still = stays_put(text, 0) && stays_put(text, 1) && text->sightings > 1;
        float accompanied = 0;
        FOR_EACH_OF (face, cast, SC_OBJECT_FACE, SC_ROLE_LEAD)
            accompanied += share_of_time(text, face, are_both_there);
        const bool is_prominent = 2 * text->votes > text->sightings && is_still &&
                                  (sc_extent(area, 0) >= LEAST_HEADLINE || accompanied < 0.5f);
        if (is_still && is_in_a_corner(area) && sc_size_of(area) <= LARGEST_OVERLAY && !is_slide)
            text->role = SC_ROLE_OVERLAY;
        else if (is_readable(cast, text) &&
                 (is_slide || is_prominent ||
                  (sc_size_of(cast->inset) > 0 && is_still && is_often(cast, text->sightings))))
            text->role = SC_ROLE_LEAD;
    }
    cast->has_page = count_leads(cast, SC_OBJECT_TEXT);
}

/* A face camera is an inset that most surveys agree on, round the only lasting face that is so
 * near. Any other face is then part of the screen. */
static void cast_face_camera(struct sc_cast *cast)
{
    int most = 0;
    struct sc_area inset = {0};
    for (const struct sc_survey *own = cast->surveys; own < cast->surveys + cast->survey_count;
         own++) {
        int count = 0;
        for (int i = 0; i < cast->survey_count; i++)
            count += sc_share_in(own->inset, cast->surveys[i].inset) > INSIDE &&
                     sc_share_in(cast->surveys[i].inset, own->inset) > INSIDE;
        inset = count > most ? own->inset : inset;
        most = sc_max(most, count);
    }
    int inside = 0, outside = 0;
    FOR_EACH_OF (face, cast, SC_OBJECT_FACE, SC_ROLE_LEAD)
        *(sc_share_in(face->mean, inset) > INSIDE ? &inside : &outside) += face->sightings;
    if (!is_often(cast, most) || inside <= 2 * outside)
        return;
    cast->inset = inset;
    FOR_EACH_OF (face, cast, SC_OBJECT_FACE, SC_ROLE_LEAD)
        face->role = sc_share_in(face->mean, inset) > INSIDE ? SC_ROLE_LEAD : SC_ROLE_EXTRA;
}

/* The subject model also marks captions and logos. */
static bool is_only_writing(struct sc_cast *cast, const struct sc_actor *subject)
{
    const struct sc_area area = subject->mean;
    bool is_writing = sc_share_in(area, sc_grown(cast->captions, 0, STRAY)) > ON_CAPTION;
    FOR_EACH_OF (text, cast, SC_OBJECT_TEXT, SC_ROLE_OVERLAY)
        is_writing |= sc_share_in(text->mean, area) > 0.5f && is_in_a_corner(area);
    return is_writing;
}

void sc_cast_roles(struct sc_cast *cast, bool is_given)
{
    cast->inset = cast->captions = (struct sc_area){0};
    cast->has_page = cast->has_people = cast->has_players = false;
    if (is_given) {
        SC_FOR_EACH_ACTOR (actor, cast)
            actor->role = 2 * actor->votes > actor->sightings ? SC_ROLE_LEAD : SC_ROLE_EXTRA;
        return;
    }
    FOR_EACH_OF (body, cast, SC_OBJECT_PERSON, SC_ROLE_EXTRA)
        cast->has_people |= is_often(cast, body->sightings);
    const float tallest_face = cast_faces(cast);
    cast_face_camera(cast);
    cast_text(cast);
    if (sc_size_of(cast->inset) > 0)
        return;
    cast_bodies(cast, tallest_face);
    if (tallest_face > 0 || count_leads(cast, SC_OBJECT_PERSON))
        return;
    FOR_EACH_OF (subject, cast, SC_OBJECT_SUBJECT, SC_ROLE_EXTRA)
        if (is_often(cast, subject->votes) && !is_only_writing(cast, subject))
            subject->role = SC_ROLE_LEAD;
    if (!count_leads(cast, SC_OBJECT_SUBJECT) && !cast->has_page)
        cast_movers(cast);
    cast->has_players = count_leads(cast, SC_OBJECT_MOVER);
}
