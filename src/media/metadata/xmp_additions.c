#include "media/metadata/xmp_additions.h"

#include <stdio.h>
#include <string.h>

#include "media/metadata/utf8.h"

#define RDF_END "</rdf:RDF>"

static const struct {
    const char *prefix, *uri;
} namespaces[] = {
    {"dc", "http://purl.org/dc/elements/1.1/"},
    {"xmp", "http://ns.adobe.com/xap/1.0/"},
    {"xmpRights", "http://ns.adobe.com/xap/1.0/rights/"},
    {"photoshop", "http://ns.adobe.com/photoshop/1.0/"},
    {"Iptc4xmpCore", "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/"},
    {"tiff", "http://ns.adobe.com/tiff/1.0/"},
    {"exif", "http://ns.adobe.com/exif/1.0/"},
};
enum { NAMESPACE_COUNT = sizeof namespaces / sizeof *namespaces };

static const struct {
    const char *before, *between, *after;
} forms[] = {
    [XMP_TEXT] = {"", "\n", ""},
    [XMP_ALT] = {"<rdf:Alt><rdf:li xml:lang=\"x-default\">", "\n", "</rdf:li></rdf:Alt>"},
    [XMP_SEQ] = {"<rdf:Seq><rdf:li>", "</rdf:li><rdf:li>", "</rdf:li></rdf:Seq>"},
    [XMP_BAG] = {"<rdf:Bag><rdf:li>", "</rdf:li><rdf:li>", "</rdf:li></rdf:Bag>"},
};

bool xmp_has(const struct blob *packet, const char *name)
{
    const size_t length = strlen(name);
    struct blob rest = *packet;
    for (const uint8_t *at; (at = blob_find(&rest, name, length));) {
        rest.size = (size_t)(at - packet->bytes);
        if (rest.size && rest.size + length < packet->size && strchr("< \t\r\n", at[-1]) &&
            strchr("=>/ \t\r\n", at[length]))
            return true;
    }
    return false;
}

#define PUT(additions, blob, ...) put(additions, blob, (const char *const[]){__VA_ARGS__, NULL})

static void put(struct xmp_additions *additions, struct blob *blob, const char *const *strings)
{
    for (; *strings; strings++)
        additions->out_of_memory |= !blob_append(blob, *strings, strlen(*strings));
}

/* XML has no way to write most control characters. */
static void put_escaped(struct xmp_additions *additions, const uint8_t *text, size_t size)
{
    const bool is_latin_1 = !is_utf8(text, size);
    char piece[256];
    size_t used = 0;
    for (size_t i = 0; i < size; i++) {
        const uint8_t c = text[i];
        if (c == '<' || c == '>' || c == '&' || c == '\r') {
            used += (size_t)snprintf(piece + used, sizeof piece - used, "&#%d;", c);
        } else if (c >= 0x80 && is_latin_1) {
            piece[used++] = (char)(0xc0 | c >> 6);
            piece[used++] = (char)(0x80 | (c & 0x3f));
        } else if (c >= ' ' || c == '\n' || c == '\t') {
            piece[used++] = (char)c;
        }
        if (used + sizeof "&#60;" > sizeof piece || i + 1 == size) {
            additions->out_of_memory |= !blob_append(&additions->elements, piece, used);
            used = 0;
        }
    }
}

static void close_property(struct xmp_additions *additions)
{
    const struct xmp_property *open = &additions->open;
    if (open->name)
        PUT(additions, &additions->elements, forms[open->form].after, "</", open->name, ">");
}

bool xmp_add(struct xmp_additions *additions, struct xmp_property property, const void *value,
             size_t size)
{
    if (additions->open.name && !strcmp(additions->open.name, property.name)) {
        PUT(additions, &additions->elements, forms[property.form].between);
    } else if (xmp_has(additions->packet, property.name) ||
               xmp_has(&additions->elements, property.name)) {
        return false;
    } else {
        close_property(additions);
        additions->open = property;
        PUT(additions, &additions->elements, "<", property.name, ">", forms[property.form].before);
        for (int i = 0; i < NAMESPACE_COUNT; i++) {
            const size_t length = strlen(namespaces[i].prefix);
            if (!strncmp(property.name, namespaces[i].prefix, length) &&
                property.name[length] == ':')
                additions->namespaces |= 1u << i;
        }
    }
    put_escaped(additions, value, size);
    return true;
}

bool xmp_takes_additions(const struct blob *packet)
{
    return !packet->size || blob_find(packet, RDF_END, strlen(RDF_END));
}

/* They go in a description of their own, last in the packet. */
bool xmp_merge(struct xmp_additions *additions)
{
    struct blob *packet = additions->packet, merged = {0};
    close_property(additions);
    if (additions->elements.size && !packet->size)
        PUT(additions, packet,
            "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>"
            "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\">"
            "<rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\">" RDF_END
            "</x:xmpmeta><?xpacket end=\"w\"?>");
    const uint8_t *end = blob_find(packet, RDF_END, strlen(RDF_END));
    if (additions->elements.size && end) {
        const size_t head = (size_t)(end - packet->bytes);
        additions->out_of_memory |= !blob_append(&merged, packet->bytes, head);
        PUT(additions, &merged, "<rdf:Description rdf:about=\"\"");
        for (int i = 0; i < NAMESPACE_COUNT; i++)
            if (additions->namespaces >> i & 1)
                PUT(additions, &merged, " xmlns:", namespaces[i].prefix, "=\"", namespaces[i].uri,
                    "\"");
        PUT(additions, &merged, ">");
        additions->out_of_memory |=
            !blob_append(&merged, additions->elements.bytes, additions->elements.size);
        PUT(additions, &merged, "</rdf:Description>");
        additions->out_of_memory |= !blob_append(&merged, end, packet->size - head);
        blob_clear(packet);
        *packet = merged;
    }
    blob_clear(&additions->elements);
    return !additions->out_of_memory;
}
