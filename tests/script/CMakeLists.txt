handoff_test(script_log SOURCES log.c LINKS orchestrator test_support)
handoff_test(script_transcript SOURCES transcript.c LINKS orchestrator test_support)

handoff_test(script_scripts SOURCES scripts.c simulation.c LINKS orchestrator test_support)
foreach(function clock_gettime take_worker worker_ask_batch worker_await)
    target_link_options(test_script_scripts PRIVATE LINKER:--wrap=${function})
endforeach()

handoff_test(script_diagnosis SOURCES diagnosis.c LINKS program_harness)
add_dependencies(test_script_diagnosis
    handoff_faults_cl handoff_faults_vk handoff_reference_cl handoff_reference_vk)
