#include "layers/reference/vulkan/queue.h"

#include <signal.h>
#include <stdlib.h>

struct operation {
    STAILQ_ENTRY(operation) link;
    void (*perform)(struct queue *, const struct operation *);
    struct sync_point point;
    VkCommandBuffer commands;
};

struct queue {
    SLIST_ENTRY(queue) link;
    struct device *device;
    VkQueue handle;
    VkFence executed; /* the driver's own */
    pthread_t thread;
    bool abandoned; /* the thread's own: a wait was cut short */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    STAILQ_HEAD(, operation) operations; /* the first is under way */
    bool point_reached, closing;
};

static void on_point_reached(void *data)
{
    struct queue *queue = data;
    pthread_mutex_lock(&queue->lock);
    queue->point_reached = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

static void perform_wait(struct queue *queue, const struct operation *operation)
{
    if (!sync_watch(operation->point.sync, operation->point.point, on_point_reached, queue)) {
        queue->device->lost = true;
        return;
    }
    pthread_mutex_lock(&queue->lock);
    while (!queue->point_reached && !queue->closing)
        pthread_cond_wait(&queue->changed, &queue->lock);
    queue->abandoned = !queue->point_reached;
    queue->point_reached = false;
    pthread_mutex_unlock(&queue->lock);
    sync_unwatch(operation->point.sync, queue);
}

static void perform_execute(struct queue *queue, const struct operation *operation)
{
    const struct layer_device *driver = queue->device->driver;
    const VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &operation->commands,
    };
    if (queue->device->lost)
        return;
    pthread_mutex_lock(&queue->device->drivers_queue_lock);
    VkResult result =
        driver->next.QueueSubmit(queue->device->drivers_queue, 1, &submit, queue->executed);
    pthread_mutex_unlock(&queue->device->drivers_queue_lock);
    if (result != VK_SUCCESS ||
        driver->next.WaitForFences(driver->handle, 1, &queue->executed, VK_TRUE, UINT64_MAX) !=
            VK_SUCCESS ||
        driver->next.ResetFences(driver->handle, 1, &queue->executed) != VK_SUCCESS)
        queue->device->lost = true;
}

/* A lost device still signals, because waits on it have to end. */
static void perform_signal(struct queue *queue, const struct operation *operation)
{
    (void)queue;
    sync_signal(operation->point.sync, operation->point.point);
}

static void *serve(void *data)
{
    struct queue *queue = data;
    pthread_mutex_lock(&queue->lock);
    while (!queue->closing || !STAILQ_EMPTY(&queue->operations)) {
        struct operation *operation = STAILQ_FIRST(&queue->operations);
        if (!operation) {
            pthread_cond_wait(&queue->changed, &queue->lock);
            continue;
        }
        pthread_mutex_unlock(&queue->lock);
        if (!queue->abandoned)
            operation->perform(queue, operation);
        sync_unref(operation->point.sync);
        pthread_mutex_lock(&queue->lock);
        STAILQ_REMOVE_HEAD(&queue->operations, link);
        free(operation);
        pthread_cond_broadcast(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

/* The application's signals are not for this thread. */
static bool start_thread(struct queue *queue)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&queue->thread, NULL, serve, queue);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error == 0;
}

static void free_queue(struct queue *queue)
{
    const struct layer_device *driver = queue->device->driver;
    driver->next.DestroyFence(driver->handle, queue->executed, NULL);
    free(queue);
}

static struct queue *create_queue(struct device *device, VkQueue handle)
{
    struct queue *queue = malloc(sizeof(*queue));
    if (!queue)
        return NULL;
    *queue = (struct queue){
        .device = device,
        .handle = handle,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .operations = STAILQ_HEAD_INITIALIZER(queue->operations),
    };
    const VkFenceCreateInfo info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const struct layer_device *driver = device->driver;
    if (driver->next.CreateFence(driver->handle, &info, NULL, &queue->executed) != VK_SUCCESS ||
        !start_thread(queue)) {
        free_queue(queue);
        return NULL;
    }
    SLIST_INSERT_HEAD(&device->queues, queue, link);
    return queue;
}

struct queue *queue_of(VkQueue handle)
{
    struct device *device = device_of(handle);
    struct queue *queue;
    pthread_mutex_lock(&device->queues_lock);
    SLIST_FOREACH (queue, &device->queues, link)
        if (queue->handle == handle)
            break;
    if (!queue)
        queue = create_queue(device, handle);
    pthread_mutex_unlock(&device->queues_lock);
    return queue;
}

static void append(struct queue *queue, struct operation given)
{
    struct operation *operation = malloc(sizeof(*operation));
    if (!operation) {
        sync_unref(given.point.sync);
        queue->device->lost = true;
        return;
    }
    *operation = given;
    pthread_mutex_lock(&queue->lock);
    STAILQ_INSERT_TAIL(&queue->operations, operation, link);
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void queue_wait(struct queue *queue, struct sync_point point)
{
    append(queue, (struct operation){.perform = perform_wait, .point = point});
}

void queue_execute(struct queue *queue, VkCommandBuffer commands)
{
    append(queue, (struct operation){.perform = perform_execute, .commands = commands});
}

void queue_signal(struct queue *queue, struct sync_point point)
{
    append(queue, (struct operation){.perform = perform_signal, .point = point});
}

void queue_drain(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (!STAILQ_EMPTY(&queue->operations))
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

void queues_drain(struct device *device)
{
    pthread_mutex_lock(&device->queues_lock);
    struct queue *queue = SLIST_FIRST(&device->queues);
    pthread_mutex_unlock(&device->queues_lock);
    for (; queue; queue = SLIST_NEXT(queue, link))
        queue_drain(queue);
}

void queues_destroy(struct device *device)
{
    while (!SLIST_EMPTY(&device->queues)) {
        struct queue *queue = SLIST_FIRST(&device->queues);
        SLIST_REMOVE_HEAD(&device->queues, link);
        pthread_mutex_lock(&queue->lock);
        queue->closing = true;
        pthread_cond_broadcast(&queue->changed);
        pthread_mutex_unlock(&queue->lock);
        pthread_join(queue->thread, NULL);
        free_queue(queue);
    }
}
