/* Just enough XML to cut properties out of a packet. They are known by their customary prefixes,
 * which writers keep to, rather than by namespace. */
#include "media/metadata/xmp.h"

#include <stdbool.h>
#include <string.h>

#include "media/metadata/private.h"

/* Each stands for every name that starts with it. */
static const char *const stale_names[] = {
    /* Shape, and places in the picture */
    "tiff:Orientation",
    "tiff:ImageWidth",
    "tiff:ImageLength",
    "tiff:ImageHeight",
    "exif:PixelXDimension",
    "exif:PixelYDimension",
    "exif:SubjectArea",
    "exif:SubjectLocation",
    "mwg-rs:Regions",
    "MP:RegionInfo",
    "Iptc4xmpExt:ImageRegion",
    "crs:Crop",
    "crs:HasCrop",
    "GPano:",
    /* Thumbnails */
    "xmp:Thumbnails",
    "xap:Thumbnails",
    /* Gain maps, depth maps and films that were appended to the file */
    "hdrgm:",
    "HDRGainMap:",
    "apdi:",
    "Container:",
    "GContainer:",
    "GDepth:",
    "GImage:",
    "GCamera:MotionPhoto",
    "GCamera:MicroVideo",
    "Camera:MotionPhoto",
    "xmpNote:HasExtendedXMP",
    /* Readers take this declaration alone as the sign of a gain map. */
    "xmlns:hdrgm",
};

struct editor {
    uint8_t *text;
    size_t size;
    size_t read, written; /* written <= read */
    bool private_too;
};

static bool is_space(uint8_t c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static bool has_at(const struct editor *editor, size_t at, const char *word)
{
    const size_t length = strlen(word);
    return editor->size - at >= length && !memcmp(editor->text + at, word, length);
}

static size_t name_length_at(const struct editor *editor, size_t at)
{
    size_t end = at;
    while (end < editor->size && !strchr(" \t\r\n=/>", editor->text[end]))
        end++;
    return end - at;
}

static bool is_stale_at(const struct editor *editor, size_t at)
{
    for (size_t i = 0; i < sizeof stale_names / sizeof *stale_names; i++)
        if (has_at(editor, at, stale_names[i]))
            return true;
    return editor->private_too && !has_at(editor, at, "xmlns:") &&
           name_is_private((const char *)editor->text + at, name_length_at(editor, at));
}

/* Just past the next `word`; 0 if there is none. */
static size_t past(const struct editor *editor, size_t at, const char *word)
{
    for (; at < editor->size; at++)
        if (has_at(editor, at, word))
            return at + strlen(word);
    return 0;
}

static void advance(struct editor *editor, size_t to, bool keep)
{
    if (keep) {
        memmove(editor->text + editor->written, editor->text + editor->read, to - editor->read);
        editor->written += to - editor->read;
    }
    editor->read = to;
}

static bool advance_past(struct editor *editor, const char *word, bool keep)
{
    const size_t end = past(editor, editor->read, word);
    if (end)
        advance(editor, end, keep);
    return end;
}

/* Just past the value of the attribute whose name is at `at`; 0 if it has none. */
static size_t past_attribute(const struct editor *editor, size_t at)
{
    for (; at < editor->size && editor->text[at] != '>'; at++)
        if (editor->text[at] == '"' || editor->text[at] == '\'')
            return past(editor, at + 1, editor->text[at] == '"' ? "\"" : "'");
    return 0;
}

enum tag_kind { TAG_MALFORMED, TAG_OPENS, TAG_STANDS_ALONE };

static enum tag_kind pass_start_tag(struct editor *editor, bool keep)
{
    size_t at = editor->read;
    while (at < editor->size && !is_space(editor->text[at]) && editor->text[at] != '/' &&
           editor->text[at] != '>')
        at++;
    advance(editor, at, keep);
    for (;;) {
        while (at < editor->size && is_space(editor->text[at]))
            at++;
        const bool stands_alone = has_at(editor, at, "/>");
        if (stands_alone || has_at(editor, at, ">")) {
            advance_past(editor, ">", keep);
            return stands_alone ? TAG_STANDS_ALONE : TAG_OPENS;
        }
        const bool is_stale = is_stale_at(editor, at);
        if (!(at = past_attribute(editor, at)))
            return TAG_MALFORMED;
        advance(editor, at, keep && !is_stale);
    }
}

/* Passes one piece of markup. `stale_depth` counts the open elements of a stale property. */
static bool pass_markup(struct editor *editor, size_t *stale_depth)
{
    const size_t at = editor->read;
    bool keep = !*stale_depth;
    if (has_at(editor, at, "<!--"))
        return advance_past(editor, "-->", keep);
    if (has_at(editor, at, "<![CDATA["))
        return advance_past(editor, "]]>", keep);
    if (has_at(editor, at, "<?"))
        return advance_past(editor, "?>", keep);
    if (has_at(editor, at, "</")) {
        *stale_depth -= !keep;
        return advance_past(editor, ">", keep);
    }
    keep = keep && !is_stale_at(editor, at + 1);
    const enum tag_kind kind = pass_start_tag(editor, keep);
    *stale_depth += !keep && kind == TAG_OPENS;
    return kind != TAG_MALFORMED;
}

size_t xmp_remove_stale(uint8_t *packet, size_t size, bool private_too)
{
    while (size && !packet[size - 1])
        size--;
    /* With zeros inside it is UTF-16 or damaged, and no format that we write allows either. */
    if (!size || memchr(packet, 0, size))
        return 0;
    struct editor editor = {.text = packet, .size = size, .private_too = private_too};
    size_t stale_depth = 0;
    for (const uint8_t *markup; (markup = memchr(packet + editor.read, '<', size - editor.read));) {
        advance(&editor, (size_t)(markup - packet), !stale_depth);
        if (!pass_markup(&editor, &stale_depth))
            return 0;
    }
    return stale_depth ? 0 : editor.written;
}
