add_library(test_scratch STATIC scratch.c)
target_include_directories(test_scratch PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(test_scratch PUBLIC orchestrator PkgConfig::CMOCKA)

handoff_test(results_expectations SOURCES expectations.c LINKS test_scratch)
handoff_test(results_journal SOURCES journal.c LINKS test_scratch)
handoff_test(results_rules SOURCES rules.c LINKS test_scratch)
