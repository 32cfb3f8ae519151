include(../report/Script.cmake)

handoff_test(ends_log SOURCES log.c LINKS orchestrator test_support)
handoff_test(ends_transcript SOURCES transcript.c LINKS orchestrator test_support)
handoff_test(ends_pairing SOURCES pairing.c LINKS orchestrator)
handoff_test(ends_sharing SOURCES sharing.c LINKS orchestrator)
handoff_script_test(ends_flags flags.sh)
handoff_script_test(ends_mistakes mistakes.sh)
handoff_script_test(ends_namespaces namespaces.sh)
