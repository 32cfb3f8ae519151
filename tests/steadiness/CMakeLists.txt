handoff_test(steadiness_signals SOURCES signals.c LINKS program_harness LABELS steadiness)
handoff_test(steadiness_limits SOURCES limits.c LINKS program_harness LABELS steadiness)
handoff_test(steadiness_shortage SOURCES shortage.c LINKS program_harness orchestrator
    LABELS steadiness)
handoff_test(steadiness_suspension SOURCES suspension.c LINKS program_harness LABELS steadiness)
# HANDOFF_TEST_LONG=1 takes many minutes.
set_tests_properties(steadiness_signals PROPERTIES TIMEOUT 3600)
# It counts the user's threads.
set_tests_properties(steadiness_shortage PROPERTIES RUN_SERIAL TRUE)
