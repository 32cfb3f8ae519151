find_program(GLSLANG NAMES glslangValidator glslang REQUIRED)
find_program(SPIRV_AS spirv-as REQUIRED)

# handoff_embed(NAME FOLDER)
# Makes the library NAME, which defines embedded_files[] (shared/embedded.h) from the files under
# FOLDER. GLSL (.comp) and SPIR-V assembly (.spvasm) are compiled first; .glsl is only included.
function(handoff_embed name folder)
    set(root ${PROJECT_SOURCE_DIR}/${folder})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
    file(GLOB_RECURSE includes ${root}/*.glsl)
    list(FILTER files EXCLUDE REGEX "\\.glsl$")
    foreach(file IN LISTS files)
        set(path ${root}/${file})
        string(MAKE_C_IDENTIFIER embedded_${file} symbol)
        set(compiled ${PROJECT_BINARY_DIR}/${symbol}.spv)
        if(file MATCHES "\\.comp$")
            add_custom_command(OUTPUT ${compiled} DEPENDS ${path} ${includes} VERBATIM
                COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 -I${root} -o ${compiled} ${path})
            set(path ${compiled})
        elseif(file MATCHES "\\.spvasm$")
            add_custom_command(OUTPUT ${compiled} DEPENDS ${path} VERBATIM
                COMMAND ${SPIRV_AS} --target-env spv1.0 -o ${compiled} ${path})
            set(path ${compiled})
        endif()
        list(APPEND paths ${path})
        string(APPEND assembly ".balign 8\n${symbol}: .incbin \"${path}\"\n"
            "${symbol}_end: .byte 0\n${symbol}_name: .asciz \"${file}\"\n")
        string(APPEND table ".dc.a ${symbol}_name, ${symbol}, ${symbol}_end - ${symbol}\n")
    endforeach()

    set(source ${PROJECT_BINARY_DIR}/${name}.s)
    file(CONFIGURE OUTPUT ${source} CONTENT ".section .rodata\n${assembly}
.section .data.rel.ro, \"aw\"\n.balign 8\n.globl embedded_files\nembedded_files:\n${table}.dc.a 0, 0, 0
.section .note.GNU-stack, \"\", %progbits\n")
    set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")
    add_library(${name} STATIC ${source} ${paths})
endfunction()
