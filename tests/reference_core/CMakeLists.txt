add_library(reference_test_support STATIC support.c)
target_include_directories(reference_test_support PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(reference_test_support PUBLIC reference_core PkgConfig::CMOCKA)

foreach(part memory sync)
    handoff_test(reference_core_${part} SOURCES ${part}.c LINKS reference_test_support LABELS layers)
endforeach()
