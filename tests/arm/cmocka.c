#include "cmocka.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

enum outcome { PASSED, FAILED, SKIPPED };

static jmp_buf leave_test;

void skip(void)
{
    longjmp(leave_test, SKIPPED);
}

void fail_test(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("# %s:%d: ", file, line);
    vprintf(format, arguments);
    putchar('\n');
    va_end(arguments);
    longjmp(leave_test, FAILED);
}

void check_range(const char *file, int line, uintmax_t value, uintmax_t low, uintmax_t high)
{
    if (value < low || value > high)
        fail_test(file, line, "%ju is not from %ju to %ju", value, low, high);
}

void check_equal(const char *file, int line, uintmax_t a, uintmax_t b)
{
    if (a != b)
        fail_test(file, line, "%jd is not %jd", (intmax_t)a, (intmax_t)b);
}

static enum outcome run_body(const struct CMUnitTest *test, void **state)
{
    switch (setjmp(leave_test)) {
    case 0:
        test->run(state);
        return PASSED;
    case SKIPPED:
        return SKIPPED;
    default:
        return FAILED;
    }
}

static bool run_fixture(test_fixture *fixture, void **state)
{
    if (setjmp(leave_test))
        return false;
    return !fixture || fixture(state) == 0;
}

static enum outcome run_test(const struct CMUnitTest *test, void *state)
{
    if (!run_fixture(test->setup, &state))
        return FAILED;
    enum outcome outcome = run_body(test, &state);
    return run_fixture(test->teardown, &state) ? outcome : FAILED;
}

int run_test_group(const struct CMUnitTest *tests, size_t count, test_fixture *setup,
                   test_fixture *teardown)
{
    void *state = NULL;
    if (!run_fixture(setup, &state))
        return (int)count;
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        enum outcome outcome = run_test(&tests[i], state);
        printf("%s %zu - %s%s\n", outcome == FAILED ? "not ok" : "ok", i + 1, tests[i].name,
               outcome == SKIPPED ? " # SKIP" : "");
        fflush(stdout);
        failures += outcome == FAILED;
    }
    return failures + !run_fixture(teardown, &state);
}
