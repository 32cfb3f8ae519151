cmake_minimum_required(VERSION 3.22)
project(handoff VERSION 0.1.0 LANGUAGES C ASM
    DESCRIPTION "Validates sharing between OpenCL and Vulkan across processes")

option(HANDOFF_WERROR "Treat warnings as errors" OFF)
option(HANDOFF_TESTS "Build handoff's own tests" OFF)
set(HANDOFF_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
    -Wno-format-nonliteral -Wno-missing-field-initializers $<$<BOOL:${HANDOFF_WERROR}>:-Werror>)
if(HANDOFF_SANITIZE)
    add_compile_options(-fsanitize=${HANDOFF_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${HANDOFF_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Vulkan REQUIRED)
pkg_check_modules(BSD REQUIRED IMPORTED_TARGET libbsd)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# The build tree has the installed layout, so the program finds its layers the same way in both.
set(HANDOFF_LAYER_DIR lib/handoff)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HANDOFF_LAYER_DIR})

include(cmake/Component.cmake)
include(cmake/Embed.cmake)
if(HANDOFF_TESTS)
    enable_testing()
    include(cmake/Testing.cmake)
endif()

file(GLOB layer_lists CONFIGURE_DEPENDS layers/*/CMakeLists.txt layers/*/*/CMakeLists.txt)
file(GLOB test_lists CONFIGURE_DEPENDS tests/*/CMakeLists.txt)
foreach(list IN LISTS layer_lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

handoff_embed(kernels kernels)
handoff_component(ipc ipc NO_API)
handoff_component(shared shared
    LINKS kernels OpenCL::OpenCL Vulkan::Vulkan PkgConfig::BSD PkgConfig::JANSSON Threads::Threads m)

if(HANDOFF_TESTS)
    foreach(list IN LISTS test_lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endif()
