include(../report/Script.cmake)

handoff_test(bench_samples SOURCES samples.c LINKS orchestrator)
handoff_script_test(bench_figures figures.sh)
handoff_script_test(bench_faults faults.sh)
