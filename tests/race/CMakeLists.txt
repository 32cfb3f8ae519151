handoff_test(race_calibration SOURCES calibration.c LINKS test_support)
handoff_test(race_judge SOURCES judge.c LINKS test_support)
