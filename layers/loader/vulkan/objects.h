/* Finds the layer's record of a Vulkan object by its handle. Every function is thread-safe. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>
#include <vulkan/vulkan.h>

/* The first member of each record, which comes from malloc(). */
struct object {
    LIST_ENTRY(object) link;
    VkObjectType type;
    uint64_t handle;
    uint64_t pool;                   /* what it is destroyed with, or 0 */
    void (*finish)(struct object *); /* frees what the record refers to */
};

enum {
    OBJECT_BUCKETS = 1021
};

struct objects {
    pthread_mutex_t lock;
    LIST_HEAD(, object) buckets[OBJECT_BUCKETS];
};

void objects_add(struct objects *objects, struct object *object);

/* NULL if there is no record. */
void *objects_find(struct objects *objects, VkObjectType type, uint64_t handle);

/* Frees the record, if any. Call this before the driver frees the handle and may reuse it. */
void objects_remove(struct objects *objects, VkObjectType type, uint64_t handle);

/* Takes the record out of the table, for object_free() to free later. NULL if there is none. */
struct object *objects_take(struct objects *objects, VkObjectType type, uint64_t handle);
void object_free(struct object *object); /* takes NULL */

void objects_remove_pool(struct objects *objects, VkObjectType type, uint64_t pool);
void objects_remove_all(struct objects *objects);
