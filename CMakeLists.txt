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
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()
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
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
# Loaded by name and not linked; orchestrator/report/markup.c says why.
find_package(LibXml2 REQUIRED)
file(REAL_PATH ${LIBXML2_LIBRARY} libxml2_file)
string(REGEX MATCH "libxml2\\.so\\.[0-9]+" libxml2_soname ${libxml2_file})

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
# The protocol carries the plain data of shared/, and the API helpers there serve its steps.
set(plain_data check.h image mismatch.h outcome.h pattern.h terms.h util.h)
list(TRANSFORM plain_data PREPEND shared/)
handoff_component(ipc ipc NO_API SEES ${plain_data} LINKS shared)
handoff_component(shared shared SEES ipc
    LINKS ipc kernels OpenCL::OpenCL Vulkan::Vulkan PkgConfig::BSD PkgConfig::JANSSON Threads::Threads m)
handoff_component(producers producers SEES ipc shared LINKS shared)
handoff_component(consumers consumers SEES ipc shared LINKS shared)
handoff_component(apis apis SEES ipc shared producers consumers LINKS producers consumers)
handoff_component(worker worker NO_API SEES ipc shared apis LINKS apis)
handoff_component(orchestrator orchestrator NO_API SEES ipc shared layers/faults/table
    LINKS ipc shared fault_table PkgConfig::PNG ${CMAKE_DL_LIBS})
target_include_directories(orchestrator SYSTEM PUBLIC ${LIBXML2_INCLUDE_DIRS})
set_property(SOURCE orchestrator/report/markup.c
    PROPERTY COMPILE_DEFINITIONS LIBXML2_SONAME="${libxml2_soname}")
target_compile_definitions(orchestrator PUBLIC HANDOFF_VERSION="${PROJECT_VERSION}")
set(page ${PROJECT_SOURCE_DIR}/orchestrator/report/html/page)
set_source_files_properties(${page}.c PROPERTIES OBJECT_DEPENDS "${page}.css;${page}.js")
set(components ipc shared producers consumers apis worker orchestrator)

file(GLOB case_groups CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/cases cases/*)
foreach(group IN LISTS case_groups)
    if(group MATCHES "^(interop|stress)$")
        set(view NO_API SEES ipc shared orchestrator/stage cases/interop)
    else()
        set(view SEES ipc shared producers)
    endif()
    handoff_component(cases_${group} cases/${group} ${view} LINKS shared)
    list(APPEND components cases_${group})
endforeach()

# Every object goes in, since nothing refers to a file of cases: it registers itself.
list(TRANSFORM components REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_executable(handoff orchestrator/main.c ${objects})
handoff_sees(handoff ipc orchestrator shared worker)
target_link_libraries(handoff PRIVATE orchestrator)
set_target_properties(handoff PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK bin/handoff ${PROJECT_BINARY_DIR}/handoff SYMBOLIC)
install(TARGETS handoff RUNTIME DESTINATION bin)
include(cmake/Packaging.cmake OPTIONAL)
add_subdirectory(benchmarks)

if(HANDOFF_TESTS)
    foreach(list IN LISTS test_lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endif()
