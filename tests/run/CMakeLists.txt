include(../report/Script.cmake)

# It sits beside the program, so that scripts find it on the same PATH.
add_executable(mock-worker mock_worker.c)
target_include_directories(mock-worker PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mock-worker PRIVATE ipc)
set_target_properties(mock-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(program_harness mock-worker)

handoff_test(run_supervision SOURCES supervision.c LINKS program_harness)
handoff_test(run_session SOURCES session.c LINKS program_harness)
handoff_test(run_limits SOURCES limits.c LINKS program_harness orchestrator)
handoff_test(run_schedule SOURCES schedule.c LINKS program_harness orchestrator)
handoff_test(run_summary SOURCES summary.c LINKS program_harness orchestrator)
handoff_script_test(run_gdb gdb.sh)
handoff_script_test(run_starts starts.sh)
