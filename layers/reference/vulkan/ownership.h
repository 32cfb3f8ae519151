/* Judges how a device takes, uses and gives up resources that lie in shared memory. */
#pragma once

#include "layers/reference/vulkan/device.h"

struct range {
    uint64_t begin, end;
};

/* A buffer or an image that was created for opaque_fd memory. */
struct resource {
    struct object object;
    struct memory *memory;   /* NULL unless it is bound to shared memory */
    uint64_t offset, size;   /* in that memory */
    uint32_t levels, layers; /* of an image */
    bool attachment;         /* a render pass may discard it unseen, in place of an acquire */
    LIST_HEAD(, span) spans; /* who owns which parts; a part that is in none is untouched */
};

enum action {
    ACTION_ACQUIRE,
    ACTION_RELEASE,
    ACTION_ACCESS,
    ACTION_DISCARD, /* a layout transition from UNDEFINED, which needs no acquire */
};

struct event {
    struct resource *resource;
    enum action action;
    struct range parts; /* a buffer's bytes, or an image's subresources by number */
    struct range bytes; /* of the resource; empty where the image's layout hides them */
};

/* Reports any misuse and records the new owner. Call it as the event executes. */
void ownership_judge(struct device *device, const struct event *event);

void ownership_forget(struct resource *resource);
