handoff_test(script_scripts SOURCES scripts.c simulation.c LINKS orchestrator test_support)
foreach(function clock_gettime take_worker worker_ask_batch worker_await)
    target_link_options(test_script_scripts PRIVATE LINKER:--wrap=${function})
endforeach()

handoff_test(script_diagnosis SOURCES diagnosis.c LINKS program_harness)
add_dependencies(test_script_diagnosis
    handoff_faults_cl handoff_faults_vk handoff_reference_cl handoff_reference_vk)

handoff_test(script_refusals SOURCES refusals.c LINKS orchestrator test_support)

handoff_test(script_catalogue
    SOURCES catalogue.c $<TARGET_OBJECTS:cases_interop> $<TARGET_OBJECTS:cases_stress>
    LINKS orchestrator test_support)
foreach(function model_apply take_worker take_fresh_worker worker_ask_batch worker_await
        worker_retire worker_reap calibrate judge_race end_offers end_has why_ends_cannot_share)
    target_link_options(test_script_catalogue PRIVATE LINKER:--wrap=${function})
endforeach()

include(../report/Script.cmake)
handoff_script_test(script_replay replay.sh)
