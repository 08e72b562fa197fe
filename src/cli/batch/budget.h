/* Shares processors, memory and file descriptors between the files that are worked on at once. */
#ifndef CLI_BATCH_BUDGET_H
#define CLI_BATCH_BUDGET_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct budget {
    int workers; /* the files that may be open at once */
    int cores, descriptors;
    int64_t bytes;
    size_t files; /* in the whole batch, whichever shard or run they fall to */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    int cores_taken, descriptors_taken, holders;
    int64_t bytes_taken, bytes_set_aside;
    uint64_t next_ticket, now_serving;
};

/* What is known of a file before it is decoded. */
struct workload {
    int64_t source_pixels, result_pixels; /* of one frame; all results together */
    int outputs, masks;                   /* files */
    bool is_moving;
    bool has_costly_encoder;
};

struct grant {
    int threads; /* the most that the file may start */
    int cores;   /* how many the threads should keep busy */
    int descriptors;
    int64_t bytes;
};

/* The first takes what the machine allows, or `threads` cores unless that is 0. The second has one
 * worker, and no limit on descriptors. */
void budget_init_for_machine(struct budget *budget, int threads, size_t files);
void budget_init(struct budget *budget, int cores, int64_t bytes, size_t files);
void budget_destroy(struct budget *budget);

/* What a file should get, as one of `files_to_do`. */
struct grant budget_estimate(const struct budget *budget, const struct workload *workload,
                             size_t files_to_do);

/* Withholds `bytes` from later grants, for memory that belongs to no single file. */
void budget_set_aside(struct budget *budget, int64_t bytes);

/* Waits until the grant fits, or until no other file holds one. Files are served in turn, so small
 * ones cannot starve a large one. */
void budget_take(struct budget *budget, const struct grant *grant);
void budget_return(struct budget *budget, const struct grant *grant);

#endif
