# Timings depend on the machine, so CTest runs none of these. See docs/performance.md.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(bench_round_trip round_trip.c direct.c)
handoff_sees(bench_round_trip benchmarks consumers ipc layers/faults/table orchestrator producers
    shared worker)
target_link_libraries(bench_round_trip PRIVATE orchestrator worker)

add_executable(bench_pattern pattern.c)
handoff_sees(bench_pattern ipc orchestrator/bench shared)
target_link_libraries(bench_pattern PRIVATE orchestrator)
