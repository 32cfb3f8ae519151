/* A thread that carries out a queue's operations one after another, so that no submission blocks.
 */
#pragma once

#include "layers/reference/core/sync.h"
#include "layers/reference/vulkan/device.h"

struct queue;

/* Starts the thread on first use. NULL if resources ran out. */
struct queue *queue_of(VkQueue handle);

/* Each appends an operation, taking the point's reference. A failure loses the device. */
void queue_wait(struct queue *queue, struct sync_point point);
void queue_execute(struct queue *queue, VkCommandBuffer commands);
void queue_signal(struct queue *queue, struct sync_point point);

/* Block until nothing is left to do. */
void queue_drain(struct queue *queue);
void queues_drain(struct device *device);

/* Abandons waits that are still pending, and the operations behind them. */
void queues_destroy(struct device *device);
