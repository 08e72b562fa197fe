#include "media/metadata/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "media/metadata/iptc.h"
#include "media/metadata/names.h"
#include "media/metadata/utf8.h"

#define XMP_KEYWORD "XML:com.adobe.xmp"
#define RAW_PROFILE "Raw profile type "

static const char *after(const char *string)
{
    return string + strlen(string) + 1;
}

bool texts_next(const struct blob *texts, struct text_entry *text)
{
    if (text->end >= texts->size)
        return false;
    const char *list = (const char *)texts->bytes;
    text->keyword = list + text->end;
    text->language = after(text->keyword);
    text->translated_keyword = after(text->language);
    text->value = after(text->translated_keyword);
    text->end = (size_t)(after(text->value) - list);
    return true;
}

bool text_is_comment(const struct text_entry *text)
{
    return !strcasecmp(text->keyword, "Comment");
}

static bool append(struct blob *texts, const struct text_entry *text, size_t value_size)
{
    const size_t old_size = texts->size;
    if (blob_append(texts, text->keyword, strlen(text->keyword) + 1) &&
        blob_append(texts, text->language, strlen(text->language) + 1) &&
        blob_append(texts, text->translated_keyword, strlen(text->translated_keyword) + 1) &&
        blob_append(texts, text->value, value_size) && blob_append(texts, "", 1))
        return true;
    texts->size = old_size;
    return false;
}

bool metadata_add_comment(struct still_metadata *metadata, const uint8_t *bytes, size_t size)
{
    while (size && !bytes[size - 1])
        size--;
    if (size && !memchr(bytes, 0, size))
        return append(&metadata->texts,
                      &(struct text_entry){"Comment", "", "", (const char *)bytes, 0}, size);
    metadata->left_out |= size ? LEFT_OUT_APPLICATION_DATA : 0;
    return true;
}

/* A line with the name and one with the length come before the digits. */
static bool decode_raw_profile(struct blob *block, const char *text)
{
    for (int line = 0; line < 2; line++) {
        text += strspn(text, " \n");
        text += strcspn(text, "\n");
    }
    if (!(block->bytes = calloc(strlen(text) / 2 + 1, 1)))
        return false;
    size_t digits = 0;
    for (; *text; text++) {
        const int c = tolower((unsigned char)*text);
        if (isxdigit(c)) {
            uint8_t *byte = &block->bytes[digits++ / 2];
            *byte = (uint8_t)(*byte << 4 | (isdigit(c) ? c - '0' : c - 'a' + 10));
        }
    }
    block->size = digits / 2;
    return true;
}

static bool set_if_empty(struct blob *blob, const uint8_t *bytes, size_t size)
{
    return blob->size || blob_set(blob, bytes, size);
}

static bool add_raw_profile(struct still_metadata *metadata, const char *type, const char *text)
{
    struct blob block = {0};
    if (!decode_raw_profile(&block, text))
        return false;
    bool kept = true;
    if ((block.size > 6 && !memcmp(block.bytes, "Exif\0", 6)) || !strcasecmp(type, "exif"))
        kept = metadata->exif.size || blob_set_exif(&metadata->exif, block.bytes, block.size);
    else if (block.size > 4 && !memcmp(block.bytes, "8BIM", 4))
        kept = photoshop_read_resources(metadata, block.bytes, block.size);
    else if (!strcasecmp(type, "iptc"))
        kept = set_if_empty(&metadata->iptc, block.bytes, block.size);
    else if (!strcasecmp(type, "xmp"))
        kept = set_if_empty(&metadata->xmp, block.bytes, block.size);
    else if (name_is_among(type, "icc,icm"))
        kept = set_if_empty(&metadata->icc, block.bytes, block.size);
    else
        metadata->left_out |= LEFT_OUT_APPLICATION_DATA;
    blob_clear(&block);
    return kept;
}

bool metadata_add_png_text(struct still_metadata *metadata, const struct text_entry *text)
{
    if (!strcmp(text->keyword, XMP_KEYWORD))
        return blob_set(&metadata->xmp, text->value, strlen(text->value));
    if (name_is_among(text->keyword, RAW_PROFILE "*"))
        return add_raw_profile(metadata, text->keyword + strlen(RAW_PROFILE), text->value);
    /* libpng accepts keywords on reading that it refuses to write. */
    const size_t length = strlen(text->keyword);
    if (!length || length > MAX_KEYWORD_LENGTH) {
        metadata->left_out |= LEFT_OUT_TEXT;
        return true;
    }
    return append(&metadata->texts, text, strlen(text->value));
}

static bool is_stale(const struct text_entry *text)
{
    /* ImageMagick's notes on the file that it read, a desktop's on the file of a thumbnail, and
     * FFmpeg's mark of limited range. */
    return name_is_among(
               text->keyword,
               "date:*,exif:Orientation,exif:Pixel*,exif:ExifImage*,exif:ImageWidth,"
               "exif:ImageLength,exif:MakerNote,exif:Subject*,exif:thumbnail*,icc:*,jpeg:*,"
               "png:*,Thumb::*") ||
           (text_is_comment(text) && !strcmp(text->value, "CS=ITU601"));
}

