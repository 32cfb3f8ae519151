/* A lavapipe device under the reference layer. Helpers fail the test by themselves. */
#pragma once

#include <vulkan/vulkan.h>

#include "tests/reference_core/support.h"

#define OK(call) assert_int_equal(call, VK_SUCCESS)
#define EXTENSION(name) ((PFN_##name)vkGetDeviceProcAddr(gpu.device, #name))

/* Timeouts, in nanoseconds: for a wait that must not end, and for one that must. */
#define BRIEFLY 5000000
#define PATIENTLY UINT64_C(60000000000)

/* A semaphore's or a fence's handle type, whose bits differ. */
enum handle {
    PRIVATE,
    OPAQUE_FD,
    SYNC_FD,
};

enum {
    BUFFER_SIZE = 12345 * 4, /* not a whole number of pages */
    IMAGE_WIDTH = 37,
    IMAGE_HEIGHT = 11,
    NO_FD = -2,
};

extern struct gpu {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
} gpu;

/* Group fixtures. A validated device is Vulkan 1.3 under the validation layer, and any error that
 * it reports aborts. A plain one is Vulkan 1.1, with no feature enabled. */
int open_validated(void **state);
int open_plain(void **state);
int close_gpu(void **state);

/* A test that destroys the semaphores and fences it made. */
#define GPU_TEST(test) cmocka_unit_test_teardown(test, finish_test)
int finish_test(void **state);

struct shared {
    VkDeviceMemory memory;
    VkBuffer buffer;
    VkImage image;
    uint32_t *words;
};

/* Exportable memory if `fd` is NO_FD, and otherwise an import. */
VkResult try_allocate(VkDeviceSize size, int fd, const void *chain, VkDeviceMemory *memory);
struct shared shared_buffer(int fd);
struct shared shared_image(int fd, VkImageTiling tiling, uint32_t layers);
int export_memory(struct shared shared);
void free_shared(struct shared shared);

VkCommandBuffer begin(void);
void acquire(VkCommandBuffer commands, struct shared shared);
void release(VkCommandBuffer commands, struct shared shared);
void buffer_barrier(VkCommandBuffer commands, VkBuffer buffer, uint32_t from, uint32_t to,
                    VkDeviceSize offset, VkDeviceSize size);
void image_barrier(VkCommandBuffer commands, VkImage image, uint32_t from, uint32_t to,
                   VkImageLayout old_layout, uint32_t first_layer, uint32_t layers);

struct batch {
    VkSemaphore wait, signal;
    uint64_t wait_value, signal_value; /* of timelines */
    VkCommandBuffer commands;          /* which submit() ends */
    VkFence fence;
};

void submit(struct batch batch);
void run(VkCommandBuffer commands);

VkSemaphore binary(enum handle exportable);
VkSemaphore timeline(uint64_t initial);
VkFence fence(enum handle exportable, bool signaled);
int export_semaphore(VkSemaphore semaphore, enum handle type);
int export_fence(VkFence handle, enum handle type);
VkResult import_semaphore(VkSemaphore semaphore, enum handle type, bool temporary, int fd);
VkResult import_fence(VkFence handle, enum handle type, bool temporary, int fd);
void signal_timeline(VkSemaphore semaphore, uint64_t value);
VkResult wait_timeline(VkSemaphore semaphore, uint64_t value, uint64_t timeout);
VkResult wait_fence(VkFence handle, uint64_t timeout);

/* Waits for the queue, then destroys every semaphore and fence that the helpers made. */
void destroy_primitives(void);
