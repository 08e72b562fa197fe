/* Builds, lists and escapes strings. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdio.h>

#include "core/util/common.h"

/* It starts as {""}, and drops what does not fit. */
struct text {
    char chars[512];
};

void text_add(struct text *text, const char *format, ...) SC_PRINTF(2);

/* Adds what goes before item `index` of `count` in a list such as "a, b `conjunction` c". */
void text_separate(struct text *text, int index, int count, const char *conjunction);

struct string_list {
    char **items;
    int count;
};

/* Appends a copy. Returns false when out of memory. */
bool string_list_add(struct string_list *list, const char *string);
void string_list_free(struct string_list *list);

/* File names are arbitrary bytes. Control codes and bytes that are not UTF-8 become \xNN. */
void escape_for_terminal(FILE *to, const char *text);

/* Likewise, with entities for the characters that mean something in HTML. */
void escape_for_html(FILE *to, const char *text);

/* Writes a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD. */
void escape_for_json(FILE *to, const char *text);

#endif
