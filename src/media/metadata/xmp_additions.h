/* Adds properties to an XMP packet, or makes a packet of them. */
#ifndef MEDIA_METADATA_XMP_ADDITIONS_H
#define MEDIA_METADATA_XMP_ADDITIONS_H

#include "media/metadata/metadata.h"

enum xmp_form { XMP_TEXT, XMP_ALT, XMP_SEQ, XMP_BAG };

struct xmp_property {
    const char *name; /* with its customary prefix */
    enum xmp_form form;
};

/* Starts zeroed but for `packet`, and ends with xmp_merge(). */
struct xmp_additions {
    struct blob *packet;
    struct blob elements;
    struct xmp_property open; /* the last one added, whose end tags are still to come */
    unsigned namespaces;      /* a bit for each that is used */
    bool out_of_memory;
};

/* Whether a packet has the property, as an element or an attribute. */
bool xmp_has(const struct blob *packet, const char *name);

/* Calls in a row for one property add items to a list, or lines to a text. A property that is
 * there already keeps its value, and false is returned. */
bool xmp_add(struct xmp_additions *additions, struct xmp_property property, const void *value,
             size_t size);

/* Whether xmp_merge() can add to it. An empty one will do. */
bool xmp_takes_additions(const struct blob *packet);

/* False when out of memory. */
bool xmp_merge(struct xmp_additions *additions);

#endif
