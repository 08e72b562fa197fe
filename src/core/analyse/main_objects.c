/* The main objects are the faces of the people whom the picture is about, prominent writing, and
 * otherwise the subject. Sizes are shares of the picture's area. */
#include "core/analyse/main_objects.h"

#include <string.h>

#include "core/analyse/parts.h"

#define MOST_SUBJECTS 6
#define SUBJECT_EDGE 100       /* the importance down to which a subject reaches */
#define SURE_SUBJECT 190       /* the mean importance that a main one has */
#define LEAST_SUBJECT 0.003f   /* its least size */
#define LESSER_SUBJECT 0.3f    /* the least share of the largest one's size that is still main */
#define SURE_FACE 140          /* the confidence that needs no other sign */
#define LIKELY_FACE 95         /* and the confidence that needs one */
#define CLOSE_FACE 0.02f       /* the size from which a sure face needs no body to be a person's */
#define LESSER_FACE 0.2f       /* the least share of the largest face's size that is main */
#define FACE_IN_SUBJECT 0.008f /* all faces' least size over the subject's, if that is a person */
#define CROWD 12               /* with more main faces than this, none is main */
#define SURE_TEXT 208          /* confidence */
#define HEADLINE 0.025f        /* the size from which writing is prominent */
#define LESSER_TEXT 0.003f     /* the least size that is main beside such writing */
#define WHOLE_CONTENT 0.7f   /* the share of what stands on a plain ground that its subjects span */
#define ICON_CELLS (32 * 32) /* in a picture of no more, subject and writing are only guesses */

#define FOR_EACH_OF(own, objects, wanted)                                                          \
    for (struct sc_found * (own) = (objects)->at; (own) < (objects)->at + (objects)->count;        \
         (own)++)                                                                                  \
        if ((own)->kind == (wanted))

static bool is_a_head(struct sc_objects *objects, struct sc_area face)
{
    FOR_EACH_OF (person, objects, SC_OBJECT_PERSON) {
        struct sc_area top = sc_area_of(person->edges);
        top.at[1][1] -= sc_extent(top, 1) / 3;
        if (sc_share_in(face, top) > 0.6f)
            return true;
    }
    return false;
}

void sc_confirm_faces(struct sc_analysis *analysis)
{
    struct sc_objects found = analysis->objects;
    analysis->objects.count = 0;
    SC_FOR_EACH_OBJECT (own, &found) {
        const struct sc_area area = sc_area_of(own->edges);
        const int cell = sc_cell_at(analysis->grid, sc_middle(area, 0), sc_middle(area, 1));
        const int evidence = (own->confidence >= LIKELY_FACE) + is_a_head(&found, area) +
                             (analysis->constraint[cell] == SC_CONSTRAINT_FACE);
        if (own->kind != SC_OBJECT_FACE || own->confidence >= SURE_FACE || evidence >= 2)
            analysis->objects.at[analysis->objects.count++] = *own;
    }
}

/* Adds the largest bright parts of the subject map, and returns the hull of the main ones. */
static struct sc_area add_subjects(struct sc_analysis *analysis)
{
    uint8_t importance[SC_MAX_CELLS];
    const int cells = sc_cell_count(analysis->grid);
    memcpy(importance, analysis->importance, (size_t)cells);
    struct sc_part parts[MOST_SUBJECTS + 1] = {0};
    const int seed = analysis->is_given ? SC_SUBJECT_IMPORTANCE : SURE_SUBJECT;
    for (int from = 0; sc_take_part(&parts[MOST_SUBJECTS], importance, analysis->grid, seed,
                                    SUBJECT_EDGE, &from);)
        for (int i = MOST_SUBJECTS; i && parts[i].count > parts[i - 1].count; i--) {
            const struct sc_part smaller = parts[i - 1];
            parts[i - 1] = parts[i];
            parts[i] = smaller;
        }
    struct sc_objects *objects = &analysis->objects;
    struct sc_area all = {0};
    for (const struct sc_part *part = parts;
         part < parts + MOST_SUBJECTS && (float)part->count > LEAST_SUBJECT * (float)cells;
         part++) {
        /* A subject that reaches across the whole picture is its scene, and may be cropped. */
        const bool is_scene = sc_extent(part->area, 0) > 0.98f || sc_size_of(part->area) > 0.9f;
        const bool is_sure =
            analysis->is_given || (part->mean >= SURE_SUBJECT && cells > ICON_CELLS && !is_scene);
        sc_add_object(objects, SC_OBJECT_SUBJECT, part->area, part->mean);
        if (is_sure && (float)part->count >= LESSER_SUBJECT * (float)parts[0].count) {
            objects->at[objects->count - 1].is_main = true;
            all = sc_hull(all, part->area);
        }
    }
    return all;
}

