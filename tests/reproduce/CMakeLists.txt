include(../report/Script.cmake)

handoff_test(reproduce_text SOURCES text.c LINKS orchestrator)
# A program that loads sanitized layers needs the sanitizers too.
set(compiler ${CMAKE_C_COMPILER})
if(HANDOFF_SANITIZE)
    string(APPEND compiler " -fsanitize=${HANDOFF_SANITIZE}")
endif()
foreach(name faults passing usage)
    handoff_script_test(reproduce_${name} ${name}.sh ${compiler})
endforeach()
handoff_script_test(reproduce_rows rows.sh)
