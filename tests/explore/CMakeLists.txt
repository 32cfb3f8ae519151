include(../report/Script.cmake)

handoff_test(explore_generator SOURCES generator.c LINKS orchestrator test_support)
foreach(function end_offers end_has why_ends_cannot_share)
    target_link_options(test_explore_generator PRIVATE LINKER:--wrap=${function})
endforeach()
handoff_test(explore_shrinker SOURCES shrinker.c LINKS orchestrator test_support)
handoff_script_test(explore_command command.sh)