/* Returns whether the picture is about people. Small faces beside a large subject are those of
 * passers-by. */
static bool choose_faces(struct sc_objects *objects, struct sc_area subjects, bool is_graphic)
{
    float largest = 0, sum = 0;
    int count = 0, surest = 0;
    FOR_EACH_OF (face, objects, SC_OBJECT_FACE)
        surest = sc_max(surest, face->confidence);
    FOR_EACH_OF (person, objects, SC_OBJECT_PERSON)
        is_graphic &= person->confidence < SURE_FACE;
    /* A doubtful face can be main only if there is no sure one, and never in a product shot. */
    const int least = is_graphic ? SURE_FACE : surest >= SURE_FACE ? LIKELY_FACE : 0;
    FOR_EACH_OF (face, objects, SC_OBJECT_FACE)
        if (face->confidence >= least)
            largest = sc_maxf(largest, sc_size_of(sc_area_of(face->edges)));
    FOR_EACH_OF (face, objects, SC_OBJECT_FACE) {
        const float size = sc_size_of(sc_area_of(face->edges));
        face->is_main = face->confidence >= least && size >= LESSER_FACE * largest;
        sum += face->is_main ? size : 0;
        count += face->is_main;
    }
    const bool matter = count && count <= CROWD && sum >= FACE_IN_SUBJECT * sc_size_of(subjects);
    bool is_human = false;
    FOR_EACH_OF (face, objects, SC_OBJECT_FACE) {
        const struct sc_area area = sc_area_of(face->edges);
        face->is_main &= matter;
        is_human |= face->is_main && (is_a_head(objects, area) || (face->confidence >= SURE_FACE &&
                                                                   sc_size_of(area) >= CLOSE_FACE));
    }
    return is_human;
}

static float text_in(struct sc_objects *objects, struct sc_area area)
{
    float sum = 0;
    FOR_EACH_OF (text, objects, SC_OBJECT_TEXT)
        sum += sc_share_in(area, sc_area_of(text->edges));
    return sum;
}

/* Writing on a shirt or a bus is part of the scene. A caption reaches beyond what it lies over. */
static bool is_printed_on_object(struct sc_objects *objects, struct sc_area text)
{
    SC_FOR_EACH_OBJECT (own, objects)
        if ((own->kind == SC_OBJECT_PERSON || own->kind == SC_OBJECT_SUBJECT) &&
            sc_share_in(text, sc_area_of(own->edges)) > 0.9f && sc_extent(text, 0) < 0.35f &&
            text_in(objects, sc_area_of(own->edges)) < 0.25f)
            return true;
    return false;
}

/* On a plain ground all writing is meant to be read. */
static void choose_text(struct sc_objects *objects, bool is_graphic)
{
    float sum = 0, largest = 0;
    FOR_EACH_OF (text, objects, SC_OBJECT_TEXT) {
        const struct sc_area area = sc_area_of(text->edges);
        text->is_main =
            is_graphic || (sc_size_of(area) >= LESSER_TEXT && !is_printed_on_object(objects, area));
        const float size = text->is_main && text->confidence >= SURE_TEXT ? sc_size_of(area) : 0;
        sum += size;
        largest = sc_maxf(largest, size);
    }
    FOR_EACH_OF (text, objects, SC_OBJECT_TEXT)
        text->is_main &= is_graphic || largest >= HEADLINE || sum >= 2 * HEADLINE;
}

/* On a plain ground the subject is all that stands out. Several things stay apart, so that the
 * ground between them can be carved, and the outermost grow to hold the rest. */
