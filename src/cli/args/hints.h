/* What to tell someone who has typed another program's option, or misspelt one of ours. */
#ifndef CLI_ARGS_HINTS_H
#define CLI_ARGS_HINTS_H

/* `word` is an option without its dashes or value. Both return NULL if they have nothing to say. */

/* Advice for a word that ImageMagick, ffmpeg or libvips knows. */
const char *hint_for_foreign_option(const char *word);

/* The name of a long option that is close to the word. */
const char *hint_nearest_option(const char *word);

#endif
