# The recorder is linked into handoff, and the linker routes the program's driver calls through it.
find_file(VULKAN_REGISTRY vk.xml REQUIRED HINTS ${Vulkan_INCLUDE_DIR}/../share/vulkan/registry
    PATHS /usr/share/vulkan/registry)

add_executable(describe_vulkan registry/describe_vulkan.c)
target_link_libraries(describe_vulkan PRIVATE LibXml2::LibXml2)
target_compile_options(describe_vulkan PRIVATE -fno-sanitize=all)
target_link_options(describe_vulkan PRIVATE -fno-sanitize=all)

set(callers apis cases consumers producers shared)
list(TRANSFORM callers REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.[ch]")
file(GLOB_RECURSE callers CONFIGURE_DEPENDS ${callers})
set(generated ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT ${generated}/vulkan_rows.h ${generated}/vulkan.flags VERBATIM
    DEPENDS describe_vulkan ${callers} COMMENT "Describing the Vulkan calls that handoff makes"
    COMMAND describe_vulkan ${VULKAN_REGISTRY} ${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h
        ${generated}/vulkan_rows.h ${generated}/vulkan.flags ${callers})

# The first name of a value is the one that is printed.
foreach(header ${PROJECT_SOURCE_DIR}/shared/opencl/api.h ${OpenCL_INCLUDE_DIR}/CL/cl.h
        ${OpenCL_INCLUDE_DIR}/CL/cl_ext.h)
    file(STRINGS ${header} lines REGEX "^#define CL_[A-Z0-9_]+ +(0x[0-9A-F][0-9A-F][0-9A-F][0-9A-F]|-[0-9]+)$")
    if(header MATCHES "_ext.h$")
        list(FILTER lines INCLUDE REGEX "_KHR ")
    endif()
    list(TRANSFORM lines REPLACE "#define ([^ ]+) +(.+)" "{\\2, \"\\1\"},\n")
    string(APPEND names ${lines})
endforeach()
file(CONFIGURE OUTPUT ${generated}/opencl_names.def CONTENT "${names}")

file(STRINGS opencl.def wrapped REGEX "^[A-Z_]+\\(cl[A-Z]")
list(TRANSFORM wrapped REPLACE "^[A-Z_]+\\(([A-Za-z0-9]+),.*" "\\1")
list(APPEND wrapped clGetExtensionFunctionAddressForPlatform vkGetInstanceProcAddr
    vkGetDeviceProcAddr close fcntl fcntl64)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS opencl.def)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(recorder OBJECT ${sources} ${generated}/vulkan_rows.h)
handoff_sees(recorder layers/record shared)
target_include_directories(recorder PRIVATE ${generated})
target_link_libraries(recorder PRIVATE shared)
target_link_options(recorder INTERFACE ${wrapped} @${generated}/vulkan.flags)
