#include "media/modules/ffmpeg/queue.h"

#include <stdlib.h>

struct queue_node {
    struct queue_node *next;
    void *item;
};

void queue_init(struct queue *queue, size_t capacity, void (*free_item)(void *item))
{
    *queue = (struct queue){.capacity = capacity, .free_item = free_item};
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
}

static void *take_oldest(struct queue *queue)
{
    struct queue_node *node = queue->oldest;
    void *item = node->item;
    queue->oldest = node->next;
    queue->length--;
    free(node);
    return item;
}

void queue_destroy(struct queue *queue)
{
    while (queue->length)
        queue->free_item(take_oldest(queue));
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
}

int queue_push(struct queue *queue, void *item)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->length == queue->capacity && !queue->aborted)
        pthread_cond_wait(&queue->changed, &queue->lock);
    struct queue_node *node = queue->aborted ? NULL : malloc(sizeof *node);
    const bool taken = node != NULL;
    if (taken) {
        *node = (struct queue_node){.item = item};
        *(queue->length++ ? &queue->newest->next : &queue->oldest) = node;
        queue->newest = node;
        pthread_cond_broadcast(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    if (!taken)
        queue->free_item(item);
    return taken ? 0 : -1;
}

void *queue_pop(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->length && !queue->finished && !queue->aborted)
        pthread_cond_wait(&queue->changed, &queue->lock);
    void *item = queue->length && !queue->aborted ? take_oldest(queue) : NULL;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    return item;
}

static void raise_flag(struct queue *queue, bool *flag)
{
    pthread_mutex_lock(&queue->lock);
    *flag = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void queue_finish(struct queue *queue)
{
    raise_flag(queue, &queue->finished);
}

void queue_abort(struct queue *queue)
{
    raise_flag(queue, &queue->aborted);
}
