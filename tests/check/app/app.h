/*
 * An application as people write them: a Vulkan shader writes a frame, and OpenCL reads it. It uses
 * nothing of handoff's. Its variant says how it orders the two, or which mistake it makes.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WORDS = 4096,
    SIDE = 64, /* of an image with a word for each pixel */
};

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "app: %s:%d: not %s\n", __FILE__, __LINE__, #condition), exit(3)))

bool is(const char *variant);
bool uses_semaphores(void);

enum {
    FD_MEMORY,
    FD_READY,
    FD_BACK,
    FD_COUNT
};

struct offer {
    uint8_t uuid[16];
    uint64_t size;
    int fds[FD_COUNT];
};

struct offer vulkan_start(void);
void vulkan_submit_frame(unsigned frame);
void vulkan_wait_for_frame(void);
void vulkan_stop(void);

void opencl_start(struct offer offer);
void opencl_read_frame(unsigned frame);
void opencl_stop(void);
