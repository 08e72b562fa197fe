/* Recognises the telemetry that drones and dashboard cameras write as subtitles or comments. */
#ifndef MEDIA_FFMPEG_OUTPUT_POSITION_H
#define MEDIA_FFMPEG_OUTPUT_POSITION_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a text has coordinates or a serial number. It is also true when out of memory. */
bool text_tells_position(const void *bytes, size_t size);

#endif
