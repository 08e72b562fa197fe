/* The output files of one input, which are checked, created and committed together. */
#ifndef MEDIA_DESTINATIONS_H
#define MEDIA_DESTINATIONS_H

#include "media/io/destination.h"
#include "media/mask/set.h"
#include "media/metadata/colour_space.h"

#define MAX_DESTINATIONS (SC_MOST_SIZES + MEDIA_VIEW_COUNT)

/* It points into itself, so it must not be moved. */
struct destinations {
    /* A result for each of sc_params.sizes, and then every enum media_view, wanted or not. The
     * file of seam maps is of[count]. */
    struct destination of[MAX_DESTINATIONS + 1];
    int result_count, count;
    struct media_output map_output;
    struct reporter reporters[MAX_DESTINATIONS + 1];
};

/* Borrows `channel` and `task`. No output may replace a file of `masks`. destinations_close() is
 * due after a failure too. */
int destinations_open(struct destinations *destinations, struct report_channel *channel,
                      const struct media_info *input, const struct media_task *task,
                      const struct mask_set *masks);

/* Commits every file if `status` is 0, and otherwise discards them. Returns the final status. */
int destinations_close(struct destinations *destinations, int status);

/* The picture of a result that belongs in of[index]; NULL for a view that was not asked for. */
sc_picture *destinations_picture(const struct destinations *destinations, int index,
                                 const sc_result *result);

/* Adds a frame to the verdict of each result. Returns 0, or -1 with the failure reported. */
int destinations_record(const struct destinations *destinations, const sc_result *result,
                        struct media_span span);

static inline bool destination_is_withheld(const struct destination *destination)
{
    return destination->output->verdict && destination->output->verdict->is_withheld;
}

#endif
