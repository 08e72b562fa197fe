/* The files that one input becomes: checked and begun together, and named together. */
#ifndef MEDIA_DESTINATION_H
#define MEDIA_DESTINATION_H

#include "media/format.h"
#include "media/output_file.h"
#include "media/reporter.h"

#define MAX_DESTINATIONS (SC_MOST_SIZES + MEDIA_VIEW_COUNT)

/* All that a writer needs to know of one output. */
struct destination {
    struct reporter *reporter; /* blames this file */
    const struct media_output *output;
    const struct format *format;
    const struct still_writer *still_writer; /* for a photo that is written as one */
    struct output_file *file;                /* NULL when nothing is written */
    int width, height;                       /* of the pictures that the stream gives for it */
    int threads;                             /* that a writer may use */
    bool is_view;
    bool is_repeat; /* a further size in the first one's format, which has had the warnings */
};

/* It points into itself, so it must not be moved. */
struct destinations {
    /* A result for each of sc_params.sizes, and then every enum media_view, wanted or not. */
    struct destination of[MAX_DESTINATIONS];
    int result_count, count;
    struct destination map; /* guides_settle() writes it */
    struct media_output map_output;
    struct reporter reporters[MAX_DESTINATIONS + 1];
};

/* The files that a job reads besides its input, which no output may replace. */
struct side_inputs {
    const struct media_region *regions;
    int region_count;
};

/* Borrows `channel` and `task`. On success the caller ends with a commit or a discard. */
int destinations_open(struct destinations *destinations, struct report_channel *channel,
                      const struct media_info *input, const struct media_task *task,
                      struct side_inputs masks);
int destinations_commit(struct destinations *destinations);
void destinations_discard(struct destinations *destinations);

/* The views that are written, as for sc_params.views. */
unsigned destinations_views(const struct destinations *destinations);

/* The picture of a result that belongs in of[index]; NULL for a view that was not asked for. */
sc_picture *destinations_picture(const struct destinations *destinations, int index,
                                 const sc_result *result);

#endif
