/* The files that one input becomes: checked and begun together, and named together. */
#ifndef MEDIA_DESTINATION_H
#define MEDIA_DESTINATION_H

#include "media/format.h"
#include "media/output_file.h"
#include "media/reporter.h"

/* All that a writer needs to know of one output. */
struct destination {
    struct reporter *reporter; /* blames this file */
    const struct media_output *output;
    const struct format *format;
    const struct still_writer *still_writer; /* for a photo that is written */
    struct output_file *file;                /* NULL when nothing is written */
    bool is_view;
};

/* Indexed by enum media_product. It points into itself, so it must not be moved. */
struct destinations {
    struct destination of[MEDIA_PRODUCT_COUNT];
    struct reporter reporters[MEDIA_PRODUCT_COUNT];
};

/* Borrows `channel` and `outputs`. On success the caller ends with a commit or a discard. */
int destinations_open(struct destinations *destinations, struct report_channel *channel,
                      const struct media_info *input,
                      const struct media_output outputs[MEDIA_PRODUCT_COUNT]);
int destinations_commit(struct destinations *destinations);
void destinations_discard(struct destinations *destinations);

/* The views that are written, as for sc_params.views. */
unsigned destinations_views(const struct destinations *destinations);

/* The picture of a result that belongs in a destination; NULL for a view that was not asked for. */
static inline sc_picture *product_picture(const sc_result *result, enum media_product product)
{
    return product == MEDIA_ENERGY_VIEW  ? result->energy_view
           : product == MEDIA_SEAMS_VIEW ? result->seams_view
                                         : result->picture;
}

#endif
