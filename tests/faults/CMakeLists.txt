handoff_test(faults_table SOURCES table.c LINKS fault_table shared)
handoff_test(faults_descriptors SOURCES descriptors.c LINKS fault_common)
handoff_test(faults_score SOURCES score.c LINKS orchestrator ipc shared)
handoff_test(faults_command SOURCES command.c LABELS layers
    ENVIRONMENT HANDOFF=$<TARGET_FILE:handoff>)
add_dependencies(test_faults_command
    handoff handoff_faults_cl handoff_faults_vk handoff_reference_cl handoff_reference_vk)

foreach(part coverage layouts matrix)
    handoff_test(faults_${part} SOURCES ${part}.c LINKS program_harness PkgConfig::BSD)
    add_dependencies(test_faults_${part}
        handoff_faults_cl handoff_faults_vk handoff_reference_cl handoff_reference_vk)
endforeach()

include(../report/Script.cmake)
handoff_script_test(faults_shapes shapes.sh)
