/* What the still and the video flow are both given to turn one input into its outputs. */
#ifndef MEDIA_JOB_H
#define MEDIA_JOB_H

#include "media/destinations.h"
#include "media/mask/frame_inputs.h"
#include "platform/platform.h"

struct media_job {
    struct reporter *reporter;
    /* Ready for reporter_adopt_params(): with sizes, views, masks, removal and maps. */
    const sc_params *params;
    const struct destinations *destinations;
    struct frame_inputs *frame_inputs;
    bool square_pixels, ramp; /* as in struct media_task */
    struct media_report *report;
};

#endif
