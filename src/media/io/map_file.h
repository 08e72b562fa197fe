/* Reads a file of saved seam maps, one for each frame. Failures blame it. */
#ifndef MEDIA_IO_MAP_FILE_H
#define MEDIA_IO_MAP_FILE_H

#include "media/io/source.h"

/* It points into itself, so it must not be moved. */
struct map_file {
    struct reporter reporter;
    struct source source;
    int width, height; /* of the picture that is carved */
    int64_t count;
    bool counts_from_excerpt; /* as version 1 does, and not from the start of the video */
    int64_t offset;           /* of the next map */
    int64_t first_us, last_us, shortest_step_us, longest_step_us; /* the frames' times */
    int64_t end_us; /* maps from this time on are expected to go unused */
};

/* The part of a video that is carved, by the video's own clock. */
struct map_excerpt {
    int64_t start_us;   /* of its first frame */
    int64_t end_us;     /* no frame begins from here on; may be INT64_MAX */
    int64_t length_us;  /* 0 if unknown */
    double interval_us; /* between frames; 0 if that is not known to be constant */
    bool is_opening;    /* it starts with the video, however late the clock says that is */
};

/* Checks that the file is complete and fits the input's size; the library checks the maps' content.
 * Close its `source` even after a failure. */
int map_file_open(struct map_file *file, const char *path, const struct media_info *input,
                  struct report_channel *channel);

/* The mean time between the maps, of which there are at least two. */
static inline double map_file_step_us(const struct map_file *file)
{
    return (double)(file->last_us - file->first_us) / (double)(file->count - 1);
}

/* Whether the maps come at a constant rate. */
bool map_file_is_even(const struct map_file *file);

/* Whether the maps keep pace with frames that are `step_us` apart. */
bool map_file_has_step(const struct map_file *file, double step_us);

/* Gives the size of the map at that offset, or -1, and its frame's time. */
int64_t map_file_measure(struct map_file *file, int64_t offset, int64_t *time_us);

/* Goes to the map of the excerpt's first frame, and fails if there is none. */
int map_file_seek(struct map_file *file, const struct map_excerpt *excerpt);

/* Returns 1 if the next map is there and within the excerpt, 0 if not, or -1. */
int map_file_has_next(struct map_file *file);

/* Gives the next map, for the caller to clear, after a failure too. Fails past the last. */
int map_file_read(struct map_file *file, struct blob *map);

#endif
