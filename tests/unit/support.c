#include "support.h"

sc_picture *carve_or_fail(const sc_picture *source, sc_params params)
{
    sc_picture *result;
    assert_int_equal(sc_carve(&result, source, &params), SC_OK);
    return result;
}

void assert_same_picture(const sc_picture *actual, const sc_picture *expected)
{
    char difference[DIFFERENCE_SIZE];
    if (pictures_differ(actual, expected, difference))
        fail_msg("%s", difference);
}
