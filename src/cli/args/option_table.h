/* Every option, once: the parser and --help both read this table. */
#ifndef CLI_ARGS_OPTION_TABLE_H
#define CLI_ARGS_OPTION_TABLE_H

#include "cli/args/value_hash.h"
#include "cli/args/values.h"
#include "cli/text.h"

/* How a value is written and stored. */
struct value_type {
    value_parser *parse;  /* NULL for an int: a whole number if there is a `max`, or else an enum */
    value_hasher *hash;   /* NULL for an int, and for a value that cannot change an output */
    const char *expected; /* ends "expected ..."; NULL if `choice` or `max` says it */
    const char *(*choice)(int index); /* the accepted words in turn; NULL past the last */
    int min, max;                     /* of a whole number */
    bool is_list;                     /* so repeating the option may be meant to add to it */
    int enumerator; /* what a flag stores in an enum; or the first choice, the rest following */
};

/* The jobs on which an option has an effect. */
enum scope {
    ANY_JOB,
    ADMISSION, /* any job, but it decides only whether there is an output */
    VERDICTS,  /* likewise, but -u carves again in order to judge the result */
    LOSSY_PHOTOS,
    PROGRESSIVE_FORMATS,
    VIDEO_FORMATS,
    MOVING_RESULTS,
    SOUND,
    ANY_MOTION,
    METADATA,
    SEAMS,
    CARVING,
    NAMED_FILES
};

struct option_spec {
    const char *group;       /* a heading in --help */
    char letter;             /* 0: none */
    const char *name;        /* NULL: none */
    const char *placeholder; /* NULL for a flag */
    const struct value_type *type;
    size_t offset; /* of the field in struct options */
    const char *help;
    enum scope scope;
    bool is_in_map; /* a saved map decides this, in place of the option */
};

/* A NULL `group` ends it. */
extern const struct option_spec option_table[];

/* Says what a type accepts, such as "forward or gradient". */
struct text value_type_describe(const struct value_type *type);

/* Returns false if `value` is not of the option's type. */
bool option_store(const struct option_spec *spec, const char *value, struct options *options);

/* Hashes the name and the value of an option that was given; 0 if a later one has undone it. */
uint32_t option_hash(const struct option_spec *spec, const struct options *options);

#endif
