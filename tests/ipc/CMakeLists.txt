include(../report/Script.cmake)

handoff_test(ipc SOURCES channel.c LINKS ipc test_support)
handoff_test(ipc_protocol SOURCES protocol.c LINKS ipc test_support)
handoff_test(ipc_version SOURCES version.c LINKS program_harness)
handoff_script_test(ipc_layout layout.sh ${CMAKE_C_COMPILER})
