include(../report/Script.cmake)

foreach(shader frame idle)
    string(TOUPPER ${shader} macro)
    add_custom_command(OUTPUT ${shader}_shader.h DEPENDS app/frame.comp VERBATIM
        COMMAND ${GLSLANG} --quiet -V -D${macro} --vn ${shader}_shader -o ${shader}_shader.h
            ${CMAKE_CURRENT_SOURCE_DIR}/app/frame.comp)
endforeach()
add_executable(check_app app/main.c app/opencl.c app/vulkan.c frame_shader.h idle_shader.h)
target_include_directories(check_app SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(check_app PRIVATE OpenCL::OpenCL Vulkan::Vulkan)
handoff_script_test(check_variants variants.sh $<TARGET_FILE:check_app>)

# One folder down from the build's, where it finds the layers as the program does.
add_executable(check_breaker breaker.c ${objects})
set_target_properties(check_breaker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_include_directories(check_breaker PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(check_breaker PRIVATE orchestrator recorder)
foreach(verb acquire release signal wait host_signal host_wait finish finish_queue follow reset)
    target_link_options(check_breaker PRIVATE LINKER:--wrap=perform_${verb})
endforeach()
handoff_script_test(check_scripts scripts.sh $<TARGET_FILE:check_breaker>)
handoff_script_test(check_command command.sh $<TARGET_FILE:check_app>)
handoff_script_test(check_misuse misuse.sh $<TARGET_FILE:check_app> $<TARGET_FILE:check_breaker>)
# A sanitized layer does not load into a program that is not.
if(NOT HANDOFF_SANITIZE)
    handoff_script_test(check_window window.sh)
endif()

handoff_test(check_judge SOURCES judge.c LINKS orchestrator test_support)
