add_library(test_support STATIC support.c)
target_include_directories(test_support PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC shared PkgConfig::CMOCKA)

foreach(part check image_mismatch mismatch painting pattern pixels text)
    handoff_test(shared_${part} SOURCES ${part}.c LINKS test_support)
endforeach()