static void fit_subjects_to_content(struct sc_objects *objects, int first, struct sc_area subjects,
                                    struct sc_area content)
{
    int count = 0;
    for (int i = first; i < objects->count; i++)
        if (objects->at[i].is_main)
            objects->at[first + count++] = objects->at[i];
    objects->count = first + count;
    if (count < 2 || sc_share_in(content, subjects) < WHOLE_CONTENT) {
        objects->count = first;
        sc_add_object(objects, SC_OBJECT_SUBJECT, subjects = content, 255);
    }
    const struct sc_edges outer = sc_edges_of(subjects), wanted = sc_edges_of(content);
    for (struct sc_found *own = objects->at + first; own < objects->at + objects->count; own++) {
        own->is_main = own->is_exact = true;
        for (int i = 0; i < 4; i++)
            if (own->edges.at[i / 2][i % 2] == outer.at[i / 2][i % 2])
                own->edges.at[i / 2][i % 2] = wanted.at[i / 2][i % 2];
    }
}

void sc_choose_main_objects(struct sc_analysis *analysis, struct sc_area content)
{
    struct sc_objects *objects = &analysis->objects;
    const int first_subject = objects->count =
        sc_min(objects->count, SC_MAX_OBJECTS - MOST_SUBJECTS);
    const struct sc_area subjects = add_subjects(analysis);
    if (analysis->is_given)
        return;
    const bool is_graphic = sc_size_of(content) > 0,
               has_faces = choose_faces(objects, subjects, is_graphic);
    if (sc_cell_count(analysis->grid) > ICON_CELLS)
        choose_text(objects, is_graphic && !has_faces);
    FOR_EACH_OF (subject, objects, SC_OBJECT_SUBJECT)
        subject->is_main &= !has_faces;
    if (is_graphic && !has_faces)
        fit_subjects_to_content(objects, first_subject, subjects, sc_hull(content, subjects));
}

/* A focus point selects the smallest object under it, or else a small box round it. */
static struct sc_found focused_object(const struct sc_objects *objects, sc_box box)
{
    const bool is_point = box.right == box.left || box.bottom == box.top;
    const float reach = is_point ? 0.08f : 0;
    const struct sc_area area = {{{(float)box.left - reach, (float)box.top - reach},
                                  {(float)box.right + reach, (float)box.bottom + reach}}};
    struct sc_found best = {.edges = sc_edges_of(area), .kind = SC_OBJECT_SUBJECT};
    float least = 2;
    SC_FOR_EACH_OBJECT (object, objects) {
        const struct sc_area own = sc_area_of(object->edges);
        if (is_point && box.left >= own.at[0][0] && box.left <= own.at[1][0] &&
            box.top >= own.at[0][1] && box.top <= own.at[1][1] && sc_size_of(own) < least) {
            least = sc_size_of(own);
            best = *object;
        }
    }
    best.confidence = 255;
    best.is_main = best.is_exact = true;
    return best;
}

void sc_apply_focus(struct sc_analysis *analysis, const sc_box *boxes, int count)
{
    if (!count || !analysis->has_subject)
        return;
    struct sc_objects *objects = &analysis->objects;
    struct sc_found focused[SC_MOST_FOCUSES];
    for (int i = 0; i < count; i++)
        focused[i] = focused_object(objects, boxes[i]);
    int kept = 0;
    for (int i = 0; i < objects->count && kept < SC_MAX_OBJECTS - count; i++) {
        bool is_replaced = objects->at[i].kind == SC_OBJECT_SUBJECT;
        for (int j = 0; j < count; j++)
            is_replaced |= !memcmp(&focused[j].edges, &objects->at[i].edges, sizeof focused->edges);
        objects->at[kept] = objects->at[i];
        objects->at[kept].is_main = false;
        kept += !is_replaced;
    }
    memcpy(objects->at + kept, focused, (size_t)count * sizeof *focused);
    objects->count = kept + count;

    for (int i = 0; i < sc_cell_count(analysis->grid); i++) {
        analysis->importance[i] /= 4;
        if (analysis->constraint[i] != SC_CONSTRAINT_PROTECTED)
            analysis->constraint[i] = SC_CONSTRAINT_NONE;
    }
    for (int i = 0; i < count; i++)
        sc_mark_area(analysis, sc_area_of(focused[i].edges), SC_CONSTRAINT_NONE, 255);
}
