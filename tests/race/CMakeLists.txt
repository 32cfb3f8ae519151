handoff_test(race_calibration SOURCES calibration.c LINKS test_support)
handoff_test(race_judge SOURCES judge.c LINKS test_support)

handoff_test(race_controls SOURCES controls.c LINKS program_harness)
add_dependencies(test_race_controls
    handoff_faults_cl handoff_faults_vk handoff_reference_cl handoff_reference_vk)
