handoff_test(exit SOURCES exit.c LINKS program_harness)
add_dependencies(test_exit
    handoff_faults_cl handoff_faults_vk handoff_reference_cl handoff_reference_vk)