static bool is_safe(const struct text_entry *text)
{
    return xmp_name_is_safe(text->keyword) ||
           name_is_among(text->keyword,
                         "Artist,Author,Caption,Comment,Copyright*,Creation Time,Creator,Credit,"
                         "Description,Disclaimer,Keywords,Label,Licence,License,Make,Model,Rights,"
                         "Software,Source,Title,Warning,exif:Artist,exif:Copyright,"
                         "exif:ImageDescription,exif:Make,exif:Model");
}

/* Moves a text down to `written`, and gives the place after it. */
static size_t keep(struct blob *texts, size_t written, const struct text_entry *text)
{
    const size_t size = (size_t)(after(text->value) - text->keyword);
    memmove(texts->bytes + written, text->keyword, size);
    return written + size;
}

unsigned texts_remove_stale(struct blob *texts, bool only_safe)
{
    size_t written = 0;
    unsigned left_out = 0;
    for (struct text_entry text = {0}; texts_next(texts, &text);) {
        if (is_stale(&text))
            continue;
        if (only_safe && !is_safe(&text))
            left_out |= LEFT_OUT_PRIVATE;
        else if (text_holds_encoded_data(text.value))
            left_out |= LEFT_OUT_APPLICATION_DATA;
        else
            written = keep(texts, written, &text);
    }
    texts->size = written;
    return left_out;
}

static const struct {
    const char *keywords;
    struct xmp_property property;
} mappings[] = {
    {"Title", {"dc:title", XMP_ALT}},
    {"Author,Artist,Creator,exif:Artist", {"dc:creator", XMP_SEQ}},
    {"Description,Caption,exif:ImageDescription", {"dc:description", XMP_ALT}},
    {"Copyright*,Rights,exif:Copyright,dc:rights", {"dc:rights", XMP_ALT}},
    {"Credit", {"photoshop:Credit", XMP_TEXT}},
    {"Disclaimer,Licence,License", {"xmpRights:UsageTerms", XMP_ALT}},
    {"Software", {"xmp:CreatorTool", XMP_TEXT}},
    {"Source", {"tiff:Model", XMP_TEXT}},
    {"Comment", {"exif:UserComment", XMP_ALT}},
};
enum { MAPPING_COUNT = sizeof mappings / sizeof *mappings };

static bool is_mapped(const struct text_entry *text)
{
    for (int i = 0; i < MAPPING_COUNT; i++)
        if (name_is_among(text->keyword, mappings[i].keywords))
            return true;
    return false;
}

static void name_as_lost(const struct text_entry *text, char *lost)
{
    int length = 0;
    for (const char *c = text->keyword; *c && length < MAX_KEYWORD_LENGTH; c++)
        lost[length++] = isprint((unsigned char)*c) ? *c : '?';
    lost[length] = '\0';
}

bool texts_move_to_xmp(struct blob *texts, bool keep_comments, struct xmp *xmp,
                       char lost[MAX_KEYWORD_LENGTH + 1])
{
    *lost = '\0';
    for (int i = 0; xmp && i < MAPPING_COUNT; i++)
        for (struct text_entry text = {0}; texts_next(texts, &text);)
            if (name_is_among(text.keyword, mappings[i].keywords) &&
                !(keep_comments && text_is_comment(&text)) &&
                !xmp_add(xmp, mappings[i].property, text.value, strlen(text.value)))
                name_as_lost(&text, lost);
    size_t written = 0;
    for (struct text_entry text = {0}; texts_next(texts, &text);) {
        if (keep_comments && text_is_comment(&text))
            written = keep(texts, written, &text);
        else if (*text.value && (!xmp || !is_mapped(&text)))
            name_as_lost(&text, lost);
    }
    texts->size = written;
    return !*lost;
}

/* tEXt is Latin-1. iTXt is UTF-8, and has two bytes about compression before its language. */
static struct png_chunk chunk_of_text(const struct text_entry *text)
{
    const size_t size = strlen(text->value);
    bool is_plain = !*text->language && !*text->translated_keyword;
    for (size_t i = 0; i < size; i++)
        is_plain &= (unsigned char)text->value[i] < 0x80;
    is_plain |= !is_utf8((const uint8_t *)text->value, size);
    const char *body = is_plain ? text->value : text->language;
    struct png_chunk chunk = {is_plain ? "tEXt" : "iTXt", .body = body,
                              .body_size = (size_t)(text->value + size - body)};
    chunk.head_size = strnlen(text->keyword, MAX_KEYWORD_LENGTH);
    memcpy(chunk.head, text->keyword, chunk.head_size);
    chunk.head_size += is_plain ? 1 : 3;
    return chunk;
}

int metadata_write_png_chunks(const struct still_metadata *metadata,
                              int (*write)(void *opaque, const struct png_chunk *chunk),
                              void *opaque)
{
    const struct png_chunk exif = {"eXIf", {0}, 0, metadata->exif.bytes, metadata->exif.size};
    /* Uncompressed, with no language and no translated keyword. */
    const struct png_chunk xmp = {"iTXt", XMP_KEYWORD, sizeof XMP_KEYWORD + 4, metadata->xmp.bytes,
                                  metadata->xmp.size};
    int status = (exif.body_size && write(opaque, &exif)) || (xmp.body_size && write(opaque, &xmp));
    for (struct text_entry text = {0}; !status && texts_next(&metadata->texts, &text);) {
        const struct png_chunk chunk = chunk_of_text(&text);
        status = write(opaque, &chunk);
    }
    return status ? -1 : 0;
}
