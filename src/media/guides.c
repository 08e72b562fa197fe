#include "media/guides.h"

int guides_lend(struct guides *guides, sc_frame *frame)
{
    (void)guides, (void)frame;
    return 0;
}

int guides_settle(struct guides *guides, const sc_result *result)
{
    (void)guides, (void)result;
    return 0;
}
