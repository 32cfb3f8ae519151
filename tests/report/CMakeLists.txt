include(Script.cmake)

foreach(name junit merge page parallel)
    handoff_script_test(report_${name} ${name}.sh)
endforeach()
