/* File names are arbitrary bytes. These make them safe to show and to parse. */
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include <stdio.h>

/* Control codes and bytes that are not UTF-8 become \xNN. */
void escape_for_terminal(FILE *to, const char *text);

/* Writes a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD. */
void escape_for_json(FILE *to, const char *text);

#endif
