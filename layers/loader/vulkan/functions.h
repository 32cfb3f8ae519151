/* The functions that a layer can call in whatever lies beneath it. */
#pragma once

#define LAYER_INSTANCE_FUNCTIONS(X)                                                                \
    X(DestroyInstance)                                                                             \
    X(EnumerateDeviceExtensionProperties)                                                          \
    X(GetPhysicalDeviceProperties)                                                                 \
    X(GetPhysicalDeviceProperties2)                                                                \
    X(GetPhysicalDeviceFeatures2)                                                                  \
    X(GetPhysicalDeviceMemoryProperties)                                                           \
    X(GetPhysicalDeviceMemoryProperties2)                                                          \
    X(GetPhysicalDeviceFormatProperties2)                                                          \
    X(GetPhysicalDeviceImageFormatProperties2)                                                     \
    X(GetPhysicalDeviceExternalBufferProperties)                                                   \
    X(GetPhysicalDeviceExternalSemaphoreProperties)                                                \
    X(GetPhysicalDeviceExternalFenceProperties)

/* clang-format off */
#define LAYER_DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) \
    X(DeviceWaitIdle) \
    X(GetDeviceQueue) \
    X(GetDeviceQueue2) \
    X(QueueSubmit) \
    X(QueueSubmit2) \
    X(QueueWaitIdle) \
    X(QueueBindSparse) \
    X(GetQueryPoolResults) \
    X(AllocateMemory) \
    X(FreeMemory) \
    X(MapMemory) \
    X(UnmapMemory) \
    X(GetMemoryFdKHR) \
    X(GetMemoryFdPropertiesKHR) \
    X(GetMemoryHostPointerPropertiesEXT) \
    X(CreateBuffer) \
    X(DestroyBuffer) \
    X(BindBufferMemory) \
    X(BindBufferMemory2) \
    X(GetBufferMemoryRequirements) \
    X(GetBufferMemoryRequirements2) \
    X(CreateImage) \
    X(DestroyImage) \
    X(BindImageMemory) \
    X(BindImageMemory2) \
    X(GetImageMemoryRequirements) \
    X(GetImageMemoryRequirements2) \
    X(GetImageSubresourceLayout) \
    X(GetImageDrmFormatModifierPropertiesEXT) \
    X(CreateSemaphore) \
    X(DestroySemaphore) \
    X(GetSemaphoreFdKHR) \
    X(ImportSemaphoreFdKHR) \
    X(GetSemaphoreCounterValue) \
    X(SignalSemaphore) \
    X(WaitSemaphores) \
    X(CreateFence) \
    X(DestroyFence) \
    X(GetFenceFdKHR) \
    X(ImportFenceFdKHR) \
    X(GetFenceStatus) \
    X(ResetFences) \
    X(WaitForFences) \
    X(DestroyCommandPool) \
    X(AllocateCommandBuffers) \
    X(FreeCommandBuffers) \
    X(BeginCommandBuffer) \
    X(EndCommandBuffer) \
    X(CmdExecuteCommands) \
    X(CmdPipelineBarrier) \
    X(CmdPipelineBarrier2) \
    X(CmdWaitEvents) \
    X(CmdWaitEvents2) \
    X(CmdDispatch) \
    X(CmdCopyBuffer) \
    X(CmdFillBuffer) \
    X(CmdUpdateBuffer) \
    X(CmdCopyImage) \
    X(CmdClearColorImage) \
    X(CmdClearDepthStencilImage) \
    X(CmdCopyBufferToImage) \
    X(CmdCopyImageToBuffer)
/* clang-format on */
