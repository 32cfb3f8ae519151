include(Script.cmake)

foreach(name baseline causes junit memory merge page parallel)
    handoff_script_test(report_${name} ${name}.sh)
endforeach()
