#include "media/still/losses.h"

#include <stdio.h>
#include <string.h>

#include "media/metadata/metadata.h"

static const struct {
    enum left_out what;
    const char *name;
} names[] = {
    {LEFT_OUT_GAIN_MAP, "an HDR gain map"},
    {LEFT_OUT_DEPTH_MAP, "a depth map"},
    {LEFT_OUT_PICTURES, "further pictures"},
    {LEFT_OUT_FILM, "the video of a motion photo"},
    {LEFT_OUT_CHANNELS, "further channels"},
    {LEFT_OUT_AUXILIARY_PICTURES, "gain maps or mattes"},
    {LEFT_OUT_CREDENTIALS, "content credentials"},
    {LEFT_OUT_PATHS, "Photoshop paths"},
    {LEFT_OUT_PANORAMA, "the tags of a 360-degree panorama"},
    {LEFT_OUT_EXTENDED_XMP, "extended XMP"},
    {LEFT_OUT_MALFORMED_XMP, "malformed XMP"},
    {LEFT_OUT_UNREAD_XMP, "XMP, which needs modules/xmp.so"},
    {LEFT_OUT_TEXT, "text or comments"},
    {LEFT_OUT_MAKER_NOTE, "maker notes"},
    {LEFT_OUT_APPLICATION_DATA, "other applications' data"},
};

static void append(char *list, size_t size, const char *separator, const char *item)
{
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s", used ? separator : "", item);
}

void losses_note(struct losses *losses, const char *loss)
{
    append(losses->unheld, sizeof losses->unheld, " or ", loss);
}

void losses_warn(const struct losses *losses, const struct destination *destination)
{
    const unsigned pictures = losses->left_out & (LEFT_OUT_PICTURES | LEFT_OUT_FILM);
    if (pictures && destination->output->replaces_input) {
        fail_output(
            destination->reporter, "is not replaced, since that would lose %s; name another output",
            pictures & LEFT_OUT_FILM ? "the video of a motion photo" : "its further pictures");
        return;
    }
    if (losses->left_out & LEFT_OUT_PRIVATE)
        reporter_log(destination->reporter, SC_LOG_INFO,
                     "tags that may be private are left out (--keep-private keeps them)");
    char left_out[400] = "";
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (losses->left_out & names[i].what)
            append(left_out, sizeof left_out, ", ", names[i].name);
    if (*losses->unheld)
        reporter_log(destination->reporter, SC_LOG_WARNING, "%s cannot hold %s%s%s",
                     destination->output->format->name, losses->unheld,
                     *left_out ? "; also left out: " : "", left_out);
    else if (*left_out)
        reporter_log(destination->reporter, SC_LOG_WARNING, "left out: %s", left_out);
}
