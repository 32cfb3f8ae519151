# handoff_vulkan_layer(TARGET NAME VK_LAYER_X DESCRIPTION TEXT SOURCES FILE...
#                      [EXTENSIONS NAME...] [SEES FOLDER...] [LINKS LIBRARY...])
# Builds and installs libTARGET.so and, beside it, a manifest that finds it by a relative path.
# The sources get NAME as LAYER_NAME, and the device extensions that the layer adds as
# LAYER_EXTENSIONS, a list of strings with a comma after each.
function(handoff_vulkan_layer target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;DESCRIPTION" "SOURCES;EXTENSIONS;SEES;LINKS")
    list(TRANSFORM arg_EXTENSIONS REPLACE ".+" "\"\\0\"," OUTPUT_VARIABLE strings)
    list(JOIN strings "" strings)
    list(TRANSFORM arg_EXTENSIONS REPLACE ".+" "{\"name\": \"\\0\", \"spec_version\": \"1\"}"
        OUTPUT_VARIABLE extensions)
    list(JOIN extensions ", " extensions)

    add_library(${target} MODULE ${arg_SOURCES})
    handoff_sees(${target} layers/loader/vulkan ${arg_SEES})
    target_compile_definitions(${target} PRIVATE
        LAYER_NAME="${arg_NAME}" LAYER_EXTENSIONS=${strings})
    target_link_libraries(${target} PRIVATE layer_loader_vulkan ${arg_LINKS})

    set(manifest ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${arg_NAME}.json)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/manifest.json.in ${manifest} @ONLY)
    install(TARGETS ${target} LIBRARY DESTINATION ${HANDOFF_LAYER_DIR})
    install(FILES ${manifest} DESTINATION ${HANDOFF_LAYER_DIR})
endfunction()
