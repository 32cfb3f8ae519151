#include "layers/loader/vulkan/objects.h"

#include <stdbool.h>
#include <stdlib.h>

void objects_add(struct objects *objects, struct object *object)
{
    pthread_mutex_lock(&objects->lock);
    LIST_INSERT_HEAD(&objects->buckets[object->handle % OBJECT_BUCKETS], object, link);
    pthread_mutex_unlock(&objects->lock);
}

static struct object *look_up(struct objects *objects, VkObjectType type, uint64_t handle,
                              bool take)
{
    struct object *object;
    pthread_mutex_lock(&objects->lock);
    LIST_FOREACH (object, &objects->buckets[handle % OBJECT_BUCKETS], link)
        if (object->type == type && object->handle == handle)
            break;
    if (object && take)
        LIST_REMOVE(object, link);
    pthread_mutex_unlock(&objects->lock);
    return object;
}

void *objects_find(struct objects *objects, VkObjectType type, uint64_t handle)
{
    return look_up(objects, type, handle, false);
}

struct object *objects_take(struct objects *objects, VkObjectType type, uint64_t handle)
{
    return look_up(objects, type, handle, true);
}

void object_free(struct object *object)
{
    if (object)
        object->finish(object);
    free(object);
}

void objects_remove(struct objects *objects, VkObjectType type, uint64_t handle)
{
    object_free(objects_take(objects, type, handle));
}

static void remove_many(struct objects *objects, bool all, VkObjectType type, uint64_t pool)
{
    pthread_mutex_lock(&objects->lock);
    for (size_t i = 0; i < OBJECT_BUCKETS; i++) {
        struct object *next;
        for (struct object *object = LIST_FIRST(&objects->buckets[i]); object; object = next) {
            next = LIST_NEXT(object, link);
            if (all || (object->type == type && object->pool == pool)) {
                LIST_REMOVE(object, link);
                object_free(object);
            }
        }
    }
    pthread_mutex_unlock(&objects->lock);
}

void objects_remove_pool(struct objects *objects, VkObjectType type, uint64_t pool)
{
    if (pool)
        remove_many(objects, false, type, pool);
}

void objects_remove_all(struct objects *objects)
{
    remove_many(objects, true, VK_OBJECT_TYPE_UNKNOWN, 0);
}
