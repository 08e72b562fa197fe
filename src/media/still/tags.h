/* Makes EXIF, XMP, IPTC and text describe the result, and puts them where its format has room. */
#ifndef MEDIA_STILL_TAGS_H
#define MEDIA_STILL_TAGS_H

#include "media/metadata/exif.h"
#include "media/still/losses.h"
#include "media/still/writer.h"

/* With `strip`, removes them. False when out of memory. */
bool tags_fit(struct still_metadata *metadata, const struct still_writer *writer,
              struct exif_changes changes, bool strip, struct losses *losses);

#endif
