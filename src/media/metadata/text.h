/* A list of texts with PNG's keywords. The comments of JPEG and GIF have the keyword "Comment". */
#ifndef MEDIA_METADATA_TEXT_H
#define MEDIA_METADATA_TEXT_H

#include "media/metadata/xmp.h"

enum { MAX_KEYWORD_LENGTH = 79 };

/* In the list, the four strings follow each other. For the value's encoding, see utf8.h. */
struct text_entry {
    const char *keyword, *language, *translated_keyword, *value;
    size_t end; /* in the list */
};

/* Moves on from a text, or from a zeroed one to the first. False at the end. */
bool texts_next(const struct blob *texts, struct text_entry *text);

bool text_is_comment(const struct text_entry *text);

/* These two give false when out of memory. A comment that is not text is noted as left out. */
bool metadata_add_comment(struct still_metadata *metadata, const uint8_t *bytes, size_t size);
/* XMP, and the blocks that ImageMagick and ExifTool store in hex, go to their own fields. */
bool metadata_add_png_text(struct still_metadata *metadata, const struct text_entry *text);

/* The data of a PNG chunk, in two pieces. */
struct png_chunk {
    const char *name;
    uint8_t head[MAX_KEYWORD_LENGTH + 3];
    size_t head_size;
    const void *body;
    size_t body_size;
};

/* Gives `write` the chunks for EXIF, XMP and each text, until it returns other than 0. */
int metadata_write_png_chunks(const struct still_metadata *metadata,
                              int (*write)(void *opaque, const struct png_chunk *chunk),
                              void *opaque);

/* Removes, in place, the texts that describe the old pixels. Returns enum left_out flags. */
unsigned texts_remove_stale(struct blob *texts, bool only_safe);

/* Removes, in place, all or all but the comments, and adds them to `xmp` unless that is NULL.
 * False if any is lost; `lost` is then the keyword of one, fit for printing. */
bool texts_move_to_xmp(struct blob *texts, bool keep_comments, struct xmp *xmp,
                       char lost[MAX_KEYWORD_LENGTH + 1]);

#endif
