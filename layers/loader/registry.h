/* Finds what the layer knows about a handle without looking behind it. Thread-safe. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

struct registry {
    pthread_mutex_t lock;
    void *tree;
};

/* A record's first member is the handle that it describes. False if memory ran out. */
bool registry_add(struct registry *registry, void *record);

/* The record lasts as long as the caller's reference to the handle. NULL if there is none. */
void *registry_find(struct registry *registry, const void *handle);

void registry_remove(struct registry *registry, const void *handle);
