find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)
find_program(SPIRV_AS spirv-as REQUIRED)

# A shader with lines such as "// one of: A B" is compiled once for each way to define one macro of
# each line. This replaces FILE in the list FILES with "FILE A" and "FILE B".
function(handoff_expand_variants files_name root file)
    file(STRINGS ${root}/${file} choices REGEX "^// one of: ")
    set(variants ${file})
    foreach(choice IN LISTS choices)
        string(REPLACE "// one of: " "" choice ${choice})
        separate_arguments(choice)
        set(stems ${variants})
        set(variants)
        foreach(macro IN LISTS choice)
            list(TRANSFORM stems APPEND " ${macro}" OUTPUT_VARIABLE longer)
            list(APPEND variants ${longer})
        endforeach()
    endforeach()
    list(REMOVE_ITEM ${files_name} ${file})
    set(${files_name} ${${files_name}} ${variants} PARENT_SCOPE)
endfunction()

# handoff_embed(NAME FOLDER)
# Makes the library NAME, which defines embedded_files[] (shared/embedded.h) from the files under
# FOLDER. Shaders and SPIR-V assembly (.spvasm) are compiled first; .glsl is only included.
function(handoff_embed name folder)
    set(root ${PROJECT_SOURCE_DIR}/${folder})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
    file(GLOB_RECURSE includes ${root}/*.glsl)
    list(FILTER files EXCLUDE REGEX "\\.glsl$")
    foreach(file IN LISTS files)
        handoff_expand_variants(files ${root} ${file})
    endforeach()
    foreach(file IN LISTS files)
        string(REPLACE " " ";-D" defines ${file})
        list(POP_FRONT defines path)
        set(path ${root}/${path})
        string(MAKE_C_IDENTIFIER embedded_${file} symbol)
        set(compiled ${PROJECT_BINARY_DIR}/${symbol}.spv)
        if(path MATCHES "\\.(comp|vert|frag)$")
            add_custom_command(OUTPUT ${compiled} DEPENDS ${path} ${includes} VERBATIM
                COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 -I${root} ${defines}
                    -o ${compiled} ${path})
            set(path ${compiled})
        elseif(path MATCHES "\\.spvasm$")
            add_custom_command(OUTPUT ${compiled} DEPENDS ${path} VERBATIM
                COMMAND ${SPIRV_AS} --target-env spv1.0 -o ${compiled} ${path})
            set(path ${compiled})
        endif()
        list(APPEND paths ${path})
        string(APPEND assembly ".balign 8\n${symbol}: .incbin \"${path}\"\n"
            "${symbol}_end: .byte 0\n${symbol}_name: .asciz \"${file}\"\n")
        string(APPEND table ".dc.a ${symbol}_name, ${symbol}, ${symbol}_end - ${symbol}\n")
    endforeach()

    set(source ${PROJECT_BINARY_DIR}/${name}.S)
    file(CONFIGURE OUTPUT ${source} CONTENT ".section .rodata\n${assembly}
.section .data.rel.ro, \"aw\"\n.balign 8\n.globl embedded_files\nembedded_files:\n${table}.dc.a 0, 0, 0
.section .note.GNU-stack, \"\", %progbits\n")
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")
    add_library(${name} STATIC ${source} ${paths})
endfunction()
