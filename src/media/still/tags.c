#include "media/still/tags.h"

#include <stdio.h>
#include <string.h>

#include "media/metadata/iptc.h"
#include "media/metadata/text.h"
#include "media/metadata/xmp.h"

/* What the packet says was stored after the picture. */
static unsigned appended_parts(const struct blob *xmp)
{
    static const struct {
        const char *sign;
        enum left_out part;
    } signs[] = {
        {"hdrgm:Version", LEFT_OUT_GAIN_MAP},  {"HDRGainMap:", LEFT_OUT_GAIN_MAP},
        {"GDepth:", LEFT_OUT_DEPTH_MAP},       {"Camera:MotionPhoto", LEFT_OUT_FILM},
        {"GCamera:MicroVideo", LEFT_OUT_FILM},
    };
    unsigned parts = 0;
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (blob_find(xmp, signs[i].sign, strlen(signs[i].sign)))
            parts |= signs[i].part;
    return parts;
}

/* The sides that the packet gave are cut out with all else that is stale, and added anew. */
static void refresh_xmp(struct xmp_additions *additions, struct exif_changes changes,
                        struct losses *losses)
{
    static const char *const sides[] = {"tiff:ImageWidth", "tiff:ImageLength",
                                        "exif:PixelXDimension", "exif:PixelYDimension"};
    enum { SIDE_COUNT = sizeof sides / sizeof *sides };
    struct blob *xmp = additions->packet;
    if (!xmp->size)
        return;
    bool had[SIDE_COUNT];
    for (int i = 0; i < SIDE_COUNT; i++)
        had[i] = xmp_has(xmp, sides[i]);
    if (!(xmp->size = xmp_remove_stale(xmp->bytes, xmp->size, changes.made_anonymous))) {
        losses->left_out |= LEFT_OUT_MALFORMED_XMP;
        return;
    }
    for (int i = 0; i < SIDE_COUNT; i++) {
        char side[16];
        const int size = snprintf(side, sizeof side, "%d", i % 2 ? changes.height : changes.width);
        if (had[i])
            xmp_add(additions, (struct xmp_property){sides[i], XMP_TEXT}, side, (size_t)size);
    }
}

static void leave_out_unless(bool is_taken, struct blob *block, const char *loss,
                             struct losses *losses)
{
    if (block->size && !is_taken)
        losses_note(losses, loss);
    if (!block->size || !is_taken)
        blob_clear(block);
}

bool tags_fit(struct still_metadata *metadata, const struct still_writer *writer,
              struct exif_changes changes, bool strip, struct losses *losses)
{
    struct blob *exif = &metadata->exif, *xmp = &metadata->xmp, *iptc = &metadata->iptc;
    losses->left_out = metadata->left_out | appended_parts(xmp);
    if (strip) {
        losses->left_out &= LEFT_OUT_PICTURE_PARTS;
        blob_clear(exif);
        blob_clear(xmp);
        blob_clear(iptc);
        blob_clear(&metadata->texts);
        return true;
    }
    if (changes.made_anonymous)
        losses->left_out &= ~(unsigned)LEFT_OUT_MAKER_NOTE;
    if (!exif_refresh(exif, changes))
        return false;
    leave_out_unless(writer_takes(writer->takes_exif, writer->max_exif_size, exif), exif,
                     "EXIF (left out)", losses);
    iptc_remove_stale(iptc, changes.made_anonymous);
    texts_remove_stale(&metadata->texts, changes.made_anonymous);

    struct xmp_additions additions = {.packet = xmp};
    refresh_xmp(&additions, changes, losses);
    const bool has_room = writer->takes_xmp && xmp_takes_additions(xmp);
    if (iptc->size && !writer_takes(writer->takes_iptc, writer->max_iptc_size, iptc)) {
        if (!has_room || !iptc_add_to_xmp(iptc, &additions))
            losses_note(losses, has_room ? "some of the IPTC (left out)" : "IPTC (left out)");
        blob_clear(iptc);
    }
    char keyword[MAX_KEYWORD_LENGTH + 1], loss[sizeof keyword + 32];
    if (!writer->takes_text && !texts_move_to_xmp(&metadata->texts, writer->takes_comments,
                                                  has_room ? &additions : NULL, keyword)) {
        snprintf(loss, sizeof loss, "text such as '%s' (left out)", keyword);
        losses_note(losses, loss);
    }
    if (!xmp_merge(&additions))
        return false;
    leave_out_unless(writer_takes(writer->takes_xmp, writer->max_xmp_size, xmp), xmp,
                     "XMP (left out)", losses);
    return true;
}
