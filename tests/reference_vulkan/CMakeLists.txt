add_library(vulkan_fixture STATIC fixture.c)
target_include_directories(vulkan_fixture PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(vulkan_fixture PUBLIC Vulkan::Vulkan reference_test_support)
add_dependencies(vulkan_fixture handoff_reference_vk)

foreach(topic memory processes sync)
    handoff_test(reference_vulkan_${topic} SOURCES ${topic}.c LINKS vulkan_fixture LABELS layers
        ENVIRONMENT VK_ADD_LAYER_PATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
endforeach()
