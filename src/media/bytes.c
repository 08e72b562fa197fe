#include "media/bytes.h"

#include <string.h>
#include <unistd.h>

struct span span_skip(struct span span, uint64_t count)
{
    span.start = count < span_size(span) ? span.start + (int64_t)count : span.end;
    return span;
}

struct span span_part(struct span span, uint64_t offset, uint64_t size)
{
    span = span_skip(span, offset);
    span.end = span_skip(span, size).start;
    return span;
}

bool span_read(struct span span, uint64_t offset, void *bytes, size_t size)
{
    span = span_part(span, offset, size);
    const size_t count = (size_t)span_size(span);
    memset(bytes, 0, size);
    if (count && !span.memory)
        return pread(span.fd, bytes, count, span.start) == (ssize_t)size;
    if (count)
        memcpy(bytes, span.memory + span.start, count);
    return count == size;
}

uint64_t span_number(struct span span, uint64_t offset, int size, bool is_big_endian)
{
    uint8_t bytes[8];
    span_read(span, offset, bytes, (size_t)size);
    return number_at(bytes, size, is_big_endian);
}

const uint8_t *span_peek(struct span_reader *reader, int count)
{
    if (reader->offset < reader->window_start || reader->offset + count > reader->window_end) {
        const struct span window =
            span_part(reader->file, (uint64_t)reader->offset, sizeof reader->buffer);
        if (span_size(window) < (unsigned)count ||
            !span_read(window, 0, reader->buffer, span_size(window)))
            return NULL;
        reader->window_start = window.start;
        reader->window_end = window.end;
    }
    return reader->buffer + (reader->offset - reader->window_start);
}
