#include "media/metadata/xmp.h"

#include <stdlib.h>
#include <string.h>

#include "media/metadata/names.h"
#include "media/metadata/utf8.h"

static const struct {
    const char *before, *between, *after;
} forms[] = {
    [XMP_TEXT] = {"", "\n", ""},
    [XMP_ALT] = {"<rdf:Alt><rdf:li xml:lang=\"x-default\">", "\n", "</rdf:li></rdf:Alt>"},
    [XMP_SEQ] = {"<rdf:Seq><rdf:li>", "</rdf:li><rdf:li>", "</rdf:li></rdf:Seq>"},
    [XMP_BAG] = {"<rdf:Bag><rdf:li>", "</rdf:li><rdf:li>", "</rdf:li></rdf:Bag>"},
};

const char *xmp_get(const struct xmp *xmp, const char *name)
{
    for (size_t i = 0; i < xmp->count; i++)
        if (!strcmp(xmp->entries[i].name, name))
            return xmp->entries[i].text;
    return NULL;
}

bool xmp_remove(struct xmp *xmp, const char *names)
{
    bool found = false;
    for (size_t i = 0; i < xmp->count; i++) {
        if (name_is_among(xmp->entries[i].name, names)) {
            *xmp->entries[i].name = '\0';
            found = true;
        }
    }
    return found;
}

struct xmp_entry *xmp_begin(struct xmp *xmp, const char *name)
{
    struct xmp_entry *entries = realloc(xmp->entries, (xmp->count + 1) * sizeof *entries);
    xmp->out_of_memory |= !entries;
    if (!entries)
        return NULL;
    xmp->entries = entries;
    struct xmp_entry *entry = &entries[xmp->count++];
    *entry = (struct xmp_entry){.start = ftell(xmp->body)};
    snprintf(entry->name, sizeof entry->name, "%s", name);
    return entry;
}

void xmp_escape(FILE *to, const char *text)
{
    static const char *const entities[UINT8_MAX + 1] = {
        ['<'] = "&lt;",   ['>'] = "&gt;",   ['&'] = "&amp;",
        ['"'] = "&quot;", ['\r'] = "&#xD;", ['\n'] = "&#xA;"};
    for (; *text; text++) {
        const char *entity = entities[(uint8_t)*text];
        fputs(entity ? entity : (const char[]){*text, '\0'}, to);
    }
}

bool xmp_add(struct xmp *xmp, struct xmp_property property, const void *value, size_t size)
{
    char *text = utf8_from(value, size);
    xmp->out_of_memory |= !text;
    const char *old = xmp_get(xmp, property.name);
    struct xmp_entry *entry = xmp->count ? &xmp->entries[xmp->count - 1] : NULL;
    const bool continues = old && entry && entry->is_added && !strcmp(entry->name, property.name);
    const bool is_known = !text || !text[strspn(text, " \n")] || (old && !strcmp(old, text));
    if (is_known || (old && !continues)) {
        free(text);
        return is_known;
    }
    if (continues) {
        fputs(forms[property.form].between, xmp->body);
    } else {
        xmp_remove(xmp, property.name);
        if (!(entry = xmp_begin(xmp, property.name))) {
            free(text);
            return true;
        }
        entry->form = property.form;
        entry->is_added = true;
        entry->text = text;
        entry->namespaces = UINT64_C(1) << xmp_namespace_of(property.name);
        fprintf(xmp->body, "<%s>%s", property.name, forms[property.form].before);
    }
    xmp_escape(xmp->body, text);
    entry->end = ftell(xmp->body);
    if (continues)
        free(text);
    return true;
}

static bool serialise(const struct xmp *xmp, struct blob *packet)
{
    uint64_t used = 0;
    for (size_t i = 0; i < xmp->count; i++)
        used |= *xmp->entries[i].name ? xmp->entries[i].namespaces : 0;
    blob_clear(packet);
    if (!used)
        return true;
    char *bytes = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&bytes, &size);
    if (!to)
        return false;
    fprintf(to,
            "<?xpacket begin=\"\xef\xbb\xbf\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>"
            "<x:xmpmeta xmlns:x=\"adobe:ns:meta/\"><rdf:RDF xmlns:rdf=\"%s\">"
            "<rdf:Description rdf:about=\"\"",
            xmp_namespaces[RDF_NAMESPACE].uri);
    for (int i = XML_NAMESPACE + 1; i < xmp->namespace_count; i++) {
        if (used >> i & 1) {
            fprintf(to, " xmlns:%s=\"", xmp->namespaces[i].prefix);
            xmp_escape(to, xmp->namespaces[i].uri);
            fputc('"', to);
        }
    }
    fputc('>', to);
    for (size_t i = 0; i < xmp->count; i++) {
        const struct xmp_entry *entry = &xmp->entries[i];
        if (*entry->name)
            fprintf(to, "%.*s%s</%s>", (int)(entry->end - entry->start), xmp->bytes + entry->start,
                    forms[entry->form].after, entry->name);
    }
    fputs("</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end=\"w\"?>", to);
    const bool failed = ferror(to) | fclose(to);
    *packet = (struct blob){(uint8_t *)bytes, size};
    return !failed && bytes;
}

/* Picks the property to drop first: the largest, with credits counted as much smaller. */
static struct xmp_entry *next_to_drop(const struct xmp *xmp)
{
    enum { CREDIT_DISCOUNT = 16 };
    static const char credit[] = "dc:rights,dc:creator,xmpRights:*,photoshop:Credit";
    struct xmp_entry *largest = NULL;
    long most = -1;
    for (size_t i = 0; i < xmp->count; i++) {
        struct xmp_entry *entry = &xmp->entries[i];
        const long size = entry->end - entry->start;
        const long weight =
            size > most && name_is_among(entry->name, credit) ? size / CREDIT_DISCOUNT : size;
        if (*entry->name && weight > most) {
            largest = entry;
            most = weight;
        }
    }
    return largest;
}

bool xmp_write(struct xmp *xmp, struct blob *packet, size_t max_size, char lost[MAX_XMP_NAME_SIZE])
{
    *lost = '\0';
    if (xmp->out_of_memory || fflush(xmp->body) || ferror(xmp->body) || !serialise(xmp, packet))
        return false;
    long excess = max_size ? (long)packet->size - (long)max_size : 0;
    for (struct xmp_entry *entry; excess > 0 && (entry = next_to_drop(xmp)); *entry->name = '\0') {
        excess -= entry->end - entry->start;
        if (!*lost)
            memcpy(lost, entry->name, sizeof entry->name);
    }
    return !*lost || serialise(xmp, packet);
}

void xmp_close(struct xmp *xmp)
{
    if (xmp->body)
        fclose(xmp->body);
    for (size_t i = 0; i < xmp->count; i++)
        free(xmp->entries[i].text);
    free(xmp->entries);
    free(xmp->bytes);
}
