/* A temporary folder that stands in for /proc and /sys, for the length of one test. */
#ifndef TESTS_FAKE_TREE_H
#define TESTS_FAKE_TREE_H

extern char fake_root[];

int fake_tree_make(void **state);
int fake_tree_remove(void **state);
#define ON_FAKE_TREE(test) cmocka_unit_test_setup_teardown(test, fake_tree_make, fake_tree_remove)

/* Writes a file below the root, and makes its folders. */
void fake_tree_put(const char *name, const char *text);

#endif
