include(../report/Script.cmake)

# What every test of the real program shares.
add_library(program_harness STATIC harness.c)
target_include_directories(program_harness PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(program_harness PRIVATE PROGRAM="$<TARGET_FILE:handoff>")
target_link_libraries(program_harness PUBLIC PkgConfig::JANSSON PkgConfig::CMOCKA)
add_dependencies(program_harness handoff)

handoff_test(cli_usage SOURCES usage.c LINKS program_harness)
handoff_test(cli_selection SOURCES selection.c LINKS program_harness)
handoff_test(cli_machine SOURCES machine.c LINKS program_harness)
handoff_script_test(cli_released released.sh)
