/* As much of cmocka's interface as the unit tests use. Debian has no cmocka for a cross compiler,
 * short of adding a whole architecture to the system. Results are always printed as TAP. */
#ifndef TESTS_ARM_CMOCKA_H
#define TESTS_ARM_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef int test_fixture(void **state);

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    test_fixture *setup, *teardown;
};

/* Returns how many failed. */
int run_test_group(const struct CMUnitTest *tests, size_t count, test_fixture *setup,
                   test_fixture *teardown);

/* The checks leave the running test if they fail. */
_Noreturn void skip(void);
_Noreturn void fail_test(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void check_range(const char *file, int line, uintmax_t value, uintmax_t low, uintmax_t high);
void check_equal(const char *file, int line, uintmax_t a, uintmax_t b);

#define cmocka_unit_test_setup_teardown(test, setup, teardown)                                     \
    ((struct CMUnitTest){#test, test, setup, teardown})
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_test_group(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

#define fail_msg(...) fail_test(__FILE__, __LINE__, __VA_ARGS__)
#define assert_true(condition) ((condition) ? (void)0 : fail_msg("%s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_int_equal(a, b) check_equal(__FILE__, __LINE__, (uintmax_t)(a), (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(value, low, high)                                                          \
    check_range(__FILE__, __LINE__, (uintmax_t)(value), (uintmax_t)(low), (uintmax_t)(high))

#endif
