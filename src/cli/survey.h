/* Learns which of the files found are photos or video, and what each input's outputs will be
 * called. Reads a header only where the name does not tell. */
#ifndef CLI_SURVEY_H
#define CLI_SURVEY_H

#include "cli/crew.h"
#include "cli/job_list.h"
#include "cli/naming.h"

/* Returns false when out of memory. */
bool survey_inputs(struct job_list *list, const struct naming *naming, struct crew *crew);

#endif
