#include "cli/text.h"

#include <stdarg.h>
#include <string.h>

void text_add(struct text *text, const char *format, ...)
{
    const size_t used = strlen(text->chars);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->chars + used, sizeof text->chars - used, format, arguments);
    va_end(arguments);
}

void text_separate(struct text *text, int index, int count, const char *conjunction)
{
    if (index > 0 && index < count - 1)
        text_add(text, ", ");
    else if (index > 0)
        text_add(text, " %s ", conjunction);
}

bool string_list_add(struct string_list *list, const char *string)
{
    char **grown = realloc(list->items, ((size_t)list->count + 1) * sizeof *grown);
    if (!grown)
        return false;
    list->items = grown;
    if (!(grown[list->count] = strdup(string)))
        return false;
    list->count++;
    return true;
}

void string_list_free(struct string_list *list)
{
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}

struct character {
    uint32_t code;
    int bytes;
    bool valid;
};

static struct character decode_utf8(const char *text)
{
    static const uint32_t shortest_form_starts_at[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *in = (const unsigned char *)text;
    const struct character single = {.code = in[0], .bytes = 1, .valid = in[0] < 0x80};
    if (in[0] < 0xc0 || in[0] > 0xf4)
        return single;

    const int bytes = 2 + (in[0] >= 0xe0) + (in[0] >= 0xf0);
    uint32_t code = in[0] & (0x7fU >> bytes);
    for (int i = 1; i < bytes; i++) {
        if ((in[i] & 0xc0) != 0x80)
            return single;
        code = code << 6 | (in[i] & 0x3f);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < shortest_form_starts_at[bytes] || code > 0x10ffff || surrogate)
        return single;
    return (struct character){.code = code, .bytes = bytes, .valid = true};
}

static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

static void escape(FILE *to, const char *text, const char *as_entities)
{
    while (*text) {
        const struct character c = decode_utf8(text);
        for (int i = 0; i < c.bytes; i++, text++) {
            if (strchr(as_entities, *text))
                fprintf(to, "&#%d;", *text);
            else if (c.valid && !is_control(c.code))
                fputc(*text, to);
            else
                fprintf(to, "\\x%02x", (unsigned char)*text);
        }
    }
}

void escape_for_terminal(FILE *to, const char *text)
{
    escape(to, text, "");
}

void escape_for_html(FILE *to, const char *text)
{
    escape(to, text, "&<>\"'");
}

void escape_for_json(FILE *to, const char *text)
{
    fputc('"', to);
    while (*text) {
        const struct character c = decode_utf8(text);
        if (!c.valid)
            fputs("\\ufffd", to);
        else if (is_control(c.code))
            fprintf(to, "\\u%04x", (unsigned)c.code);
        else if (c.code == '"' || c.code == '\\')
            fprintf(to, "\\%c", *text);
        else
            fwrite(text, 1, (size_t)c.bytes, to);
        text += c.bytes;
    }
    fputc('"', to);
}
