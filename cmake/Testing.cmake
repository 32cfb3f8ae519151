pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# handoff_test(NAME SOURCES FILE... [LINKS LIBRARY...] [LABELS LABEL...] [ENVIRONMENT A=B...])
# One cmocka program, run by CTest. Tests may include any header of the project.
function(handoff_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS;LABELS;ENVIRONMENT")
    add_executable(test_${name} ${arg_SOURCES})
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(test_${name} PRIVATE ${arg_LINKS} PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES
        TIMEOUT 600 LABELS "${arg_LABELS}" ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()
