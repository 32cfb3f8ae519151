include(../report/Script.cmake)

handoff_script_test(includes_direction direction.sh ${CMAKE_C_COMPILER} ${PROJECT_BINARY_DIR}/include)
