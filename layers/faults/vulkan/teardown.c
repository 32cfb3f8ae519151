/* Faults in teardown and exit. */
#include "layers/faults/vulkan/faults.h"

static void exit_handler(void)
{
    if (INJECT(vk_exit_crashes))
        crash();
    if (INJECT(vk_exit_hangs))
        hang();
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    if (SELECTED(vk_exit_crashes) || SELECTED(vk_exit_hangs))
        at_process_exit(exit_handler);
    return layer_create_instance(info, allocator, handle);
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator)
{
    if (INJECT(vk_teardown_crashes))
        crash();
    if (INJECT(vk_teardown_hangs))
        hang();
    layer_destroy_device(device, allocator);
}

const struct layer_hook teardown_hooks[] = {
    LAYER_HOOK(CreateInstance, create_instance),
    LAYER_HOOK(DestroyDevice, destroy_device),
    {0},
};
