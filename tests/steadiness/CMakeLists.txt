handoff_test(steadiness_signals SOURCES signals.c LINKS program_harness LABELS steadiness)
handoff_test(steadiness_limits SOURCES limits.c LINKS program_harness LABELS steadiness)
# HANDOFF_TEST_LONG=1 takes many minutes.
set_tests_properties(steadiness_signals PROPERTIES TIMEOUT 3600)
