add_library(layer_loader_vulkan STATIC chain.c extensions.c objects.c)
handoff_sees(layer_loader_vulkan layers/loader/vulkan)
target_link_libraries(layer_loader_vulkan PUBLIC Vulkan::Headers Threads::Threads)
