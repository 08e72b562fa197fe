/* The walkers of boxes, elements, chunks and TIFF directories, which must stay inside their bytes.
 */
#include <stdlib.h>

#include "media/io/boxes.h"
#include "media/metadata/ifd.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require_inside(struct span part, struct span whole)
{
    if (part.start < whole.start || part.start > part.end || part.end > whole.end)
        abort();
}

static void walk(box_reader *next, struct span parent, int depth)
{
    struct box box;
    for (struct span rest = parent; depth && next(&rest, &box);) {
        require_inside(box.content, parent);
        if (rest.start <= box.start)
            abort();
        walk(next, box.content, depth - 1);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const struct span file = span_of_memory(bytes, size);
    walk(box_next, file, 4);
    walk(ebml_next, file, 4);
    walk(riff_next, file, 4);
    walk(png_next, file, 4);
    struct ifd ifd = ifd_first(file);
    for (int i = 0; i < 4; i++, ifd = ifd_at(ifd, ifd.following)) {
        for (struct ifd_field field; ifd_next(&ifd, &field);) {
            require_inside(field.value, file);
            ifd_number(&ifd, field, field.count - 1);
        }
    }
    return 0;
}
